package verdict

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// likelierGap is within how many metres a body that a bullet passed is a likelier target
// than one behind the wall where it ended.
const likelierGap = 1

// RoundLength drops the digits of a length that a recording does not keep.
func RoundLength(metres float64) float64 { return float64(float32(metres)) }

// SetEnd notes what a bullet met in a scene, and where.
func (b *Bullet) SetEnd(outcome *ballistics.Outcome, scene *ballistics.Scene) {
	earlier := slices.IndexFunc(b.Segments, func(s weapons.Segment) bool { return s.Result == weapons.Hit })
	b.AddSegments(outcome.Segments)
	if earlier >= 0 { // a projectile has gone through that body in an earlier step
		first := &b.Segments[earlier]
		b.Met = weapons.Hit
		b.Body = first.Target
		b.Hitbox = first.Hitbox
		b.Distance = RoundLength(first.Distance)
		b.End = first.Point
		return
	}
	ray, impact := outcome.Ray, outcome.Impact
	b.Met = impact.Result
	b.Body = impact.Target
	b.Hitbox = impact.Hitbox
	b.Cover = 0
	b.Entity = impact.Entity
	b.EntityKind = 0
	b.Distance = RoundLength(outcome.Flown + impact.Distance)
	b.End = ray.At(RoundLength(impact.Distance))
	if impact.Result != weapons.Wall {
		return
	}
	if b.Entity != sim.NoEntity {
		met, _ := scene.Entities.At(b.Entity.Slot())
		b.EntityKind = met.Kind
		return
	}
	for i, box := range scene.Covers {
		if d, ok := ray.Box(box); ok && d == impact.Distance && !scene.Except.Has(sim.CoverID(i)) {
			b.Cover = uint8(i + 1)
		}
	}
}

// SameEnd reports whether two bullets met the same thing in the same place.
func (b *Bullet) SameEnd(other *Bullet) bool {
	sameThing := b.Met == other.Met && b.Body == other.Body && b.Hitbox == other.Hitbox &&
		b.Cover == other.Cover && b.Entity == other.Entity && b.EntityKind == other.EntityKind
	return sameThing && b.Distance == other.Distance && b.End == other.End
}

// AddSegments notes what a bullet went through, bounced off or ended on, in a trace or in one step of its flight.
func (b *Bullet) AddSegments(segments []weapons.Segment) {
	for i := range segments {
		s := &segments[i]
		plain := len(b.Segments) == 0 && s.Effect == weapons.Stopped && s.Thickness == 0
		unlisted := len(b.Segments) == weapons.MaxSegments-1 && s.Effect != weapons.Stopped
		if !plain && !unlisted {
			b.Segments = append(slices.Grow(b.Segments, weapons.MaxSegments-len(b.Segments)), *s)
		}
	}
}

// TargetFinder looks for a shot's target. The first body that a bullet meets ends it.
type TargetFinder struct {
	Tracer  *ballistics.Tracer
	Shooter Player
	Weapon  *weapons.Spec // nil stands for one that hurts, and is no melee weapon
	// Withheld are the bodies that the shot cannot be meant for, since its shooter is not sent them. It can still meet one.
	Withheld sim.BodySet

	Target Target       // without the player's id and name
	Body   history.Body // as it stood then
	Step   geom.Segment // of a projectile: the one that was tested against Body, in its frame of motion

	reached geom.Segment // the step in which a projectile has just ended in a body
	closing bool         // Step came nearest to Body at its end
}

// Scan searches a hitscan shot whose bullets have ended in a scene.
func (f *TargetFinder) Scan(v *Verdict, reach float64, scene *ballistics.Scene, at sim.Time) {
	for i := range v.Bullets {
		f.Meet(i, &v.Bullets[i], scene, at)
	}
	if f.Weapon != nil && f.Weapon.IsMelee() {
		if f.Target.Relation != Met {
			f.scanSwing(v, 0, scene, at)
		}
		return
	}
	for i := range v.Bullets {
		f.passAll(i, geom.Segment{A: v.Origin, B: v.Bullets[i].End}, scene, at)
		f.PassEnclosed(i, &v.Bullets[i], v.Bullets[i].Aim.Dir(), scene, at)
	}
	for i := range v.Bullets {
		if b := &v.Bullets[i]; b.Met == weapons.Wall {
			f.LookBehind(i, geom.Ray{Origin: b.End, Dir: b.Aim.Dir()}, reach-b.Distance, scene, at)
		}
	}
}

