package bench

import (
	"slices"
	"sync"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// realScorer compares what the clients found of their shots with what the server did.
type realScorer struct {
	game         *message.Game
	friendlyFire bool
	mix          []int // how many shots each weapon fires

	mu       sync.Mutex
	left     []int // of those
	open     map[shotKey]*realShot
	lastShot time.Time
	rewound  time.Duration
	traced   int // the shots that rewound is of
	report   HitregReport
}

// realShot is a shot that has not been scored yet.
type realShot struct {
	core.Shot
	picture picture
	acked   bool
	denied  bool // it hit a body on screen, and the server counted no hit on that body

	// From the server's verdict.
	errors sceneErrors
	judged shotResult
	gone   sim.BodySet // those whom it met after they had died

	// Of projectiles, by bullet.
	clientEnds map[uint8]core.ProjectileEnd
	serverEnds map[uint8]message.Landed
}

func newRealScorer(cfg *room.Config, shots int) *realScorer {
	s := &realScorer{game: &cfg.Game, friendlyFire: cfg.FriendlyFire, mix: mixOf(cfg.Game.Weapons, shots), open: map[shotKey]*realShot{}}
	s.left = slices.Clone(s.mix)
	s.report.RealReport = &RealReport{Ends: Ends{Tolerance: EndTolerance}}
	for i := range s.game.Weapons {
		s.report.Weapons = append(s.report.Weapons, WeaponTally{Name: s.game.Weapons[i].Name})
	}
	return s
}

// shareLeft returns the share of its shots that a weapon has yet to fire.
func (s *realScorer) shareLeft(weapon uint8) float64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return float64(s.left[weapon]) / float64(max(s.mix[weapon], 1))
}

func (s *realScorer) wanted(weapon uint8) bool { return s.shareLeft(weapon) > 0 }

// fire calls pull if a shot of a weapon is still wanted, and records the shot that it returns, if any.
func (s *realScorer) fire(shooter sim.BodyID, weapon uint8, pull func(*HitregReport) *realShot) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.left[weapon] == 0 {
		return false
	}
	shot := pull(&s.report)
	if shot == nil {
		return false
	}
	shot.clientEnds = map[uint8]core.ProjectileEnd{}
	shot.serverEnds = map[uint8]message.Landed{}
	s.open[shotKey{shooter, shot.ID}] = shot
	s.left[weapon]--
	s.lastShot = time.Now()
	s.report.Shots++
	return true
}

// find returns a shot that has not been scored, or nil.
func (s *realScorer) find(key shotKey) *realShot {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.open[key]
}

// judged takes in the server's side of a shot, which comes before its ack or its last landing reaches the client.
func (s *realScorer) judged(v *verdict.Verdict) {
	s.mu.Lock()
	defer s.mu.Unlock()
	shot := s.open[shotKey{v.Shooter.Body, weapons.ShotID(v.Shot)}]
	if shot == nil || v.Refusal.Refused() {
		return
	}
	shot.errors = measureErrors(s.game, shot.Origin, shot.picture.scene.Bodies, v)
	shot.judged = resultOf(v)
	s.report.noteErrors(shot.errors)
	for _, wound := range v.Wounds {
		if wound.Result == weapons.Gone {
			shot.gone.Put(wound.Victim.Body, true)
		}
	}
	bounces := func(b verdict.Bullet) bool {
		return slices.ContainsFunc(b.Segments, func(s weapons.Segment) bool { return s.Effect == weapons.Bounced })
	}
	s.report.Bullets.Bounced += count(slices.ContainsFunc(v.Bullets, bounces))
	s.report.Bullets.Healed += count(slices.ContainsFunc(v.Wounds, func(w verdict.Wound) bool { return w.Healed > 0 }))
}

func (s *realScorer) killed(kill message.Kill) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.report.Deaths++
	s.report.Falls += count(kill.Killer == sim.Nobody)
}

// acked takes in a shot's ack and, for a hitscan one, what its client makes of it.
func (s *realScorer) acked(shot *realShot, settled *core.Shot, seen *shotResult) {
	s.mu.Lock()
	defer s.mu.Unlock()
	shot.acked = true
	shot.Ack = settled.Ack
	r := &s.report
	switch result := shot.Ack.Result; {
	case result == weapons.Dead:
		s.score(shot, Tally{DeadShooter: 1}, "")
		return
	case result.Refused():
		r.Refused++
		s.scoreUntraced(shot, refusalCause(result))
		return
	}
	s.rewound += s.game.TickRate.Duration(shot.Ack.Rewind)
	s.traced++
	r.Clamped += count(shot.Ack.Clamp != history.Unclamped)
	r.Bullets.Spread += count(shot.Ack.Aim.Apart(shot.Aim) > geom.Degrees(0.001))
	if !s.game.Weapons[shot.Weapon].Hitscan() {
		s.scoreIfLanded(shot)
		return
	}

	r.Bullets.ThroughWall += count(seen.throughWall)
	r.Bullets.ThroughBody += count(seen.throughBody)
	difference := seen.difference(&shot.judged, shot.gone, s.friendlyFire)
	shot.denied = seen.hitsBodyMissedBy(&shot.judged)
	// A shot at the dead is counted apart only if both ends found the same.
	gone := difference == "" && shot.gone.Len() > 0
	s.score(shot, Tally{PredictedHits: count(seen.hitsBody()), EdgeShots: count(seen.edge), Gone: count(gone)}, difference)
}

