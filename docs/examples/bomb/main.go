// Command bomb is plant and defuse. Run "go run . serve" in its folder.
package main

import (
	"time"

	"github.com/hindsight/hindsight"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
)

var app = hindsight.App{Game: "bomb.toml", Setup: setUp}

func main() { hindsight.Main(app) }

// timings are the table [bomb] of the game file.
type timings struct {
	PlantTime, DefuseTime, FuseTime time.Duration
}

func setUp(cfg *room.Config, tables *game.Tables) error {
	bomb := timings{PlantTime: 3 * time.Second, DefuseTime: 5 * time.Second, FuseTime: 40 * time.Second}
	if err := tables.Decode("bomb", &bomb); err != nil {
		return err
	}
	if bomb.FuseTime <= bomb.DefuseTime {
		return tables.Errorf("bomb.fuse_time", "must be longer than the %v that defusing takes", bomb.DefuseTime)
	}
	cfg.Rules = func() room.Rules { return newRules(bomb) }
	return nil
}
