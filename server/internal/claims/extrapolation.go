package claims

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

// extrapolateClaimed returns the scene of a step, with the bodies put back that its client has
// claimed and whose stints have ended since. share is how much of the step is before scenery.
func (s *Shot) extrapolateClaimed(step Step, share float64) *ballistics.Scene {
	j := s.judge
	tested := step.Scene
	for i := range s.hits {
		hit := &s.hits[i]
		if hit.bullet != step.Bullet || !hit.claimed && !hit.settled || hit.compared {
			continue
		}
		if hit.extrapolated == nil {
			hit.extrapolated = s.startExtrapolation(hit, step)
		}
		e := hit.extrapolated
		if e == nil {
			continue
		}
		body := e.last
		body.Pose.Pos = body.Pose.Pos.AddScaled(body.moved, float64(step.To.Time-body.time)/float64(sim.OneTick))
		piece := relativePiece(step.From, step.To, share, body.moved)
		e.gap = j.nearer(e.gap, piece, &body.Body)

		reach := j.reach[body.Kind] + body.moved.Len() + body.sweptBy.Len() + s.spec.Projectile.Fuse + s.splash.Radius
		if piece.Nearest(body.Pose.Pos).Dist(body.Pose.Pos) > reach {
			continue
		}
		if tested == step.Scene {
			tested = &j.extrapolated
			tested.Copy(step.Scene)
		}
		tested.Put(body.Body, body.moved, body.sweptBy)
	}
	return tested
}

// startExtrapolation returns nil unless the stint that is claimed is over in the scene of a step.
func (s *Shot) startExtrapolation(hit *bulletHit, step Step) *extrapolation {
	j := s.judge
	if now := j.cfg.World.Status(hit.body); now.Alive() && now.Stint == hit.claimedStint {
		return nil
	}
	if body := step.Scene.Body(hit.body); body != nil && body.Alive() && body.Stint == hit.claimedStint {
		return nil
	}
	end := j.cfg.Stints.Find(hit.body, hit.claimedStint)
	if end == nil || step.To.Time < end.Time {
		return nil
	}
	e := &extrapolation{ended: end.StintEnd, last: movingBody{Body: end.Body, moved: end.Moved, time: end.Time}, gap: noGap()}
	if !s.shadowed() { // no scenes are logged
		return e
	}
	if flight := &s.trace.flights[step.Bullet]; flight.until > flight.start.Time {
		if last, ok := j.loggedBody(flight, flight.until, hit.body); ok && last.Stint == hit.claimedStint {
			e.last = last // as its client drew it
		}
	}
	return e
}

// MarkExtrapolated marks the target of the shot's verdict if that was tested after its stint.
func (s *Shot) MarkExtrapolated(target *verdict.Target, stint sim.Stint) {
	if target.Relation == verdict.NoTarget {
		return
	}
	for i := range s.hits {
		hit := &s.hits[i]
		if e := hit.extrapolated; e != nil && hit.body == target.Body && hit.claimedStint == stint && target.Time > e.last.time {
			target.Ended = e.ended
			target.Extrapolated = true
		}
	}
}

// MarkKilledByClaim marks the target of a verdict if a claim of this very shot ended that stint.
func (s *Shot) MarkKilledByClaim(target *verdict.Target, stint sim.Stint) {
	if target.Ended.Cause == verdict.Died {
		_, target.KilledByClaim = s.SettledOn(target.Body, stint)
	}
}
