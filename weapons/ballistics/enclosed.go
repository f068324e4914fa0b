package ballistics

import (
	"math"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// A prop that encloses a body neither shields it nor stops its shots; see
// [sim.Shape.Inside]. For a hitscan shot, whoever builds the scene names the props
// around the shooter in Except, since a shooter is not where the scene has it.

// inside reports whether a prop encloses a body.
func (t *Tracer) inside(p *sim.Prop, body *history.Body) bool {
	return t.kinds[body.Kind].Shape.Inside(p, body.Pose.Pos, body.Pose.Lowered())
}

// enclosing returns the props of a scene that enclose a body.
func (t *Tracer) enclosing(body *history.Body, scene *Scene) (set sim.PropSet) {
	t.near = scene.appendNear(t.near[:0], t.kinds[body.Kind].Shape.Bounds(body.Pose.Pos, body.Pose.Lowered()))
	for i := range t.near {
		if t.inside(&t.near[i], body) {
			set.Add(t.near[i].ID)
		}
	}
	return set
}

// ignoredProps returns the props on one step of a projectile that it flies through: those that
// enclose its shooter, or a body that it is heading for.
func (t *Tracer) ignoredProps(ray geom.Ray, length float64, scene *Scene, shooter sim.BodyID) (set sim.PropSet) {
	if len(scene.Covers) == 0 && scene.Entities.Table == nil {
		return set
	}
	t.near = scene.appendNear(t.near[:0], geom.BoxAt(ray.Origin).With(ray.At(length)).Grow(geom.Slop))
	for i := range t.near {
		p := &t.near[i]
		if _, crosses := p.Cast(ray, length); !crosses {
			continue
		}
		for j := range scene.Bodies {
			body := &scene.Bodies[j]
			if !t.inside(p, body) {
				continue
			}
			_, _, ahead := t.traceBody(ray, math.Inf(1), body, 0, geom.Vec3{})
			if ahead || body.ID == shooter {
				set.Add(p.ID)
			}
		}
	}
	return set
}

// PathPastProp returns the path on which a ray, which has ended at its origin in one of a scene's props,
// would have passed a body. ok is false unless that prop encloses the body.
func (t *Tracer) PathPastProp(ray geom.Ray, prop sim.PropID, body *history.Body, scene *Scene) (path geom.Segment, ok bool) {
	around := t.enclosing(body, scene)
	if !around.Has(prop) {
		return path, false
	}
	reach := ray.Origin.Dist(body.Pose.Pos) + t.Reach(body)
	impact := t.TraceScenery(ray, reach, t.without(around, scene))
	return geom.Segment{A: ray.Origin, B: ray.At(impact.Distance)}, true
}

// without returns a scene that has the props of another, less some. It is only for
// tracing against the level and props, and is valid until the next call.
func (t *Tracer) without(set sim.PropSet, scene *Scene) *Scene {
	if set == (sim.PropSet{}) {
		return scene
	}
	t.cleared.Props = scene.Props
	for _, id := range set {
		t.cleared.Except.Add(id)
	}
	return &t.cleared
}
