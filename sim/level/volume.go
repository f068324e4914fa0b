package level

import (
	"fmt"

	"github.com/hindsight/hindsight/sim/geom"
)

const (
	// MaxVolumeSpeed bounds a volume's Launch, Climb and Swim, in m/s.
	MaxVolumeSpeed = 200
	// Fatal is the Damage of a volume that kills at once. It is also the most.
	Fatal = 1_000_000_000
)

// Volume is a convex region that acts on the bodies that touch it, or only tells the rules of
// them. It is never solid.
type Volume struct {
	Name       string
	Properties Properties
	Launch     geom.Vec3 // m/s; zero for none
	Climb      float64   // m/s; 0 for none
	Swim       float64   // m/s; 0 for none
	Damage     int       // a second, or [Fatal]
	Hull
}

// Volumes returns the level's volumes, which the caller must not change.
func (l *Level) Volumes() []Volume { return l.volumes }

// AppendTouched appends to dst the indexes of the volumes that a body touches, in rising
// order. It allocates only to grow dst.
func (l *Level) AppendTouched(dst []int, body geom.Capsule) []int {
	if len(l.volumes) == 0 {
		return dst
	}
	bounds := body.Bounds()
	for i := range l.volumes {
		if v := &l.volumes[i]; v.bounds.Overlaps(bounds) && v.Touches(body) {
			dst = append(dst, i)
		}
	}
	return dst
}

func (v *Volume) checkSpeeds() error {
	const rounding = 1e-3 // of a launch at the limit, to float32
	for _, speed := range [...]float64{v.Launch.Len(), v.Climb, v.Swim} {
		if !(speed >= 0 && speed <= MaxVolumeSpeed+rounding) {
			return fmt.Errorf("the volume %.80q has a speed of %.6g m/s, which must be from 0 to %d", v.Name, speed, MaxVolumeSpeed)
		}
	}
	return nil
}

// Hull is a convex solid. Make one with [NewHull] or [BoxHull].
type Hull struct {
	faces  []hullFace
	bounds geom.Box
}

type hullFace struct {
	geom.Triangle
	normal geom.Vec3 // outward
}

// height returns how far p is outside the plane of f.
func (f *hullFace) height(p geom.Vec3) float64 { return p.Sub(f.A).Dot(f.normal) }

// BoxHull returns a box as a hull.
func BoxHull(box geom.Box) Hull {
	h := Hull{bounds: box}
	for _, t := range box.Triangles() {
		h.faces = append(h.faces, hullFace{t, t.Normal()})
	}
	return h
}

func hullOf(mesh *indexedMesh) Hull {
	h := Hull{bounds: mesh.bounds(), faces: make([]hullFace, len(mesh.triangles))}
	for i, f := range mesh.faces() {
		h.faces[i] = hullFace{f.triangle(), f.triangle().Normal()}
	}
	return h
}

// Bounds returns the smallest box around h.
func (h *Hull) Bounds() geom.Box { return h.bounds }

// Triangles returns the faces of h, their fronts outward.
func (h *Hull) Triangles() []geom.Triangle {
	triangles := make([]geom.Triangle, len(h.faces))
	for i := range h.faces {
		triangles[i] = h.faces[i].Triangle
	}
	return triangles
}

// Contains reports whether p is in h or on it.
func (h *Hull) Contains(p geom.Vec3) bool {
	for i := range h.faces {
		if h.faces[i].height(p) > 0 {
			return false
		}
	}
	return h.bounds.Overlaps(geom.BoxAt(p))
}

// Touches reports whether a body and h share a point.
func (h *Hull) Touches(body geom.Capsule) bool {
	if !h.bounds.Overlaps(body.Bounds()) {
		return false
	}
	for i := range h.faces {
		if f := &h.faces[i]; min(f.height(body.A), f.height(body.B)) > body.Radius {
			return false
		}
	}
	if h.Contains(body.A) {
		return true
	}
	// The axis is nearest to a face that one of its ends is outside of.
	for i := range h.faces {
		if f := &h.faces[i]; max(f.height(body.A), f.height(body.B)) >= 0 && body.Gap(f.Triangle) <= 0 {
			return true
		}
	}
	return false
}
