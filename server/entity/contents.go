package entity

import (
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// KindsFor returns a game's kinds of entity as clients are told them, with what each pickup gives.
// The setup must have passed [Setup.Check].
func (s *Setup) KindsFor(game *message.Game) []sim.EntityKind {
	kinds := slices.Clone(game.Entities)
	for i := range kinds {
		kinds[i].Gives = nil
	}
	for _, b := range s.Behaviours {
		if b.Gives != nil {
			kind, _ := KindNamed(game, b.Kind)
			kinds[kind].Gives = b.Gives.contents(game)
		}
	}
	return kinds
}

func (g *Gift) contents(game *message.Game) *sim.Contents {
	c := &sim.Contents{Health: g.Health, Overheal: g.Overheal, Armour: g.Armour, State: g.State, Speed: 1, Stuns: g.Stun > 0}
	if g.SpeedFor > 0 {
		c.Speed = g.Speed
	}
	for _, name := range g.Weapons {
		weapon, _ := WeaponNamed(game, name)
		c.Weapons = append(c.Weapons, weapon)
	}
	for _, ammo := range g.Ammo {
		weapon, _ := WeaponNamed(game, ammo.Weapon)
		c.Ammo = append(c.Ammo, sim.Rounds{Weapon: weapon, Count: ammo.Rounds})
	}
	return c
}
