package sim

import (
	"github.com/kelindar/bitmap"

	"github.com/hindsight/hindsight/sim/geom"
)

// store holds the entities of a World: one slice a component, indexed by
// BodyID, and one bitmap for each flag. Nothing outside this file knows that.
type store struct {
	kind   []uint8
	stint  []Stint
	health []int
	pos    []geom.Vec3
	vel    []geom.Vec3
	facing []geom.Euler
	aim    []geom.Aim
	crouch []float64
	own    [][8]int32

	present, alive, grounded bitmap.Bitmap
}

func newStore() store {
	s := store{
		kind:   make([]uint8, MaxBodies),
		stint:  make([]Stint, MaxBodies),
		health: make([]int, MaxBodies),
		pos:    make([]geom.Vec3, MaxBodies),
		vel:    make([]geom.Vec3, MaxBodies),
		facing: make([]geom.Euler, MaxBodies),
		aim:    make([]geom.Aim, MaxBodies),
		crouch: make([]float64, MaxBodies),
		own:    make([][8]int32, MaxBodies),
	}
	for _, index := range []*bitmap.Bitmap{&s.present, &s.alive, &s.grounded} {
		index.Grow(MaxBodies - 1)
	}
	return s
}

func (s *store) presentSet() BodySet { return BodySet(s.present) }

func (s *store) aliveSet() BodySet { return BodySet(s.alive) }

// remove leaves the row's status behind, so that the next body to get the id
// goes on numbering lives from there.
func (s *store) remove(id BodyID) {
	s.present.Remove(uint32(id))
	s.alive.Remove(uint32(id))
	s.health[id] = 0
}

func (s *store) status(id BodyID) Status {
	return Status{Kind: s.kind[id], Stint: s.stint[id], Health: s.health[id]}
}

func (s *store) setStatus(id BodyID, status Status) {
	s.kind[id], s.stint[id], s.health[id] = status.Kind, status.Stint, status.Health
	s.present.Set(uint32(id))
	flag(&s.alive, id, status.Alive())
}

func (s *store) body(id BodyID) Body {
	return Body{
		Pos: s.pos[id], Vel: s.vel[id], Facing: s.facing[id], Aim: s.aim[id],
		Crouch: s.crouch[id], Grounded: s.grounded.Contains(uint32(id)), Own: s.own[id],
	}
}

func (s *store) setBody(id BodyID, b Body) {
	s.pos[id], s.vel[id], s.facing[id], s.aim[id] = b.Pos, b.Vel, b.Facing, b.Aim
	s.crouch[id], s.own[id] = b.Crouch, b.Own
	flag(&s.grounded, id, b.Grounded)
}

func flag(index *bitmap.Bitmap, id BodyID, on bool) {
	if on {
		index.Set(uint32(id))
	} else {
		index.Remove(uint32(id))
	}
}
