package room

import (
	"errors"
	"fmt"

	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/sim"
)

// Sight says whether a room withholds from each player the bodies that it could not see.
type Sight uint8

// The settings of sight.
const (
	SightAuto Sight = iota // on in first- and third-person games of the binary dialect
	SightOn
	SightOff
)

// String returns "auto", "on" or "off".
func (s Sight) String() string { return [...]string{"auto", "on", "off"}[min(s, SightOff)] }

// UnmarshalText reads "on" or "off", and "true" or "false" as a game file has them.
func (s *Sight) UnmarshalText(text []byte) error {
	switch string(text) {
	case "on", "true":
		*s = SightOn
	case "off", "false":
		*s = SightOff
	default:
		return fmt.Errorf("%.40q is neither on nor off", text)
	}
	return nil
}

// Culls reports whether rooms of c withhold the bodies that a player could not see.
func (c *Config) Culls() bool {
	return c.Sight != SightOff && c.Legacy == nil && c.Game.Physics.Perspective != sim.TopDown
}

// CheckSight returns why c cannot have its setting of Sight. [Config.Check] includes it.
func (c *Config) CheckSight() error {
	switch {
	case c.Sight > SightOff:
		return errors.New("sight is on or off")
	case c.Sight != SightOn:
		return nil
	case c.Legacy != nil:
		return errors.New("sight cannot be on in the legacy dialect, whose clients are sent every body")
	case c.Game.Physics.Perspective == sim.TopDown:
		return errors.New("sight cannot be on in a top-down game, whose camera sees over walls")
	}
	return nil
}

// Everyone stands for every client in [Room.Hide] and [Room.Reveal], those that join later too.
const Everyone = match.Everyone

// Reveal has a body sent to one client, or to [Everyone], whether or not it is in sight: for a flag carrier
// or a radar. It lasts until it is called with false for the same client or for Everyone, or the body's
// player leaves. [Room.Hide] wins over it.
func (r *Room) Reveal(body, to sim.BodyID, on bool) { r.match.Reveal(body, to, on) }

// Culls reports whether the room withholds the bodies that a player could not see.
func (r *Room) Culls() bool { return r.match.Culls() }

// SightStats count a room's decisions on whether a player sees a body.
type SightStats struct {
	Tested     int64
	FailedOpen int64 // the body was sent untested, because the tick's budget for sight was spent
}

// SightStats returns the counts since the room opened.
func (r *Room) SightStats() SightStats {
	stats := r.match.SightStats()
	return SightStats{Tested: r.earlierSight.Tested + stats.Pairs, FailedOpen: r.earlierSight.FailedOpen + stats.FailedOpen}
}
