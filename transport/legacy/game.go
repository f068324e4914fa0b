// Package legacy holds the settings of a game whose clients speak the JSON dialect, in which
// they move their own units and judge their own hits. docs/legacy.md describes the dialect.
package legacy

import (
	"cmp"
	"math"
	"time"

	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
)

// MaxSeats is the most players that a legacy room holds.
const MaxSeats = 64

// Game is what the dialect needs to know of a game besides its message.Game.
type Game struct {
	TeamSize int
	Maps     []Map    // at least one; the first is played unless an operator chooses
	Units    []Unit   // for each kind of body
	Weapons  []Weapon // for each weapon
	MaxName  int      // characters

	// The ping gate sends this many pings, and waits this long after the last.
	Pings                     int
	PingInterval, PingTimeout time.Duration
	StatsEvery                time.Duration

	// The damage that a client may name, for a blast and for its own environment.
	Splash, Environment Limits
	// Crashes lets a client report a collision, once for each pair in CrashInterval.
	Crashes       bool
	CrashInterval time.Duration

	// Easing is how fast a client that sends no view draws a unit toward the newest
	// sync: by 1 - exp(-Easing × seconds). With 0 it draws the newest as it is.
	Easing float64
	// Frame is the longest frame that the server allows for. A client tests a frame's
	// step of a bullet against targets that stand still, so it meets them up to a
	// frame further on than they were.
	Frame time.Duration
}

// Check returns the first reason why g cannot be played with the rest of a game,
// which is a [*message.FieldError].
func (g *Game) Check(rest *message.Game) error {
	require := func(ok bool, field any, problem string) error {
		if ok {
			return nil
		}
		return &message.FieldError{Field: field, Problem: problem}
	}
	err := cmp.Or(
		require(g.TeamSize >= 1 && g.TeamSize <= MaxSeats/2, &g.TeamSize, "a team has 1 to 32 players"),
		require(len(g.Maps) > 0, &g.Maps, "there must be a map"),
		require(len(g.Units) == len(rest.Kinds), &g.Units, "there must be a unit for each kind of body"),
		require(len(g.Weapons) == len(rest.Weapons), &g.Weapons, "there must be a form for each weapon"),
		require(g.MaxName >= 1 && g.MaxName <= 32, &g.MaxName, "a name is cut to 1 to 32 characters"),
		require(g.Pings >= 1 && g.Pings <= 16, &g.Pings, "the gate sends 1 to 16 pings"),
		require(g.PingInterval > 0 && g.PingInterval <= time.Second, &g.PingInterval, "pings are more than 0 and at most 1s apart"),
		require(g.PingTimeout > 0 && g.PingTimeout <= 10*time.Second, &g.PingTimeout, "the gate waits more than 0 and at most 10s"),
		require(g.StatsEvery >= 100*time.Millisecond, &g.StatsEvery, "totals are sent at most every 100ms"),
		require(g.Splash.valid(), &g.Splash, "the limits are two numbers from 1 to 1000000, the least first"),
		require(g.Environment.valid(), &g.Environment, "the limits are two numbers from 1 to 1000000, the least first"),
		require(g.Easing >= 0 && g.Easing <= 1000, &g.Easing, "easing is from 0 to 1000"),
		require(g.Frame >= 0 && g.Frame <= 100*time.Millisecond, &g.Frame, "a frame is at most 100ms"),
	)
	for i := range g.Units {
		u := &g.Units[i]
		err = cmp.Or(err,
			require(u.TopSpeed > 0 && u.TopSpeed <= 100_000, &u.TopSpeed, "a top speed is more than 0 and at most 100000 m/s"),
			require(u.Damage >= 0 && u.Damage <= 1_000_000, &u.Damage, "damage is from 0 to 1000000"),
			require(u.Range >= 0, &u.Range, "a range must not be negative"),
		)
	}
	for i := range min(len(g.Weapons), len(rest.Weapons)) {
		w := &g.Weapons[i]
		spec := &rest.Weapons[i]
		err = cmp.Or(err,
			require(w.Form == Bullet || w.Form <= Bomb && !spec.Hitscan(), &w.Form, "a rocket or a bomb needs a projectile"),
			require(spec.Bullets() == 1, &spec.Pellets, "the legacy dialect has one bullet in a shot"),
		)
	}
	return err
}

// Map is a name that clients know a place by.
type Map struct {
	Name  string
	Level *level.Level // nil for the room's own
}

// Unit is a kind of body.
type Unit struct {
	Ground   bool    // it reports a turret and a body yaw, and not a quaternion
	TopSpeed float64 // m/s, in any direction
	// Damage is the base of a direct hit that it claims. With 0 that is the damage
	// of the weapon that it fired.
	Damage int
	// It dies at or below the height Floor, if that is set, and further than Range
	// from the level's Z axis, if that is not 0.
	Floor *float64
	Range float64
}

// Weapon is how a weapon appears in the dialect.
type Weapon struct {
	Form       Form
	SplashPart string // the part that its blasts name
}

// Form is the message that fires a weapon.
type Form uint8

// The forms.
const (
	Bullet Form = iota // fire
	Rocket             // fireRocket
	Bomb               // fireRocket with bomb
)

// Limits are the least and the most of something.
type Limits struct{ Min, Max int }

func (l Limits) valid() bool { return l.Min >= 1 && l.Min <= l.Max && l.Max <= 1_000_000 }

// Clamp returns the whole number within l that is nearest to n.
func (l Limits) Clamp(n float64) int {
	return int(math.Round(min(max(n, float64(l.Min)), float64(l.Max))))
}
