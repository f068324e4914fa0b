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
	u, v, w := s.B.Sub(s.A), t.B.Sub(t.A), t.A.Sub(s.A)
	uu, uv, vv, uw, vw := u.Dot(u), u.Dot(v), v.Dot(v), u.Dot(w), v.Dot(w)
	// Start from where the two lines come closest, then project back and forth:
	// once is enough to settle the cases in which an end is the nearest point.
	alongS := share(float64(uw*vv)-float64(vw*uv), float64(uu*vv)-float64(uv*uv))
	alongT := share(float64(alongS*uv)-vw, vv)
	alongS = share(float64(alongT*uv)+uw, uu)
	return s.A.AddScaled(u, alongS), t.A.AddScaled(v, alongT)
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
