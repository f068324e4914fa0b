package message

// WeaponIndex says what did some damage: an index into [Game.Weapons], or one of
// the constants below. [Game.WeaponName] gives its name.
type WeaponIndex int16

const (
	// NoWeapon is for a fall, a crash, or damage that the rules did.
	NoWeapon WeaponIndex = -1
	// UnknownWeapon is for an event in a recording of format 1, and for
	// a legacy client's claim that matches none of its shots.
	UnknownWeapon WeaponIndex = -2
)

// WeaponName returns a weapon's name, or nothing if the index is none of the game's.
func (g *Game) WeaponName(weapon WeaponIndex) string {
	if weapon < 0 || int(weapon) >= len(g.Weapons) {
		return ""
	}
	return g.Weapons[weapon].Name
}
