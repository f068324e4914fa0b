package digest

import (
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// hooks records each kind of hook in a stream of its own.
func (r *run) hooks() room.Hooks {
	player := func(name string) func(*room.Conn) {
		return func(c *room.Conn) {
			id, playerName := c.Player()
			r.out.add(name, c.Peer().(*connection).name, id, playerName, r.room.PlayerID(id), r.room.Team(id))
		}
	}
	return room.Hooks{
		Joined:     player("hook-joined"),
		Resumed:    player("hook-resumed"),
		Left:       player("hook-left"),
		Refused:    func(c *room.Conn, why refusal.Reason) { r.refused(c.Peer().(*connection), why) },
		Killed:     func(kill message.Kill) { r.out.add("hook-killed", kill) },
		MatchEnded: func(end message.MatchEnd) { r.out.add("hook-match-ended", end) },
		Failed:     func(err error) { r.out.add("hook-failed", err.Error()) },
		MatchBegan: func() { r.out.add("hook-match-began") },
		Judged:     r.addVerdict,
		Published:  func(frame *history.Frame) { r.addFrame("hook-published", frame) },
		Announced:  func(a room.Announcement) { r.out.add("hook-announced", a) },
		Entered:    func(phase room.Phase) { r.out.add("hook-entered", phase) },
	}
}

// addVerdict leaves out a cone that says no more than its weapon's spread does.
func (r *run) addVerdict(v *verdict.Verdict) {
	hashed := *v
	if v.Cone == (weapons.Cone{Angle: v.Cone.Base, Base: v.Cone.Base, Scale: 1}) {
		hashed.Cone = weapons.Cone{}
	}
	r.out.add("verdicts", &hashed)
}

func (r *run) refused(c *connection, why refusal.Reason) {
	r.out.add("hook-refused", c.name, why.String(), why.Routine())
}

func (r *run) addFrame(stream string, frame *history.Frame) {
	values := []any{frame.Tick}
	for id := range frame.Present.All() {
		values = append(values, id, &frame.Samples[id])
	}
	r.out.add(stream, values...)
}

// inspect records what the room's owner and its rules can ask of it.
func (r *run) inspect() {
	rm := r.room
	report := rm.Report()
	r.out.add("report", report, report.Weighed(), report.Agreement())
	r.out.add("refusals", rm.Refusals())
	for _, c := range r.connections {
		r.out.add("refusals", c.name, c.conn.Refusals())
		r.out.add("queries", c.name, c.conn.InputAge())
	}
	r.out.add("queries", rm.Judge(), rm.Legacy(), rm.State("phase"), slices.Collect(rm.Away().All()), slices.Collect(rm.Players().All()))
	for id := range rm.Everyone().Or(rm.Alive()).All() {
		kills, deaths := rm.Score(id)
		r.out.add("queries", id, rm.Name(id), rm.PlayerID(id), rm.Team(id), rm.GivenTeam(id), rm.TeamSlot(id), kills, deaths)
		if rm.Alive().Has(id) {
			r.out.add("queries", id, rm.Body(id), rm.Status(id), rm.Input(id), rm.Looks(id))
		}
	}
}

func (r *run) recap() {
	r.room.Recap(
		func(frame *history.Frame) { r.addFrame("recap", frame) },
		func(a room.Announcement) { r.out.add("recap", a, a.Event() != nil) },
	)
}

// recordedRules record each call that a game's rules get.
type recordedRules struct {
	room.Rules
	out *streams
}

func (rr recordedRules) Join(r *room.Room, player sim.BodyID) {
	rr.out.add("rules", "join", player, r.Name(player), r.GivenTeam(player))
	rr.Rules.Join(r, player)
}

func (rr recordedRules) Leave(r *room.Room, player sim.BodyID) {
	kills, deaths := r.Score(player)
	rr.out.add("rules", "leave", player, r.Name(player), r.Team(player), kills, deaths)
	rr.Rules.Leave(r, player)
}

func (rr recordedRules) Spawn(r *room.Room, player sim.BodyID) room.Placement {
	placement := rr.Rules.Spawn(r, player)
	rr.out.add("rules", "spawn", player, placement)
	return placement
}

func (rr recordedRules) Damage(r *room.Room, damage room.Damage) int {
	rr.out.add("rules", "damage", damage)
	return rr.Rules.Damage(r, damage)
}

func (rr recordedRules) Kill(r *room.Room, kill message.Kill) {
	rr.out.add("rules", "kill", kill, slices.Collect(r.Alive().All()))
	rr.Rules.Kill(r, kill)
}

func (rr recordedRules) Event(r *room.Room, player sim.BodyID, name, data string) {
	rr.out.add("rules", "event", player, name, data)
	rr.Rules.Event(r, player, name, data)
}

func (rr recordedRules) Tick(r *room.Room) {
	rr.out.add("rules", "tick")
	rr.Rules.Tick(r)
}
