package match

import (
	"math"

	"github.com/hindsight/hindsight/server/internal/inputs"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// A client could hold back the inputs with which it steps out of cover, and fire from where they would have
// taken it. Its body would never be seen. This file finds such shots, which then get no allowance for their eye.

// firesFromCover reports whether the eye that a request names has a line to a body of m.scratch.shot that the
// shot may hurt, while the shooter's real body has had none since a tick.
func (m *Match) firesFromCover(u *Unit, request *inputs.Request, since sim.Tick) bool {
	gun := u.Arms.Gun(request.Slot)
	if gun == nil {
		return false // it is refused anyway
	}
	scene := &m.scratch.shot
	line := geom.Ray{Origin: request.Eye, Dir: request.Aim.Plus(gun.Recoil(request.FiredAt())).Dir()}
	for i := range scene.Bodies {
		target := &scene.Bodies[i]
		if target.ID == u.Body || !target.Alive() || u.Team.Allied(target.Team) {
			continue
		}
		point := m.Game.Kinds[target.Kind].Shape.Chest(target.Pose)
		along := max(point.Sub(line.Origin).Dot(line.Dir), 0)
		nearest := line.At(along)
		aside := nearest.Dist(point) - m.tracer.Reach(target)
		if aside > m.mostAside(gun.Spec, along) {
			continue
		}
		if aside <= 0 && m.tracer.Clear(line.Origin, nearest, scene) {
			point = nearest // which may be all that shows of it
		}
		if m.tracer.Clear(line.Origin, point, scene) && !m.exposedTo(u, point, since) {
			return true
		}
	}
	return false
}

// mostAside returns how far from the line of the aim, at a distance along it, a weapon's shot may hurt a body.
func (m *Match) mostAside(spec *weapons.Spec, along float64) float64 {
	followsAim := spec.Hitscan() && !spec.IsMelee() && m.Game.Physics.Perspective == sim.FirstPerson
	if !followsAim {
		return math.Inf(1)
	}
	cone := max(spec.Spread, spec.Sights.Spread) + spec.Bloom.Max
	return float64(2*cone.Radians()*along) + spec.Splash.Radius // twice, for the states that widen a cone
}

// exposedTo reports whether a point has had a line to the head or a shoulder of a unit's real body, since a tick.
func (m *Match) exposedTo(u *Unit, point geom.Vec3, since sim.Tick) bool {
	const every = 4 // ticks

	scene := &m.scratch.shot
	for tick := m.now; tick > since-every; tick -= every {
		stance := u.Stances.Get(max(tick, since))
		if stance == nil {
			return false
		}
		head := stance.Eye
		way := point.Sub(head)
		side := geom.Vec3{X: -way.Y, Y: way.X}.Unit().Scale(m.Shape(u.Body).Radius)
		for _, part := range [...]geom.Vec3{head, head.Add(side), head.Sub(side)} {
			if m.tracer.Clear(part, point, scene) && m.tracer.Clear(head, part, scene) {
				return true
			}
		}
	}
	return false
}
