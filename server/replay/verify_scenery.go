package replay

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// scenery is the level and the entities that the verdicts being verified can have met.
//
// A recording has one state of an entity for each tick. A shot that is not rewound is traced
// within a tick, before or after that tick's changes. So of the entities whose shapes changed in
// that tick, it is tested only against those that it met, in the states that its verdict keeps.
type scenery struct {
	header   *Header
	level    *level.Level
	entities *sim.Entities // nil in a game that has none
	keep     sim.Tick

	frames []history.Frame // of the last keep ticks, if there are entities
	first  sim.Tick        // of the file's first frame
	known  sim.Tick        // of its last so far, up to which every change has been read
}

func newScenery(h *Header, l *level.Level) *scenery {
	game := &h.Game
	var longestFlight time.Duration
	for i := range game.Weapons {
		longestFlight = max(longestFlight, game.Weapons[i].Projectile.Lifetime)
	}
	s := &scenery{header: h, level: l, first: maxTick}
	// A verdict may wait for the next chunk, and is checked when all of that has been read.
	s.keep = game.TickRate.Ticks(longestFlight+game.MaxRewind+3*time.Second) + game.MaxSpan()
	if len(game.Entities) > 0 {
		s.entities = sim.NewEntities(game.Entities, l, s.keep)
	}
	return s
}

func (s *scenery) addChunk(c *Chunk) {
	for i := range c.Frames {
		s.first = min(s.first, c.Frames[i].Tick)
		s.known = max(s.known, c.Frames[i].Tick)
	}
	if s.entities == nil {
		return
	}
	for i := range c.Entities {
		s.entities.Put(&c.Entities[i])
	}
	s.frames = append(s.frames, c.Frames...)
	s.frames = slices.Delete(s.frames, 0, max(len(s.frames)-int(s.keep), 0))
}

// checkMet returns how the states that a verdict keeps differ from the recorded ones, or else nothing.
func (s *scenery) checkMet(v *verdict.Verdict) (problem string) {
	for i := range v.Entities {
		met := &v.Entities[i]
		tick := v.MetAt(met.ID, &s.header.Game).Tick()
		switch {
		case v.Blended && met.ID.Prop() != v.Riding:
			tick = v.Used.From
		case !v.Blended && met.Since >= tick: // the state may not have lasted until the end of that tick
			continue
		case !v.Blended:
			tick--
		}
		if tick < s.first || tick > s.known {
			continue
		}
		recorded := s.entities.At(met.ID.Slot(), tick)
		if !sameShape(recorded, met, tick.Time()) || recorded.Health != met.Health {
			return fmt.Sprintf("it was recorded as meeting entity %d in a state which that did not have in tick %d", met.ID, tick)
		}
	}
	return ""
}

// sameShape reports whether two states, which may be nil, are of one entity that is in one place at a moment.
func sameShape(a, b *sim.Entity, at sim.Time) bool {
	return a != nil && b != nil && a.ID == b.ID && a.Kind == b.Kind && a.Part == b.Part &&
		a.Tangible() == b.Tangible() && a.Yaw == b.Yaw && a.Path.At(at) == b.Path.At(at)
}

// steady returns an entity's state at a moment, or nil unless it has had that shape throughout that tick.
func (s *scenery) steady(slot int, at sim.Time) *sim.Entity {
	tick := at.Tick()
	e := s.entities.At(slot, tick)
	if tick <= s.first || tick > s.known || !sameShape(s.entities.At(slot, tick-1), e, at) {
		return nil
	}
	return e
}

// metByHitscan returns the table that a hitscan shot is traced in.
func (s *scenery) metByHitscan(v *verdict.Verdict) *sim.Entities {
	if s.entities == nil || v.Blended {
		return s.entities
	}
	table := sim.NewEntities(s.header.Game.Entities, s.level, s.keep)
	view := s.header.Props(v, s.entities).Entities
	reach := s.header.Game.Weapons[v.Weapon].Range
	for i := range v.Bullets {
		for _, p := range view.AppendAlong(nil, geom.Ray{Origin: v.Origin, Dir: v.Bullets[i].Aim.Dir()}, reach, level.Shots) {
			e := s.steady(p.Entity.Slot(), v.Used.Time())
			if p.ID == v.Riding { // which is where it was a tick before
				e, _ = view.At(p.Entity.Slot())
			}
			if e != nil && v.Entity(e.ID) == nil {
				table.Put(e)
			}
		}
	}
	for i := range v.Entities {
		table.Put(&v.Entities[i])
	}
	return table
}

