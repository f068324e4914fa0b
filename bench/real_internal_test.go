package bench

import (
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

func TestNoWeaponSwampsTheMix(t *testing.T) {
	specs := []weapons.Spec{{Interval: 10 * time.Millisecond}, {Interval: 500 * time.Millisecond}, {Interval: 5 * time.Second}}
	for shots, want := range map[int][]int{700: {400, 200, 100}, 3: {1, 1, 1}} {
		if got := mixOf(specs, shots); !slices.Equal(got, want) {
			t.Errorf("%d shots are shared as %v, want %v", shots, got, want)
		}
	}
}

func TestAHitscanShotAgreesOnlyInEveryHitboxAndWound(t *testing.T) {
	result := func(hitbox uint8, entity sim.EntityID, damage int, spared bool) *shotResult {
		r := new(shotResult)
		r.addContact(0, weapons.Impact{Result: weapons.Hit, Target: 2, Hitbox: 1})
		r.addContact(1, weapons.Impact{Result: weapons.Hit, Target: 2, Hitbox: hitbox})
		r.addContact(2, weapons.Impact{Result: weapons.Wall, Entity: entity})
		r.addWound(2, woundWorth{damage: damage, spared: spared})
		return r
	}
	seen := result(3, sim.NoEntity, 20, false)
	for name, c := range map[string]struct {
		judged *shotResult
		want   string
	}{
		"the same":                {result(3, sim.NoEntity, 20, false), ""},
		"another pellet's hitbox": {result(4, sim.NoEntity, 20, false), causeOther},
		"an entity":               {result(3, 70, 20, false), causeEntity},
		"less damage":             {result(3, sim.NoEntity, 19, false), causeDamage},
		"no damage":               {result(3, sim.NoEntity, 0, false), causeDamage},
		"an enemy spared":         {result(3, sim.NoEntity, 20, true), causeDamage},
	} {
		if got := seen.difference(c.judged, sim.BodySet{}, false); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAProjectileAgreesOnlyWhereItsClientFirstEndedIt(t *testing.T) {
	const launcher = 2
	at := func(x float64, target sim.BodyID) core.ProjectileEnd {
		return core.ProjectileEnd{Point: geom.Vec3{X: x}, Target: target}
	}
	for name, c := range map[string]struct {
		ends []core.ProjectileEnd
		want string
	}{
		"within the tolerance": {[]core.ProjectileEnd{at(10.009, sim.Nobody)}, ""},
		"beyond it":            {[]core.ProjectileEnd{at(10.011, sim.Nobody)}, causeFlight},
		"on a body there":      {[]core.ProjectileEnd{at(10, 3)}, causeBody},
		"corrected later":      {[]core.ProjectileEnd{at(9, sim.Nobody), at(10, sim.Nobody)}, causeFlight},
		"never":                {nil, causeNoEnd},
	} {
		s := newRealScorer(new(gametest.Deathmatch()), 100)
		shot := &realShot{Shot: core.Shot{Weapon: launcher}}
		s.fire(0, launcher, func(*HitregReport) *realShot { return shot })
		s.acked(shot, &core.Shot{Ack: message.FireAck{Impact: weapons.Impact{Result: weapons.Launched}}}, nil)
		for _, end := range c.ends {
			s.clientEnded(end)
		}
		s.serverEnded(&message.Landed{Point: geom.Vec3{X: 10}, Target: sim.Nobody})
		if r := s.result(); r.Compared != 1 || r.Disagreements != count(c.want != "") || r.Causes[c.want] != r.Disagreements {
			t.Errorf("%s: got %+v", name, r)
		}
	}
}
