// Package watchdog interrupts calls of scripts that compute for too long or take too much memory.
//
// A call is charged its share of the processor time that the process gets. So no call is blamed for a process that
// was paused, a machine that is overloaded, or a wait behind other goroutines.
package watchdog

import (
	"runtime"
	"sync"
	"time"
)

const (
	// MaxGrowth is by how many bytes the heap may grow during one call.
	MaxGrowth = 256 << 20

	roundEvery = 50 * time.Millisecond
	// growthGrace is for how long a call computes before the heap's growth is put down to it, and not to others.
	growthGrace = 2 * roundEvery
)

// Excess is what a call has had too much of.
type Excess int

// The reasons for an interrupt.
const (
	Time Excess = iota
	Memory
)

// Watch watches the calls of one interpreter, one at a time.
type Watch struct {
	Limit time.Duration // of processor time, for a call
	// Interrupt is called on another goroutine, in each round until the call ends or is renewed.
	Interrupt func(Excess)

	order     uint64 // in which calls began
	seen      bool   // by a round
	charged   time.Duration
	leastHeap uint64
}

// rounds has the calls that are under way.
type rounds struct {
	mu      sync.Mutex
	running map[*Watch]struct{}
	begun   uint64
	last    usage
}

var (
	all   = rounds{running: map[*Watch]struct{}{}}
	start = sync.OnceFunc(func() { OutsideBubble(runRound) })
)

// Start starts the rounds, if they have not started.
func Start() { start() }

func runRound() {
	all.check(readUsage())
	time.AfterFunc(roundEvery, runRound)
}

// OutsideBubble runs f outside any synctest bubble, in which no timer fires while a script spins, and waits for it.
// A timer or goroutine belongs to the bubble of whoever makes it, and a cleanup is the one way to run code outside that.
func OutsideBubble(f func()) {
	var done sync.Mutex // a channel would belong to the bubble
	done.Lock()
	runtime.AddCleanup(new(*int), func(struct{}) {
		defer done.Unlock()
		f()
	}, struct{}{})
	runtime.GC()
	done.Lock()
}

// Begin starts a call, or renews the limits of the one that is under way.
func (w *Watch) Begin() { all.begin(w) }

// End ends a call. Once it has returned, Interrupt is not called.
func (w *Watch) End() {
	all.mu.Lock()
	defer all.mu.Unlock()
	delete(all.running, w)
}

func (r *rounds) begin(w *Watch) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.begun++
	w.order = r.begun
	w.seen = false
	w.charged = 0
	w.leastHeap = r.last.heap
	r.running[w] = struct{}{}
}

func (r *rounds) check(now usage) {
	r.mu.Lock()
	defer r.mu.Unlock()
	share := min((now.processor-r.last.processor)/time.Duration(max(now.busy, 1)), roundEvery)
	r.last = now
	for w := range r.running {
		if w.seen {
			w.charged += share
		}
		w.seen = true
		w.leastHeap = min(w.leastHeap, now.heap)
		if w.charged >= growthGrace && now.heap-w.leastHeap > MaxGrowth {
			w.Interrupt(Memory)
		} else if w.charged >= w.Limit {
			w.Interrupt(Time)
		}
	}
}

// SpendLatest uses up the time of the call that began last, so that a test of an endless loop need not wait for that.
func SpendLatest() {
	all.mu.Lock()
	defer all.mu.Unlock()
	var latest *Watch
	for w := range all.running {
		if latest == nil || w.order > latest.order {
			latest = w
		}
	}
	if latest != nil {
		latest.charged = latest.Limit
	}
}
