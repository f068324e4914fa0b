package host

import (
	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim/level"
)

// This file follows a room to another game or level.

// Config returns what the room plays now, without its Secret and Hooks. The caller must not change it.
func (h *Host) Config() *room.Config { return h.playing.Load() }

// FindLevel returns the level with a hash, if the room plays it or can change to it, and otherwise nil.
func (h *Host) FindLevel(hash level.Hash) *level.Level {
	for _, l := range h.Config().Levels() {
		if l.Hash() == hash {
			return l
		}
	}
	return nil
}

// followGame renews all that the host knows of the room's game. A verdict can be read only with its own, so the recent ones go.
func (h *Host) followGame() {
	h.playing.Store(new(h.room.Config()))
	h.verdicts.recent = replay.NewRecentVerdicts(h.room.Game(), MaxVerdicts)
}

func (h *Host) replaced() {
	h.followGame()
	h.seating.stale = true
	line := h.log.Info().Str("game", h.room.Game().Name)
	if name := h.room.LevelName(); name != "" {
		line.Str("map", name)
	}
	line.Msg("the game or level has changed")
}

// reopening returns the options with which a room that has ended opens afresh, on the game that it had last.
func (h *Host) reopening() Options {
	options := h.options
	options.Room = *h.latestConfig()
	options.Room.Secret = h.options.Room.Secret
	options.Room.Start = h.options.Room.Start
	options.Room.Hooks = h.options.Room.Hooks
	return options
}
