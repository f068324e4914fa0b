package ballistics

import (
	"math"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim/geom"
)

// Approach is where a path comes nearest to a body.
type Approach struct {
	Gap    float64
	Hitbox uint8
	Point  geom.Vec3 // on the path
}

// Gap returns by how far a path passes a body's hitboxes: 0 if it touches one.
func (t *Tracer) Gap(path geom.Segment, body *history.Body) float64 {
	return t.ClosestApproach(path, body, math.Inf(1)).Gap
}

// LeastGap returns a length that Gap is not below, without placing the hitboxes. It may be negative.
func (t *Tracer) LeastGap(path geom.Segment, body *history.Body) float64 {
	return path.Nearest(body.Pose.Pos).Dist(body.Pose.Pos) - t.reach[body.Kind]
}

// ClosestApproach is Gap in full. If the gap is not below a limit, it gives only that limit.
func (t *Tracer) ClosestApproach(path geom.Segment, body *history.Body, limit float64) Approach {
	nearest := Approach{Gap: limit}
	if t.LeastGap(path, body) >= limit {
		return nearest
	}
	line, _ := rayBetween(path.A, path.B)
	for i, box := range t.placeHitboxes(body) {
		if line.Passes(&box, nearest.Gap) {
			continue
		}
		onPath, onAxis := path.Closest(box.Segment)
		if gap := onPath.Dist(onAxis) - box.Radius; gap < nearest.Gap {
			nearest = Approach{gap, uint8(i), onPath}
		}
	}
	nearest.Gap = max(nearest.Gap, 0)
	return nearest
}
