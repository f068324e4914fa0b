package claims

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// This file is the shadow judge: it compares a shooter's claims with the server's own tracing.

const (
	// unclaimedAfter is how long after the server's bullets have landed a hit counts as never claimed.
	unclaimedAfter = 2 * time.Second
	// drawnLate is how much sooner a client can hear of a death than it draws that moment.
	drawnLate = 150 * time.Millisecond
)

// unanswered is a claim whose verdict waits for the server's bullet.
type unanswered struct {
	rec  *verdict.Record
	shot *Shot
}

// NoteHit notes that one of the server's own bullets would have hurt a body in a stint.
func (s *Shot) NoteHit(bullet uint8, body sim.BodyID, stint sim.Stint, damage int) {
	if !s.shadowed() {
		return
	}
	hit := s.hit(bullet, body)
	hit.found = true
	hit.stint = stint
	hit.met = s.judge.now()
	hit.damage = damage
}

// NoteLanded notes that one of the server's own bullets has ended, after its hits.
func (s *Shot) NoteLanded() {
	if !s.shadowed() {
		return
	}
	s.trace.flying--
	if s.trace.flying == 0 {
		s.trace.ended = s.judge.now()
	}
	s.compareClaims()
}

// Count adds a claim that has been decided to its player's tally. Its verdict is emitted at
// once, or else by EmitAnswered when the shadow judge has an opinion.
func (j *Judge) Count(log *Log, c *Claim, rec *verdict.Record) {
	shot := c.Shot
	outcome := rec.Claim.Outcome
	if !rec.Stalled {
		log.Tally.Claims[outcome]++
	}
	// A claim says nothing of its shooter's honesty if its target was gone before it arrived.
	gone := outcome == message.TargetDead || rec.Target.Ended.Cause != verdict.NotEnded
	weighs := !gone && !rec.Stalled && (outcome == message.Settled || outcome > message.TargetDead)
	shadowed := j.current == message.ShadowJudge
	excused := log.fromEarlierRound(c.Number)
	if shot != nil {
		shadowed = shot.shadowed()
		excused = shot.excused
		if gone {
			shot.metGone |= 1 << c.Bullet
		}
	}

	switch {
	case !shadowed || c.Target == sim.Nobody:
	case shot.hasBullet(c.Bullet):
		if hit := shot.hit(c.Bullet, c.Target); !hit.claimed {
			hit.claimed = true
			hit.direct = c.Direct
			hit.claimedStint = c.stint
			hit.compared = hit.compared || !weighs
			shot.compareClaims()
			j.unanswered = append(j.unanswered, unanswered{rec: rec, shot: shot})
			return
		}
	case weighs && !excused:
		log.Tally.Baseless++
		rec.Claim.Opinion = verdict.Baseless
	}
	j.cfg.Match.EmitVerdict(rec)
}

// EmitAnswered emits the verdicts on the claims that the shadow judge has now answered,
// or never will, or else on all.
func (j *Judge) EmitAnswered(all bool) {
	j.unanswered = slices.DeleteFunc(j.unanswered, func(u unanswered) bool {
		rec := u.rec
		hit := u.shot.hit(rec.Target.Bullet, rec.Target.Body)
		if !hit.compared && j.now() < u.shot.until && !all {
			return false
		}
		rec.Claim.Opinion = hit.opinion
		rec.Claim.Miss = hit.miss
		if hit.extrapolated != nil && hit.opinion != verdict.Unweighed {
			rec.Target.Ended = hit.extrapolated.ended
			rec.Target.Extrapolated = true
			u.shot.MarkKilledByClaim(&rec.Target, hit.claimedStint)
		}
		j.cfg.Match.EmitVerdict(rec)
		return true
	})
}

// compareClaims counts the claims that the server can now answer.
func (s *Shot) compareClaims() {
	tally := &s.log.Tally
	inAir := s.trace.flying+s.trace.ghosts > 0
	for i := range s.hits {
		hit := &s.hits[i]
		if !hit.claimed || hit.compared || !hit.found && inAir {
			continue
		}
		hit.compared = true
		if !hit.found {
			s.countMiss(hit)
			continue
		}
		hit.opinion = verdict.Confirmed
		tally.Confirmed++
		if hit.direct > hit.damage {
			hit.opinion = verdict.Overclaimed
			tally.Overclaimed++
		}
	}
}

// countMiss counts a claim that the server's bullet did not bear out.
func (s *Shot) countMiss(hit *bulletHit) {
	gap := s.loggedGap(hit.body, hit.claimedStint.Life)
	if hit.extrapolated != nil && hit.extrapolated.gap < gap {
		gap = hit.extrapolated.gap
	} else {
		hit.extrapolated = nil // the bullet had passed by then
	}
	wild := float64(gap) > s.judge.Reach(hit.body)+s.splash.Radius
	switch {
	case gap == noGap():
		hit.opinion = verdict.Baseless
		s.log.Tally.Baseless++
	case hit.direct == 0 && !wild && s.metGone>>hit.bullet&1 != 0:
		// The client's bullet went off on a body that the server's no longer met.
	default:
		hit.opinion = verdict.Missed
		hit.miss = float64(gap)
		s.log.Tally.addMiss(hit.miss, wild)
	}
}

// countUnclaimed counts the server's hits that no claim has come for in time. A
// body that died just after is left out: the client may have known it first.
func (s *Shot) countUnclaimed(now sim.Tick) {
	j := s.judge
	if s.trace.ended == 0 || now < s.trace.ended+j.rate().Ticks(unclaimedAfter) {
		return
	}
	s.trace.ended = 0
	for i := range s.hits {
		hit := &s.hits[i]
		if !hit.found || hit.claimed || s.verdict.Stalled {
			continue
		}
		status := j.cfg.World.Status(hit.body)
		outlived := status.Alive() || j.cfg.Match.DiedAt(hit.body) > hit.met+j.rate().Ticks(drawnLate)
		if status.Stint == hit.stint && outlived {
			s.log.Tally.Unclaimed++
		}
		hit.compared = true
	}
}
