package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
)

func TestReplayListsEvents(t *testing.T) {
	status, out, errs := hindsight(t.Context(), "replay", "events", recordingV1)
	if status != 0 || !strings.Contains(out, "joined      Ada joined.") || !strings.Contains(out, "took 22 damage from Ada") {
		t.Errorf("status %d, %s%s", status, out, errs)
	}
	_, out, _ = hindsight(t.Context(), "replay", "events", recordingV1, "--type", "hit,kill", "--json")
	if events := object(t, out)["events"].([]any); len(events) != 6 {
		t.Errorf("got %v", events)
	}
	if status, _, errs := hindsight(t.Context(), "replay", "events", recordingV1, "--type", "pickups"); status == 0 || !strings.Contains(errs, "entity_hit") {
		t.Errorf("an unknown type gave status %d and %q", status, errs)
	}
}

func TestEventsOfEntitiesAndArmourAreWorded(t *testing.T) {
	narrator := eventNarrator{game: &message.Game{Entities: []sim.EntityKind{{Name: "crate"}}}, names: map[sim.BodyID]string{1: "Ada"}}
	for want, event := range map[string]message.Event{
		"Ada took the crate (entity 9).":                          &message.Pickup{Body: 1, Entity: 9},
		"The crate (entity 9) took 5 damage from Ada, and broke.": &message.EntityHit{Attacker: 1, Entity: 9, Damage: 5},
		"Ada took 9 damage, of which armour absorbed 6, and has 97 health.": &message.Hit{
			Attacker: sim.Nobody, Victim: 1, Damage: 9, Absorbed: 6, Health: 97,
		},
	} {
		if got := narrator.describe(event).Sentence; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnEntityIsListedWithEveryField(t *testing.T) {
	game := &message.Game{Entities: []sim.EntityKind{{Name: "flag", Fields: []sim.Field{
		{Name: "lit", Type: sim.FlagField},
		{Name: "holder", Type: sim.BodyField, SeenBy: sim.SeenByTeam},
	}}}}
	flag := sim.Entity{ID: 300, Team: 2, Owner: sim.Nobody, Carrier: 4, Fields: sim.InitialValues(game.Entities[0].Fields)}
	got := fmt.Sprint(entityRow(new(verdict.ExplainEntity(&flag, geom.Vec3{}, game))))
	if !strings.Contains(got, "flag carried by body 4, team 2, lit = false, holder = none (seen by team)") {
		t.Errorf("got %s", got)
	}
	if status, _, errs := hindsight(t.Context(), "replay", "entities", recordingV1, "--at", "9:00"); status == 0 || !strings.Contains(errs, "ends at 0:1") {
		t.Errorf("a time after the end gave status %d and %q", status, errs)
	}
}
