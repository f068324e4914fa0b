package geom

// Box is an axis-aligned box.
type Box struct{ Min, Max Vec3 }

// BoxAt returns the box that holds only p.
func BoxAt(p Vec3) Box { return Box{p, p} }

// With returns the smallest box that holds b and p.
func (b Box) With(p Vec3) Box {
	return Box{
		Vec3{min(b.Min.X, p.X), min(b.Min.Y, p.Y), min(b.Min.Z, p.Z)},
		Vec3{max(b.Max.X, p.X), max(b.Max.Y, p.Y), max(b.Max.Z, p.Z)},
	}
}

// Grow moves every face outward by margin.
func (b Box) Grow(margin float64) Box {
	m := Vec3{margin, margin, margin}
	return Box{b.Min.Sub(m), b.Max.Add(m)}
}

// Overlaps reports whether b and c share a point.
func (b Box) Overlaps(c Box) bool {
	return b.Min.X <= c.Max.X && c.Min.X <= b.Max.X &&
		b.Min.Y <= c.Max.Y && c.Min.Y <= b.Max.Y &&
		b.Min.Z <= c.Max.Z && c.Min.Z <= b.Max.Z
}
