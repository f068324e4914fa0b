package geom

// Segment is the straight line from A to B.
type Segment struct{ A, B Vec3 }

// Nearest returns the point of s nearest to p.
func (s Segment) Nearest(p Vec3) Vec3 {
	d := s.B.Sub(s.A)
	return s.A.AddScaled(d, share(p.Sub(s.A).Dot(d), d.Dot(d)))
}

// Closest returns a point of s and a point of t that are as close as any.
func (s Segment) Closest(t Segment) (onS, onT Vec3) {
	return closest(s.A, s.B.Sub(s.A), t.A, t.B.Sub(t.A))
}

// closest is [Segment.Closest] of the segments from p along u and from q along v.
func closest(p, u, q, v Vec3) (onP, onQ Vec3) {
	w := q.Sub(p)
	uu := u.Dot(u)
	uv := u.Dot(v)
	vv := v.Dot(v)
	uw := u.Dot(w)
	vw := v.Dot(w)
	// Start from where the two lines come closest, then project back and forth:
	// once is enough to settle the cases in which an end is the nearest point.
	alongU := share(float64(uw*vv)-float64(vw*uv), float64(uu*vv)-float64(uv*uv))
	alongV := share(float64(alongU*uv)-vw, vv)
	alongU = share(float64(alongV*uv)+uw, uu)
	return p.AddScaled(u, alongU), q.AddScaled(v, alongV)
}

// share returns part/whole held to [0, 1]. It never divides by zero.
func share(part, whole float64) float64 {
	switch {
	case part <= 0:
		return 0
	case part >= whole:
		return 1
	}
	return part / whole
}
