package bot

import (
	"slices"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// What pickups are worth, in metres, to a bot that has none of what they give.
const (
	healthWorth   = 70
	overhealWorth = 25
	armourWorth   = 35
	weaponWorth   = 50
	ammoWorth     = 40
	boostWorth    = 30 // a state, or more speed

	leastWorth = 10 // of one that is of any use
)

// Pickups is the [Goals] of the pickups that a bot has a use for. The more it lacks, the more they are worth.
func Pickups(dst []Goal, game *message.Game, f *core.Frame) []Goal {
	for i := range f.Entities {
		e := &f.Entities[i]
		gives := game.Entities[e.Kind].Gives
		if gives == nil || !e.Tangible() || e.Team != sim.NoTeam && e.Team != f.Self.Team {
			continue
		}
		if worth := worthOf(gives, game, f); worth > 0 {
			dst = append(dst, Goal{Pos: e.Pos, Entity: e.ID, Worth: max(worth, leastWorth)})
		}
	}
	return dst
}

func worthOf(gives *sim.Contents, game *message.Game, f *core.Frame) (worth float64) {
	if gives.Stuns || gives.Speed < 1 {
		return 0
	}
	kind := &game.Kinds[f.Self.Kind]
	if gives.Health > 0 || gives.Overheal > 0 {
		worth += healthWorth * lack(f.Self.Health, kind.Health)
	}
	if gives.Overheal > 0 && f.Self.Health < kind.MaxOverheal() {
		worth += overhealWorth
	}
	if gives.Armour > 0 {
		worth += armourWorth * lack(f.Armour, kind.MaxArmour())
	}
	if gives.Speed > 1 || kind.StateIndex(gives.State) >= 0 {
		worth += boostWorth
	}
	for _, weapon := range gives.Weapons {
		if !slices.Contains(f.Arms.Weapons[:], weapon) && slices.Contains(f.Arms.Weapons[:], weapons.EmptySlot) {
			worth += weaponWorth
		}
		worth += ammoWorth * lackOfAmmo(game, &f.Arms, weapon)
	}
	for _, rounds := range gives.Ammo {
		if rounds.Count > 0 {
			worth += ammoWorth * lackOfAmmo(game, &f.Arms, rounds.Weapon)
		}
	}
	return worth
}

// lack returns the share of the most that is missing.
func lack(has, most int) float64 { return float64(max(most-has, 0)) / float64(max(most, 1)) }

// lackOfAmmo is 0 for a weapon that the bot does not have, or that never runs out.
func lackOfAmmo(game *message.Game, arms *weapons.ArmsState, weapon uint8) float64 {
	slot := slices.Index(arms.Weapons[:], weapon)
	spec := &game.Weapons[weapon]
	switch {
	case slot < 0:
		return 0
	case spec.NoReload && spec.ReserveLimit() == 0:
		return lack(arms.Ammo[slot].Rounds, spec.Magazine)
	}
	return lack(arms.Ammo[slot].Reserve, spec.ReserveLimit())
}
