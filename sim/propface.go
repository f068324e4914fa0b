package sim

import (
	"math"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// Face is [Prop.Cast] with what the ray meets there. A box has no Surface.
func (p *Prop) Face(ray geom.Ray, reach float64) (face level.Crossing, ok bool) {
	ray = p.rayToLocal(ray)
	if p.mesh != nil {
		hit, ok := p.mesh.Cast(ray, reach)
		return level.Crossing{Distance: hit.Distance, Normal: p.turnToWorld(hit.Normal), Surface: &p.mesh.Surfaces()[hit.Surface]}, ok
	}
	distance, ok := ray.Box(p.box)
	if !ok || distance > reach {
		return face, false
	}
	return level.Crossing{Distance: distance, Normal: p.turnToWorld(nearestSide(p.box, ray.At(distance)))}, true
}

// AppendCrossings is [level.Level.AppendCrossings] for the prop. Of a box it appends only where the ray enters.
func (p *Prop) AppendCrossings(dst []level.Crossing, ray geom.Ray) []level.Crossing {
	if p.mesh == nil {
		if face, ok := p.Face(ray, math.Inf(1)); ok {
			dst = append(dst, face)
		}
		return dst
	}
	first := len(dst)
	dst = p.mesh.AppendCrossings(dst, p.rayToLocal(ray))
	for i := first; i < len(dst); i++ {
		dst[i].Normal = p.turnToWorld(dst[i].Normal)
	}
	return dst
}

func (p *Prop) rayToLocal(ray geom.Ray) geom.Ray {
	if !p.framed {
		return ray
	}
	return geom.Ray{Origin: p.toLocal(ray.Origin), Dir: rotateYaw(ray.Dir, -p.sin, p.cos)}
}

func (p *Prop) turnToWorld(dir geom.Vec3) geom.Vec3 {
	if !p.framed {
		return dir
	}
	return rotateYaw(dir, p.sin, p.cos)
}

// nearestSide returns the normal of the side of a box that is nearest to a point in or on it.
func nearestSide(box geom.Box, point geom.Vec3) (normal geom.Vec3) {
	low, high := point.Sub(box.Min), box.Max.Sub(point)
	depths := [...]float64{low.X, high.X, low.Y, high.Y, low.Z, high.Z}
	normals := [...]geom.Vec3{{X: -1}, {X: 1}, {Y: -1}, {Y: 1}, {Z: -1}, {Z: 1}}
	nearest := 0
	for i, depth := range depths {
		if depth < depths[nearest] {
			nearest = i
		}
	}
	return normals[nearest]
}
