package bot

import (
	"cmp"
	"slices"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/transport/message"
)

// A client is not told which entities are doors. So a bot goes round any solid one if that is
// cheap, and otherwise walks up to it and sees whether it opens. These are each [nav.Obstacle.Detour].
const (
	doorDetour    = 0.5 // it has been seen to move
	unknownDetour = 6
	shutDetour    = 300 // the bot has lately been stuck at it

	staysShut = 20 * time.Second
)

// props is the entities that block anything, where the bot last looked at them.
type props struct {
	game  *message.Game
	table *sim.Entities // nil if the game has no such kind
	known []prop
	along []sim.Prop // scratch space
}

type prop struct {
	id        sim.EntityID
	bounds    geom.Box
	solid     bool // to bodies
	moves     bool
	shutUntil time.Duration
}

func newProps(game *message.Game, l *level.Level) props {
	p := props{game: game}
	if slices.ContainsFunc(game.Entities, func(k sim.EntityKind) bool { return k.Blocks != 0 }) {
		p.table = sim.NewEntities(game.Entities, l, 0)
	}
	return p
}

// update takes in the entities of a frame, as if each stood still.
func (p *props) update(f *core.Frame) {
	if p.table == nil {
		return
	}
	p.known = slices.DeleteFunc(p.known, func(known prop) bool {
		e := f.Entity(known.id)
		gone := e == nil || !e.Tangible()
		if gone {
			p.table.Put(&sim.Entity{ID: known.id, Removed: true})
		}
		return gone
	})
	for i := range f.Entities {
		if e := &f.Entities[i]; e.Tangible() && p.game.Entities[e.Kind].Blocks != 0 {
			p.put(e)
		}
	}
}

func (p *props) put(e *core.Entity) {
	i, found := slices.BinarySearchFunc(p.known, e.ID, func(known prop, id sim.EntityID) int { return cmp.Compare(known.id, id) })
	if !found {
		p.known = slices.Insert(p.known, i, prop{id: e.ID, solid: p.game.Entities[e.Kind].Blocks&level.Bodies != 0})
	}
	still := sim.Entity{ID: e.ID, Kind: e.Kind, Carrier: sim.Nobody, Path: sim.RestingAt(e.Pos), Yaw: e.Yaw, Part: e.Part}
	if found && *p.table.Get(e.ID) == still {
		return
	}
	p.table.Put(&still)
	known := &p.known[i]
	known.bounds = p.table.Shape(&still, e.Pos).Bounds
	known.moves = known.moves || e.Path.Ticks > 0
	known.shutUntil = 0
}

// blocks reports whether an entity stops one thing along a ray.
func (p *props) blocks(ray geom.Ray, reach float64, what level.Blocks) bool {
	view := p.table.ViewAt(0)
	p.along = view.AppendAlong(p.along[:0], ray, reach, what)
	return slices.ContainsFunc(p.along, func(shape sim.Prop) bool {
		_, hit := shape.Cast(ray, reach)
		return hit
	})
}

func (p *props) appendObstacles(dst []nav.Obstacle, now time.Duration) []nav.Obstacle {
	for _, known := range p.known {
		switch {
		case !known.solid:
		case now < known.shutUntil:
			dst = append(dst, nav.Obstacle{Bounds: known.bounds, Detour: shutDetour})
		case known.moves:
			dst = append(dst, nav.Obstacle{Bounds: known.bounds, Detour: doorDetour})
		default:
			dst = append(dst, nav.Obstacle{Bounds: known.bounds, Detour: unknownDetour})
		}
	}
	return dst
}

// blame takes the entities just ahead of a body that is stuck to be shut.
func (p *props) blame(now time.Duration, feet, dir geom.Vec3) {
	ahead := geom.BoxAt(feet.Add(dir.Scale(0.5)).Up(1)).Grow(0.5)
	for i := range p.known {
		if known := &p.known[i]; known.solid && known.bounds.Overlaps(ahead) {
			known.shutUntil = now + staysShut
		}
	}
}

// breakable returns the middle of an entity that has held the bot up, is still near, and can be shot to pieces.
func (p *props) breakable(now time.Duration, feet geom.Vec3) (middle geom.Vec3, ok bool) {
	const near = 1.5 // metres

	for _, known := range p.known {
		if now < known.shutUntil && known.bounds.Grow(near).Overlaps(geom.BoxAt(feet)) && p.game.Entities[p.table.Get(known.id).Kind].Health > 0 {
			return known.bounds.Min.Lerp(known.bounds.Max, 0.5), true
		}
	}
	return middle, false
}
