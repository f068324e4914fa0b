package ballistics

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// Scene is what stands in a level at one moment. It has at most [sim.MaxBodies] bodies.
type Scene struct {
	Bodies []history.Body
	Props
	// Moved is how far each of Bodies came in the tick before. It may be empty.
	Moved []geom.Vec3
	// SweptBy is a move for each of Bodies. A projectile hits the body anywhere along it.
	// It may be empty.
	SweptBy []geom.Vec3

	grid    *grid
	indexed bool // grid has these bodies
}

// Reserve empties the scene, and makes room for some bodies and their index.
func (s *Scene) Reserve(bodies int) {
	s.Bodies = make([]history.Body, 0, bodies)
	s.Moved = make([]geom.Vec3, 0, bodies)
	s.indexed = false
	if bodies >= fewestIndexed && s.grid == nil {
		s.grid = new(grid)
	}
}

// Copy makes s a copy of another scene, without an index. The two share their Covers.
func (s *Scene) Copy(other *Scene) {
	s.Bodies = s.Bodies[:0]
	s.Moved = s.Moved[:0]
	s.SweptBy = s.SweptBy[:0]
	s.Props = other.Props
	s.indexed = false
	for i := range other.Bodies {
		moved, sweptBy := other.Motion(i)
		s.add(other.Bodies[i], moved, sweptBy)
	}
}

// Put adds a body to a scene that Copy has filled, in place of any with its id.
func (s *Scene) Put(body history.Body, moved, sweptBy geom.Vec3) {
	i := s.Find(body.ID)
	if i < 0 {
		s.add(body, moved, sweptBy)
		return
	}
	s.Bodies[i] = body
	s.Moved[i] = moved
	s.SweptBy[i] = sweptBy
}

func (s *Scene) add(body history.Body, moved, sweptBy geom.Vec3) {
	s.Bodies = append(s.Bodies, body)
	s.Moved = append(s.Moved, moved)
	s.SweptBy = append(s.SweptBy, sweptBy)
}

// Find returns the index in Bodies of the body with an id, or -1.
func (s *Scene) Find(id sim.BodyID) int {
	for i := range s.Bodies {
		if s.Bodies[i].ID == id {
			return i
		}
	}
	return -1
}

// Body returns the body with an id, or nil.
func (s *Scene) Body(id sim.BodyID) *history.Body {
	if i := s.Find(id); i >= 0 {
		return &s.Bodies[i]
	}
	return nil
}

// Motion returns a body's Moved and SweptBy, which are zero if the scene has none.
func (s *Scene) Motion(body int) (moved, sweptBy geom.Vec3) {
	if body < len(s.Moved) {
		moved = s.Moved[body]
	}
	if body < len(s.SweptBy) {
		sweptBy = s.SweptBy[body]
	}
	return moved, sweptBy
}

// Start returns where a step of a bullet starts, in the frame of motion of one of
// the scene's bodies.
func (s *Scene) Start(body int, from, to Bullet) geom.Vec3 {
	moved, _ := s.Motion(body)
	return RelativeStart(from, to, moved)
}

// RelativeStart returns where a step of a bullet starts, in the frame of motion of a
// body that moves so far in a tick.
func RelativeStart(from, to Bullet, moved geom.Vec3) geom.Vec3 {
	return relativeStart(&from, &to, moved)
}

func relativeStart(from, to *Bullet, moved geom.Vec3) geom.Vec3 {
	return from.Pos.AddScaled(moved, float64(to.Time-from.Time)/float64(sim.OneTick))
}
