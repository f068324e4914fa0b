package server

import (
	"os"
	"runtime/debug"
)

// garbagePercent is by how much of the live heap garbage may grow. Go's default is 100.
const garbagePercent = 10

// LimitGarbage has the whole process collect garbage once that is a tenth of the live heap, unless
// GOGC is set. A server keeps much and allocates little, so that saves about a third of its memory
// for about 5% more CPU. Call it once levels are loaded, if the program does little but serve.
func LimitGarbage() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(garbagePercent)
	}
}