// passAll is Pass for each body of a scene. To pose a body costs far more than to bound it, so it
// tries the likeliest first, and then only those that could come as near.
func (f *TargetFinder) passAll(bullet int, way geom.Segment, scene *ballistics.Scene, at sim.Time) {
	const tie = 0.01 // metres, which is more than gaps are rounded by

	if f.Within() == 0 || len(scene.Bodies) == 0 {
		return
	}
	var all [sim.MaxBodies]float64
	gaps := all[:len(scene.Bodies)]
	for i := range gaps {
		gaps[i] = math.Inf(1)
		if body := &scene.Bodies[i]; f.sought(body) && !f.behind(way, body) {
			gaps[i] = f.Tracer.LeastGap(way, body)
		}
	}
	likeliest := max(slices.Index(gaps, slices.Min(gaps)), 0)
	trial := *f
	trial.Pass(bullet, way, &scene.Bodies[likeliest], at)
	within := trial.Within() + tie

	rivals := false
	for i, gap := range gaps {
		rivals = rivals || i != likeliest && gap < within
	}
	if !rivals {
		*f = trial
		return
	}
	for i, gap := range gaps { // in the scene's order, which decides a tie
		if gap < within {
			f.Pass(bullet, way, &scene.Bodies[i], at)
		}
	}
}

// behind reports whether all of a body is behind the start of a way.
func (f *TargetFinder) behind(way geom.Segment, body *history.Body) bool {
	move := way.B.Sub(way.A)
	ahead := body.Pose.Pos.Sub(way.A).Dot(move)
	return ahead < 0 && -ahead > f.Tracer.Reach(body)*move.Len()
}

// Meet takes in a bullet that has ended.
func (f *TargetFinder) Meet(index int, b *Bullet, scene *ballistics.Scene, at sim.Time) {
	f.meetIn(index, weapons.Impact{Result: b.Met, Target: b.Body, Hitbox: b.Hitbox}, scene, at)
}

// meetIn takes in an impact of a bullet in a scene.
func (f *TargetFinder) meetIn(index int, impact weapons.Impact, scene *ballistics.Scene, at sim.Time) {
	if impact.Result == weapons.Hit && f.Target.Relation != Met {
		f.choose(Met, index, scene.Body(impact.Target), impact.Hitbox, 0, at)
		f.Step = f.reached
	}
}

// Within returns how near a bullet must come to a body for that to become the target by
// being passed. It never grows.
func (f *TargetFinder) Within() float64 {
	switch f.Target.Relation {
	case NoTarget:
		return math.Inf(1)
	case Passed:
		return f.Target.Gap
	}
	return 0
}

// PassStep takes in a step of a projectile, up to an impact. bodies are those that it approaches
// to [TargetFinder.Within]. Meet follows if the impact is a hit.
func (f *TargetFinder) PassStep(
	bullet int, from, to *ballistics.Bullet, impact weapons.Impact, scene *ballistics.Scene, bodies ballistics.Candidates,
) {
	share := 1.0
	if length := from.Pos.Dist(to.Pos); length > 0 {
		share = impact.Distance / length
	}
	way := func(body int) geom.Segment {
		start := scene.Start(body, *from, *to)
		return geom.Segment{A: start, B: start.Lerp(to.Pos, share)}
	}
	for i := range bodies.All {
		f.Pass(bullet, way(i), &scene.Bodies[i], to.Time)
	}
	if impact.Result == weapons.Hit {
		f.reached = way(scene.Find(impact.Target))
	}
}

