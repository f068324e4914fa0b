package ballistics

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/weapons"
)

type mesh = []geom.Triangle

func at(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func block(low, high geom.Vec3) mesh {
	faces := geom.Box{Min: low, Max: high}.Triangles()
	return faces[:]
}

// slab returns a closed wall across the X axis. Its first two triangles face -X, the next two +X, and the 9th and 10th down.
func slab(from, to float64) mesh { return block(at(from, -2, 0), at(to, 2, 3)) }

// sheet returns a wall with no back, which faces -X.
func sheet(x float64) mesh { return slab(x, x+1)[:2] }

func flipped(m mesh) mesh {
	m = slices.Clone(m)
	for i := range m {
		m[i].B, m[i].C = m[i].C, m[i].B
	}
	return m
}

func plywood(meshes ...mesh) level.Group {
	return level.Group{Surface: level.Surface{Name: "plywood", Blocks: level.Everything, Penetration: 0.5}, Triangles: slices.Concat(meshes...)}
}

func steel(meshes ...mesh) level.Group {
	return level.Group{Surface: level.Surface{Name: "steel", Blocks: level.Everything, Penetration: 0.1}, Triangles: slices.Concat(meshes...)}
}

func concrete(meshes ...mesh) level.Group {
	return level.Group{Surface: level.Surface{Name: "concrete", Blocks: level.Everything}, Triangles: slices.Concat(meshes...)}
}

func levelOf(t testing.TB, groups ...level.Group) *level.Level {
	t.Helper()
	l, err := level.NewWith(level.Content{Groups: groups})
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func tracerOf(t testing.TB, groups ...level.Group) *Tracer {
	t.Helper()
	return NewTracer(levelOf(t, groups...), []sim.Kind{{Shape: sim.Humanoid()}})
}

// flyThrough resolves a bullet of any weapon from start to end. It returns the segments, and the hits without their bodies.
func flyThrough(tracer *Tracer, spec *weapons.Spec, ray geom.Ray, scene *Scene) (segments []weapons.Segment, hits []Hit) {
	shot := Shot{Weapon: spec, Shooter: shooter, Ray: ray}
	now := Launch(&spec.Projectile, ray.Origin, ray.Dir.Scale(spec.Projectile.Speed), 0, 64)
	for {
		next := Step(&spec.Projectile, now, 64)
		shot.From, shot.To = &now, &next
		outcome := tracer.Resolve(shot, scene)
		segments = append(segments, outcome.Segments...)
		hits = append(hits, outcome.Hits...)
		if outcome.Ended {
			return segments, hits
		}
		now = outcome.Next
	}
}

// story returns what a bullet went through with the centimetres of each, and then what it ended on.
func story(segments []weapons.Segment, hits []Hit) string {
	var words []string
	for _, s := range segments {
		name := s.Surface
		switch s.Result {
		case weapons.Hit:
			name = fmt.Sprint("body", s.Target)
		case weapons.Miss:
			name = "nothing"
		}
		if s.Thickness > 0 {
			name += fmt.Sprintf(" %.0f", 100*s.Thickness)
		}
		words = append(words, name)
	}
	for _, hit := range hits {
		words = append(words, fmt.Sprint("for ", hit.Damage()))
	}
	return strings.Join(words, ", ")
}

// deliveries returns a weapon as hitscan, and with projectiles that take from under one step to many to cross a wall.
func deliveries(spec weapons.Spec) []weapons.Spec {
	all := []weapons.Spec{spec}
	for _, speed := range []float64{900, 32, 3} {
		spec.Projectile = weapons.Projectile{Speed: speed, Lifetime: 10 * time.Second}
		all = append(all, spec)
	}
	return all
}

func TestWallsAsPeopleExportThem(t *testing.T) {
	type groups = []level.Group
	wall := slab(5, 5.1)
	bottomless := func(m mesh) mesh { return slices.Delete(m, 8, 10) }
	var layers mesh
	for i := range weapons.MaxPierced + 1 {
		layers = append(layers, sheet(1+float64(i))...)
	}
	for name, c := range map[string]struct {
		groups groups
		want   string
	}{
		"a closed box":           {groups{plywood(wall)}, "plywood 10, body1, for 80"},
		"flipped":                {groups{plywood(flipped(wall))}, "plywood 10, body1, for 80"},
		"one side flipped":       {groups{plywood(flipped(wall[:2]), wall[2:])}, "plywood 10, body1, for 80"},
		"no underside":           {groups{plywood(bottomless(slab(5, 5.1)))}, "plywood 10, body1, for 80"},
		"a big one with none":    {groups{plywood(bottomless(slab(5, 8)))}, "plywood 50"},
		"only front and back":    {groups{plywood(wall[:4])}, "plywood 10, body1, for 80"},
		"twice in one place":     {groups{plywood(wall, wall)}, "plywood 10, body1, for 80"},
		"a single quad":          {groups{plywood(sheet(5))}, "plywood 1, body1, for 98"},
		"from behind":            {groups{plywood(flipped(sheet(5)))}, "plywood 1, body1, for 98"},
		"double-sided":           {groups{plywood(sheet(5), flipped(sheet(5)))}, "plywood 1, body1, for 98"},
		"two quads in a row":     {groups{plywood(sheet(5), sheet(5.2))}, "plywood 1, plywood 1, body1, for 96"},
		"a hut of quads":         {groups{plywood(slab(3, 7)[:8])}, "plywood 1, plywood 1, body1, for 96"},
		"a quad and then a box":  {groups{plywood(sheet(4.9), wall)}, "plywood 1, plywood 10, body1, for 78"},
		"two walls in a row":     {groups{plywood(wall, slab(7, 7.2))}, "plywood 10, plywood 20, body1, for 40"},
		"touching":               {groups{plywood(wall, slab(5.1, 5.3))}, "plywood 30, body1, for 40"},
		"touching, one flipped":  {groups{plywood(wall, flipped(slab(5.1, 5.3)))}, "plywood 30, body1, for 40"},
		"overlapping":            {groups{plywood(slab(5, 5.2), slab(5.1, 5.3))}, "plywood 30, body1, for 40"},
		"from one face":          {groups{plywood(slab(5, 5.1), slab(5, 5.3))}, "plywood 30, body1, for 40"},
		"steel on plywood":       {groups{plywood(wall), steel(slab(5.1, 5.12))}, "plywood 10, steel 2, body1, for 60"},
		"steel within plywood":   {groups{plywood(wall), steel(slab(5.04, 5.06))}, "plywood 4, steel 2, plywood 4, body1, for 64"},
		"too thick":              {groups{plywood(slab(5, 5.6))}, "plywood 50"},
		"just too thick":         {groups{plywood(slab(5, 5.5))}, "plywood 50"},
		"too thick together":     {groups{plywood(slab(5, 5.3), slab(6, 6.3))}, "plywood 30, plywood 20"},
		"concrete behind":        {groups{plywood(wall), concrete(slab(5.1, 5.2))}, "plywood 10, concrete"},
		"concrete within":        {groups{plywood(wall), concrete(slab(5.04, 5.06))}, "plywood 4, concrete"},
		"a poster on concrete":   {groups{plywood(sheet(5)), concrete(wall)}, "concrete"},
		"from inside":            {groups{plywood(slab(-0.1, 0.02))}, "plywood 2, body1, for 96"},
		"from inside, flipped":   {groups{plywood(flipped(slab(-0.1, 0.02)))}, "plywood 2, body1, for 96"},
		"from a room":            {groups{plywood(flipped(slab(-3, 3)))}, "plywood 1, body1, for 98"},
		"more walls than it may": {groups{plywood(layers)}, strings.Repeat("plywood 1, ", weapons.MaxPierced) + "plywood"},
	} {
		tracer := tracerOf(t, c.groups...)
		for _, spec := range deliveries(weapons.Spec{Range: 100, Damage: 100}) {
			for _, height := range []float64{1.1, 1.5} { // the second is on the seam of each wall's two triangles
				scene := &Scene{Bodies: []history.Body{standing(1, 10)}}
				if got := story(flyThrough(tracer, &spec, alongX(height), scene)); got != c.want {
					t.Errorf("%s, at %v m/s and %v m: got %q, want %q", name, spec.Projectile.Speed, height, got, c.want)
				}
			}
		}
	}
}

// The walls of a building are often one mesh with no underside. This shot leaves the far wall through that.
func TestAShotFromWithinABuildingOfOneMesh(t *testing.T) {
	walls := slices.Concat(slab(-3.1, -3), slab(2, 2.1), slab(9.95, 10.05))
	walls = slices.DeleteFunc(walls, func(face geom.Triangle) bool { return face.Normal().Z < 0 })
	for _, between := range [][2]float64{{-3, 2}, {2.1, 9.95}} { // a roof, which joins them
		roof := slab(between[0], between[1])[10:]
		walls = slices.Concat(walls, roof, flipped(roof))
	}
	ray, _ := rayBetween(at(0, 0.5, 1), at(10, 0.5, 0))
	got := story(flyThrough(tracerOf(t, plywood(walls)), &weapons.Spec{Range: 20, Damage: 1}, ray, &Scene{}))
	if want := "plywood 10, plywood 1, nothing"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestASegmentHasBothSidesOfItsWall(t *testing.T) {
	ray := geom.Ray{Origin: at(4, -1, 1), Dir: at(1, 1, 0).Unit()}
	for _, wall := range []mesh{slab(5, 5.125), flipped(slab(5, 5.125))} {
		outcome := tracerOf(t, plywood(wall)).Resolve(Shot{Weapon: &weapons.Spec{Range: 10, Damage: 100}, Ray: ray}, &Scene{})
		s := outcome.Segments[0]
		sides := s.Point.Dist(at(5, 0, 1)) < 1e-9 && s.Exit.Dist(at(5.125, 0.125, 1)) < 1e-9 &&
			s.Normal == at(-1, 0, 0) && s.ExitNormal == at(1, 0, 0)
		if !sides || math.Abs(s.Left-(1-0.25*math.Sqrt2)) > 1e-6 || outcome.Result != weapons.Miss || outcome.End() != ray.At(10) {
			t.Errorf("got %+v", outcome)
		}
	}
}

func TestWhichWeaponsGoThroughWalls(t *testing.T) {
	tracer := tracerOf(t, plywood(slab(1, 1.1)))
	for want, specs := range map[string][]weapons.Spec{
		"plywood": {
			{Penetration: weapons.Penetration{NoSurfaces: true}},
			{Splash: weapons.Splash{Radius: 1}},
			{Heal: 1},
			{Melee: weapons.Melee{Arc: 90, Radius: 0.3}},
		},
		"plywood 5":                 {{Penetration: weapons.Penetration{Surfaces: 0.1}}},
		"plywood 10, body1, for 90": {{Penetration: weapons.Penetration{Surfaces: 2}, Splash: weapons.Splash{Radius: 1}}},
	} {
		for _, spec := range specs {
			spec.Range = 5
			spec.Damage = 100
			if got := story(flyThrough(tracer, &spec, alongX(1.1), &Scene{Bodies: []history.Body{standing(1, 2)}})); got != want {
				t.Errorf("%+v: got %q, want %q", spec, got, want)
			}
		}
	}
}

func TestABulletGoesThroughEachBodyOnce(t *testing.T) {
	tracer := tracerOf(t, plywood(slab(6, 6.05)))
	scene := &Scene{Bodies: []history.Body{standing(3, 12), standing(1, 4), standing(4, 16), standing(2, 8)}}
	for _, spec := range deliveries(weapons.Spec{Range: 100, Damage: 100, Penetration: weapons.Penetration{Bodies: 1}}) {
		const want = "body1 36, plywood 5, body2 36, body3 18, for 100, for 54, for 18"
		if got := story(flyThrough(tracer, &spec, alongX(1.1), scene)); got != want {
			t.Errorf("at %v m/s: got %q, want %q", spec.Projectile.Speed, got, want)
		}
	}
}

func TestAHeadBehindAnArmCountsIfTheBulletGetsThere(t *testing.T) {
	ball := func(part string, x float64) sim.Hitbox {
		centre := at(x, 0, 1)
		return sim.Hitbox{Part: part, Radius: 0.1, Standing: geom.Segment{A: centre, B: centre}}
	}
	tracer := NewTracer(levelOf(t, concrete(slab(9, 10))), []sim.Kind{{Shape: sim.Shape{Hitboxes: []sim.Hitbox{ball("head", 0), ball("arms", -0.3)}}}})
	for depth, want := range map[float64][2]int{0: {1, 10}, 0.15: {1, 10}, 0.25: {1, 10}, 1: {0, 32}} {
		spec := weapons.Spec{Range: 20, Damage: 10, Multipliers: []weapons.Multiplier{{Part: "head", Factor: 4}}}
		spec.Penetration.Bodies = depth
		outcome := tracer.Resolve(Shot{Weapon: &spec, Ray: alongX(1)}, &Scene{Bodies: []history.Body{standing(1, 5)}})
		if len(outcome.Hits) != 1 || [2]int{int(outcome.Hitbox), outcome.Hits[0].Damage()} != want {
			t.Errorf("through %v m: got %+v, want the hitbox and damage %v", depth, outcome.Hits, want)
		}
	}
}

func TestAPartIsPiercedAndDamaged(t *testing.T) {
	l, err := level.NewWith(level.Content{
		Triangles: slab(30, 31),
		Parts:     []level.Part{{Name: "door", Mesh: levelOf(t, plywood(block(at(-2, -0.05, 0), at(2, 0.05, 3))))}},
	})
	if err != nil {
		t.Fatal(err)
	}
	table := sim.NewEntities([]sim.EntityKind{{Blocks: level.Everything, Health: 500}}, l, 64)
	for i := range 2 {
		id := sim.NextEntityID(sim.FirstEntitySlot+i, 0)
		table.Put(&sim.Entity{ID: id, Carrier: sim.Nobody, Part: 1, Yaw: geom.QuarterTurn, Path: sim.RestingAt(at(3+float64(i), 0, 0))})
	}
	scene := &Scene{Bodies: []history.Body{standing(1, 10)}, Props: Props{Entities: table.ViewAt(0)}}
	outcome := NewTracer(l, []sim.Kind{{Shape: sim.Humanoid()}}).Resolve(Shot{Weapon: &weapons.Spec{Range: 50, Damage: 100}, Ray: alongX(1.1)}, scene)
	hits := outcome.EntityHits
	if got := story(outcome.Segments, outcome.Hits); got != "plywood 10, plywood 10, body1, for 60" || hits[0].Damage != 100 || hits[1].Damage != 80 {
		t.Errorf("got %q and %+v", got, hits)
	}
	if normal := outcome.Segments[0].Normal; normal.Dist(at(-1, 0, 0)) > 1e-6 {
		t.Errorf("the turned door's normal is %v", normal)
	}
}

// The thickness is compared with one that is found by sampling points along the ray.
func TestThicknessInAHeapOfBoxes(t *testing.T) {
	const reach, samples = 12, 12_000

	rng := rand.New(rand.NewPCG(17, 1))
	pierced := 0
	for range 60 {
		var boxes []geom.Box
		group := plywood()
		group.Penetration = 100
		for range 6 {
			low := randomVec(rng, 1.5).Float32()
			box := geom.Box{Min: low, Max: low.Add(at(0.02+rng.Float64(), 0.02+rng.Float64(), 0.02+rng.Float64())).Float32()}
			boxes = append(boxes, box)
			faces := block(box.Min, box.Max)
			if rng.IntN(2) == 0 {
				faces = flipped(faces)
			}
			group.Triangles = append(group.Triangles, faces...)
		}
		tracer := tracerOf(t, group)
		for range 10 {
			ray, _ := rayBetween(randomVec(rng, 2), boxes[0].Min.Lerp(boxes[0].Max, rng.Float64()))
			want := 0.0
			for i := range samples {
				point := geom.BoxAt(ray.At(reach * (float64(i) + 0.5) / samples))
				if slices.ContainsFunc(boxes, point.Overlaps) {
					want += float64(reach) / samples
				}
			}
			got := 0.0
			last := 0.0
			outcome := tracer.Resolve(Shot{Weapon: &weapons.Spec{Range: reach, Damage: 1}, Ray: ray}, &Scene{})
			for _, s := range outcome.Segments {
				if s.Distance < last-1e-9 {
					t.Fatalf("the segments are out of order: %+v", outcome.Segments)
				}
				last = s.Distance + s.Thickness
				got += s.Thickness
			}
			pierced += len(outcome.Segments) - 1
			if math.Abs(got-want) > 0.005 {
				t.Fatalf("%v goes through %v m of %v, and was found to go through %v", ray, want, boxes, got)
			}
		}
	}
	if pierced < 650 {
		t.Errorf("only %d walls were pierced", pierced)
	}
}

func TestAGrazingBulletIsNotStoppedByAnEdge(t *testing.T) {
	tracer := tracerOf(t, plywood(slab(5, 5.125)))
	for name, ray := range map[string]geom.Ray{
		"along the top":  {Origin: at(0, 0, 3), Dir: at(1, 0, 0)},
		"over an edge":   {Origin: at(4, 0, 2), Dir: at(1, 0, 1).Unit()},
		"past a corner":  {Origin: at(4, 1, 2), Dir: at(1, 1, 1).Unit()},
		"along the side": {Origin: at(0, 2, 1), Dir: at(1, 0, 0)},
	} {
		outcome := tracer.Resolve(Shot{Weapon: &weapons.Spec{Range: 20, Damage: 1}, Ray: ray}, &Scene{})
		if outcome.Result != weapons.Miss || len(outcome.Segments) > 2 || outcome.Next.Wear.Lost > 0.26 {
			t.Errorf("%s: got %+v", name, outcome.Segments)
		}
	}
}

func TestPiercingAndBouncingAllocateNothing(t *testing.T) {
	tracer := tracerOf(t, plywood(slab(5, 5.1), sheet(7)), concrete(block(at(-9, -9, -1), at(30, 9, 0))))
	scene := &Scene{Bodies: []history.Body{standing(1, 1.5), standing(2, 10)}}
	rifle := weapons.Spec{Range: 100, Damage: 100, Penetration: weapons.Penetration{Bodies: 2}}
	knife := weapons.Spec{Range: 2, Damage: 100, Melee: weapons.Melee{Arc: 90, Radius: 0.3}}
	ball := grenade()
	allocations := testing.AllocsPerRun(10, func() {
		tracer.Resolve(Shot{Weapon: &rifle, Ray: alongX(1.1)}, scene)
		tracer.Resolve(Shot{Weapon: &knife, Ray: alongX(1.9)}, scene)
		now := Launch(&ball.Projectile, at(0, 0, 1), at(9, 0, 0), 0, 64)
		for !now.Spent() {
			next := Step(&ball.Projectile, now, 64)
			now = tracer.Resolve(Shot{Weapon: &ball, From: &now, To: &next}, scene).Next
		}
	})
	if allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}
