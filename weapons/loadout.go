package weapons

import (
	"github.com/hindsight/hindsight/sim"
)

// MaxSlots is the most weapons in a loadout.
const MaxSlots = 8

// EmptySlot is the weapon of a slot that has none.
const EmptySlot = 255

// Loadout is the weapons that a body spawns with, the first in its hands.
type Loadout struct {
	Name    string
	Weapons []uint8 // indexes into the game's weapons, one for each slot
}

// ArmsState is what the server confirms of a player's arms after a tick.
type ArmsState struct {
	Loadout, Slot        uint8
	ReloadLeft, DrawLeft sim.Tick        // until the gun in hand can fire
	Weapons              [MaxSlots]uint8 // of each slot: an index into the game's weapons, or EmptySlot
	Ammo                 [MaxSlots]Ammo
}

// Rounds returns the rounds in the magazine in hand.
func (s *ArmsState) Rounds() int { return s.Ammo[s.Slot].Rounds }

// Ammo is what a gun has left.
type Ammo struct {
	Rounds  int // in the magazine
	Reserve int // besides; always 0 for a weapon with an unlimited reserve
}
