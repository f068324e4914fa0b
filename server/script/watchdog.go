package script

import (
	"fmt"
	"sync"
	"time"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"

	"github.com/hindsight/hindsight/server/script/watchdog"
)

// maxMatchTime is for how long a regular expression may backtrack. An interrupt does not reach that.
const maxMatchTime = time.Second

// startLimits comes before any script is compiled or run.
var startLimits = sync.OnceFunc(func() {
	watchdog.Start()
	regexp2.DefaultMatchTimeout = maxMatchTime // goja has no setting of its own
	watchdog.OutsideBubble(startMatchClock)
})

// startMatchClock starts the goroutine by which regexp2 tells the time. That runs until the latest deadline, so one far
// ahead keeps a match in a synctest bubble from starting another there.
func startMatchClock() {
	const century = 100 * 365 * 24 * time.Hour
	pattern := regexp2.MustCompile(`(a|b)+\1`)
	pattern.MatchTimeout = century
	_, _ = pattern.FindStringMatch("aa")
}

func (rt *Runtime) beginWatch() {
	rt.taken = 0
	rt.watch.Begin()
}

// takeBytes counts the buffers that a call makes, since it can make gigabytes of those between two rounds of the watchdog.
func (rt *Runtime) takeBytes(call goja.FunctionCall) goja.Value {
	if count := call.Argument(0).ToFloat(); count > 0 {
		rt.taken += count
	}
	if rt.taken > watchdog.MaxGrowth {
		rt.vm.Interrupt(watchdog.Memory)
	}
	return goja.Undefined()
}

func (rt *Runtime) unwatch() {
	rt.watch.End()
	rt.vm.ClearInterrupt() // which may have come just too late
}

// Renew starts the limits of the call that is under way afresh, and takes back an interrupt.
func (rt *Runtime) Renew() {
	if rt.depth > 0 {
		rt.beginWatch()
		rt.vm.ClearInterrupt()
	}
}

// whyInterrupted takes the value of an interrupt.
func (rt *Runtime) whyInterrupted(excess any) string {
	if excess == watchdog.Memory {
		return fmt.Sprintf("endless loop: the script has taken over %d MiB of memory without %s", watchdog.MaxGrowth>>20, rt.options.Progress)
	}
	return fmt.Sprintf("endless loop: the script has run for %v without %s", rt.options.Limit, rt.options.Progress)
}
