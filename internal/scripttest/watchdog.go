package scripttest

import (
	"sync/atomic"
	"time"
)

const (
	// looks is how often in its patience a watchdog looks at a test. It counts those and not the time, so a process that
	// was paused is not taken for one that is stuck.
	looks = 20
	// abandonAfter is for how many times its patience it waits for a test that an interrupt does not end.
	abandonAfter = 12
)

// watchdog abandons a test whose virtual clock stands still, and that the script's runtime cannot interrupt. It waits
// outside the test's bubble, on the real clock.
type watchdog struct {
	patience  time.Duration
	idleLooks atomic.Int64 // since the virtual clock last moved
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
			if w.idleLooks.Add(1) > abandonAfter*looks {
				return false
			}
		}
	}
}

// played is for the test's goroutine. If time has passed, it renews the test's limits, which takes back an interrupt
// that was meant for slow work in Go.
func (rt *runtime) played() {
	if now := time.Now(); now.After(rt.playedUntil) {
		rt.playedUntil = now
		rt.watchdog.idleLooks.Store(0)
		rt.script.Renew()
	}
}
