// Package ballistics decides where a shot goes and what it hits: cameras and muzzles, spread,
// traces, projectiles and blasts. [Tracer.Resolve] is the way in.
package ballistics

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/weapons"
)

// Quirks match legacy clients, which judge hits differently. The zero value has none.
type Quirks struct {
	FirstListed bool // of the hitboxes in a bullet's line, it meets the first in the shape and not the nearest
	FromCentre  bool // blasts and fuses measure to a body's position, and not to its nearest hitbox
}

// Tracer finds what shots meet. It holds scratch space, so it belongs to one
// goroutine.
type Tracer struct {
	Quirks

	level *level.Level // what blocks shots
	kinds []sim.Kind
	reach []float64 // of each kind's shape

	keeping    bool        // placements; without characters, not until a projectile or a swing is swept
	placed     []placement // by body id
	hitboxes   []geom.Capsule
	boxes      []geom.Box
	entered    []enteredBounds
	cleared    Scene
	segments   []weapons.Segment
	hits       []Hit
	entityHits []EntityHit
	crossed    []sim.Prop // by a ray
	near       []sim.Prop // a body or a point
	blasted    []sim.Prop

	held          heldShot
	crossings     []level.Crossing
	faces         []face
	solids, walls []wall
	chords        []chord
	movers        []movingProp
	triangles     []geom.Triangle
}

// placement is a body's hitboxes as they were last placed. Many projectiles pass one
// body in a tick, and to place its hitboxes costs more than to test them.
type placement struct {
	kind     uint8
	pose     sim.Pose
	hitboxes []geom.Capsule
}

// enteredBounds is where a ray enters the sphere around one of a scene's bodies.
type enteredBounds struct {
	body     int
	distance float64
}

// NewTracer returns a tracer for a level and a game's kinds of body.
func NewTracer(l *level.Level, kinds []sim.Kind) *Tracer {
	t := &Tracer{level: l.For(level.Shots), kinds: kinds, entered: make([]enteredBounds, 0, sim.MaxBodies)}
	for i := range kinds {
		t.reach = append(t.reach, kinds[i].Shape.Reach())
		if kinds[i].Shape.Character != nil { // one shot asks for the same pose several times
			t.keepPlacements()
		}
	}
	return t
}

// Trace returns the first thing within reach that ray meets: the level, a prop,
// or a living body other than the shooter. The result is Miss, Wall or Hit.
func (t *Tracer) Trace(ray geom.Ray, reach float64, scene *Scene, shooter sim.BodyID) weapons.Impact {
	return t.trace(ray, reach, scene, shooter, new(face))
}

// trace is Trace, and for a Wall it fills in the face that was met.
func (t *Tracer) trace(ray geom.Ray, reach float64, scene *Scene, shooter sim.BodyID, met *face) weapons.Impact {
	impact := t.TraceBodies(ray, reach, scene, shooter)
	shielded := t.clipFace(ray, impact, scene, met)
	if shielded == impact || impact.Result != weapons.Hit {
		return shielded
	}
	// A prop does not shield the body that it encloses.
	around := t.enclosing(scene.Body(impact.Target), scene)
	if around != (sim.PropSet{}) && t.clipToWorld(ray, impact, t.without(around, scene)) == impact {
		return impact
	}
	return shielded
}

// TraceBodies is Trace through the level and props. The result is Miss or Hit.
func (t *Tracer) TraceBodies(ray geom.Ray, reach float64, scene *Scene, shooter sim.BodyID) weapons.Impact {
	return t.traceBodies(ray, reach, scene, only(shooter))
}

// traceBodies tries the bodies in the order in which ray enters their bounds, since to place hitboxes is
// what costs. Of two that it meets at the same distance, the earlier in the scene wins.
func (t *Tracer) traceBodies(ray geom.Ray, reach float64, scene *Scene, skipped sim.BodySet) weapons.Impact {
	t.entered = t.entered[:0]
	for i := range scene.Bodies {
		body := &scene.Bodies[i]
		if distance, ok := ray.Sphere(body.Pose.Pos, t.reach[body.Kind]); ok && distance < reach && !skipped.Has(body.ID) {
			t.entered = append(t.entered, enteredBounds{body: i, distance: distance})
		}
	}
	slices.SortFunc(t.entered, func(a, b enteredBounds) int { return cmp.Compare(a.distance, b.distance) })

	impact := weapons.Impact{Result: weapons.Miss, Distance: reach, Target: sim.Nobody}
	met := -1
	for _, bounds := range t.entered {
		if bounds.distance > impact.Distance {
			break
		}
		limit := impact.Distance
		if bounds.body < met {
			limit = math.Nextafter(limit, reach)
		}
		body := &scene.Bodies[bounds.body]
		if d, hitbox, ok := t.traceBody(ray, limit, body, 0, geom.Vec3{}); ok {
			impact = weapons.Impact{Result: weapons.Hit, Distance: d, Target: body.ID, Life: body.Life, Hitbox: hitbox}
			met = bounds.body
		}
	}
	return impact
}

