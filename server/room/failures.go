package room

// Log gives a line of text to [Hooks.Logged]. A server logs it, at a bounded rate and length.
func (r *Room) Log(text string) { call(r.cfg.Hooks.Logged, text) }

// Fail gives [Hooks.Failed] a mistake of the rules that the match survives.
func (r *Room) Fail(err error) { call(r.cfg.Hooks.Failed, err) }

// DivertFailures keeps refused calls from [Hooks.Failed], and stores the reason for the first in *to, until it
// is called with nil. It returns the place that was set before. It is for an interpreter of rules, which can say
// in which line the call was made.
func (r *Room) DivertFailures(to *error) (before *error) {
	before = r.diverted
	r.diverted = to
	return before
}

// callRefused passes on why a call of the rules, or a mover's step, was refused.
func (r *Room) callRefused(err error) {
	if r.diverted == nil {
		r.Fail(err)
	} else if *r.diverted == nil {
		*r.diverted = err
	}
}
