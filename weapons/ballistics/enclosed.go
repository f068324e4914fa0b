package ballistics

import (
	"math"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// A cover that encloses a body neither shields it nor stops its shots; see
// [sim.Shape.Inside]. For a hitscan shot, whoever builds the scene clears the covers
// around the shooter, since a shooter is not where the scene has it.

// inside reports whether a cover encloses a body.
func (t *Tracer) inside(cover geom.Box, body *history.Body) bool {
	return t.kinds[body.Kind].Shape.Inside(cover, body.Pose.Pos, body.Pose.Crouch)
}

// enclosing returns the covers of a scene that enclose a body.
func (t *Tracer) enclosing(body *history.Body, scene *Scene) (set sim.CoverSet) {
	for i, cover := range scene.Covers {
		if t.inside(cover, body) {
			set |= 1 << i
		}
	}
	return set
}

// ignoredCovers returns the covers on one step of a projectile that it flies through: those that
// enclose its shooter, or a body that it is heading for.
func (t *Tracer) ignoredCovers(ray geom.Ray, length float64, scene *Scene, shooter sim.BodyID) (set sim.CoverSet) {
	for i, cover := range scene.Covers {
		if distance, ok := ray.Box(cover); !ok || distance > length {
			continue
		}
		for j := range scene.Bodies {
			body := &scene.Bodies[j]
			if !t.inside(cover, body) {
				continue
			}
			_, _, ahead := t.traceBody(ray, math.Inf(1), body, 0, geom.Vec3{})
			if ahead || body.ID == shooter {
				set |= 1 << i
			}
		}
	}
	return set
}

// PathPastCover returns the path on which a ray, which has ended at its origin in one of a scene's covers,
// would have passed a body. ok is false unless that cover encloses the body.
func (t *Tracer) PathPastCover(ray geom.Ray, cover int, body *history.Body, scene *Scene) (path geom.Segment, ok bool) {
	around := t.enclosing(body, scene)
	if around>>cover&1 == 0 {
		return path, false
	}
	reach := ray.Origin.Dist(body.Pose.Pos) + t.Reach(body)
	impact := t.TraceScenery(ray, reach, t.withoutCovers(around, scene))
	return geom.Segment{A: ray.Origin, B: ray.At(impact.Distance)}, true
}

// withoutCovers returns a scene that has the covers of another, less some. It is only for
// tracing against the level and cover, and is valid until the next call.
func (t *Tracer) withoutCovers(set sim.CoverSet, scene *Scene) *Scene {
	if set == 0 {
		return scene
	}
	t.cleared.Covers = append(t.cleared.Covers[:0], scene.Covers...)
	set.Clear(t.cleared.Covers)
	return &t.cleared
}
