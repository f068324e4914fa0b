package script

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/dop251/goja"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
)

// maxTimers is how many may wait at once. One more is an error.
const maxTimers = 10_000

type timer struct {
	id       int64
	due      time.Time
	every    time.Duration
	repeats  bool
	callback goja.Callable
	args     []goja.Value
}

// timers are those of setTimeout and setInterval, on the room's time.
type timers struct {
	waiting []timer // by when they are due
	lastID  int64
}

func (ts *timers) add(t timer) {
	i, _ := slices.BinarySearchFunc(ts.waiting, t.due, func(other timer, due time.Time) int { return cmp.Or(other.due.Compare(due), -1) })
	ts.waiting = slices.Insert(ts.waiting, i, t)
}

func (rt *Runtime) defineTimers() {
	for name, repeats := range map[string]bool{"setTimeout": false, "setInterval": true} {
		define(rt.vm.GlobalObject(), name, rt.Function(name, func(call goja.FunctionCall) goja.Value { return rt.setTimer(call, repeats) }))
	}
	cancel := rt.Function("clearTimeout", func(call goja.FunctionCall) goja.Value {
		if id := call.Argument(0); rt.timers != nil && goja.IsNumber(id) {
			rt.timers.waiting = slices.DeleteFunc(rt.timers.waiting, func(t timer) bool { return t.id == id.ToInteger() })
		}
		return goja.Undefined()
	})
	define(rt.vm.GlobalObject(), "clearTimeout", cancel)
	define(rt.vm.GlobalObject(), "clearInterval", cancel)
}

func (rt *Runtime) setTimer(call goja.FunctionCall, repeats bool) goja.Value {
	callback, ok := goja.AssertFunction(call.Argument(0))
	switch {
	case rt.timers == nil:
		panic(mistake("only rules have timers. In a test, let the session run"))
	case !ok:
		refuse("the callback", "a function", call.Argument(0))
	case len(rt.timers.waiting) >= maxTimers:
		panic(mistake(fmt.Sprintf("%d timers are waiting already", maxTimers)))
	}
	wait := time.Nanosecond // so that it is never due in the tick that sets it
	if given(call.Argument(1)) {
		milliseconds := min(max(rt.toNumber(call.Argument(1), "the delay"), 0), maxSeconds*1000)
		wait = max(wait, time.Duration(milliseconds*float64(time.Millisecond)))
	}
	rt.timers.lastID++
	args := slices.Clone(call.Arguments[min(2, len(call.Arguments)):])
	rt.timers.add(timer{id: rt.timers.lastID, due: rt.now().Add(wait), every: wait, repeats: repeats, callback: callback, args: args})
	return rt.fromInt(rt.timers.lastID)
}

func (s *hooks) runTimers(r *room.Room) {
	const rounding = time.Microsecond // of a tick's time
	ts := s.rt.timers
	now := s.rt.now()
	for len(ts.waiting) > 0 {
		t := ts.waiting[0]
		if late := now.Sub(t.due); late < 0 && (late < -rounding || t.every < time.Millisecond) {
			return
		}
		ts.waiting = slices.Delete(ts.waiting, 0, 1)
		if t.repeats {
			next := t
			next.due = now.Add(max(t.every-now.Sub(t.due), r.Rate().Duration(sim.OneTick)/2))
			ts.add(next)
		}
		if _, err := s.rt.Call(t.callback, nil, t.args...); err != nil {
			s.report(err)
		}
	}
}
