package ballistics

import (
	"slices"
	"testing"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/weapons"
)

func TestWhomAWeaponHeals(t *testing.T) {
	const none = sim.NoTeam
	tracer := tracerOf(t, concrete(floor()))
	mist := weapons.Splash{Radius: 100, Heal: 8}
	for name, c := range map[string]struct {
		spec        weapons.Spec
		own, target sim.Team
		want        []int // for the shooter and the target in that order: damage, or healing below 0
	}{
		"a teammate":             {weapons.Spec{Heal: 5, Damage: 20}, 1, 1, []int{-5}},
		"an enemy":               {weapons.Spec{Heal: 5, Damage: 20}, 1, 2, []int{20}},
		"an enemy of a medic":    {weapons.Spec{Heal: 5}, 1, 2, []int{0}},
		"no teams, only healing": {weapons.Spec{Heal: 5}, none, none, []int{-5}},
		"no teams, with damage":  {weapons.Spec{Heal: 5, Damage: 20}, none, none, []int{20}},
		"a blast on a teammate":  {weapons.Spec{Damage: 20, Splash: mist}, 1, 1, []int{-8, -8}},
		"a blast on an enemy":    {weapons.Spec{Damage: 20, Splash: mist}, 1, 2, []int{-8, 20}},
		"the greater of both":    {weapons.Spec{Heal: 30, Splash: mist}, 1, 1, []int{-8, -30}},
	} {
		c.spec.Range = 10
		bodies := []history.Body{standing(shooter, 0), standing(1, 2)}
		bodies[0].Team = c.own
		bodies[1].Team = c.target
		var got []int
		for _, hit := range tracer.Resolve(Shot{Weapon: &c.spec, Shooter: shooter, Team: c.own, Ray: alongX(1.65)}, &Scene{Bodies: bodies}).Hits {
			got = append(got, hit.Damage()-hit.Heal)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
