package scenario

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// flagAudit holds a match of capture the flag to its invariants, from the entities alone.
type flagAudit struct {
	*simulation
	mode  *modes.CaptureTheFlag
	flags [3]auditedFlag // by team
	score [3]int
	seen  map[string]int // how often each thing has happened to a flag
}

// auditedFlag is a flag as of the last tick.
type auditedFlag struct {
	room.Entity
	carrierName string // since a leaver's id may be given to another in the same tick
	state       string
	since       sim.Tick
}

// flagEvents are those that a run must have before it ends.
var flagEvents = []string{"taken", "captured", "returned", "dropped by death", "dropped by leaving", "dropped by a held seat", "carried into a new round"}

func (a *flagAudit) sawEverything() bool {
	return !slices.ContainsFunc(flagEvents, func(event string) bool { return a.seen[event] == 0 })
}

// checkTick checks that each team has one flag, which is where a player can get it or on one who plays.
func (a *flagAudit) checkTick() {
	if a.Players().Len() == 0 {
		return
	}
	var found [3][]room.Entity
	for e := range a.Entities("flag") {
		found[e.Team] = append(found[e.Team], e)
	}
	if a.State("score") == "0 0" {
		a.score = [3]int{}
	}
	for base := range a.Entities("base") {
		flags := found[base.Team]
		a.expect(len(flags) == 1 && flags[0].Active, "team %d has the flags %+v", base.Team, flags)
		a.checkFlag(flags[0], base)
	}
	a.expect(a.State("score") == fmt.Sprint(a.score[1], a.score[2]), "the score is %q after the captures %v", a.State("score"), a.score[1:])
}

func (a *flagAudit) checkFlag(e, base room.Entity) {
	last := &a.flags[e.Team]
	state := a.Field(e.ID, "state").Choice()
	a.expect(last.ID == sim.NoEntity || last.ID == e.ID, "the flag %+v has become %+v", last.Entity, e)
	a.expect((state == "carried") == (e.Carrier != sim.Nobody), "a flag that is %s has the carrier %d", state, e.Carrier)
	a.expect(state == "home" || a.State("phase") == "playing", "a flag is %s in the phase %s", state, a.State("phase"))
	if state != last.state || e.Carrier != last.Carrier {
		a.noteChange(last, state, e.Carrier)
		last.since = a.Now()
	}
	last.Entity = e
	last.carrierName = a.Room.Name(e.Carrier)
	last.state = state

	switch state {
	case "home":
		a.expect(e.Pos == base.Pos, "a flag is home at %v, and its base is at %v", e.Pos, base.Pos)
	case "carried":
		playing := a.Players().And(a.Alive()).Without(a.Away())
		a.expect(playing.Has(e.Carrier) && a.Team(e.Carrier) == 3-e.Team, "the flag %+v is on a body that is not a playing enemy", e)
	case "dropped":
		a.expect(e.Pos.Z > a.Level().KillZ(), "a flag lies outside the level, at %v", e.Pos)
		a.expect(a.Now()-last.since <= a.Rate().Ticks(a.mode.ReturnDelay), "a flag has lain at %v since tick %d", e.Pos, last.since)
	}
}

func (a *flagAudit) noteChange(last *auditedFlag, state string, carrier sim.BodyID) {
	scoredNow := a.State("score") != fmt.Sprint(a.score[1], a.score[2])
	switch {
	case last.state == "":
	case carrier != sim.Nobody:
		a.seen["taken"]++
	case last.state == "dropped":
		a.seen["returned"]++
	case !a.Players().Has(last.Carrier) || a.Room.Name(last.Carrier) != last.carrierName:
		a.seen["dropped by leaving"]++
	case state == "home" && scoredNow && a.Touching(last.Carrier, a.flags[3-last.Team].ID):
		a.score[3-last.Team]++
		a.seen["captured"]++
	case !a.Alive().Has(last.Carrier):
		a.seen["dropped by death"]++
	case a.Away().Has(last.Carrier):
		a.seen["dropped by a held seat"]++
	case a.State("phase") != "playing":
		a.seen["carried into a new round"]++
	default:
		a.Fatalf("the flag %+v is %s for no reason", last.Entity, state)
	}
}

// checkAnnouncements checks that what a client was told of each flag is one unbroken story.
func (a *flagAudit) checkAnnouncements(f *botClient) {
	follows := map[string][]string{
		"taken":    {"dropped", "captured", "returned"},
		"dropped":  {"taken", "returned"},
		"returned": {"taken"},
		"captured": {"taken"},
	}
	last := map[string]string{}
	for _, event := range received[*message.Custom](f.client) {
		if event.Name == "flag" {
			words := strings.Fields(event.Data)
			what, team := words[0], words[1]
			a.expect(last[team] == "" || slices.Contains(follows[last[team]], what), "%s was told %q after %q", f.name, event.Data, last[team])
			last[team] = what
		}
	}
}

// checkEntities checks that a client has the entities and the players' fields of a room in which none has lately changed.
func (s *simulation) checkEntities(name string, c *client) {
	count := 0
	for want := range s.Entities("") {
		count++
		got := c.Frame.Entity(want.ID)
		if got != nil && s.mayBeWithheld(c, want) {
			continue
		}
		s.expect(got != nil && sameEntity(got, want), "%s has %+v for %+v", name, got, want)
		for _, field := range s.Game().FieldsOf(got.Kind) {
			s.expect(got.Field(field.Name).Any() == s.Field(want.ID, field.Name).Any(), "%s has another %s of %+v", name, field.Name, want)
		}
	}
	s.expect(count == len(c.Frame.Entities), "%s has %d entities of %d", name, len(c.Frame.Entities), count)
	for id := range s.Players().All() {
		for _, field := range s.Game().PlayerFields {
			got := c.PlayerField(id, field.Name).Any()
			s.expect(got == s.PlayerField(id, field.Name).Any(), "%s has %v for the %s of player %d", name, got, field.Name, id)
		}
	}
}

// mayBeWithheld reports whether a client may still have an earlier state of a door or a pickup, which an unseen body has changed.
func (s *simulation) mayBeWithheld(c *client, e room.Entity) bool {
	const near = 10 // metres

	return s.Culls() && e.Kind != "flag" && e.Pos.Dist(c.Frame.Eye) > near && !s.InSight(c.Frame.Eye, e.Pos.Up(0.3))
}

func sameEntity(got *core.Entity, want room.Entity) bool {
	samePlace := want.Carrier != sim.Nobody || got.Pos == want.Pos && got.Heading == want.Yaw
	sameHolders := got.Team == want.Team && got.Owner == want.Owner && got.Carrier == want.Carrier
	return got.KindName == want.Kind && samePlace && sameHolders && got.Health == want.Health && got.Inactive != want.Active
}