// checkFlight returns how a projectile's flight contradicts the level and the entities, or else nothing.
func (s *scenery) checkFlight(tracer *ballistics.Tracer, v *verdict.Verdict, b *verdict.Bullet) (problem string) {
	if s.header.Legacy || s.header.Revision != sim.Revision {
		return ""
	}
	game := &s.header.Game
	spec := &game.Weapons[v.Weapon].Projectile
	start := ballistics.Launch(spec, v.Origin, b.Velocity, v.Launched, game.TickRate)
	for from, to := range ballistics.Flight(spec, start, game.TickRate, b.Landed) {
		length := from.Pos.Dist(to.Pos)
		if length == 0 {
			continue
		}
		ray := geom.Ray{Origin: from.Pos, Dir: to.Pos.Sub(from.Pos).Scale(1 / length)}
		if to.Time >= b.Landed {
			length = from.Pos.Dist(b.End) - 2e-3 - float64(2e-6*b.End.Len()) // clear of rounding
			if !s.endsInEntity(ray, v, b) {
				return fmt.Sprintf("was recorded as ending in entity %d, which was not there", b.Entity)
			}
		}
		if length <= 0 {
			continue
		}
		if tracer.TraceScenery(ray, length, &ballistics.Scene{}).Result == weapons.Wall {
			return "was recorded as flying on where it now meets the level"
		}
		if blocker := s.blocker(ray, length, v.SceneTime(to.Time, game)); blocker != sim.NoEntity {
			return fmt.Sprintf("was recorded as flying on where it now meets entity %d", blocker)
		}
	}
	return ""
}

// endsInEntity reports whether a projectile's last step meets the entity that it is said to end in, where it ends.
// It is true if it ends in none, or if an earlier bullet of its shot met that entity, which may have changed since.
func (s *scenery) endsInEntity(step geom.Ray, v *verdict.Verdict, b *verdict.Bullet) bool {
	landed := v.SceneTime(b.Landed, &s.header.Game)
	if b.Entity == sim.NoEntity || v.MetAt(b.Entity, &s.header.Game) != landed {
		return true
	}
	table := sim.NewEntities(s.header.Game.Entities, s.level, 0)
	met := v.Entity(b.Entity)
	table.Put(met)
	// A step that ends between two ticks, with the projectile's lifetime, may meet the scene of the later one.
	for _, at := range [...]sim.Time{landed, (landed + sim.OneTick - 1).Tick().Time()} {
		view := sim.EntityView{Table: table, Tick: met.Since, Time: at}
		for _, shape := range view.AppendNear(nil, geom.BoxAt(b.End).Grow(1), level.Shots) {
			if distance, ok := shape.Cast(step, math.Inf(1)); ok && isRounding(step.At(distance).Dist(b.End), b.End.Len()) {
				return true
			}
		}
	}
	return false
}

// blocker returns an entity that must have stopped a projectile in a step through the scene of a moment, or NoEntity.
func (s *scenery) blocker(step geom.Ray, length float64, at sim.Time) sim.EntityID {
	if at != at.Tick().Time() {
		return sim.NoEntity
	}
	view := s.entities.ViewAt(at)
	for _, p := range view.AppendAlong(nil, step, length, level.Shots) {
		if _, crosses := p.Cast(step, length); crosses && s.steady(p.Entity.Slot(), at) != nil && !s.mayEnclose(&p, at.Tick()) {
			return p.Entity
		}
	}
	return sim.NoEntity
}

// mayEnclose reports whether a body stood within a prop's bounds at about a tick. A projectile can
// fly through a prop that has shut on a body.
func (s *scenery) mayEnclose(p *sim.Prop, tick sim.Tick) bool {
	game := &s.header.Game
	for i := range s.frames {
		frame := &s.frames[i]
		if frame.Tick < tick-game.MaxSpan() || frame.Tick > tick+game.MaxSpan() {
			continue
		}
		for _, body := range history.Blend(nil, game.Precision, frame, frame, 0) {
			if game.Kinds[body.Kind].Shape.Bounds(body.Pose.Pos, body.Pose.Crouch).Overlaps(p.Bounds) {
				return true
			}
		}
	}
	return false
}
