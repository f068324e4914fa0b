// Package script runs rules that are written in TypeScript or JavaScript, as one more [room.Rules].
// docs/scripts.md is its manual. esbuild bundles a script, and goja runs it, in a runtime for each room.
// glue.go and hindsight.d.ts are generated from the Go API by package generate.
package script

import (
	_ "embed"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/script/internal/extra"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
)

//go:embed hindsight.d.ts
var types string

// Types returns hindsight.d.ts, which declares the module "hindsight".
func Types() string { return types }

// Script is a game's rules, bundled and checked. Any number of rooms can play it.
type Script struct {
	program       *Program
	respawnsAfter time.Duration
}

// Setting is what a script is loaded for.
type Setting struct {
	Game *message.Game
	Mode room.Rules // that it builds on; nil for none
	// Reading, if set, is told of each file before that is read or looked for.
	Reading func(path string)
}

// Load bundles the rules in a file, and checks them by making one object of their class. Its error is an [*Error].
func Load(path string, setting Setting) (*Script, error) {
	program, err := Bundle(path, nil, setting.Reading)
	if err != nil {
		return nil, err
	}
	h := newHooks(program, setting.Mode)
	if err := h.start(NewRuntime(Options{Game: setting.Game})); err != nil {
		return nil, err
	}
	if err := h.examine(h.checkSpelling); err != nil {
		return nil, err
	}
	respawnsAfter, err := h.askRespawnsAfter()
	if err != nil {
		return nil, err
	}
	return &Script{program: program, respawnsAfter: respawnsAfter}, nil
}

// Rules returns the rules of one room. mode is a new value of the type that [Load] was given.
func (s *Script) Rules(mode room.Rules) room.Rules {
	h := newHooks(s.program, mode)
	h.respawnsAfter = s.respawnsAfter
	return h
}

// Prepare builds ahead what would otherwise stall the tick that first needs it: the graphs that NPCs find their way on.
func (s *Script) Prepare(l *level.Level, game *message.Game) {
	if !s.program.uses("navigator") && !s.program.uses("randomPlace") && !s.program.uses("path") {
		return
	}
	for i := range game.Kinds {
		if _, walks := game.Kinds[i].Walking(); walks {
			extra.Graph(l, &game.Kinds[i])
		}
	}
}

// Path returns the file of the script that a game's rules are, or nothing.
func Path(cfg *room.Config) string {
	if cfg.Rules == nil {
		return ""
	}
	if h, ok := cfg.Rules().(*hooks); ok {
		return h.program.entry
	}
	return ""
}

// Mode returns the built-in mode that the rules of a script build on. Other rules it returns as they are.
func Mode(rules room.Rules) room.Rules {
	if h, ok := rules.(*hooks); ok {
		return h.Rules
	}
	return rules
}
