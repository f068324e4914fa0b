package bench

import (
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/weapons"
)

// A room that culls by sight still judges a shot at a body that it had not sent, which no client can predict.

// unsentHit is whether a shot met a body that its shooter had not been sent.
type unsentHit uint8

const (
	noUnsentHit      unsentHit = iota
	unsentBehindWall           // each such body was behind something that the bullet went through or bounced off, so it is counted apart
	unsentInTheOpen            // the body should have been sent, so the shot disagrees
)

// findUnsentHit compares a hitscan shot's verdict with the bodies that its shooter drew.
func findUnsentHit(drawn []history.Body, v *verdict.Verdict) (found unsentHit) {
	meets := func(result weapons.Result, id sim.BodyID) bool {
		isDrawn := slices.ContainsFunc(drawn, func(b history.Body) bool { return b.ID == id })
		return result == weapons.Hit && !isDrawn && id != v.Shooter.Body
	}
	for i := range v.Bullets {
		bullet := &v.Bullets[i]
		if len(bullet.Segments) == 0 && meets(bullet.Met, bullet.Body) {
			return unsentInTheOpen
		}
		pastWall := false
		for _, segment := range bullet.Segments {
			pastWall = pastWall || segment.Result == weapons.Wall
			if !meets(segment.Result, segment.Target) {
				continue
			}
			if !pastWall {
				return unsentInTheOpen
			}
			found = unsentBehindWall
		}
	}
	return found
}

// landedOnUnsent reports whether a projectile of a verdict ended on a body that was withheld from its shooter.
func landedOnUnsent(v *verdict.Verdict) bool {
	return slices.ContainsFunc(v.Wounds, func(w verdict.Wound) bool {
		return w.Unseen && slices.ContainsFunc(v.Bullets, func(b verdict.Bullet) bool { return b.Body == w.Victim.Body })
	})
}
