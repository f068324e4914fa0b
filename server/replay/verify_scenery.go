package replay

import (
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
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

	first sim.Tick // of the file's first frame
	known sim.Tick // of its last so far, up to which every change has been read
}

func newScenery(h *Header, l *level.Level, keep sim.Tick) *scenery {
	s := &scenery{header: h, level: l, keep: keep, first: maxTick}
	if len(h.Game.Entities) > 0 {
		s.entities = sim.NewEntities(h.Game.Entities, l, keep)
	}
	return s
}

func (s *scenery) addChunk(c *Chunk) {
	for i := range c.Frames {
		s.first = min(s.first, c.Frames[i].Tick)
		s.known = max(s.known, c.Frames[i].Tick)
	}
	for i := 0; i < len(c.Entities) && s.entities != nil; i++ {
		s.entities.Put(&c.Entities[i])
	}
}

// checkMet checks that the states which a verdict keeps are recorded ones.
func (s *scenery) checkMet(v *verdict.Verdict) error {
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
			return fmt.Errorf("it was recorded as meeting entity %d in a state which that did not have in tick %d", met.ID, tick)
		}
	}
	return nil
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

// metByHitscan returns the table that a hitscan shot is traced in. unsure says that an entity which
// its blast may have reached changed within that tick.
func (s *scenery) metByHitscan(v *verdict.Verdict) (table *sim.Entities, unsure bool) {
	if s.entities == nil || v.Blended {
		return s.entities, false
	}
	spec := &s.header.Game.Weapons[v.Weapon]
	at := v.Used.Time()
	view := s.header.Props(v, s.entities).Entities
	var slots []int
	for i := range v.Bullets {
		b := &v.Bullets[i]
		for _, p := range view.AppendAlong(nil, geom.Ray{Origin: v.Origin, Dir: b.Aim.Dir()}, spec.Range, level.Shots) {
			slots = append(slots, p.Entity.Slot())
		}
		if spec.IsMelee() {
			slots = s.appendSlotsNear(slots, geom.BoxAt(v.Origin).Grow(spec.Range+spec.Melee.Radius), at)
		}
		if spec.Splash.Radius > 0 {
			slots = s.appendSlotsNear(slots, geom.BoxAt(b.LastPoint()).Grow(spec.Splash.Radius+blastMargin), at)
			slots = appendBrokenSlots(slots, v)
		}
	}
	table, unsure = s.tableOf(v, slots, at, v.Entities)
	for _, slot := range slots {
		if e, _ := view.At(slot); e != nil && e.ID.Prop() == v.Riding && v.Entity(e.ID) == nil {
			table.Put(e) // which is where it was a tick before
		}
	}
	return table, unsure
}

// blastMargin is how many metres beyond its radius an entity can shield a body from a blast.
const blastMargin = 2

// metByStep returns the props that a projectile's step meets in the scene of a moment. unsure says that
// an entity near it changed within that tick, so that the step may resolve otherwise than it did.
func (s *scenery) metByStep(v *verdict.Verdict, step ballistics.Shot, at sim.Time) (props ballistics.Props, unsure bool) {
	game := &s.header.Game
	source := ballistics.PropSource{Physics: &game.Physics, Rate: game.TickRate}
	spec := step.Weapon
	blasts := spec.Splash.Radius > 0 && slices.ContainsFunc(v.Bullets, func(b verdict.Bullet) bool { return b.Landed == step.To.Time })
	if s.entities != nil {
		reach := step.From.Pos.Dist(step.To.Pos) + spec.Projectile.Radius + blastMargin
		if blasts {
			reach += spec.Splash.Radius
		}
		slots := s.appendSlotsNear(nil, geom.BoxAt(step.From.Pos).Grow(reach), at)
		if blasts {
			slots = appendBrokenSlots(slots, v)
		}
		met := slices.DeleteFunc(slices.Clone(v.Entities), func(e sim.Entity) bool { return v.MetAt(e.ID, game) != at })
		if len(slots)+len(met) > 0 {
			source.Entities, unsure = s.tableOf(v, slots, at, met)
		}
		if spec.Projectile.Bounces && !blasts { // it bounces off entities as the tick before left them
			source.Entities = s.entities
			unsure = unsure && (spec.Damage > 0 || spec.Heal > 0 || spec.Projectile.Fuse > 0)
		}
		// One bullet that needs a touch is not affected by an entity that it did not meet.
		unsure = unsure && (blasts || len(v.Bullets) > 1 || spec.Projectile.Fuse > 0 || spec.Projectile.Radius > 0)
	}
	props.SetAt(source, at)
	return props, unsure
}

// appendSlotsNear appends the slots of the entities that stop shots in a box, before or after the changes of a moment's tick.
func (s *scenery) appendSlotsNear(slots []int, box geom.Box, at sim.Time) []int {
	for _, tick := range [...]sim.Tick{at.Tick() - 1, at.Tick()} {
		view := sim.EntityView{Table: s.entities, Tick: tick, Time: at}
		for _, p := range view.AppendNear(nil, box, level.Shots) {
			slots = append(slots, p.Entity.Slot())
		}
	}
	return slots
}

// appendBrokenSlots appends those of the entities that a shot broke. One that appeared or jumped, and
// broke, within one tick is in no state near the shot.
func appendBrokenSlots(slots []int, v *verdict.Verdict) []int {
	for _, w := range v.EntityWounds {
		if w.Broken {
			slots = append(slots, w.Entity.Slot())
		}
	}
	return slots
}

// tableOf returns the states that a shot has met at a moment, and those of some more slots. Of an entity that changed
// within that tick, it has the earlier state if the shot met or damaged it, and otherwise none. unsure says that there is one.
func (s *scenery) tableOf(v *verdict.Verdict, slots []int, at sim.Time, met []sim.Entity) (table *sim.Entities, unsure bool) {
	table = sim.NewEntities(s.header.Game.Entities, s.level, s.keep)
	for _, slot := range slices.Compact(slices.Sorted(slices.Values(slots))) {
		if slices.ContainsFunc(met, func(e sim.Entity) bool { return e.ID.Slot() == slot }) {
			unsure = unsure || len(v.Bullets) > 1 && s.steady(slot, at) == nil // one bullet may have broken it before the next came
			continue
		}
		before, after := s.entities.At(slot, at.Tick()-1), s.steady(slot, at)
		if before != nil && (after != nil || concerns(v, before.ID)) {
			table.Put(before)
		}
		if after != nil {
			table.Put(after)
		}
		unsure = unsure || after == nil
	}
	for i := range met {
		table.Put(&met[i])
	}
	return table, unsure
}

func concerns(v *verdict.Verdict, id sim.EntityID) bool {
	return v.Entity(id) != nil || slices.ContainsFunc(v.EntityWounds, func(w verdict.EntityWound) bool { return w.Entity == id })
}
