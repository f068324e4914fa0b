package server

import (
	"os"
	"runtime/debug"
)

const (
	defaultGCPercent = 100
	// servingGCPercent is how far the heap grows between collections. Nearly all of a server's heap is levels, rooms and
	// sessions, which last and have few pointers. So Go's default would double its memory, to save little time.
	servingGCPercent = 25
)

// collectSooner sets the garbage collector for serving, unless GOGC or the program has set it. undo sets it back.
func collectSooner() (undo func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	if chosen := debug.SetGCPercent(servingGCPercent); chosen != defaultGCPercent {
		debug.SetGCPercent(chosen)
		return func() {}
	}
	return func() { debug.SetGCPercent(defaultGCPercent) }
}
