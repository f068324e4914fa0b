package room

import (
	"time"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// This file sets the server's own view of a shot beside its shooter's claims.

// unclaimedAfter is how long after the server's bullets have landed a hit counts
// as never claimed.
const unclaimedAfter = 2 * time.Second

// drawnLate is how much sooner a client can hear of a death than it draws that moment.
const drawnLate = 150 * time.Millisecond

func (f *claimableShot) shadowed() bool { return f != nil && f.judge == message.ShadowJudge }

// start notes that a shot, which may have no filing, has some bullets to trace.
func (f *claimableShot) start(bullets int) {
	if f != nil {
		f.trace.flying = bullets
	}
}

// withhold takes r.wounds, which one bullet of a deferred shot would have done, as
// evidence in place of doing them.
func (r *Room) withhold(rec *record, f *claimableShot, bullet uint8) {
	for i := range r.wounds {
		w := &r.wounds[i]
		result, damage := r.wouldDeal(f, w)
		r.wounded(rec, w, result, damage, false)
	}
	if f.shadowed() {
		for _, w := range r.wounds {
			m := f.mark(bullet, w.victim)
			m.found = true
			m.stint = w.stint
			m.met = r.now
			m.damage = w.amount
		}
		f.trace.flying--
		if f.trace.flying == 0 {
			f.trace.ended = r.now
		}
		r.compareClaims(f)
	}
	r.wounds = r.wounds[:0]
}

// wouldDeal returns what the server would have made of a wound of a deferred shot, as far as
// it can tell without asking the rules. A body that the shot's claim has hurt is taken to be there still.
func (r *Room) wouldDeal(f *claimableShot, w *hit) (result weapons.Result, damage int) {
	status := r.world.Status(w.victim)
	shooter := &f.verdict.Shooter
	settled, _ := f.settledOn(w.victim, w.stint)
	switch {
	case !settled && (!status.Alive() || status.Stint != w.stint):
		return weapons.Gone, 0
	case w.victim != shooter.Body && shooter.Team.Allied(r.Team(w.victim)) && !r.cfg.FriendlyFire:
		return weapons.Spared, 0
	}
	return weapons.Deferred, w.amount
}

// count adds a claim to its player's tally, and gives its verdict as soon as the
// shadow judge has an opinion.
func (r *Room) count(rec *record, p *player, c *claim, f *claimableShot) {
	tally := &p.docket.tally
	outcome := rec.claim.Outcome
	if !rec.Stalled {
		tally.Claims[outcome]++
	}
	// A claim says nothing of its shooter's honesty if its target was gone before it arrived.
	gone := outcome == message.TargetDead || rec.Target.Ended.Cause != verdict.NotEnded
	weighs := !gone && !rec.Stalled && (outcome == message.Settled || outcome > message.TargetDead)
	if gone && f != nil {
		f.metGone |= 1 << c.bullet
	}
	switch {
	case !f.shadowed() && (f != nil || r.bench.judge != message.ShadowJudge) || c.target == sim.Nobody:
	case f != nil && f.spec != nil && int(c.bullet) < f.spec.Bullets():
		if m := f.mark(c.bullet, c.target); !m.claimed {
			m.claimed = true
			m.direct, m.claimedStint = c.direct, c.stint
			m.reckoned = m.reckoned || !weighs
			r.compareClaims(f)
			rec.filing, r.records.waiting = f, append(r.records.waiting, rec)
			return
		}
	case f == nil && p.docket.fromEarlierRound(c.shot):
	case weighs && (f == nil || !f.excused):
		tally.Baseless++
		rec.claim.Opinion = verdict.Baseless
	}
	r.emitVerdict(rec)
}

// compareClaims counts the claims of a shot that the server can now answer.
func (r *Room) compareClaims(f *claimableShot) {
	tally := &f.docket.tally
	for i := range f.marks {
		m := &f.marks[i]
		if !m.claimed || m.reckoned || !m.found && f.trace.flying+f.trace.ghosts > 0 {
			continue
		}
		m.reckoned = true
		if !m.found {
			r.countMiss(f, m)
			continue
		}
		m.opinion = verdict.Confirmed
		tally.Confirmed++
		if m.direct > m.damage {
			m.opinion = verdict.Overclaimed
			tally.Overclaimed++
		}
	}
}

// countMiss counts a claim that the server's bullet did not bear out.
func (r *Room) countMiss(f *claimableShot, m *bulletHit) {
	tally := &f.docket.tally
	gap := r.loggedGap(f, m.body, m.claimedStint.Life)
	if m.extrapolated != nil && m.extrapolated.gap < gap {
		gap = m.extrapolated.gap
	} else {
		m.extrapolated = nil // the bullet had passed by then
	}
	wild := float64(gap) > r.reach[r.world.Status(m.body).Kind]+f.splash.Radius
	switch {
	case gap == noGap():
		m.opinion = verdict.Baseless
		tally.Baseless++
	case m.direct == 0 && !wild && f.metGone>>m.bullet&1 != 0:
		// The client's bullet went off on a body that the server's no longer met.
	default:
		m.opinion = verdict.Missed
		m.miss = float64(gap)
		tally.miss(m.miss, wild)
	}
}

// countUnclaimed counts the server's hits that no claim has come for in time. A
// body that died just after is left out: the client may have known it first.
func (r *Room) countUnclaimed(f *claimableShot) {
	if f.trace.ended == 0 || r.now < f.trace.ended+r.Rate().Ticks(unclaimedAfter) {
		return
	}
	f.trace.ended = 0
	for i := range f.marks {
		if m := &f.marks[i]; m.found && !m.claimed && !f.verdict.Stalled {
			status := r.world.Status(m.body)
			if status.Stint == m.stint && (status.Alive() || r.units[m.body].died > m.met+r.Rate().Ticks(drawnLate)) {
				f.docket.tally.Unclaimed++
			}
			m.reckoned = true
		}
	}
}
