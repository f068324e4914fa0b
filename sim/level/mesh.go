package level

import (
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
)

// mesh collects solids whose fronts face outward.
type mesh []geom.Triangle

// span is a range along one axis.
type span struct{ from, to float64 }

func at(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

// polygon adds a convex polygon whose corners run counter-clockwise.
func (m *mesh) polygon(corners ...geom.Vec3) {
	for i := 2; i < len(corners); i++ {
		t := geom.Triangle{A: corners[0], B: corners[i-1], C: corners[i]}
		if t.Normal() != (geom.Vec3{}) { // the side of a ramp ends in a point
			*m = append(*m, t)
		}
	}
}

// prism adds the solid between a convex top and the height bottom. One that
// stands on the ground needs no underside.
func (m *mesh) prism(bottom float64, top ...geom.Vec3) {
	m.polygon(top...)
	under := make([]geom.Vec3, len(top))
	for i, a := range top {
		b := top[(i+1)%len(top)]
		under[i] = at(a.X, a.Y, bottom)
		m.polygon(under[i], at(b.X, b.Y, bottom), b, a)
	}
	if bottom > 0 {
		slices.Reverse(under)
		m.polygon(under...)
	}
}

func (m *mesh) box(x, y, z span) {
	m.prism(z.from, at(x.from, y.from, z.to), at(x.to, y.from, z.to), at(x.to, y.to, z.to), at(x.from, y.to, z.to))
}

// ramp slopes along X, from the height start to the height end.
func (m *mesh) ramp(x, y span, start, end float64) {
	m.prism(0, at(x.from, y.from, start), at(x.to, y.from, end), at(x.to, y.to, end), at(x.from, y.to, start))
}

// stairs climb along Y, from the ground to height.
func (m *mesh) stairs(x, y span, height float64, steps int) {
	for i := range steps {
		from := float64(i) / float64(steps)
		to := float64(i+1) / float64(steps)
		m.box(x, span{geom.Lerp(y.from, y.to, from), geom.Lerp(y.from, y.to, to)}, span{0, height * to})
	}
}

// column adds an eight-sided pillar.
func (m *mesh) column(foot geom.Vec3, radius, height float64) {
	var top [8]geom.Vec3
	for i := range top {
		outward := geom.Aim{Yaw: geom.QuarterTurn/4 + geom.Angle(i)*(geom.QuarterTurn/2)}.Dir()
		top[i] = foot.AddScaled(outward, radius).Up(height)
	}
	m.prism(foot.Z, top[:]...)
}
