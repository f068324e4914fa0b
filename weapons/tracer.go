package weapons

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// Tracer finds what a ray meets. It holds scratch space, so it belongs to one
// goroutine.
type Tracer struct {
	level    *level.Level
	kinds    []sim.Kind
	reach    []float64 // of each kind's shape
	hitboxes []geom.Capsule
}

// Impact is where a shot ends.
type Impact struct {
	Result   Result
	Distance float64    // from the origin; the weapon's range for a Miss
	Target   sim.BodyID // Nobody unless the shot met a body
	Life     sim.Life   // of the target
	Hitbox   uint8      // index into the hitboxes of the target's shape
}

// NewTracer returns a tracer for a level and a game's kinds of body.
func NewTracer(l *level.Level, kinds []sim.Kind) *Tracer {
	t := &Tracer{level: l, kinds: kinds}
	for i := range kinds {
		t.reach = append(t.reach, kinds[i].Shape.Reach())
	}
	return t
}

// Trace returns the first thing within reach that ray meets: the level, or a
// living body other than the shooter. The result is Miss, Wall or Hit.
func (t *Tracer) Trace(ray geom.Ray, reach float64, bodies []history.Body, shooter sim.BodyID) Impact {
	impact := Impact{Result: Miss, Distance: reach, Target: sim.Nobody}
	for i := range bodies {
		body := &bodies[i]
		if body.ID == shooter || !body.Alive() {
			continue
		}
		if d, near := ray.Sphere(body.Pose.Pos, t.reach[body.Kind]); !near || d >= impact.Distance {
			continue
		}
		t.hitboxes = t.kinds[body.Kind].Shape.Place(t.hitboxes[:0], body.Pose)
		for hitbox, capsule := range t.hitboxes {
			if d, ok := ray.Capsule(capsule); ok && d < impact.Distance {
				impact = Impact{Result: Hit, Distance: d, Target: body.ID, Life: body.Life, Hitbox: uint8(hitbox)}
			}
		}
	}
	// The level comes last because a short ray is a cheap one.
	if wall, ok := t.level.Cast(ray, impact.Distance); ok {
		return Impact{Result: Wall, Distance: wall.Distance, Target: sim.Nobody}
	}
	return impact
}