// only returns the set of one body, which is empty for [sim.Nobody].
func only(id sim.BodyID) (set sim.BodySet) {
	if id < sim.MaxBodies {
		set.Put(id, true)
	}
	return set
}

// Clear reports whether nothing that blocks shots stands between two points.
func (t *Tracer) Clear(from, to geom.Vec3, scene *Scene) bool {
	ray, length := rayBetween(from, to)
	return length == 0 || t.clipToWorld(ray, weapons.Impact{Distance: length}, scene).Result != weapons.Wall
}

// InSight reports whether nothing that blocks sight stands between two points.
func (t *Tracer) InSight(from, to geom.Vec3, props *Props) bool {
	ray, length := rayBetween(from, to)
	return length == 0 || t.clip(ray, weapons.Impact{Distance: length}, props, level.Sight, new(face)).Result != weapons.Wall
}

// TraceScenery is Trace through a scene without its bodies. The result is Miss or Wall.
func (t *Tracer) TraceScenery(ray geom.Ray, reach float64, scene *Scene) weapons.Impact {
	return t.clipToWorld(ray, weapons.Impact{Result: weapons.Miss, Distance: reach, Target: sim.Nobody}, scene)
}

// traceBody returns where ray first meets a living body before limit, or comes within
// fuse of it, with the body anywhere along the move sweptBy.
func (t *Tracer) traceBody(
	ray geom.Ray, limit float64, body *history.Body, fuse float64, sweptBy geom.Vec3,
) (distance float64, hitbox uint8, ok bool) {
	toBounds, near := ray.Sphere(body.Pose.Pos, t.reach[body.Kind]+fuse+sweptBy.Len())
	if !near || toBounds >= limit || !body.Alive() {
		return 0, 0, false
	}
	hitboxes := t.placeHitboxes(body)
	if t.FromCentre && fuse > 0 {
		sphere := geom.Capsule{Segment: geom.Segment{A: body.Pose.Pos, B: body.Pose.Pos}, Radius: fuse}
		t.hitboxes = append(append(t.hitboxes[:0], hitboxes...), sphere)
		hitboxes = t.hitboxes
		fuse = 0
	}
	distance = limit
	listed := -1 // the first hitbox in the shape that the ray meets
	for i, capsule := range hitboxes {
		capsule.Radius += fuse
		d, hit := traceSweptCapsule(ray, capsule, sweptBy)
		if hit && listed < 0 {
			listed = i
		}
		if hit && d < distance {
			distance = d
			hitbox = uint8(i)
			ok = true
		}
	}
	if ok && t.FirstListed {
		hitbox = uint8(listed)
	}
	return distance, hitbox, ok
}

// traceSweptCapsule returns where ray meets a capsule anywhere along a move.
func traceSweptCapsule(ray geom.Ray, c geom.Capsule, move geom.Vec3) (distance float64, ok bool) {
	distance, ok = ray.Capsule(c)
	if move == (geom.Vec3{}) {
		return distance, ok
	}
	a, b := c.A.Add(move), c.B.Add(move)
	for _, edge := range [...]geom.Segment{{A: a, B: b}, {A: c.A, B: a}, {A: c.B, B: b}} {
		if d, hit := ray.Capsule(geom.Capsule{Segment: edge, Radius: c.Radius}); hit && (!ok || d < distance) {
			distance = d
			ok = true
		}
	}
	// Those bound a parallelogram, through the middle of which the ray may pass.
	axis := c.B.Sub(c.A)
	normal := axis.Cross(move)
	if facing := ray.Dir.Dot(normal); facing != 0 {
		crossing := ray.At(c.A.Sub(ray.Origin).Dot(normal) / facing).Sub(c.A)
		share := min(max(axis.Cross(crossing).Dot(normal)/normal.Dot(normal), 0), 1)
		c.A, c.B = c.A.AddScaled(move, share), c.B.AddScaled(move, share)
		if d, hit := ray.Capsule(c); hit && (!ok || d < distance) {
			distance = d
			ok = true
		}
	}
	return distance, ok
}

