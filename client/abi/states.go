package abi

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

var stateSpec = record("StateSpec", "Something that a body can be in for a while, such as a dash.",
	field("name", text, func(s *sim.State) string { return s.Name }, "As in the game file."),
	gameField("button", optional(text, ""), buttonOf, "The name of the button that starts it. With none, only the rules and pickups do."),
	field("held", flag, func(s *sim.State) bool { return s.Held }, "It lasts only while its button is down."),
	field("lasts", duration, func(s *sim.State) time.Duration { return s.Lasts }, "In seconds. For a held state, 0 is no limit."),
	field("cooldown", duration, func(s *sim.State) time.Duration { return s.Cooldown },
		"Seconds from its start, or from the end of a held state, until it can start again."),
	field("raise", duration, func(s *sim.State) time.Duration { return s.Raise }, "Seconds over which its effects come in."),
	field("airUses", integer, func(s *sim.State) int { return s.AirUses }, "How often it can start before landing; 0 for no limit."),
)

func buttonOf(g *message.Game, s *sim.State) string {
	for _, name := range slices.Concat(message.StockButtons(), g.Buttons) {
		if g.Button(name) == s.Button {
			return name
		}
	}
	return ""
}

var activeStates = converted(internal(record("ActiveStates", "The states that a body is in.",
	field("kind", index, func(b *history.Body) uint8 { return b.Kind }, "Of the body."),
	field("bits", integer, func(b *history.Body) int { return int(b.States &^ (sim.Slowed | sim.Stunned)) },
		"One bit for each of `Kind.states`, from the lowest."),
)), "StateNames", "toStateNames")

// stateTimers is one state of the client's own body.
type stateTimers struct {
	left, cooldown uint16
	airUses        uint8
}

func ticksLeft(s stateTimers) uint16 {
	if s.left == sim.Endless {
		return 0
	}
	return s.left
}

var timer = via(gameTime, func(ticks uint16) sim.Time { return sim.Tick(ticks).Time() })

var stateTimersType = record("StateTimers", "One state of the client's own body.",
	field("active", flag, func(s stateTimers) bool { return s.left > 0 }, "The body is in it."),
	field("left", timer, ticksLeft, "Seconds until it ends, or 0 if it has no set end. A held state ends sooner if it is let go."),
	field("cooldown", timer, func(s stateTimers) uint16 { return s.cooldown }, "Seconds until it can start again."),
	field("airUses", index, func(s stateTimers) uint8 { return s.airUses }, "How often it has started since the body left the ground."),
)

var timersByState = &codec[*core.Frame]{
	Type: list(stateTimersType).Type,
	write: func(w *writer, f *core.Frame) {
		effects := &f.Body.Effects
		states := len(w.game.Kinds[f.Self.Kind].States)
		w.BeginList(states)
		for i := range states {
			stateTimersType.write(w, stateTimers{effects.Left[i], effects.Cooldown[i], effects.AirUses[i]})
		}
		w.EndList()
	},
}

var ownStates = converted(internal(record("OwnStates", "The states of the client's own body.",
	field("kind", index, func(f *core.Frame) uint8 { return f.Self.Kind }, "Of the body."),
	field("timers", timersByState, func(f *core.Frame) *core.Frame { return f }, "One for each of `Kind.states`."),
)), "States", "toStates")
