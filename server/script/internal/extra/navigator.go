package extra

import (
	"fmt"
	"sync"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/nav"
)

// Pathfinder walks one NPC round obstacles, and keeps it from falling off edges.
type Pathfinder struct {
	room   *room.Room
	id     sim.BodyID
	route  nav.Route
	edges  *nav.EdgeGuard
	solids []sim.Solid
}

// Navigator returns a new navigator for an NPC. Keep it for as long as the NPC.
func Navigator(r *room.Room, id sim.BodyID) (*Pathfinder, error) {
	if !r.Status(id).Alive() {
		return nil, fmt.Errorf("there is no living body %d", id)
	}
	return &Pathfinder{room: r, id: id, edges: nav.NewEdgeGuard(r.Level(), r.Game().Physics, r.Game().Kinds)}, nil
}

// Plan sets out for a place, and reports whether there is a way to it. To chase, plan about once a second.
func (p *Pathfinder) Plan(to geom.Vec3) bool {
	p.route.Plan(p.now(), p.graph(), p.room.Body(p.id).Pos, to)
	return !p.route.Done()
}

// Steer returns the input that follows the plan, for [Room.Drive]. Call it in each tick.
// The NPC looks where it goes, unless it is given an aim. The pace is a share of its full speed, and 1 by default.
func (p *Pathfinder) Steer(aim *geom.Aim, pace *float64) sim.Input {
	body := p.room.Body(p.id)
	dir, jump := p.route.Steer(p.now(), body.Pos)
	move := nav.Move{Dir: dir, Aim: body.Aim}
	if aim != nil {
		move.Aim = *aim
	} else if dir.Flat() != (geom.Vec3{}) {
		move.Aim = geom.AimAlong(dir.Flat())
	}
	if pace != nil {
		move.Dir = dir.Flat().Scale(min(max(*pace, 0), 1)).Up(dir.Z)
	}
	if jump {
		move.Buttons = sim.Jump
	}
	p.observe()
	return p.edges.Input(p.id, p.room.Status(p.id).Kind, body, &p.route, move)
}

// Done reports whether the NPC has arrived or given up.
func (p *Pathfinder) Done() bool { return p.route.Done() }

// Stuck reports whether the NPC has given up.
func (p *Pathfinder) Stuck() bool { return p.route.Stuck() }

// Ahead returns the waypoints that are left.
func (p *Pathfinder) Ahead() []nav.Waypoint { return p.route.Ahead() }

// Avoid sets what the next plans go round.
func (p *Pathfinder) Avoid(obstacles []nav.Obstacle) { p.route.Obstacles = obstacles }

func (p *Pathfinder) now() time.Duration { return p.room.Rate().Duration(p.room.Now().Time()) }

func (p *Pathfinder) graph() *nav.Graph {
	return Graph(p.room.Level(), &p.room.Game().Kinds[p.room.Status(p.id).Kind])
}

// observe tells the edge guard the time, and where the solid bodies are.
func (p *Pathfinder) observe() {
	p.solids = p.solids[:0]
	for id := range p.room.Alive().All() {
		if shape := shapeOf(p.room, id); p.room.Game().Physics.Solid && shape.Radius > 0 {
			p.solids = append(p.solids, shape.Solid(id, p.room.Body(id).Pose()))
		}
	}
	p.edges.Observe(p.now(), p.room.Rate().Duration(sim.OneTick), p.solids)
}

// Path returns a short way on foot between two positions, for a kind of body or else the first.
func Path(r *room.Room, from, to geom.Vec3, kind uint8) ([]nav.Waypoint, bool) {
	return Graph(r.Level(), &r.Game().Kinds[kind]).Path(nil, from, to)
}

// RandomPlace returns a place on the playable floor, for a kind of body or else the first. Each can be reached from every other.
func RandomPlace(r *room.Room, kind uint8) geom.Vec3 {
	return Graph(r.Level(), &r.Game().Kinds[kind]).Place(uint64(r.Random() * (1 << 53)))
}

// graphs are those of one level, which its rooms share.
type graphs struct {
	once  sync.Once
	first *nav.Graph
}

// Graph returns the graph of a level for a kind of body. The first call for each builds it.
func Graph(l *level.Level, kind *sim.Kind) *nav.Graph {
	agent := nav.AgentOf(kind)
	shared := level.Derive(l, func(*level.Level) *graphs { return &graphs{} })
	shared.once.Do(func() { shared.first = nav.Build(l, agent) })
	return shared.first.For(agent)
}
