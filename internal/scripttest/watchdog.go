package scripttest

import (
	"sync"
	"time"

	"github.com/dop251/goja"
)

const (
	// looks is how often in its patience a watchdog looks at a test. It counts those and not the time, so a process that
	// was paused is not taken for one that loops.
	looks = 20
	// abandonAfter is for how many times its patience it waits for a test that an interrupt does not end.
	abandonAfter = 12
)

// watchdog ends a test whose virtual clock stands still. It waits outside the test's bubble, on the real clock.
type watchdog struct {
	vm       *goja.Runtime
	patience time.Duration

	mu         sync.Mutex
	idleLooks  int // since the virtual clock last moved
	virtualNow time.Time
}

// run calls f on another goroutine, and reports whether it has returned. Code that cannot be interrupted, such
// as rules in Go, is left running.
func (w *watchdog) run(f func()) (returned bool) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		f()
	}()
	ticker := time.NewTicker(w.patience / looks)
	defer ticker.Stop()
	for {
		select {
		case <-done:
			return true
		case <-ticker.C:
			if w.look() > abandonAfter*looks {
				return false
			}
		}
	}
}

// look interrupts a test that has run out of patience, and returns how often it has been seen idle.
func (w *watchdog) look() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.idleLooks++
	if w.idleLooks >= looks {
		w.vm.Interrupt(nil)
	}
	return w.idleLooks
}

// played is for the test's goroutine. If time has passed, it takes back an interrupt that was meant for slow work in Go.
func (w *watchdog) played() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if now := time.Now(); now.After(w.virtualNow) {
		w.virtualNow = now
		w.idleLooks = 0
		w.vm.ClearInterrupt()
	}
}
