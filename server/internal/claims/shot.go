package claims

import (
	"slices"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// Shot is a shot as its claims will find it.
type Shot struct {
	judge   *Judge
	log     *Log
	verdict verdict.Verdict // as it stood before its bullets left
	strict  bool
	until   sim.Tick

	excused bool           // it was refused for a reason that its client could not know
	spec    *weapons.Spec  // nil if it was refused
	splash  weapons.Splash // which may be less than its weapon's
	origin  geom.Vec3
	reach   float64

	met     [weapons.MaxPellets]uint8 // how many direct hits of each bullet have settled
	metGone uint32                    // the bullets that have a claim on a body that was gone by then
	said    sim.BodySet               // the bodies that its client says it met, whatever became of those claims
	hits    []bulletHit
	trace   trace
}

// bulletHit is what the client and the server each say that one bullet did to one body.
type bulletHit struct {
	bullet uint8
	body   sim.BodyID

	claimed      bool
	settled      bool
	direct       int // the damage that was claimed for a direct hit
	claimedStint sim.Stint
	killed       bool           // by the claim
	extrapolated *extrapolation // nil unless the stint has ended since

	found  bool      // by the server's tracing
	stint  sim.Stint // that the server met
	met    sim.Tick  // and when
	damage int       // that the server would have done

	compared bool // the two have been, and the report has the result
	opinion  verdict.Opinion
	miss     float64
}

// Accept notes that the shot was fired, from a carrier at a speed.
func (s *Shot) Accept(spec *weapons.Spec, splash weapons.Splash, origin geom.Vec3, carrier float64) {
	s.spec = spec
	s.splash = splash
	s.origin = origin
	s.reach = spec.Reach(carrier)
}

// Refuse notes that the shot was not fired.
func (s *Shot) Refuse(why weapons.Result) {
	s.excused = slices.Contains([]weapons.Result{weapons.Stale, weapons.Dead, weapons.Crowded, weapons.Stalled, weapons.Disabled}, why)
	if s.shadowed() && !s.excused {
		s.log.Tally.RefusedShots++
	}
}

// NoteMet notes that the shot's client says that it met a body itself, and not by a blast.
func (s *Shot) NoteMet(body sim.BodyID) { s.said.Put(body, true) }

// Met returns the bodies that NoteMet was told of.
func (s *Shot) Met() sim.BodySet { return s.said }

// Weapon returns what fired the shot. It is nil if that was refused, or if s is nil.
func (s *Shot) Weapon() *weapons.Spec {
	if s == nil {
		return nil
	}
	return s.spec
}

// Verdict returns the shot's verdict as it stood before its bullets left. It is nil if s is.
func (s *Shot) Verdict() *verdict.Verdict {
	if s == nil {
		return nil
	}
	return &s.verdict
}

// SettledOn reports whether any bullet has a settled claim on a body in a stint, and whether one killed it.
func (s *Shot) SettledOn(body sim.BodyID, stint sim.Stint) (settled, killed bool) {
	for i := range s.hits {
		if h := &s.hits[i]; h.settled && h.body == body && h.claimedStint == stint {
			settled = true
			killed = killed || h.killed
		}
	}
	return settled, killed
}

// TakeOver has the server decide what one bullet does to a body, so that a later claim of that is a
// repeat. It reports false if a claim has settled it already.
func (s *Shot) TakeOver(bullet uint8, body sim.BodyID, stint sim.Stint) bool {
	hit := s.hit(bullet, body)
	if hit.settled {
		return false
	}
	hit.settled = true
	hit.claimedStint = stint
	return true
}

func (s *Shot) shadowed() bool { return s.verdict.Judge == message.ShadowJudge }

// hasBullet reports whether the shot was fired, and had a bullet with an index. s may be nil.
func (s *Shot) hasBullet(bullet uint8) bool {
	return s.Weapon() != nil && int(bullet) < s.spec.Bullets()
}

// spent reports whether settled claims have had a bullet meet as many bodies as it can.
func (s *Shot) spent(bullet uint8) bool {
	if !s.hasBullet(bullet) {
		return false
	}
	if s.spec.Penetration.Bodies > 0 {
		return s.met[bullet] > weapons.MaxPierced
	}
	return s.met[bullet] > 0
}

// hit returns the entry of a bullet and a body, which it adds if there is none.
func (s *Shot) hit(bullet uint8, body sim.BodyID) *bulletHit {
	i := slices.IndexFunc(s.hits, func(h bulletHit) bool { return h.bullet == bullet && h.body == body })
	if i < 0 {
		i = len(s.hits)
		s.hits = append(s.hits, bulletHit{bullet: bullet, body: body})
	}
	return &s.hits[i]
}
