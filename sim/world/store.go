package world

import (
	"github.com/kelindar/bitmap"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// store holds the entities of a World: one slice a component, indexed by
// BodyID, and one bitmap for each flag. Nothing outside this file knows that.
type store struct {
	kind      []uint8
	stint     []sim.Stint
	health    []int
	pos       []geom.Vec3
	vel       []geom.Vec3
	facing    []geom.Euler
	aim       []geom.Aim
	crouch    []float64
	prone     []float64
	lean      []float64
	riding    []sim.PropID
	own       [][8]int32
	effects   []sim.Effects
	animation []sim.Animation

	present, alive, grounded bitmap.Bitmap
}

func newStore() store {
	s := store{
		kind:      make([]uint8, sim.MaxBodies),
		stint:     make([]sim.Stint, sim.MaxBodies),
		health:    make([]int, sim.MaxBodies),
		pos:       make([]geom.Vec3, sim.MaxBodies),
		vel:       make([]geom.Vec3, sim.MaxBodies),
		facing:    make([]geom.Euler, sim.MaxBodies),
		aim:       make([]geom.Aim, sim.MaxBodies),
		crouch:    make([]float64, sim.MaxBodies),
		prone:     make([]float64, sim.MaxBodies),
		lean:      make([]float64, sim.MaxBodies),
		riding:    make([]sim.PropID, sim.MaxBodies),
		own:       make([][8]int32, sim.MaxBodies),
		effects:   make([]sim.Effects, sim.MaxBodies),
		animation: make([]sim.Animation, sim.MaxBodies),
	}
	for _, index := range []*bitmap.Bitmap{&s.present, &s.alive, &s.grounded} {
		index.Grow(sim.MaxBodies - 1)
	}
	return s
}

func (s *store) presentSet() sim.BodySet { return sim.BodySet(s.present) }

func (s *store) aliveSet() sim.BodySet { return sim.BodySet(s.alive) }

// remove leaves the row's status behind, so that the next body to get the id
// goes on numbering lives from there.
func (s *store) remove(id sim.BodyID) {
	s.present.Remove(uint32(id))
	s.alive.Remove(uint32(id))
	s.health[id] = 0
}

func (s *store) status(id sim.BodyID) sim.Status {
	return sim.Status{Kind: s.kind[id], Stint: s.stint[id], Health: s.health[id]}
}

func (s *store) setStatus(id sim.BodyID, status sim.Status) {
	s.kind[id] = status.Kind
	s.stint[id] = status.Stint
	s.health[id] = status.Health
	s.present.Set(uint32(id))
	setFlag(&s.alive, id, status.Alive())
}

func (s *store) body(id sim.BodyID) sim.Body {
	return sim.Body{
		Pos:       s.pos[id],
		Vel:       s.vel[id],
		Facing:    s.facing[id],
		Aim:       s.aim[id],
		Crouch:    s.crouch[id],
		Prone:     s.prone[id],
		Lean:      s.lean[id],
		Grounded:  s.grounded.Contains(uint32(id)),
		Riding:    s.riding[id],
		Own:       s.own[id],
		Effects:   s.effects[id],
		Animation: s.animation[id],
	}
}

func (s *store) effectsOf(id sim.BodyID) *sim.Effects { return &s.effects[id] }

func (s *store) setBody(id sim.BodyID, b sim.Body) {
	s.pos[id] = b.Pos
	s.vel[id] = b.Vel
	s.facing[id] = b.Facing
	s.aim[id] = b.Aim
	s.crouch[id] = b.Crouch
	s.prone[id] = b.Prone
	s.lean[id] = b.Lean
	s.riding[id] = b.Riding
	s.own[id] = b.Own
	s.effects[id] = b.Effects
	s.animation[id] = b.Animation
	setFlag(&s.grounded, id, b.Grounded)
}

func setFlag(index *bitmap.Bitmap, id sim.BodyID, on bool) {
	if on {
		index.Set(uint32(id))
	} else {
		index.Remove(uint32(id))
	}
}