// Pass takes in a piece of a bullet's way past a body.
func (f *TargetFinder) Pass(bullet int, way geom.Segment, body *history.Body, at sim.Time) {
	nearest := f.Target.Gap
	switch relation := f.Target.Relation; {
	case !f.sought(body):
		return
	case relation == NoTarget:
		nearest = math.Inf(1)
	case relation != Passed:
		return
	}
	if f.behind(way, body) {
		return
	}
	// A way that is nearest at its start leads away from the body.
	if p := f.Tracer.ClosestApproach(way, body, nearest); RoundLength(p.Gap) < nearest && p.Point != way.A {
		f.choose(Passed, bullet, body, p.Hitbox, p.Gap, at)
		f.Step = way
		f.closing = p.Point.Dist(way.B) < 1e-6
	}
}

// PassEnclosed takes in a bullet that has ended along a direction. A prop is no shield to a body
// that it has shut on, so a bullet that ends in it has missed that body by what its line does.
func (f *TargetFinder) PassEnclosed(bullet int, b *Bullet, dir geom.Vec3, scene *ballistics.Scene, at sim.Time) {
	if b.Prop() == 0 {
		return
	}
	for i := range scene.Bodies {
		body := &scene.Bodies[i]
		if way, ok := f.Tracer.PathPastProp(geom.Ray{Origin: b.End, Dir: dir}, b.Prop(), body, scene); ok {
			f.Pass(bullet, way, body, at)
		}
	}
}

// LookBehind follows a bullet's line on from where the level or cover stopped it. Each
// body is tried alone, so that the target's pose is enough to find the same again.
func (f *TargetFinder) LookBehind(bullet int, ray geom.Ray, reach float64, scene *ballistics.Scene, at sim.Time) {
	was := f.Target
	if was.Relation == Met || was.Relation == Shielded {
		return
	}
	for i := range scene.Bodies {
		body := &scene.Bodies[i]
		passed := was.Relation == Passed && body.ID == was.Body
		if !f.sought(body) || !passed && was.Relation == Passed && was.Gap <= likelierGap {
			continue
		}
		hidden := f.Tracer.TraceBodies(ray, reach, &ballistics.Scene{Bodies: scene.Bodies[i : i+1]}, sim.Nobody)
		if hidden.Result == weapons.Hit {
			f.choose(Shielded, bullet, body, hidden.Hitbox, hidden.Distance, at)
			f.Step = geom.Segment{A: ray.At(-1), B: ray.Origin}
			reach = hidden.Distance
		}
	}
}

// nearBlast takes in a projectile that has gone off on its fuse. What counts is then who was nearest to
// that point, and not whom it passed on its way.
func (f *TargetFinder) nearBlast(bullet int, centre geom.Vec3, scene *ballistics.Scene, at sim.Time) {
	nearest := math.Inf(1)
	for i := range scene.Bodies {
		body := &scene.Bodies[i]
		if f.Target.Relation == Met || !f.sought(body) {
			continue
		}
		if p := f.Tracer.ClosestApproach(geom.Segment{A: centre, B: centre}, body, nearest); p.Gap < nearest {
			nearest = p.Gap
			f.choose(Passed, bullet, body, p.Hitbox, p.Gap, at)
			f.Step = geom.Segment{A: centre.AddScaled(body.Pose.Pos.Sub(centre).Flat().Unit(), -1), B: centre}
			f.closing = false
		}
	}
}

// sought reports whether the shot can be meant for a body: an enemy, or one that its weapon heals.
func (f *TargetFinder) sought(body *history.Body) bool {
	wanted := !body.Team.Allied(f.Shooter.Team)
	if w := f.Weapon; w != nil && w.Heals() {
		wanted = w.Mends(f.Shooter.Team, body.Team) || w.Damage > 0 || w.Splash.Damage > 0
	}
	return wanted && body.ID != f.Shooter.Body && body.Alive() && !f.Withheld.Has(body.ID)
}

func (f *TargetFinder) choose(relation Relation, bullet int, body *history.Body, hitbox uint8, gap float64, at sim.Time) {
	f.Body, f.Target = *body, Target{
		Relation: relation, Player: Player{Body: body.ID, Team: body.Team},
		Kind: body.Kind, Hitbox: hitbox, Bullet: uint8(bullet), Gap: RoundLength(gap), Time: at,
	}
}
