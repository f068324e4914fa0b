package geom

import "math"

// Ray is a half-line. Dir has length 1.
type Ray struct{ Origin, Dir Vec3 }

// At returns the point at a distance along r.
func (r Ray) At(distance float64) Vec3 { return r.Origin.AddScaled(r.Dir, distance) }

// Triangle returns the distance at which r meets either side of t.
func (r Ray) Triangle(t Triangle) (distance float64, ok bool) {
	// Triangles overlap by this share of their size, so that rounding cannot
	// slip a ray through the seam between two of them.
	const seam = 1e-9

	ab, ac := t.B.Sub(t.A), t.C.Sub(t.A)
	p := r.Dir.Cross(ac)
	det := ab.Dot(p)
	if det == 0 {
		return 0, false
	}
	from := r.Origin.Sub(t.A)
	u := from.Dot(p) / det
	if u < -seam || u > 1+seam {
		return 0, false
	}
	q := from.Cross(ab)
	if v := r.Dir.Dot(q) / det; v < -seam || u+v > 1+seam {
		return 0, false
	}
	distance = ac.Dot(q) / det
	return distance, distance >= 0
}

// Box returns the distance at which r enters b: 0 if it starts inside.
func (r Ray) Box(b Box) (distance float64, ok bool) {
	leaves := math.Inf(1)
	for _, axis := range [...]struct{ origin, dir, lo, hi float64 }{
		{r.Origin.X, r.Dir.X, b.Min.X, b.Max.X},
		{r.Origin.Y, r.Dir.Y, b.Min.Y, b.Max.Y},
		{r.Origin.Z, r.Dir.Z, b.Min.Z, b.Max.Z},
	} {
		if axis.dir == 0 {
			if axis.origin < axis.lo || axis.origin > axis.hi {
				return 0, false
			}
			continue
		}
		toLo := (axis.lo - axis.origin) / axis.dir
		toHi := (axis.hi - axis.origin) / axis.dir
		distance = max(distance, min(toLo, toHi))
		leaves = min(leaves, max(toLo, toHi))
	}
	return distance, distance <= leaves
}

// Sphere returns the distance at which r enters a sphere: 0 if it starts inside.
func (r Ray) Sphere(centre Vec3, radius float64) (distance float64, ok bool) {
	to := centre.Sub(r.Origin)
	along := to.Dot(r.Dir)
	aside := to.AddScaled(r.Dir, -along)
	depthSq := float64(radius*radius) - aside.Dot(aside)
	if depthSq < 0 {
		return 0, false
	}
	depth := math.Sqrt(depthSq)
	return max(along-depth, 0), along+depth >= 0
}

// Capsule returns the distance at which r enters c: 0 if it starts inside.
func (r Ray) Capsule(c Capsule) (distance float64, ok bool) {
	if r.Passes(&c, 0) {
		return 0, false
	}
	distance, ok = r.cylinder(c)
	for _, end := range [...]Vec3{c.A, c.B} {
		if d, hit := r.Sphere(end, c.Radius); hit && (!ok || d < distance) {
			distance = d
			ok = true
		}
	}
	return distance, ok
}

// Passes is a quick test of whether the whole line of r is sure to pass c by more than a gap.
func (r *Ray) Passes(c *Capsule, gap float64) bool {
	const margin = 1e-3 // metres, which outweigh any rounding

	// Seen along the ray, the capsule's axis runs from a to a+along, and the ray is the origin.
	a := r.Dir.Cross(c.A.Sub(r.Origin))
	along := r.Dir.Cross(c.B.Sub(c.A))
	nearest := a.AddScaled(along, share(-a.Dot(along), along.Dot(along)))
	radius := c.Radius + max(gap, 0) + margin
	return nearest.Dot(nearest) > float64(radius*radius)
}

// cylinder is Capsule without the two round ends.
func (r Ray) cylinder(c Capsule) (distance float64, ok bool) {
	length := c.A.Dist(c.B)
	if length == 0 {
		return 0, false
	}
	// Seen along its axis the cylinder is a circle.
	axis := c.B.Sub(c.A).Scale(1 / length)
	from := r.Origin.Sub(c.A)
	start := from.AddScaled(axis, -from.Dot(axis))
	dir := r.Dir.AddScaled(axis, -r.Dir.Dot(axis))
	if start.Len() > c.Radius {
		speed := dir.Len()
		if speed == 0 {
			return 0, false
		}
		across, hit := Ray{start, dir.Scale(1 / speed)}.Sphere(Vec3{}, c.Radius)
		if !hit {
			return 0, false
		}
		distance = across / speed
	}
	height := from.AddScaled(r.Dir, distance).Dot(axis)
	return distance, height >= 0 && height <= length
}