// clientEnded takes in where a client ended a projectile. The first end that it shows
// is the one that counts, except that one with spread has no true direction before its ack.
func (s *realScorer) clientEnded(end core.ProjectileEnd) {
	s.mu.Lock()
	defer s.mu.Unlock()
	shot := s.open[shotKey{end.Shooter, end.Shot}]
	if shot == nil {
		return
	}
	if _, again := shot.clientEnds[end.Index]; !again || spreads(&s.game.Weapons[shot.Weapon]) {
		shot.clientEnds[end.Index] = end
	}
}

func spreads(spec *weapons.Spec) bool {
	return spec.Spread != 0 || spec.Sights.Spread != 0 || spec.Bloom != weapons.Bloom{}
}

func (s *realScorer) serverEnded(landed *message.Landed) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if shot := s.open[shotKey{landed.Shooter, landed.Shot}]; shot != nil {
		shot.serverEnds[landed.Bullet] = *landed
		s.scoreIfLanded(shot)
	}
}

// scoreIfLanded scores a shot once its client has heard of every landing. By then that has ended each projectile, if it ever will.
func (s *realScorer) scoreIfLanded(shot *realShot) {
	if !shot.acked || len(shot.serverEnds) < s.game.Weapons[shot.Weapon].Bullets() {
		return
	}
	ends := &s.report.Ends
	var tally Tally
	difference := ""
	for bullet := range uint8(len(shot.serverEnds)) {
		server := shot.serverEnds[bullet]
		client, ended := shot.clientEnds[bullet]
		if !ended {
			difference = causeNoEnd
			continue
		}
		apart := client.Point.Dist(server.Point)
		ends.Told += count(client.Told)
		ends.Own += count(!client.Told)
		ends.ErrorMax = max(ends.ErrorMax, apart)
		tally.PredictedHits |= count(client.Result == weapons.Hit)
		shot.denied = shot.denied || client.Result == weapons.Hit && client.Target != server.Target
		switch {
		case apart <= EndTolerance && client.Target == server.Target && client.Entity == server.Entity:
		case client.Target != sim.Nobody || server.Target != sim.Nobody:
			difference = causeBody
		case client.Entity != server.Entity:
			difference = causeEntity
		default:
			difference = causeFlight
		}
	}
	s.score(shot, tally, difference)
}

// scoreUntraced closes a shot whose spread the server never revealed. Its shooter saw what it predicted.
func (s *realScorer) scoreUntraced(shot *realShot, cause string) {
	shot.denied = shot.Predicted.Result == weapons.Hit
	s.score(shot, Tally{PredictedHits: count(shot.denied)}, cause)
}

// score closes a shot. difference is empty if it agrees or is counted apart.
func (s *realScorer) score(shot *realShot, tally Tally, difference string) {
	delete(s.open, shotKey{shot.picture.shooter.ID, shot.ID})
	weapon := &s.report.Weapons[shot.Weapon]
	tally.Shots = 1
	switch {
	case difference == "":
	case shot.errors.unsent == unsentBehindWall:
		tally.Unsent = 1
	default:
		cause := shot.errors.explain(&shot.Ack, difference)
		tally.Disagreements = 1
		weapon.Causes.add(cause)
		s.report.Causes.add(cause)
		if shot.denied {
			s.report.deny(cause)
		}
	}
	weapon.add(tally)
}

func (s *realScorer) progress() progress {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lastShot.IsZero() {
		s.lastShot = time.Now()
	}
	p := progress{open: len(s.open), quiet: time.Since(s.lastShot)}
	for i, left := range s.left {
		p.left += left
		p.longestFlight = max(p.longestFlight, s.game.Weapons[i].Projectile.Lifetime)
	}
	return p
}

// stopShooting tells every client to stop shooting.
func (s *realScorer) stopShooting() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.left)
}

func (s *realScorer) settledCount() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.report.Shots - len(s.open)
}

// result scores the shots that are still open as disagreements, and adds up the weapons. It may be called once.
func (s *realScorer) result() HitregReport {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := &s.report
	for _, shot := range s.open {
		if shot.acked {
			s.score(shot, Tally{}, causeNoEnd)
			continue
		}
		r.Unacked++
		shot.errors = sceneErrors{}
		s.scoreUntraced(shot, causeUnacked)
	}
	var all Tally
	for i, weapon := range r.Weapons {
		all.add(weapon.Tally)
		if s.game.Weapons[i].Hitscan() {
			r.Hitscan.add(weapon.Tally)
		} else {
			r.Projectile.add(weapon.Tally)
		}
	}
	r.PredictedHits = all.PredictedHits
	r.EdgeShots = all.EdgeShots
	r.Gone = all.Gone
	r.Unsent = all.Unsent
	r.DeadShooter = all.DeadShooter
	r.Compared = all.Compared
	r.Disagreements = all.Disagreements
	r.Agreement = all.Agreement
	r.DeniedPercent = 100 * float64(r.Denied) / float64(max(r.PredictedHits, 1))
	r.AgreementOfAll = float64(all.Compared-all.Disagreements) / float64(max(all.Shots, 1))
	r.RewindMean = 1000 * s.rewound.Seconds() / float64(max(s.traced, 1))
	return *r
}
