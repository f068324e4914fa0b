package geom

// Capsule is every point within Radius of a segment. With A equal to B it is a
// sphere.
type Capsule struct {
	Segment
	Radius float64
}

// Upright returns the capsule of a body whose lowest point is at feet.
func Upright(feet Vec3, radius, height float64) Capsule {
	return Capsule{Segment{feet.Up(radius), feet.Up(max(height-radius, radius))}, radius}
}

// Bounds returns the smallest box around c.
func (c Capsule) Bounds() Box { return Box{least(c.A, c.B), most(c.A, c.B)}.Grow(c.Radius) }

// Gap returns the distance between c and t, negative if they overlap.
func (c Capsule) Gap(t Triangle) float64 {
	onT, onC := t.Closest(c.Segment)
	return onT.Dist(onC) - c.Radius
}

// Slop is how much [Capsule.Sweep] shaves off the edges of a triangle. A body
// that slides along a surface then always meets a face first, and never catches
// on the seams between triangles.
const Slop = 0.001

// Contact is where a moving capsule meets a triangle.
type Contact struct {
	Fraction float64 // of the move that is free
	Point    Vec3    // on the triangle
	Normal   Vec3    // from Point toward the capsule's axis
	Overlap  float64 // how deep they already overlapped
}

// Sweep moves c by move and returns its first contact with t. Moving out of an
// overlap is no contact, nor is a triangle that already cuts the capsule's axis:
// a body that starts inside something can leave. At the contact the two are no
// further apart than Slop/64 or 1/4096 of the move, whichever is more.
func (c Capsule) Sweep(move Vec3, t Triangle) (Contact, bool) {
	const (
		maxSteps  = 12
		converged = Slop / 64
		tiny      = 1e-9
	)
	// The distance between two convex shapes is a convex function of a straight
	// move, so Newton's method approaches the contact without passing it. Each
	// step cuts the product of gap and closing to a quarter or less.
	fraction := 0.0
	face := t.cross()
	for step := 0; ; step++ {
		onT, onC := t.closest(face, c.A.AddScaled(move, fraction), c.B.AddScaled(move, fraction))
		distance := onC.Dist(onT)
		if distance < tiny {
			return Contact{}, false
		}
		normal := onC.Sub(onT).Scale(1 / distance)
		closing := -normal.Dot(move)
		gap := distance - c.Radius
		if closing <= tiny || gap >= float64(closing*(1-fraction)) {
			return Contact{}, false
		}
		if tilt := normal.Cross(face); tilt.Dot(tilt) >= tiny*face.Dot(face) { // an edge or a corner
			gap += Slop
			if gap >= float64(closing*(1-fraction)) {
				return Contact{}, false
			}
		}
		if gap <= converged || step == maxSteps {
			return Contact{fraction, onT, normal, max(-gap, 0)}, true
		}
		fraction += gap / closing
	}
}
