// Package weapons has what a weapon is, and the state of one in a player's hands.
// The server and its clients run the same code, so ammo and rate of fire are predicted exactly.
//
// A [Spec] describes a weapon, and a [Loadout] lists those that a body spawns with. A [Gun] is
// one weapon's ammo, reload and rate of fire, and [Arms] is the guns of a loadout. A [Trigger]
// turns a button into shots. A [ShotID] names a shot, and a [Result] says what became of it.
//
// Where a bullet goes and what it hits is in package ballistics.
package weapons
