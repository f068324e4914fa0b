package ballistics

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// This file makes the segments of an outcome. Distances that it is given are along the outcome's ray.

// segmentAt returns a segment that stops on an impact.
func (o *Outcome) segmentAt(impact weapons.Impact) weapons.Segment {
	point := o.Ray.At(impact.Distance)
	impact.Distance += o.Flown
	return weapons.Segment{Impact: impact, Point: point, Exit: point, Time: o.Next.Time}
}

// faceSegment returns a segment that stops on the level or a prop.
func (o *Outcome) faceSegment(f *face) weapons.Segment {
	s := o.segmentAt(weapons.Impact{Result: weapons.Wall, Distance: f.Distance, Target: sim.Nobody, Entity: f.entity})
	s.Prop = f.prop
	s.Normal = facing(f.Normal, o.Ray.Dir)
	if f.Surface != nil {
		s.Surface = f.Surface.Name
	}
	return s
}

// bodySegment returns a segment that stops on a body.
func (t *Tracer) bodySegment(shot *Shot, o *Outcome, impact weapons.Impact, scene *Scene) weapons.Segment {
	s := o.segmentAt(impact)
	s.Normal = o.Ray.Dir.Scale(-1)
	index := scene.Find(impact.Target)
	if impact.Hitbox != weapons.NoHitbox && !t.FirstListed {
		s.Normal = outOf(t.placeHitboxes(&scene.Bodies[index])[impact.Hitbox], bodyLine(shot, o, impact, index, scene).Origin)
	}
	return s
}

// bodyLine returns the way of a bullet from its impact on one of a scene's bodies, in that body's frame of motion.
func bodyLine(shot *Shot, o *Outcome, impact weapons.Impact, body int, scene *Scene) geom.Ray {
	if shot.Weapon.Hitscan() {
		return geom.Ray{Origin: o.Ray.At(impact.Distance), Dir: o.Ray.Dir}
	}
	moved, _ := scene.Motion(body)
	line, span := rayBetween(relativeStart(shot.From, shot.To, moved), shot.To.Pos)
	if length := shot.From.Pos.Dist(shot.To.Pos); length > 0 {
		line.Origin = line.At(float64(span*impact.Distance) / length)
	}
	return line
}

// facing returns a normal, or its opposite, so that it is against a direction.
func facing(normal, dir geom.Vec3) geom.Vec3 {
	if normal.Dot(dir) > 0 {
		return geom.Vec3{}.Sub(normal)
	}
	return normal
}

// add adds a segment that ends at a distance. The first body, or else the end, is the outcome's own impact.
func (o *Outcome) add(s weapons.Segment, distance float64) {
	o.Segments = append(o.Segments, s)
	if o.Result != weapons.Hit && (s.Result == weapons.Hit || s.Effect == weapons.Stopped) {
		o.Impact = s.Impact
		o.Distance = distance
	}
}

// stop adds the last segment, which ends at a distance.
func (o *Outcome) stop(s weapons.Segment, distance float64) {
	o.add(s, distance)
	o.Ended = true
	o.Length = distance
}
