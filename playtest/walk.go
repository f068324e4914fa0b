package playtest

import (
	"cmp"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/nav"
)

const (
	arrivalDistance = 0.25 // metres over the ground
	arrivalHeight   = 1    // metres, so that a place need not lie exactly on the floor
	replanEvery     = time.Second
)

// walk is a player's way to a place.
type walk struct {
	to       geom.Vec3
	started  time.Time
	route    nav.Route
	life     sim.Life // in which the route was planned
	replanAt time.Duration
}

// WalkTo sets the player walking to a place on the floor, round what is in the way. It returns
// at once: the player walks while the test plays, and stops when it has [Player.Arrived].
// Until then the walk overrides the move axes of the controls, and leaves the aim free.
func (p *Player) WalkTo(place geom.Vec3) { p.walk = &walk{to: place, started: time.Now()} }

// Arrived reports whether the player has ended its last walk.
func (p *Player) Arrived() bool { return p.walk == nil }

// steer returns the player's input with the next step of its walk.
func (p *Player) steer() sim.Input {
	w := p.walk
	self := &p.Frame.Self
	if !self.Alive() {
		return p.Input
	}
	left := w.to.Sub(self.Pose.Pos)
	distance := left.Flat().Len()
	if distance < arrivalDistance && max(left.Z, -left.Z) < arrivalHeight {
		p.walk = nil
		return p.Input
	}

	game := &p.Welcome().Game
	now := time.Since(w.started)
	if self.Life != w.life || w.route.Done() && now >= w.replanAt {
		graph := p.session.graph(p.Level()).For(nav.AgentOf(&game.Kinds[self.Kind]))
		w.route.Obstacles = p.obstacles()
		w.route.Plan(now, graph, self.Pose.Pos, w.to)
		w.life = self.Life
		w.replanAt = now + replanEvery
	}
	dir, jump := w.route.Steer(now, self.Pose.Pos)
	if w.route.Done() { // a route ends near the place, so the last of the way is straight
		dir = left.Flat().Scale(1 / max(distance, 1))
	}

	in := p.Input
	run := nav.Move{Dir: dir, Aim: in.Aim}.Input(&game.Physics)
	in.Forward, in.Right = run.Forward, run.Right
	in.Up = cmp.Or(run.Up, in.Up)
	if jump {
		in.Buttons |= sim.Jump
	}
	return in
}

// obstacles returns the entities that block bodies, as the player sees them. A client is not told which
// of them open. So a walk goes far round one that can be broken, and only a little way round any other.
func (p *Player) obstacles() (obstacles []nav.Obstacle) {
	const breakableDetour, otherDetour = 300, 6

	kinds := p.Welcome().Game.Entities
	var table *sim.Entities
	for i := range p.Frame.Entities {
		e := &p.Frame.Entities[i]
		if !e.Tangible() || kinds[e.Kind].Blocks&level.Bodies == 0 {
			continue
		}
		if table == nil {
			table = sim.NewEntities(kinds, p.Level(), 0)
		}
		shape := table.Shape(&sim.Entity{Kind: e.Kind, Yaw: e.Yaw, Part: e.Part}, e.Pos)
		obstacle := nav.Obstacle{Bounds: shape.Bounds, Detour: otherDetour}
		if kinds[e.Kind].Health > 0 {
			obstacle.Detour = breakableDetour
		}
		obstacles = append(obstacles, obstacle)
	}
	return obstacles
}
