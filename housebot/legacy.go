package housebot

import (
	"fmt"
	"reflect"

	"github.com/hindsight/hindsight/client/legacybot"
	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
)

// LegacyConfig returns the configuration of a bot that plays a legacy game.
func LegacyConfig(cfg *room.Config) (legacybot.Config, error) {
	var rules *modes.Elimination
	if cfg.Rules != nil {
		rules = EliminationIn(cfg.Rules())
	}
	if rules == nil || cfg.Legacy == nil {
		return legacybot.Config{}, fmt.Errorf(
			"the game %q is not a legacy game of elimination, so a bot cannot tell what its teams play as", cfg.Game.Name)
	}
	sides := [2]legacybot.Side{legacybot.Side(rules.Sides[0]), legacybot.Side(rules.Sides[1])}
	return legacybot.Config{Game: &cfg.Game, Legacy: cfg.Legacy, Sides: sides, Level: cfg.Level}, nil
}

// EliminationIn returns the mode that some rules are, or that a game's own embed, or else nil.
func EliminationIn(rules room.Rules) *modes.Elimination {
	if mode, ok := rules.(*modes.Elimination); ok {
		return mode
	}
	own := reflect.Indirect(reflect.ValueOf(rules))
	if own.Kind() != reflect.Struct {
		return nil
	}
	for field, value := range own.Fields() {
		if !field.Anonymous || !field.IsExported() {
			continue
		}
		switch embedded := value.Interface().(type) {
		case modes.Elimination:
			return &embedded
		case room.Rules:
			if mode := EliminationIn(embedded); mode != nil {
				return mode
			}
		}
	}
	return nil
}
