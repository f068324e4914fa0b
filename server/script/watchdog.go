package script

import (
	"runtime"
	"sync"
	"time"
)

const watchEvery = 50 * time.Millisecond

// watchdog interrupts the scripts that run for too long. It counts its own rounds and reads no clock, so
// that a process which was suspended loses no room.
var watchdog struct {
	start   sync.Once
	mu      sync.Mutex
	running map[*Runtime]time.Duration // for about how long
}

// startWatchdog starts the rounds outside any synctest bubble, in which no timer fires while a script spins.
// A timer belongs to the bubble of whoever makes it, and a cleanup is the one way to run code outside that.
func startWatchdog() {
	watchdog.running = map[*Runtime]time.Duration{}
	runtime.AddCleanup(new(*int), func(struct{}) { checkRunning() }, struct{}{})
	runtime.GC()
}

func checkRunning() {
	watchdog.mu.Lock()
	defer watchdog.mu.Unlock()
	for rt, ran := range watchdog.running {
		watchdog.running[rt] = ran + watchEvery
		if ran >= rt.options.Limit {
			rt.vm.Interrupt(nil)
		}
	}
	time.AfterFunc(watchEvery, checkRunning)
}

func (rt *Runtime) watch() {
	watchdog.mu.Lock()
	defer watchdog.mu.Unlock()
	watchdog.running[rt] = 0
}

func (rt *Runtime) unwatch() {
	watchdog.mu.Lock()
	defer watchdog.mu.Unlock()
	delete(watchdog.running, rt)
	rt.vm.ClearInterrupt() // which may have come just too late
}

// Unwatched runs Go code that a script has called and that may take long. The script's limit then starts again.
func (rt *Runtime) Unwatched(f func()) {
	rt.unwatch()
	defer rt.watch()
	f()
}
