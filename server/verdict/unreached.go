package verdict

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// A projectile was headed for a body if it would have passed within headedGap metres of it,
// plus headedShare of the way that it still had to go. The body could have turned that far.
const headedGap, headedShare = 3, 0.2

// Path is a projectile after each of its steps, from its launch on.
type Path []ballistics.Bullet

// Fly appends the path of one of a verdict's bullets, up to a moment or to the end of its lifetime.
func Fly(dst Path, v *Verdict, b *Bullet, projectile *weapons.Projectile, rate sim.Rate, until sim.Time) Path {
	start := ballistics.Launch(projectile, v.Origin, b.Velocity, v.Launched, rate)
	dst = append(dst, start)
	for _, to := range ballistics.Flight(projectile, start, rate, until) {
		dst = append(dst, to)
	}
	return dst
}

// Index returns the index of the last bullet in p that is no later than a moment, or else 0.
func (p Path) Index(at sim.Time) int {
	switch last := len(p) - 1; {
	case at >= p[last].Time:
		return last
	case at <= p[0].Time:
		return 0
	}
	return int(at.Tick() - p[0].Time.Tick())
}

// Unreached takes in the stints that ended while a shot's projectiles flew, or since its
// view, once all of them have landed. A body that one was headed for becomes the target
// if it would have come nearer to that than it did to any other.
//
// path is scratch space, and is returned.
func (f *TargetFinder) Unreached(v *Verdict, ended []EndedStint, projectile *weapons.Projectile, rate sim.Rate, path Path) Path {
	if f.Target.Relation == Met || f.Target.Extrapolated {
		return path
	}
	found := unreachedSearch{finder: f, passed: f.Target, passedStint: f.Body.Stint, closing: f.closing, best: math.Inf(1)}
	switch f.Target.Relation {
	case Passed:
		found.best = f.Target.Gap
	case Shielded:
		found.best = likelierGap
	}
	for i := range v.Bullets {
		b := &v.Bullets[i]
		path = path[:0]
		for j := range ended {
			end := &ended[j]
			if !f.concerns(v, b, end) {
				continue
			}
			if len(path) == 0 {
				path = found.follow(path, v, b, projectile, rate)
			}
			found.try(i, b, path, end)
		}
	}
	return path
}

// concerns reports whether an enemy's stint ended between a shot's view and a bullet's
// end, and not by that shot.
func (f *TargetFinder) concerns(v *Verdict, b *Bullet, end *EndedStint) bool {
	cutShort := b.Met == weapons.Launched
	switch {
	case end.Time < v.Used.From.Time():
		return false
	case !cutShort && (end.Time > b.Landed || end.Cause == RoundEnded):
		return false
	case end.Cause == RoundEnded && end.Time < v.Tick.Time(): // an earlier round
		return false
	case end.Player.Body == v.Shooter.Body && end.Player.ID == v.Shooter.ID:
		return false
	}
	wounded := slices.ContainsFunc(v.Wounds, func(w Wound) bool { return w.Victim.Body == end.Body.ID })
	return !wounded && f.sought(&end.Body)
}

// unreachedSearch is the state of one call of [TargetFinder.Unreached].
type unreachedSearch struct {
	finder      *TargetFinder
	best        float64 // the least gap so far, real or foreseen
	longestStep float64 // the longest step of the path in hand

	// What the search had found among the living.
	passed      Target
	passedStint sim.Stint
	closing     bool
}

// follow appends a bullet's path. One that its round cut short flies on to the end of its lifetime.
func (u *unreachedSearch) follow(dst Path, v *Verdict, b *Bullet, projectile *weapons.Projectile, rate sim.Rate) Path {
	if b.Met == weapons.Launched {
		dst = Fly(dst, v, b, projectile, rate, math.MaxInt64)
	} else {
		dst = Fly(dst, v, b, projectile, rate, b.Landed)
		dst[len(dst)-1].Pos = b.End
	}
	u.longestStep = 0
	for i := range dst[1:] {
		u.longestStep = max(u.longestStep, dst[i+1].Flown-dst[i].Flown)
	}
	return dst
}

// try makes a body whose stint has ended the target, if a bullet was headed for it.
func (u *unreachedSearch) try(bullet int, b *Bullet, path Path, end *EndedStint) {
	f := u.finder
	first := path.Index(min(end.Time-sim.OneTick, b.Landed))
	from := path[first]
	way := geom.Segment{A: from.Pos, B: from.Pos}
	limit := min(u.best, headedGap+float64(headedShare*from.Pos.Dist(end.Body.Pose.Pos)))

	same := u.passed.Relation == Passed && u.passed.Body == end.Body.ID && u.passedStint == end.Body.Stint
	recent := same && u.passed.Time >= from.Time
	interrupted := recent && u.closing
	if same && !recent { // it had been missed, and only a far nearer pass says otherwise
		limit = min(limit, u.passed.Gap-likelierGap)
	}
	// The shooter aimed at where the body was, or at where it was going.
	gap := min(u.projectedGap(path[first:], end, geom.Vec3{}, limit), u.projectedGap(path[first:], end, end.Moved, limit))
	headed := gap < limit
	if interrupted && u.passed.Gap <= min(headedGap, u.best) {
		gap = min(gap, u.passed.Gap)
		headed = true
	}

	why := end.StintEnd
	if b.Met == weapons.Launched && why.Time >= b.Landed && why.Cause != Died && why.Cause != Left {
		why.Cause = RoundEnded // which is when rules spawn everyone
	}
	switch {
	case headed:
		u.best = gap
		distance := f.Tracer.ClosestApproach(way, &end.Body, math.Inf(1))
		f.choose(Unreached, bullet, &end.Body, distance.Hitbox, distance.Gap, from.Time)
		f.Target.Player = end.Player
		f.Target.Ended = why
		f.Step = geom.Segment{A: path[max(first-1, 0)].Pos, B: from.Pos}
	case interrupted && f.Target == u.passed:
		f.Target.Ended = why
	}
}

// projectedGap returns by how far a path would have passed a body that went on moving so far
// each tick. If that is not below a limit, it gives the limit.
func (u *unreachedSearch) projectedGap(path Path, end *EndedStint, moved geom.Vec3, limit float64) float64 {
	tracer := u.finder.Tracer
	relative := func(b ballistics.Bullet) geom.Vec3 {
		return b.Pos.AddScaled(moved, -float64(b.Time-end.Time)/float64(sim.OneTick))
	}
	stride := u.longestStep + moved.Len()
	for i := 0; i+1 < len(path); i++ {
		start := relative(path[i])
		clearance := start.Dist(end.Body.Pose.Pos) - tracer.Reach(&end.Body) - limit
		if clearance > stride {
			i += int(min(clearance/stride, float64(len(path)))) - 1 // steps that cannot come near enough
			continue
		}
		way := geom.Segment{A: start, B: relative(path[i+1])}
		if p := tracer.ClosestApproach(way, &end.Body, limit); p.Gap < limit && p.Point != way.A {
			limit = p.Gap
		}
	}
	return limit
}
