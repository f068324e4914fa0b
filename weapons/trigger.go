package weapons

import (
	"github.com/hindsight/hindsight/sim"
)

// Trigger turns a button into shots by a weapon's mode. The server uses it for
// the held button and a client for its requests. The zero value is released.
type Trigger struct {
	down    bool
	pending int // shots that the last press has yet to fire
}

// Set takes in the state of the button.
func (t *Trigger) Set(spec *Spec, down bool) {
	pressed := down && !t.down
	switch {
	case spec.Mode == Burst:
		if pressed && t.pending == 0 {
			t.pending = spec.Burst // a burst runs on after the release
		}
	case pressed || down && spec.Mode == Automatic:
		t.pending = 1
	case !down:
		t.pending = 0
	}
	t.down = down
}

// Wants reports whether a shot should be tried.
func (t *Trigger) Wants() bool { return t.pending > 0 }

// Next returns the moment at which to try a shot with a gun, if there is one from
// start and before end.
func (t *Trigger) Next(gun *Gun, start, end sim.Time) (at sim.Time, wanted bool) {
	at = max(gun.Due(), start)
	return at, t.Wants() && at < end
}

// Down reports whether the button was down when it was last set.
func (t *Trigger) Down() bool { return t.down }

// Tried takes in what became of that try. Only the rate of fire is worth waiting for.
func (t *Trigger) Tried(spec *Spec, result Result) {
	switch {
	case result == TooFast: // try again when the shot is due
	case result.Refused():
		t.pending = 0
	case spec.Mode != Automatic:
		t.pending--
	}
}
