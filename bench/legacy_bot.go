package bench

import (
	"fmt"

	"github.com/hindsight/hindsight/client/legacybot"
	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
)

// LegacyBot returns the configuration of a bot that plays a legacy game.
func LegacyBot(cfg *room.Config) (legacybot.Config, error) {
	var rules *modes.Elimination
	if cfg.Rules != nil {
		rules, _ = cfg.Rules().(*modes.Elimination)
	}
	if rules == nil || cfg.Legacy == nil {
		return legacybot.Config{}, fmt.Errorf(
			"the game %q is not a legacy game of elimination, so a bot cannot tell what its teams play as", cfg.Game.Name)
	}
	sides := [2]legacybot.Side{legacybot.Side(rules.Sides[0]), legacybot.Side(rules.Sides[1])}
	return legacybot.Config{Game: &cfg.Game, Legacy: cfg.Legacy, Sides: sides, Level: cfg.Level}, nil
}
