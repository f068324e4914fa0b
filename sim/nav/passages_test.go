package nav_test

import (
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/nav"
)

type box = [6]float64

func boxOf(b box) geom.Box {
	return geom.Box{Min: geom.Vec3{X: b[0], Y: b[1], Z: b[2]}, Max: geom.Vec3{X: b[3], Y: b[4], Z: b[5]}}
}

func volumeIn(b box, v level.Volume) level.Volume {
	v.Name = "volume"
	v.Hull = level.BoxHull(boxOf(b))
	return v
}

// course is a level of boxes, and a way to be found in it.
type course struct {
	solids    []box
	volumes   []level.Volume
	obstacles []nav.Obstacle
	from, to  geom.Vec3
	avoids    bool // the way touches no volume
}

func (c *course) level(t *testing.T) *level.Level {
	t.Helper()
	content := level.Content{Volumes: c.volumes, Spawns: []level.Spawn{{Pos: c.from}}}
	for _, solid := range c.solids {
		faces := boxOf(solid).Triangles()
		content.Triangles = append(content.Triangles, faces[:]...)
	}
	l, err := level.NewWith(content)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

// run steers a guarded body along the course. It plans again twice a second, and the body aims at a fixed yaw.
func (c *course) run(t *testing.T, graph *nav.Graph, l *level.Level, kind sim.Kind, yaw geom.Angle) {
	t.Helper()
	const rate = sim.Rate(60)
	walker, _ := kind.Walking()
	env := sim.NewEnv(l, rate)
	guard := nav.NewEdgeGuard(l, sim.Physics{}, []sim.Kind{kind})
	route := nav.Route{Obstacles: c.obstacles}
	body := sim.Body{Pos: c.from.Up(0.01)}
	for tick := range rate.Ticks(20 * time.Second) {
		now := rate.Duration(tick.Time())
		if tick%30 == 0 {
			route.Plan(now, graph, body.Pos, c.to)
		}
		dir, jump := route.Steer(now, body.Pos)
		move := nav.Move{Dir: dir, Aim: geom.Aim{Yaw: yaw}, Buttons: sim.Sprint}
		if jump {
			move.Buttons |= sim.Jump
		}
		guard.Observe(now, time.Second/60, nil)
		body = env.Step(&walker, body, guard.Input(0, 0, body, &route, move))

		capsule := geom.Upright(body.Pos, walker.Radius, walker.Height)
		inObstacle := slices.ContainsFunc(c.obstacles, func(o nav.Obstacle) bool { return o.Bounds.Overlaps(geom.BoxAt(body.Pos.Up(1))) })
		if inObstacle || c.avoids && len(l.AppendTouched(nil, capsule)) > 0 {
			t.Fatalf("at yaw %v it blundered into something at %v", yaw, body.Pos)
		}
		if body.Pos.Dist(c.to) < 0.6 {
			return
		}
	}
	t.Errorf("at yaw %v it got to %v, and not to %v", yaw, body.Pos, c.to)
}

func TestRoutesTakeAndAvoidVolumes(t *testing.T) {
	var (
		ground = box{-10, -5, -1, 10, 5, 0}
		tower  = box{4, -5, 0, 10, 5, 8}
		ladder = []level.Volume{volumeIn(box{3.7, 1, 0, 4, 2, 8}, level.Volume{Climb: 3})}
		banks  = []box{{-10, -5, -5, -4, 5, 0}, {4, -5, -5, 10, 5, 0}}
		water  = []level.Volume{volumeIn(box{-4, -5, -5, 4, 5, -0.1}, level.Volume{Swim: 3})}
		pool   = append(slices.Clone(banks), box{-4, -5, -5, 4, 5, -4})
		west   = geom.Vec3{X: -8}
		east   = geom.Vec3{X: 8}
	)
	pad := func(b box, launch geom.Vec3) []level.Volume {
		return []level.Volume{volumeIn(b, level.Volume{Launch: launch})}
	}
	hurt := func(b box, damage int) []level.Volume {
		return []level.Volume{volumeIn(b, level.Volume{Damage: damage})}
	}
	for name, c := range map[string]course{
		"a pad over a gap": {solids: banks, volumes: pad(box{-6, 2, 0, -4.5, 3.5, 0.3}, geom.Vec3{X: 10, Z: 12}), from: west, to: east},
		"a pad straight up": {
			solids: []box{ground, tower}, volumes: pad(box{1.5, -1, 0, 3, 1, 0.3}, geom.Vec3{Z: 20}), from: west, to: east.Up(8),
		},
		"a pad beside a balcony": {
			solids: []box{ground, {4, -2, 4.7, 9, 2, 5}}, volumes: pad(box{0.5, -1, 0, 2, 1, 0.3}, geom.Vec3{Z: 17}), from: west, to: east.Up(5),
		},
		"past a pad that leads elsewhere": {
			solids: []box{ground}, volumes: pad(box{-1, -2, 0, 1, 2, 0.3}, geom.Vec3{Y: 20, Z: 10}), from: west, to: east, avoids: true,
		},
		"up a ladder":                     {solids: []box{ground, tower}, volumes: ladder, from: west, to: east.Up(8)},
		"down a ladder":                   {solids: []box{ground, tower}, volumes: ladder, from: east.Up(8), to: west},
		"past a ladder":                   {solids: []box{ground, tower}, volumes: ladder, from: geom.Vec3{X: 3.6, Y: 0.5}, to: geom.Vec3{X: 3.6, Y: 3}},
		"over deep water":                 {solids: banks, volumes: water, from: west, to: east},
		"to a pool's bottom":              {solids: pool, volumes: water, from: west, to: geom.Vec3{Z: -4}},
		"out of a pool":                   {solids: pool, volumes: water, from: geom.Vec3{Z: -4}, to: east},
		"round lava":                      {solids: []box{ground}, volumes: hurt(box{-2, -5, 0, 2, 3, 0.2}, 20), from: west, to: east, avoids: true},
		"round a fatal beam":              {solids: []box{ground}, volumes: hurt(box{0, -3, 1, 0.05, 5, 1.05}, level.Fatal), from: west, to: east, avoids: true},
		"through lava, with no other way": {solids: []box{ground}, volumes: hurt(box{-1, -5, 0, 1, 5, 0.2}, 20), from: west, to: east},
		"round a crate":                   {solids: []box{ground}, obstacles: []nav.Obstacle{{Bounds: boxOf(box{-1, -2, 0, 1, 2, 2}), Detour: 10}}, from: west, to: east},
	} {
		t.Run(name, func(t *testing.T) {
			l := c.level(t)
			kind := sim.Kind{Mover: sim.DefaultWalker().Spec()}
			graph := nav.Build(l, nav.AgentOf(&kind))
			for _, degrees := range []float64{0, 90, 180, -45} {
				c.run(t, graph, l, kind, geom.Degrees(degrees))
			}
		})
	}
}

func TestNoPathCrossesAFatalVolume(t *testing.T) {
	c := course{
		solids:  []box{{-10, -5, -1, 10, 5, 0}},
		volumes: []level.Volume{volumeIn(box{0, -6, 0, 0.1, 6, 3}, level.Volume{Damage: level.Fatal})},
		from:    geom.Vec3{X: -8},
	}
	if path, found := nav.Build(c.level(t), nav.Agent{}).Path(nil, c.from, geom.Vec3{X: 8}); found {
		t.Errorf("there is the path %v", path)
	}
}

// Only with less gravity does the pad throw a body as far as the other deck.
func TestAMoverThatWrapsTheWalkerIsRoutedByItsSettings(t *testing.T) {
	c := course{
		solids:  []box{{-10, -5, -1, -4, 5, 0}, {17, -5, -1, 25, 5, 0}},
		volumes: []level.Volume{volumeIn(box{-6, -1, 0, -4.5, 1, 0.3}, level.Volume{Launch: geom.Vec3{X: 11, Z: 12}})},
		from:    geom.Vec3{X: -8},
		to:      geom.Vec3{X: 23},
	}
	l := c.level(t)
	usual := nav.Build(l, nav.Agent{})
	if _, found := usual.Path(nil, c.from, c.to); found {
		t.Error("the default agent has a way")
	}
	light := sim.DefaultWalker()
	light.Gravity = 10
	kind := sim.Kind{Mover: sim.MoverSpec{Name: "jetpack"}, Movement: light.Spec().Numbers}
	c.run(t, usual.For(nav.AgentOf(&kind)), l, kind, 0)
}

func TestPathsGoByWhatBlocksBodies(t *testing.T) {
	for blocks, passable := range map[level.Blocks]bool{level.Bodies: false, level.Shots | level.Sight: true} {
		ground, wall := boxOf(box{-10, -5, -1, 10, 5, 0}).Triangles(), boxOf(box{0, -6, 0, 0.2, 6, 9}).Triangles()
		l, err := level.NewWith(level.Content{
			Triangles: ground[:],
			Groups:    []level.Group{{Surface: level.Surface{Name: "wall", Blocks: blocks}, Triangles: wall[:]}},
			Spawns:    []level.Spawn{{Pos: geom.Vec3{X: -8}}},
		})
		if err != nil {
			t.Fatal(err)
		}
		if _, found := nav.Build(l, nav.Agent{}).Path(nil, geom.Vec3{X: -8}, geom.Vec3{X: 8}); found != passable {
			t.Errorf("a wall that blocks %v: found a path: %v", blocks, found)
		}
	}
}
