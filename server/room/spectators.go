package room

import (
	"cmp"
	"fmt"
	"time"

	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// Spectators says what a room's spectators are shown.
type Spectators uint8

// The settings for spectators.
const (
	SpectatorsFollow  Spectators = iota // what the player that each follows sees; with sight off, the whole match
	SpectatorsDelayed                   // the whole match, after a delay
	SpectatorsLive                      // the whole match at once
)

// String returns "follow", "delayed" or "live".
func (s Spectators) String() string {
	return [...]string{"follow", "delayed", "live"}[min(s, SpectatorsLive)]
}

const (
	// DefaultKillcam is how much a killcam replays, unless a Config says otherwise.
	DefaultKillcam = 3 * time.Second
	// MinKillcam is the least that it may be asked to.
	MinKillcam = 500 * time.Millisecond
	// killcamMargin is how long before a respawn a killcam is to reach its fatal shot. It has to arrive, and then rests on that.
	killcamMargin = 750 * time.Millisecond

	defaultSpectatorDelay = 30 * time.Second
	minSpectatorDelay     = time.Second
	maxSpectatorDelay     = 2 * time.Minute
)

// Respawner is rules that say how long the dead wait at most. A killcam is then shortened to show its fatal shot before the respawn.
type Respawner interface{ RespawnsAfter() time.Duration }

// KillcamLength returns how much the killcams of c's rooms replay under some rules, or 0 if they have none. rules may be nil.
func (c *Config) KillcamLength(rules Rules) time.Duration {
	if c.NoKillcam || c.Legacy != nil {
		return 0
	}
	length := cmp.Or(c.Killcam, DefaultKillcam)
	if respawner, ok := rules.(Respawner); ok {
		return min(length, max(respawner.RespawnsAfter()-killcamMargin, MinKillcam))
	}
	return length
}

// SpectatorsLateBy returns how late the spectators of c's rooms watch, or 0.
func (c *Config) SpectatorsLateBy() time.Duration {
	if c.Spectators != SpectatorsDelayed {
		return 0
	}
	return cmp.Or(c.SpectatorDelay, defaultSpectatorDelay)
}

func (c *Config) checkSpectators() error {
	wrong := func(field any, format string, args ...any) error {
		return &message.FieldError{Field: field, Problem: fmt.Sprintf(format, args...)}
	}
	switch {
	case c.Spectators > SpectatorsLive:
		return wrong(&c.Spectators, "spectators are follow, delayed or live")
	case c.Legacy != nil && c.Spectators != SpectatorsFollow:
		return wrong(&c.Spectators, "the legacy dialect has no spectators")
	case c.Legacy != nil && c.Killcam != 0:
		return wrong(&c.Killcam, "the legacy dialect has no killcam")
	case c.SpectatorDelay != 0 && (c.SpectatorDelay < minSpectatorDelay || c.SpectatorDelay > maxSpectatorDelay):
		return wrong(&c.SpectatorDelay, "spectators are delayed by %v, and must be by 1s to 2m", c.SpectatorDelay)
	case c.Killcam != 0 && (c.Killcam < MinKillcam || c.Killcam > message.MaxKillcam):
		return wrong(&c.Killcam, "a killcam replays %v, and must replay from %v to %v", c.Killcam, MinKillcam, message.MaxKillcam)
	}
	return nil
}

func (c *Config) spectating() match.Spectating {
	every := c.Game.PublishEvery
	delay := c.Game.TickRate.Ticks(c.SpectatorsLateBy())
	return match.Spectating{Whole: c.Spectators != SpectatorsFollow, Delay: (delay + every - 1) / every * every}
}

// WatchesKillcam reports whether a dead player's killcam is on its way or playing. Rules can put off the respawn for that.
// It ends when the player stops the killcam, and whatever its client does, some seconds after the death.
func (r *Room) WatchesKillcam(player sim.BodyID) bool {
	return r.Players().Without(r.Alive()).Has(player) && r.Now() < r.match.Player(player).KillcamEnds
}

// ShowAll lets one spectator, such as a caster, see the whole match live, or ends that. One that has
// seen it live then follows a player, even where spectators are delayed. It does nothing for a player.
func (r *Room) ShowAll(spectator sim.BodyID, on bool) { r.match.ShowAll(spectator, on) }

// Following returns the player whom a spectator or a dead player follows, or sim.Nobody.
func (r *Room) Following(id sim.BodyID) sim.BodyID {
	if !r.Everyone().Has(id) {
		return sim.Nobody
	}
	return r.match.Player(id).Following().Player
}
