package sight_test

import (
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/internal/sight"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

func v(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func block(x0, y0, z0, x1, y1, z1 float64) []geom.Triangle {
	faces := geom.Box{Min: v(x0, y0, z0), Max: v(x1, y1, z1)}.Triangles()
	return faces[:]
}

// longWall is across the X axis at 5 m. It ends some metres to the left.
func longWall(left float64) []geom.Triangle { return block(5, -100, 0, 5.1, left, 20) }

// field is a floor with things on it, and bodies that stand where a test puts them.
type field struct {
	*sight.Culler
	game     message.Game
	content  level.Content
	entities *sim.Entities
	bodies   sim.BodySet
	tick     sim.Tick
}

func newField(parts ...[]geom.Triangle) *field {
	f := &field{game: gametest.Deathmatch().Game}
	f.game.Physics.Covers = nil
	f.content.Triangles = slices.Concat(append(parts, block(-100, -100, -1, 100, 100, 0))...)
	return f
}

func (f *field) open(t testing.TB, feet ...geom.Vec3) *field {
	t.Helper()
	l, err := level.NewWith(f.content)
	if err != nil {
		t.Fatal(err)
	}
	f.entities = sim.NewEntities(f.game.Entities, l, 64)
	f.Culler = sight.New(&f.game, l, f.entities)
	for i, pos := range feet {
		f.bodies.Put(sim.BodyID(i), true)
		*f.Body(sim.BodyID(i)) = sight.BodyState{
			Body:   sim.Body{Pos: pos, Grounded: true},
			Status: sim.Status{Health: 100},
			Lag:    f.game.TickRate.Time(150 * time.Millisecond),
		}
	}
	f.step()
	return f
}

func (f *field) step() {
	f.tick++
	f.Update(f.tick, f.bodies, f.bodies)
}

func (f *field) run(d time.Duration) {
	for range f.game.TickRate.Ticks(d) {
		f.step()
	}
}

// shows reports whether body 0 is sent body 1.
func (f *field) shows() bool { return !f.Unseen(0).Has(1) }

func (f *field) expect(t *testing.T, shown bool, when string) {
	t.Helper()
	if f.shows() != shown {
		t.Errorf("%s: shown is %v", when, !shown)
	}
}

func TestWhatHides(t *testing.T) {
	for _, c := range []struct {
		name   string
		parts  [][]geom.Triangle
		viewer geom.Vec3
		target geom.Vec3
		shown  bool
	}{
		{name: "nothing", target: v(20, 0, 0), shown: true},
		{name: "a wall", parts: [][]geom.Triangle{longWall(100)}, target: v(20, 0, 0)},
		{name: "a wall that the viewer leans on", parts: [][]geom.Triangle{longWall(100)}, viewer: v(4.64, 0, 0), target: v(20, 0, 0)},
		{name: "a wall that the target leans on", parts: [][]geom.Triangle{longWall(100)}, viewer: v(20, 0, 0), target: v(4.64, 0, 0)},
		{name: "a wall that both lean on", parts: [][]geom.Triangle{longWall(100)}, viewer: v(4.64, 0, 0), target: v(5.5, 0, 0), shown: true},
		{name: "a wall that ends a step away", parts: [][]geom.Triangle{longWall(0.8)}, target: v(20, 0, 0), shown: true},
		{name: "a wall that a jump looks over", parts: [][]geom.Triangle{block(1, -100, 0, 2, 100, 2.2)}, target: v(20, 0, 0), shown: true},
		{name: "a thin ceiling", parts: [][]geom.Triangle{block(-50, -50, 2, 50, 50, 2.02)}, target: v(10, 0, 2.02)},
		{name: "a thin floor", parts: [][]geom.Triangle{block(-50, -50, 2, 50, 50, 2.02)}, viewer: v(10, 0, 2.02)},
	} {
		newField(c.parts...).open(t, c.viewer, c.target).expect(t, c.shown, c.name)
	}
}

func TestANarrowSlitIsFoundWhereverItIs(t *testing.T) {
	const width = 0.05
	for at := -0.6; at < 0.6; at += 0.07 {
		upright := newField(longWall(at), block(5, at+width, 0, 5.1, 100, 20))
		upright.open(t, v(0, 0, 0), v(20, 0, 0)).expect(t, true, "an upright slit")
	}
	for at := 1.3; at < 1.65; at += 0.03 {
		level := newField(block(5, -100, 0, 5.1, 100, at), block(5, -100, at+width, 5.1, 100, 20))
		level.open(t, v(0, 0, 0), v(20, 0, 0)).expect(t, true, "a level slit")
	}
}

// holedWall is across the X axis, and has a square hole of 8 cm.
func holedWall(x, y, z float64) []geom.Triangle {
	const size, thick = 0.08, 0.02
	return slices.Concat(
		block(x, -100, 0, x+thick, y, 20), block(x, y+size, 0, x+thick, 100, 20),
		block(x, y, 0, x+thick, y+size, z), block(x, y, z+size, x+thick, y+size, 20),
	)
}

func TestASmallHoleIsFoundWhereverItIs(t *testing.T) {
	for y := -0.3; y < 0.25; y += 0.11 {
		for z := 0.5; z < 1.7; z += 0.17 {
			newField(holedWall(18.5, y, z)).open(t, v(0, 0, 0), v(20, 0, 0)).expect(t, true, "a hole near the target")
			newField(holedWall(1.5, 2*y, z+0.7)).open(t, v(0, 0, 0), v(20, 0, 0)).expect(t, true, "a hole near the viewer")
		}
	}
	newField(holedWall(18.5, 4, 1)).open(t, v(0, 0, 0), v(20, 0, 0)).expect(t, false, "a hole far to the side")
}

func TestAGapBetweenEntitiesIsFound(t *testing.T) {
	for gap, shown := range map[float64]bool{0.05: true, 0: false} {
		f := newField()
		f.game.Entities = []sim.EntityKind{{Name: "crate", Box: geom.Box{Min: v(0, 0, 0), Max: v(0.1, 9, 9)}, Blocks: level.Everything}}
		f.open(t, v(0, 0, 0), v(20, 0, 0))
		for i, y := range []float64{0.25 - 9, 0.25 + gap} {
			id := sim.NextEntityID(sim.FirstEntitySlot+i, sim.NoEntity)
			f.entities.Put(&sim.Entity{ID: id, Since: f.tick, Owner: sim.Nobody, Carrier: sim.Nobody, Path: sim.RestingAt(v(18, y, 0))})
		}
		f.run(time.Second)
		f.expect(t, shown, "behind two crates")
	}
}

func TestOnlyWhatBlocksSightHides(t *testing.T) {
	for blocks, shown := range map[level.Blocks]bool{level.Bodies | level.Shots: true, level.Bodies: true, level.Sight: false} {
		f := newField()
		f.content.Groups = []level.Group{{Surface: level.Surface{Name: "sheet", Blocks: blocks}, Triangles: longWall(100)}}
		f.open(t, v(0, 0, 0), v(20, 0, 0)).expect(t, shown, blocks.String())
	}
}

func TestInflatedLagGainsABoundedReach(t *testing.T) {
	// The wall is just ahead of the viewer, so it sees round it from about where it ends.
	sees := func(lag time.Duration, end float64) bool {
		f := newField(longWall(end)).open(t, v(4.5, 0, 0), v(90, 0, 0))
		f.Body(0).Lag = f.game.TickRate.Time(lag)
		f.run(time.Second)
		return f.shows()
	}
	if sees(100*time.Millisecond, 2) || !sees(sight.MaxLag, 3) {
		t.Error("the reach does not grow with the lag")
	}
	if sees(time.Minute, 3.7) {
		t.Error("a lag of a minute reaches 3.7 m")
	}
}

func TestAThirdPersonCameraSeesFromItsWholeEnvelope(t *testing.T) {
	for end, shown := range map[float64]bool{4.5: true, 9: false} {
		f := newField(longWall(end))
		f.game.Physics.Perspective = sim.ThirdPerson
		f.game.Camera = weapons.Camera{Boom: v(-3, -0.7, 0.3), MaxBack: 4, MaxSide: 1}
		f.open(t, v(4, 0, 0), v(60, 0, 0)).expect(t, shown, "third person")
	}
}

func TestASightIsHeld(t *testing.T) {
	f := newField(longWall(0)).open(t, v(0, 0, 0), v(20, 5, 0))
	f.run(time.Second)
	f.Body(1).Pos = v(20, -30, 0)
	f.run(80 * time.Millisecond)
	f.expect(t, true, "just after it has gone")
	f.run(sight.Hold)
	f.expect(t, false, "after the hold")
}

func TestATeleportIsDecidedAtOnce(t *testing.T) {
	for _, moved := range []sim.BodyID{0, 1} {
		f := newField(longWall(100)).open(t, v(0, 0, 0), v(20, 0, 0))
		for i := range 9 {
			together := i%2 == 0
			b := f.Body(moved)
			b.Pos = v(20*float64(moved), 0, 0)
			if together {
				b.Pos = v(20*float64(1-moved), 10, 0)
			}
			b.Status.Teleports++
			f.step()
			f.expect(t, together, "in the tick of a teleport")
		}
	}
}

func TestAPushIsAllowedForAtOnce(t *testing.T) {
	f := newField(block(1, -100, 0, 2, 100, 4)).open(t, v(0, 0, 0), v(20, 0, 0))
	f.expect(t, false, "before the push")
	b := f.Body(0)
	b.Vel.Z = 25
	b.Grounded = false
	b.Effects.Imposed++
	f.step()
	f.expect(t, true, "in the tick of the push")
}

func TestAnEntityHidesUntilTheTickInWhichItGoes(t *testing.T) {
	for name, change := range map[string]func(e *sim.Entity){
		"removed": func(e *sim.Entity) { e.Removed = true },
		"opening": func(e *sim.Entity) {
			e.Path = sim.Path{From: e.Path.From, To: e.Path.From.Up(30), Start: e.Since, Ticks: 2}
		},
	} {
		f := newField()
		f.game.Entities = []sim.EntityKind{{Name: "door", Box: geom.Box{Min: v(0, -9, 0), Max: v(0.1, 9, 9)}, Blocks: level.Everything}}
		f.open(t, v(0, 0, 0), v(20, 0, 0))
		id := sim.NextEntityID(sim.FirstEntitySlot, sim.NoEntity)
		door := sim.Entity{ID: id, Since: f.tick, Owner: sim.Nobody, Carrier: sim.Nobody, Path: sim.RestingAt(v(0.5, 0, 0))}
		f.entities.Put(&door)
		f.run(time.Second)
		f.expect(t, false, "behind a shut door")

		door.Since = f.tick + 1
		change(&door)
		f.entities.Put(&door)
		f.PropsChanged()
		f.step()
		f.expect(t, true, name)
	}
}

func TestMovingCoverHidesUntilItIsAboutToLeave(t *testing.T) {
	f := newField()
	cover := sim.Cover{Box: geom.Box{Min: v(10, -9, 0), Max: v(11, 9, 9)}, Travel: v(0, 20, 0), Move: 4 * time.Second}
	f.game.Physics.Covers = []sim.Cover{cover}
	f.open(t, v(0, 0, 0), v(20, 0, 0))
	f.run(time.Second)
	f.expect(t, false, "behind cover that moves")
	f.run(700 * time.Millisecond)
	f.expect(t, true, "half a metre from its edge")
}

func TestWhatAViewerRidesIsAheadByItsLag(t *testing.T) {
	for riding, shown := range map[sim.PropID]bool{0: false, sim.CoverID(0): true} {
		f := newField()
		cover := sim.Cover{Box: geom.Box{Min: v(10, -9, 0), Max: v(11, 9, 9)}, Travel: v(0, 20, 0), Move: 4 * time.Second}
		f.game.Physics.Covers = []sim.Cover{cover}
		f.open(t, v(0, 0, 0), v(20, 0, 0))
		b := f.Body(0)
		b.Status.Health = 0 // so that its lag gives it no reach
		b.Lag = f.game.TickRate.Time(sight.MaxLag)
		b.Riding = riding
		f.run(1450 * time.Millisecond)
		f.expect(t, shown, "shortly before the cover leaves")
	}
}

func TestExemptBodiesAreNeverUnseen(t *testing.T) {
	f := newField(longWall(100)).open(t, v(0, 0, 0), v(20, 0, 0))
	f.Body(0).Exempt = sim.SetOf(1)
	f.step()
	f.expect(t, true, "exempt")
	f.Body(0).Exempt = sim.BodySet{}
	f.step()
	f.expect(t, false, "no longer exempt")
}

func TestPointsAndWays(t *testing.T) {
	f := newField(longWall(10)).open(t, v(0, 0, 0))
	if f.SeesPoint(0, v(10, 0, 1)) || !f.SeesPoint(0, v(10, 19, 1)) || f.SeesPoint(5, v(1, 0, 1)) {
		t.Error("a point is seen through a wall, or not from a step aside, or by nobody")
	}
	share, seen := f.FirstSeen(0, geom.Segment{A: v(10, 0, 1), B: v(10, 100, 1)})
	if y := 100 * share; !seen || y < 20 || y > 20+sight.WayStep {
		t.Errorf("a way comes into sight at %v m, and should at 20", y)
	}
	if _, seen := f.FirstSeen(0, geom.Segment{A: v(10, 0, 1), B: v(50, 0, 1)}); seen {
		t.Error("a way behind a wall is seen")
	}
}

// crowd is a full room in a grid of cells, each with walls all round.
func crowd(t testing.TB) *field {
	var walls [][]geom.Triangle
	for i := range 15 {
		at := float64(6*i) - 3
		walls = append(walls, block(at, -3, 0, at+0.2, 81, 5), block(-3, at, 0, 81, at+0.2, 5))
	}
	var feet []geom.Vec3
	for i := range 128 {
		feet = append(feet, v(float64(i%12*6), float64(i/12*6), 0))
	}
	return newField(walls...).open(t, feet...)
}

func TestAFullRoomStaysInItsBudgetAndAllocatesNothing(t *testing.T) {
	f := crowd(t)
	f.run(2 * time.Second)
	before := f.Stats()
	if allocs := testing.AllocsPerRun(32, f.step); allocs != 0 {
		t.Errorf("an update makes %v allocations", allocs)
	}
	if failed := f.Stats().FailedOpen - before.FailedOpen; failed != 0 {
		t.Errorf("%d bodies were shown untested", failed)
	}
	for id := range f.bodies.All() {
		if unseen := f.Unseen(id).Len(); unseen != 127 {
			t.Fatalf("%d bodies are withheld from body %d, of 127", unseen, id)
		}
	}
}

func TestOverItsBudgetItFailsOpenForEachViewerInTurn(t *testing.T) {
	f := crowd(t)
	f.run(time.Second)
	budget := f.DivideBudget(10)
	f.run(time.Second)
	before := f.Stats()
	const ticks = 200
	var served, open sim.BodySet
	for range ticks {
		f.step()
		for id := range f.bodies.All() {
			served.Put(id, served.Has(id) || f.Unseen(id).Len() > 0)
			open.Put(id, open.Has(id) || f.Unseen(id).Len() == 0)
		}
	}
	if served != f.bodies || open != f.bodies {
		t.Errorf("%d of 128 viewers were served, and %d failed open", served.Len(), open.Len())
	}
	after := f.Stats()
	if work := (after.Work - before.Work) / ticks; after.FailedOpen == before.FailedOpen || work > budget*11/10 {
		t.Errorf("it counted %d bodies as failed open, and did %d of %d work a tick", after.FailedOpen-before.FailedOpen, work, budget)
	}
}

func BenchmarkFullRoom(b *testing.B) {
	f := crowd(b)
	f.run(time.Second)
	for b.Loop() {
		f.step()
	}
}
