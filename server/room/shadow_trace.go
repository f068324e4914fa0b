package room

import (
	"cmp"
	"math"
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// This file measures by how far a shadowed shot passed the body that its client claims.
//
// The way that counts for a miss runs through bodies, and ends only at scenery. A
// bullet that grazed one body here may have passed it on its shooter's screen, and
// gone on to another.
//
// Any body may be claimed, long after a projectile has passed it. To measure every step
// against every body would cost projectiles × bodies, so the room logs each tick's scene
// once, and flies a projectile again past the one body of a claim that it cannot confirm.

// trace is how far the server has got with a shot that it only shadows.
type trace struct {
	flying int      // bullets
	ghosts int      // those that have ended in a body, and whose ways are still being followed
	ended  sim.Tick // when the last of them landed; 0 until then, and once all is reckoned

	ways []loggedFlight // of each projectile
	gaps []bodyGap      // by body, in the scenes that are not logged
}

// loggedFlight is what it takes to fly a projectile again through the logged scenes.
type loggedFlight struct {
	start     ballistics.Bullet
	past      *sceneCache
	pastUntil sim.Time // its steps up to this were in past, and the rest in the present
	liveFrom  sim.Tick // the first tick in whose present it stepped; 0 until then
	until     sim.Time // the end of its last logged step
	lastShare float64  // of that step, before it met scenery
}

// bodyGap is the least by which a shot has passed a body in one life.
type bodyGap struct {
	metres float32
	life   sim.Life
}

// sceneLog has the bodies of each tick for as long as a claim can be about it.
type sceneLog struct{ scenes history.Ring[loggedScene] }

type loggedScene struct {
	bodies []history.Body // by rising id
	moved  []geom.Vec3
	smear  []geom.Vec3
}

// logScene keeps the scene of a tick, unless the log has it.
func (r *Room) logScene(log *sceneLog, tick sim.Tick, scene *ballistics.Scene) {
	if log.scenes.Span() == 0 {
		log.scenes = history.NewRing[loggedScene](r.stints.span + r.claimMemory)
	}
	if log.scenes.Get(tick) != nil {
		return
	}
	kept := log.scenes.Put(tick)
	kept.bodies = append(kept.bodies[:0], scene.Bodies...)
	kept.moved = append(kept.moved[:0], scene.Moved...)
	kept.smear = append(kept.smear[:0], scene.SweptBy...)
}

// movingBody is a body as a projectile's step to a moment was tested against it.
type movingBody struct {
	history.Body
	moved, smear geom.Vec3
	time         sim.Time
}

// logged returns a living body as the step of a way to a moment met it.
func (r *Room) logged(w *loggedFlight, at sim.Time, id sim.BodyID) (body movingBody, ok bool) {
	log := &r.liveLog
	tick := max((at + sim.OneTick - 1).Tick(), w.liveFrom)
	if at <= w.pastUntil {
		log = &w.past.log
		tick = at.Tick()
	}
	kept := log.scenes.Get(tick)
	if kept == nil {
		return body, false
	}
	i, found := slices.BinarySearchFunc(kept.bodies, id, func(b history.Body, id sim.BodyID) int { return int(b.ID) - int(id) })
	if !found || !kept.bodies[i].Alive() {
		return body, false
	}
	body.Body = kept.bodies[i]
	body.time = tick.Time()
	body.moved, body.smear = (&ballistics.Scene{Moved: kept.moved, SweptBy: kept.smear}).Motion(i)
	return body, true
}

// nearer returns by how far a piece of a bullet's way passes a body, or else a gap that is less.
func (r *Room) nearer(gap float32, piece geom.Segment, body *history.Body) float32 {
	// The hitboxes are worth placing only where the bullet is nearest, and for a near miss.
	centre := body.Pose.Pos
	reach := r.reach[body.Kind]
	switch distance := piece.Nearest(centre).Dist(centre); {
	case distance > 4*reach:
		return min(gap, float32(distance-reach))
	case distance-reach < float64(gap):
		return min(gap, float32(r.tracer.Gap(piece, body)))
	}
	return gap
}

// noGap is the gap to a body that was not there.
func noGap() float32 { return float32(math.Inf(1)) }

// pass notes how near a piece of a bullet's way came to a body in a scene that is not logged.
func (r *Room) pass(t *trace, piece geom.Segment, body *history.Body) {
	if t.gaps == nil {
		t.gaps = make([]bodyGap, 0, r.world.Present().End())
	}
	for len(t.gaps) <= int(body.ID) {
		t.gaps = append(t.gaps, bodyGap{metres: noGap()})
	}
	if gap := &t.gaps[body.ID]; body.Alive() {
		*gap = bodyGap{r.nearer(gap.metres, piece, body), body.Life}
	}
}

// passRay is pass for a hitscan bullet, and every body of its scene.
func (r *Room) passRay(f *claimableShot, ray geom.Ray, reach float64, scene *ballistics.Scene) {
	piece := geom.Segment{A: ray.Origin, B: ray.At(r.tracer.Scenery(ray, reach, scene).Distance)}
	for i := range scene.Bodies {
		r.pass(&f.trace, piece, &scene.Bodies[i])
	}
}

// relativePiece returns a share of a step, in the frame of motion of a body that moves so far in a tick.
func relativePiece(from, to *ballistics.Bullet, share float64, moved geom.Vec3) geom.Segment {
	start := ballistics.RelativeStart(*from, *to, moved)
	return geom.Segment{A: start, B: start.Lerp(to.Pos, share)}
}

// shadowStep notes a step of a shadowed projectile. It returns the scene to test the step in,
// and whether the way goes on.
func (r *Room) shadowStep(f *projectile, to ballistics.Bullet, scene *ballistics.Scene) (tested *ballistics.Scene, onward bool) {
	share := 1.0
	if length := f.now.Pos.Dist(to.Pos); length > 0 {
		share = r.tracer.Scenery(geom.Ray{Origin: f.now.Pos, Dir: to.Pos.Sub(f.now.Pos).Unit()}, length, scene).Distance / length
	}
	tested = r.extrapolateClaimed(f, &to, share, scene)

	t := &f.filing.trace
	switch w := &t.ways[f.index]; {
	case scene == &r.live:
		r.logScene(&r.liveLog, r.now, scene)
		w.liveFrom = cmp.Or(w.liveFrom, r.now)
		w.until = to.Time
		w.lastShare = share
	case to.Time == to.Time.Tick().Time():
		r.logScene(&f.past.log, to.Time.Tick(), scene)
		w.pastUntil = to.Time
		w.until = to.Time
		w.lastShare = share
	default: // its lifetime ends between two ticks, in a scene of its own
		for i := range scene.Bodies {
			r.pass(t, relativePiece(&f.now, &to, share, scene.Moved[i]), &scene.Bodies[i])
		}
	}
	return tested, share == 1 && !to.Spent()
}

// loggedGap returns the least by which a shot has passed a body in a life.
func (r *Room) loggedGap(f *claimableShot, id sim.BodyID, life sim.Life) float32 {
	gap := noGap()
	if gaps := f.trace.gaps; int(id) < len(gaps) && gaps[id].life == life {
		gap = gaps[id].metres
	}
	for i := range f.trace.ways {
		w := &f.trace.ways[i]
		for from := w.start; from.Time < w.until; {
			to := ballistics.Step(&f.spec.Projectile, from, r.Rate())
			share := 1.0
			if to.Time == w.until {
				share = w.lastShare
			}
			if body, ok := r.logged(w, to.Time, id); ok && body.Life == life {
				gap = r.nearer(gap, relativePiece(&from, &to, share, body.moved), &body.Body)
			}
			from = to
		}
	}
	return gap
}
