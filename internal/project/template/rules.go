package main

import (
	"errors"

	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport/message"
)

// killReward is the health that a kill gives back. Change it, or add any other method of room.Rules.
const killReward = 25

// rules are the mode that game.toml names, in which a kill heals the killer.
type rules struct{ *modes.Deathmatch }

// Kill implements room.Rules.
func (g *rules) Kill(r *room.Room, kill message.Kill) {
	g.Deathmatch.Kill(r, kill) // the mode's own part, such as the respawn
	if kill.Scored {
		r.Heal(kill.Killer, killReward)
	}
}

// setup gives each room these rules, around a mode that has the settings of game.toml.
func setup(cfg *room.Config, _ *game.Tables) error {
	newMode := cfg.Rules
	if newMode == nil {
		return errOtherMode
	}
	if _, ok := newMode().(*modes.Deathmatch); !ok {
		return errOtherMode
	}
	cfg.Rules = func() room.Rules { return &rules{newMode().(*modes.Deathmatch)} }
	return nil
}

var errOtherMode = errors.New("rules.go builds on modes.Deathmatch, and the game file names another mode: change one of them")