// Reach returns a distance from a body's position that holds all its hitboxes.
func (t *Tracer) Reach(body *history.Body) float64 { return t.reach[body.Kind] }

// ReachOfKind is Reach for any body of a kind.
func (t *Tracer) ReachOfKind(kind uint8) float64 { return t.reach[kind] }

// clipToWorld returns impact, unless the level or a prop comes before it. These are
// tested after the bodies because a short ray is a cheap one.
func (t *Tracer) clipToWorld(ray geom.Ray, impact weapons.Impact, scene *Scene) weapons.Impact {
	return t.clipFace(ray, impact, scene, new(face))
}

// clipFace is clipToWorld, and fills in the face that comes first, if one does.
func (t *Tracer) clipFace(ray geom.Ray, impact weapons.Impact, scene *Scene, met *face) weapons.Impact {
	return t.clip(ray, impact, &scene.Props, level.Shots, met)
}

// clip is clipFace for what blocks one thing.
func (t *Tracer) clip(ray geom.Ray, impact weapons.Impact, props *Props, what level.Blocks, met *face) weapons.Impact {
	for i, box := range props.Covers {
		if d, ok := ray.Box(box); ok && d <= impact.Distance && !props.Except.Has(sim.CoverID(i)) {
			impact = weapons.Impact{Result: weapons.Wall, Distance: d, Target: sim.Nobody}
			cover := sim.CoverProp(i, box)
			*met = face{prop: cover.ID}
			met.Crossing, _ = cover.Face(ray, d)
		}
	}
	if hit, ok := t.level.For(what).Cast(ray, impact.Distance); ok {
		impact = weapons.Impact{Result: weapons.Wall, Distance: hit.Distance, Target: sim.Nobody}
		*met = face{Crossing: level.Crossing{Distance: hit.Distance, Normal: hit.Normal, Surface: &t.level.Surfaces()[hit.Surface]}}
	}
	if props.Entities.Table == nil {
		return impact
	}
	t.crossed = props.Entities.AppendAlong(t.crossed[:0], ray, impact.Distance, what)
	for i := range t.crossed {
		p := &t.crossed[i]
		if c, ok := p.Face(ray, impact.Distance); ok && c.Distance < impact.Distance && !props.Except.Has(p.ID) {
			impact = weapons.Impact{Result: weapons.Wall, Distance: c.Distance, Target: sim.Nobody, Entity: p.Entity}
			*met = face{Crossing: c, prop: p.ID, entity: p.Entity}
		}
	}
	return impact
}

// placeHitboxes returns a body's hitboxes, which are valid until the next call and must not be changed.
func (t *Tracer) placeHitboxes(body *history.Body) []geom.Capsule {
	shape := &t.kinds[body.Kind].Shape
	if !t.keeping {
		t.hitboxes = shape.Place(t.hitboxes[:0], body.Pose)
		return t.hitboxes
	}
	if int(body.ID) >= len(t.placed) {
		t.growPlacements(body.ID)
	}
	p := &t.placed[body.ID]
	if len(p.hitboxes) == 0 || p.kind != body.Kind || p.pose != body.Pose {
		*p = placement{body.Kind, body.Pose, shape.Place(p.hitboxes[:0], body.Pose)}
	}
	return p.hitboxes
}

// keepPlacements has each body's hitboxes kept from now on.
func (t *Tracer) keepPlacements() { t.keeping = true }

// growPlacements makes room for the hitboxes of the bodies up to an id, and of some more.
func (t *Tracer) growPlacements(id sim.BodyID) {
	const step = 32

	ids := (int(id)/step + 1) * step
	most := 0
	for i := range t.kinds {
		most = max(most, len(t.kinds[i].Shape.Hitboxes))
	}
	all := make([]geom.Capsule, ids*most)
	t.placed = make([]placement, ids)
	for i := range t.placed {
		t.placed[i].hitboxes = all[i*most : i*most : (i+1)*most]
	}
}

func rayBetween(from, to geom.Vec3) (ray geom.Ray, length float64) {
	return geom.Ray{Origin: from, Dir: to.Sub(from).Unit()}, from.Dist(to)
}
