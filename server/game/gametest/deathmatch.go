// Package gametest has a game for tests.
package gametest

import (
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
)

// Deathmatch returns the default game.
func Deathmatch() room.Config {
	cfg, err := game.Load(game.Options{})
	if err != nil {
		panic("game: the built-in deathmatch does not load: " + err.Error())
	}
	return cfg
}
