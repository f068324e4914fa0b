package gameplay

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/weapons"
)

// barrels are rules under which whatever breaks blows up.
type barrels struct{ room.BaseRules }

func (barrels) Break(r *room.Room, id sim.EntityID, attacker sim.BodyID) {
	barrel, _ := r.Entity(id)
	_ = r.Blast(attacker, barrel.Pos, weapons.Splash{Radius: 4, Damage: 80, Push: 10}) // the test sees what it does
}

func TestBarrelsSetEachOtherOffAndWallsShield(t *testing.T) {
	y := newYard()
	y.Rules = func() room.Rules { return barrels{} }
	barrel := sim.EntityKind{Name: "barrel", Box: box(-0.4, -0.4, 0, 0.4, 0.4, 2), Blocks: level.Everything, Health: 10}
	for _, x := range []float64{20, 23, 26, 40} {
		y.place(barrel, entity.Placement{Pos: v(x, 0, 0)})
	}
	y.addBlock(box(18, 1, 0, 27, 1.2, 3))
	r, attacker := y.bare(t)
	r.SetTeam(attacker, 1)
	add := func(team sim.Team, pos geom.Vec3) sim.BodyID {
		id, _ := r.Add(team, room.Placement{Spawn: level.Spawn{Pos: pos}})
		return id
	}
	exposed := add(2, v(28, 0, 0))
	shielded := add(2, v(26, 2, 0))
	ally := add(1, v(26, -2, 0))
	r.Tick()

	r.DamageEntity(attacker, first(r, "barrel").ID, 10)
	if left := slices.Collect(r.Entities("barrel")); len(left) != 1 || left[0].Pos.X != 40 {
		t.Errorf("the barrels left are %v", left)
	}
	health, vel := r.Status(exposed).Health, r.Body(exposed).Vel
	if health < 50 || health > 60 || vel.X < 3 {
		t.Errorf("2 m from the last barrel, a body has %d health and moves at %v", health, vel)
	}
	for _, id := range []sim.BodyID{shielded, ally, attacker} {
		if r.Status(id).Health != 100 || r.Body(id).Vel != (geom.Vec3{}) {
			t.Errorf("body %d has %d health and moves at %v", id, r.Status(id).Health, r.Body(id).Vel)
		}
	}
}

func (j *journal) MatchBegan(*room.Room) { j.note("match") }

func (j *journal) RoundBegan(*room.Room) { j.note("round") }

func TestTheRulesHearOnceOfEachRoundAndMatch(t *testing.T) {
	y := newYard()
	r, _ := y.bare(t)
	r.NextRound()
	y.rules.expect(t)
	runTicks(r, time.Second)
	y.rules.expect(t, "round")
	r.NextMatch()
	runTicks(r, time.Second)
	y.rules.expect(t, "round", "match", "round")
}

func TestAMisspeltButtonIsReported(t *testing.T) {
	y := newYard()
	var reported error
	y.Hooks.Failed = func(err error) { reported = err }
	r, npc := y.bare(t)
	r.Drive(npc, sim.Input{Buttons: dashButton})
	r.Tick()
	if !r.Holding(npc, "dash") || r.Holding(npc, "jump") || r.Holding(sim.Nobody, "dash") || reported != nil {
		t.Errorf("only the dash is held, and the hook got %v", reported)
	}
	if r.Holding(npc, "dsh") || !strings.Contains(fmt.Sprint(reported), `no button "dsh": the game's own are ["dash"]`) {
		t.Errorf("the hook got %v", reported)
	}
}

func TestAFieldPrintsItsValueAndRefusesADuration(t *testing.T) {
	fuse := sim.Field{Name: "fuse", Max: math.MaxInt32}
	if _, err := fuse.Store(2 * time.Second); !strings.Contains(fmt.Sprint(err), "not the duration 2s") {
		t.Errorf("got %v", err)
	}
	if got := fmt.Sprint(fuse.Value(7), sim.Value{}); got != "7 unknown" {
		t.Errorf("got %q", got)
	}
}

func TestCallsThatReturnNothingReportABadID(t *testing.T) {
	y := newYard()
	var reported []string
	y.Hooks.Failed = func(err error) { reported = append(reported, err.Error()) }
	r, npc := y.bare(t)
	r.Damage(sim.Nobody, npc, weapons.Fatal)
	for _, id := range []sim.BodyID{npc, sim.Nobody, 40} { // the dead and Nobody are no mistake
		r.Damage(sim.Nobody, id, 1)
		r.Heal(id, 1)
		r.SetTeam(id, 1)
	}
	const why = ": there is no player or NPC 40"
	if want := []string{"cannot damage" + why, "cannot heal" + why, "cannot set a team" + why}; !slices.Equal(reported, want) {
		t.Errorf("the hook got %q", reported)
	}
}
