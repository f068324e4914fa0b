package room

import (
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// extrapolation is a claimed body whose stint has ended before the server's projectile got
// there, most often by that very claim. It is taken to keep its course, so that the shot
// is traced, and the claim weighed, as they would have been had the body lived.
type extrapolation struct {
	ended verdict.StintEnd
	last  movingBody
	gap   float32 // the least by which the projectile has passed it since
}

// extrapolateClaimed returns a scene with the bodies put back that a projectile's client has
// claimed, and whose stints have ended since.
func (r *Room) extrapolateClaimed(f *projectile, to *ballistics.Bullet, share float64, scene *ballistics.Scene) *ballistics.Scene {
	tested := scene
	for i := range f.filing.marks {
		m := &f.filing.marks[i]
		if m.bullet != f.index || !m.claimed && !m.settled || m.reckoned {
			continue
		}
		if m.extrapolated == nil {
			m.extrapolated = r.startExtrapolation(f, m, to.Time, scene)
		}
		e := m.extrapolated
		if e == nil {
			continue
		}
		body := e.last
		body.Pose.Pos = body.Pose.Pos.AddScaled(body.moved, float64(to.Time-body.time)/float64(sim.OneTick))
		piece := relativePiece(&f.now, to, share, body.moved)
		e.gap = r.nearer(e.gap, piece, &body.Body)

		reach := r.reach[body.Kind] + body.moved.Len() + body.smear.Len() + f.filing.spec.Projectile.Fuse + f.filing.splash.Radius
		if piece.Nearest(body.Pose.Pos).Dist(body.Pose.Pos) > reach {
			continue
		}
		if tested == scene {
			tested = &r.extrapolated
			tested.Copy(scene)
		}
		tested.Put(body.Body, body.moved, body.smear)
	}
	return tested
}

// startExtrapolation returns nil unless the stint that a mark claims is over in the scene of a moment.
func (r *Room) startExtrapolation(f *projectile, m *bulletHit, at sim.Time, scene *ballistics.Scene) *extrapolation {
	if now := r.world.Status(m.body); now.Alive() && now.Stint == m.claimedStint {
		return nil
	}
	if body := scene.Body(m.body); body != nil && body.Alive() && body.Stint == m.claimedStint {
		return nil
	}
	end := r.stints.find(m.body, m.claimedStint)
	if end == nil || at < end.Time {
		return nil
	}
	e := &extrapolation{ended: end.StintEnd, last: movingBody{Body: end.Body, moved: end.Moved, time: end.Time}, gap: noGap()}
	if !f.filing.shadowed() { // no scenes are logged
		return e
	}
	if w := &f.filing.trace.ways[f.index]; w.until > w.start.Time {
		if last, ok := r.logged(w, w.until, m.body); ok && last.Stint == m.claimedStint {
			e.last = last // as its client drew it
		}
	}
	return e
}

// noteExtrapolated marks the target of a shot's verdict if that was tested after its stint.
func (f *claimableShot) noteExtrapolated(target *verdict.Target, stint sim.Stint) {
	if !f.deferred() || target.Relation == verdict.NoTarget {
		return
	}
	for i := range f.marks {
		m := &f.marks[i]
		if e := m.extrapolated; e != nil && m.body == target.Body && m.claimedStint == stint && target.Time > e.last.time {
			target.Ended = e.ended
			target.Extrapolated = true
		}
	}
}

// noteKilledByClaim marks the target of a verdict if a claim of its own shot ended that stint.
func (f *claimableShot) noteKilledByClaim(target *verdict.Target, stint sim.Stint) {
	if f.deferred() && target.Ended.Cause == verdict.Died {
		_, target.KilledByClaim = f.settledOn(target.Body, stint)
	}
}
