package diagnose

import (
	"math"

	"github.com/hindsight/hindsight/sim/geom"
)

// liesOnItsSide reports whether other, which is along X, is the level's real up.
// A tower also has more wall than floor, so that alone is never enough.
func (s *scene) liesOnItsSide(other geom.Vec3, bodies Bodies) bool {
	up := geom.Vec3{Z: 1}
	area := s.projectedAreas()
	if area.X < 0.75*area.Z || s.spawnsStand(up, other) > 0.5 {
		return false
	}
	if len(s.level.Spawns()) > 1 && s.spawnsStand(other, up) >= 0.8 {
		return true
	}

	openUp := s.openness(up)
	openOther := s.openness(other)
	if openOther > 0.2 && openUp < openOther/2 {
		return true
	}

	// A level with a roof is known only by being a tall, thin slab.
	size := s.size()
	slab := min(size.Y, size.Z) >= 2.5*size.X && area.X > 2*max(area.Y, area.Z)
	corridor := size.X > bodies.Smallest/2 && size.Z < 5*bodies.Largest
	return slab && !corridor && openUp < 0.2
}

// projectedAreas returns how much surface faces along each axis, either way.
func (s *scene) projectedAreas() (area geom.Vec3) {
	for t := range s.triangles() {
		n := t.B.Sub(t.A).Cross(t.C.Sub(t.A))
		area = area.Add(geom.Vec3{X: math.Abs(n.X), Y: math.Abs(n.Y), Z: math.Abs(n.Z)})
	}
	return area.Scale(0.5)
}

// spawnsStand returns the share of the spawns that are far nearer to a floor with
// one direction as up than they are with another.
func (s *scene) spawnsStand(up, other geom.Vec3) float64 {
	spawns := s.level.Spawns()
	margin := s.size().Len() / 10_000
	standing := 0
	for _, spawn := range spawns {
		from := spawn.Pos.AddScaled(up, margin).AddScaled(other, margin)
		if 4*s.cast(from, up.Scale(-1)).Distance < s.cast(from, other.Scale(-1)).Distance {
			standing++
		}
	}
	return float64(standing) / float64(max(len(spawns), 1))
}

// openness returns the share of the level's bounds that has ground beneath and
// nothing above, less the share that has the opposite.
func (s *scene) openness(up geom.Vec3) float64 {
	const samples = 1024
	size := s.size()
	balance := 0
	for i := range samples {
		// Irrational steps cover the bounds evenly.
		along := func(step float64) float64 { return math.Mod(0.5+float64(i)*step, 1) }
		p := s.bounds.Min.Add(geom.Vec3{X: size.X * along(math.Sqrt2), Y: size.Y * along(math.Phi), Z: size.Z * along(math.SqrtE)})
		if s.escapes(p, up) {
			balance++
		}
		if s.escapes(p, up.Scale(-1)) {
			balance--
		}
	}
	return float64(balance) / samples
}
