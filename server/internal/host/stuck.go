package host

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/pprof"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// ErrStuck is server.ErrStuck.
var ErrStuck = errors.New("it is stuck in its rules, and can only be deleted")

const (
	// stuckAfter is how long one tick or call may take before its room counts as stuck.
	stuckAfter = 5 * time.Second
	// stuckCheckEvery is how often one who waits for a room looks whether it is.
	stuckCheckEvery = 100 * time.Millisecond
	// roomLabel marks a room's goroutine in profiles.
	roomLabel = "room"
)

// runGameCode does work that may call the rules, and so may never return.
func (h *Host) runGameCode(since time.Time, work func()) {
	h.busySince.Store(since.UnixNano())
	work()
	h.fence.exitIfShut()
	h.busySince.Store(0)
}

// Stuck reports whether the room has been in one tick or call for too long.
func (h *Host) Stuck() bool {
	since := h.busySince.Load()
	return since != 0 && time.Since(time.Unix(0, since)) > stuckAfter
}

// stack returns where the room's goroutine is, and any that it has started.
func (h *Host) stack() string {
	var profile, stacks strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&profile, 1) // a Builder never fails
	label := fmt.Sprintf("%q:%q", roomLabel, h.Name())
	for entry := range strings.SplitAfterSeq(profile.String(), "\n\n") {
		if strings.Contains(entry, label) {
			stacks.WriteString(entry)
		}
	}
	return stacks.String()
}

// fence keeps the goroutine of an abandoned room from the rest of the server, should it wake.
// The server's hooks run with it locked, and the game's code never does, so any goroutine
// can shut it and then has the recorder to itself.
type fence struct {
	mu     sync.Mutex
	closed atomic.Bool
	depth  int // of Lock, since one hook may set off another; the room's goroutine owns it
}

// Lock is for the room's goroutine, which it ends if the fence is shut.
func (f *fence) Lock() {
	if f.depth == 0 {
		f.mu.Lock()
		if f.isShut() {
			f.mu.Unlock()
			runtime.Goexit()
		}
	}
	f.depth++
}

// Unlock implements sync.Locker.
func (f *fence) Unlock() {
	f.depth--
	if f.depth == 0 {
		f.mu.Unlock()
	}
}

// exitIfShut ends the calling goroutine in a way that rules cannot recover from.
func (f *fence) exitIfShut() {
	if f.isShut() {
		runtime.Goexit()
	}
}

// shut waits for any hook that is running, and reports whether the fence was open.
func (f *fence) shut() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return !f.closed.Swap(true)
}

func (f *fence) isShut() bool { return f.closed.Load() }
