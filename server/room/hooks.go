package room

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/server/internal/seats"
	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/transport/message"
)

// Hooks tell a room's owner what happens in it. Each may be nil, runs on the
// room's goroutine, and must not keep its pointers or change the room.
type Hooks struct {
	Joined     func(c *Conn)
	Resumed    func(c *Conn) // a player has its seat back, on a new connection
	Left       func(c *Conn) // the roster still answers for the leaver, as in [Rules.Leave]
	Refused    func(c *Conn, why refusal.Reason)
	Killed     func(kill message.Kill)
	Healed     func(heal message.Heal) // by a shot or a blast
	MatchEnded func(end message.MatchEnd)
	// Failed gets the reason why a call of the rules, or a mover's step, was refused, and what a script throws.
	Failed func(err error)
	// Logged gets the text of [Room.Log], which may be anything.
	Logged func(text string)
	// MatchBegan follows [Room.NextMatch], at the end of that tick, unless the level then changes.
	MatchBegan func()
	// Replaced follows [Room.Replace] and a change of level. The room has its new game, which no player has joined yet.
	Replaced func()
	// Judged gets one verdict for each shot and each claim. [verdict.Verdict.Set] copies it.
	Judged func(v *verdict.Verdict)
	// Published gets each frame that enters history.
	Published func(frame *history.Frame)
	// Announced gets the events that tell the story of a match. Bullets are left to
	// Judged. So that nothing here is secret, a judge comes without its seed and a
	// custom event without its data.
	Announced func(a Announcement)
	// Entered is called as each phase of a tick starts, for one who would time them.
	Entered func(phase Phase)
}

// Phase is a part of a tick.
type Phase string

// The phases, in their order. A legacy room judges each shot as it arrives, before them all.
const (
	MovePhase    Phase = "move"
	FirePhase    Phase = "fire"
	FlyPhase     Phase = "fly"
	ClaimsPhase  Phase = "claims"
	RulesPhase   Phase = "rules"
	SightPhase   Phase = "sight"
	PublishPhase Phase = "publish"
)

// Watch adds hooks, which run before those that the room has.
func (r *Room) Watch(first Hooks) {
	first = r.guarded(first)
	h := &r.cfg.Hooks
	h.Joined = both(first.Joined, h.Joined)
	h.Resumed = both(first.Resumed, h.Resumed)
	h.Left = both(first.Left, h.Left)
	h.Killed = both(first.Killed, h.Killed)
	h.Healed = both(first.Healed, h.Healed)
	h.MatchEnded = both(first.MatchEnded, h.MatchEnded)
	h.Failed = both(first.Failed, h.Failed)
	h.Logged = both(first.Logged, h.Logged)
	h.Judged = both(first.Judged, h.Judged)
	h.Published = both(first.Published, h.Published)
	h.Announced = both(first.Announced, h.Announced)
	h.Entered = both(first.Entered, h.Entered)
	if then := h.Refused; then == nil {
		h.Refused = first.Refused
	} else if first.Refused != nil {
		h.Refused = func(c *Conn, why refusal.Reason) {
			first.Refused(c, why)
			then(c, why)
		}
	}
	h.MatchBegan = bothPlain(first.MatchBegan, h.MatchBegan)
	h.Replaced = bothPlain(first.Replaced, h.Replaced)
	r.match.WantVerdicts = h.Judged != nil
}

func both[T any](first, second func(T)) func(T) {
	switch {
	case first == nil:
		return second
	case second == nil:
		return first
	}
	return func(v T) {
		first(v)
		second(v)
	}
}

func bothPlain(first, second func()) func() {
	switch {
	case first == nil:
		return second
	case second == nil:
		return first
	}
	return func() {
		first()
		second()
	}
}

// callHooks calls the hook that an event of the match has, if it is set.
func (r *Room) callHooks(event match.Event) {
	h := &r.cfg.Hooks
	switch e := event.(type) {
	case match.Joined:
		call(h.Joined, r.connOf(e.Player))
	case match.Left:
		call(h.Left, r.connOf(e.Player))
	case match.Judged:
		call(h.Judged, e.Verdict)
	case match.FrameRecorded:
		call(h.Published, e.Frame)
	case match.Failed:
		r.callRefused(e.Err)
	case match.Began:
		if h.MatchBegan != nil && r.nextLevel == "" {
			h.MatchBegan()
		}
	case *match.Notice:
		switch msg := e.Message.(type) {
		case *message.Kill:
			call(h.Killed, *msg)
		case *message.Heal:
			call(h.Healed, *msg)
		case *message.MatchEnd:
			call(h.MatchEnded, *msg)
		}
	}
}

func call[T any](hook func(T), v T) {
	if hook != nil {
		hook(v)
	}
}

func (r *Room) connOf(p *match.Player) *Conn { return (*Conn)(r.seats.Seat(p.Body).Conn) }

func (r *Room) enter(phase Phase) { call(r.cfg.Hooks.Entered, phase) }

func (r *Room) resumed(c *seats.Conn) { call(r.cfg.Hooks.Resumed, (*Conn)(c)) }

func (r *Room) refused(c *seats.Conn, why refusal.Reason) {
	if hook := r.cfg.Hooks.Refused; hook != nil {
		hook((*Conn)(c), why)
	}
}
