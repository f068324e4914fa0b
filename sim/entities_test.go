package sim

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

var blockKinds = []EntityKind{
	{Name: "crate", Box: geom.Box{Min: v(-1, -1, 0), Max: v(1, 1, 2)}, Blocks: level.Everything},
	{Name: "wall", Box: geom.Box{Min: v(-150, -0.1, 0), Max: v(150, 0.1, 2)}, Blocks: level.Everything},
}

func blockAt(slot int, since Tick, pos geom.Vec3) Entity {
	return Entity{ID: NextEntityID(slot, NoEntity), Since: since, Owner: Nobody, Carrier: Nobody, Path: RestingAt(pos)}
}

// The level is wider than the grid, so that cells are shared.
func TestTheGridFindsWhatLookingAtEveryEntityFinds(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	anywhere := func() geom.Vec3 { return v(random.Float64()*700-350, random.Float64()*700-350, random.Float64()) }
	table := NewEntities(blockKinds, level.Arena(), 10)
	found := 0
	for now := Tick(1); now < 1500; now++ {
		e := blockAt(FirstEntitySlot+random.IntN(200), now, anywhere())
		e.Kind = uint8(random.IntN(8) / 7)
		e.Yaw = geom.Angle(random.Int32())
		e.Removed = random.IntN(10) == 0
		if random.IntN(3) == 0 {
			e.Path = Path{From: e.Path.From, To: RoundPosition(anywhere()), Start: now, Ticks: 300, Return: now + 400}
		}
		table.Put(&e)

		view := table.ViewAt(now.Time() - Time(random.IntN(int(8*OneTick))))
		from := anywhere()
		ray := geom.Ray{Origin: from, Dir: anywhere().Sub(from).Unit()}
		reach := random.Float64() * 900
		box := geom.BoxAt(from).Grow(random.Float64() * 30)
		along := view.AppendAlong(nil, ray, reach, level.Shots)
		near := view.AppendNear(nil, box, level.Shots)
		for slot := FirstEntitySlot; slot < table.Slots(); slot++ {
			prop, ok := view.prop(slot, level.Shots)
			if !ok {
				continue
			}
			_, met := prop.Cast(ray, reach)
			if met && !slices.Contains(along, prop) || prop.Bounds.Overlaps(box) != slices.Contains(near, prop) {
				t.Fatalf("tick %d: the grid is wrong about %+v", now, prop)
			}
			if met {
				found++
			}
		}
	}
	if found < 1000 {
		t.Errorf("rays met only %d", found)
	}
}

func TestAnEntityThatMovesIntoNewCellsAllocatesNothing(t *testing.T) {
	table := NewEntities(blockKinds, level.Arena(), 1)
	now := Tick(0)
	move := func() {
		for range 20 {
			now += 10
			table.Put(new(blockAt(FirstEntitySlot, now, v(float64(now%250), float64(now/250*cellSize), 0))))
		}
	}
	move()
	if allocs := testing.AllocsPerRun(10, move); allocs != 0 {
		t.Errorf("20 moves allocated %v times", allocs)
	}
}

func TestStatesMayComeInAnyOrder(t *testing.T) {
	states := []Entity{
		blockAt(FirstEntitySlot, 10, v(1, 0, 0)),
		blockAt(FirstEntitySlot, 12, v(2, 0, 0)),
		{ID: NextEntityID(FirstEntitySlot, NoEntity), Since: 15, Removed: true},
	}
	for _, order := range [][]int{{0, 1, 2}, {2, 1, 0}, {1, 2, 0, 1}} {
		table := NewEntities(blockKinds, level.Arena(), 10)
		for _, i := range order {
			table.Put(&states[i])
		}
		for tick, want := range map[Tick]*Entity{9: nil, 10: &states[0], 11: &states[0], 14: &states[1], 15: nil} {
			if got := table.At(FirstEntitySlot, tick); (got == nil) != (want == nil) || got != nil && *got != *want {
				t.Errorf("in the order %v, tick %d has %+v", order, tick, got)
			}
		}
	}
}

func TestAPathGoesOutAndBack(t *testing.T) {
	path := Path{To: v(8, 0, 0), Start: 100, Ticks: 8, Return: 120}
	for at, want := range map[Time]float64{
		0: 0, 100 * OneTick: 0, 100*OneTick + OneTick/2: 0.5, 108 * OneTick: 8, 120 * OneTick: 8, 123 * OneTick: 5, 999 * OneTick: 0,
	} {
		if got := path.At(at); got != v(want, 0, 0) {
			t.Errorf("at %v it is at %v, want x = %v", at, got, want)
		}
	}
}

func TestAnIDIsNotUsedAgainSoon(t *testing.T) {
	used := map[EntityID]bool{NoEntity: true}
	id := NoEntity
	for range 2000 {
		id = NextEntityID(EntitySlots-1, id)
		if used[id] || id.Slot() != EntitySlots-1 || id>>EntityIDBits != 0 {
			t.Fatalf("after %d ids came %d", len(used), id)
		}
		used[id] = true
	}
}

func TestAnEntityAtRestIsNoLongerLookedForWhereItCameFrom(t *testing.T) {
	table := NewEntities(blockKinds, level.Arena(), 10)
	table.Put(new(blockAt(FirstEntitySlot, 1, v(0, 0, 0))))
	table.Put(new(blockAt(FirstEntitySlot, 100, v(90, 90, 0))))
	for _, c := range []struct {
		now  Tick
		want int
	}{{109, 1}, {110, 0}} {
		for range table.Slots() {
			table.Tidy(c.now)
		}
		if found := table.near(new(geom.BoxAt(v(0, 0, 1))), roles(level.Shots)); len(found) != c.want {
			t.Errorf("at tick %d a search of its first place looks at %d entities, want %d", c.now, len(found), c.want)
		}
	}
	if table.At(FirstEntitySlot, 110) == nil {
		t.Error("its latest state is gone")
	}
}
