// Command guides has the games of the guides by task: pickup, door, ability, jetpack and ball. In its folder, run
//
//	go run . serve --game door.toml
package main

import (
	"time"

	"github.com/hindsight/hindsight"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
)

var app = hindsight.App{Game: "pickup.toml", Movers: sim.Movers{"jetpack": newJetpack}, Setup: chooseRules}

func main() { hindsight.Main(app) }

// chooseRules gives each game that needs them its Go rules.
func chooseRules(cfg *room.Config, _ *game.Tables) error {
	deathmatch := modes.Deathmatch{RespawnDelay: 3 * time.Second, Intermission: 5 * time.Second}
	switch cfg.Game.Name {
	case "pickup":
		cfg.Rules = func() room.Rules { return &loot{deathmatch} }
	case "door":
		cfg.Rules = func() room.Rules { return &vault{deathmatch} }
	case "ball":
		cfg.Rules = func() room.Rules { return &keepTheBall{Deathmatch: deathmatch} }
	}
	return nil
}
