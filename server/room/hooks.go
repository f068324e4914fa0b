package room

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// Hooks tell a room's owner what happens in it. Each may be nil, runs on the
// room's goroutine, and must not keep its pointers or change the room.
type Hooks struct {
	Joined     func(c *Conn)
	Resumed    func(c *Conn) // a player has its seat back, on a new connection
	Left       func(c *Conn) // the roster still answers for the leaver, as in [Rules.Leave]
	Refused    func(c *Conn, why Refusal)
	Killed     func(kill message.Kill)
	MatchEnded func(end message.MatchEnd)
	// Misplaced gets the reason why a spawn, a teleport or a mover's step was refused.
	Misplaced func(err error)
	// MatchBegan follows [Room.NextMatch], at the end of that tick.
	MatchBegan func()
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
	PublishPhase Phase = "publish"
)

func (r *Room) enter(phase Phase) {
	if hook := r.cfg.Hooks.Entered; hook != nil {
		hook(phase)
	}
}

// Watch adds hooks, which run before those that the room has.
func (r *Room) Watch(first Hooks) {
	first = r.guarded(first)
	h := &r.cfg.Hooks
	h.Joined, h.Left, h.Killed = both(first.Joined, h.Joined), both(first.Left, h.Left), both(first.Killed, h.Killed)
	h.MatchEnded, h.Judged, h.Entered = both(first.MatchEnded, h.MatchEnded), both(first.Judged, h.Judged), both(first.Entered, h.Entered)
	h.Published, h.Announced, h.Resumed = both(first.Published, h.Published), both(first.Announced, h.Announced), both(first.Resumed, h.Resumed)
	h.Misplaced = both(first.Misplaced, h.Misplaced)
	if then := h.Refused; then == nil {
		h.Refused = first.Refused
	} else if first.Refused != nil {
		h.Refused = func(c *Conn, why Refusal) {
			first.Refused(c, why)
			then(c, why)
		}
	}
	if then := h.MatchBegan; then == nil {
		h.MatchBegan = first.MatchBegan
	} else if first.MatchBegan != nil {
		h.MatchBegan = func() {
			first.MatchBegan()
			then()
		}
	}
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

// Announcement is an event as the binary dialect writes it, whichever the room speaks.
// In that form it can be stored without allocating.
type Announcement []byte

// Event returns the event, or nil if a is none that a room has made.
func (a Announcement) Event() message.Event {
	event, err := wire.ParseEvent(a, 0) // no event of a server's has a short tick
	if err != nil {
		return nil
	}
	return event
}

// Recap tells one who starts to watch now what it has missed, as Published and
// Announced would: the frames that a shot can still be judged against, and then the
// roster, the judge and the state.
func (r *Room) Recap(published func(*history.Frame), announced func(Announcement)) {
	for tick := r.now - r.history.Span(); tick <= r.now; tick++ {
		if frame := r.history.Frame(tick); frame != nil {
			published(frame)
		}
	}
	for id := range r.seated.All() {
		announced(wire.AppendEvent(nil, r.units[id].player.entry()))
	}
	announced(wire.AppendEvent(nil, &message.Judging{Judge: r.bench.judge}))
	for i := range r.state {
		announced(wire.AppendEvent(nil, &r.state[i]))
	}
}

// announce hands a broadcast to the hook Announced, if it is for that.
func (r *Room) announce(event message.Event) {
	hook := r.cfg.Hooks.Announced
	if hook == nil {
		return
	}
	switch e := event.(type) {
	case *message.Fired, *message.Landed:
		return
	case *message.Judging:
		event = &message.Judging{Judge: e.Judge}
	case *message.Custom:
		event = &message.Custom{Name: e.Name}
	}
	r.out = wire.AppendEvent(r.out[:0], event)
	hook(r.out)
}
