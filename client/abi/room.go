package abi

import (
	"errors"
	"slices"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
)

// This file has the records of the events that tell of the room and the seat.

var (
	judge = via(choice("Judge", `Who decides hits. Under "shadow" the clients do, and the server only compares.`,
		namesOf[message.Judge]), message.Judge.String)
	closeReason = choice("CloseReason", `Why a client has closed. A later server may add reasons, which an older core calls "unknown".`,
		closeReasons)
)

// incompatible is the reason when the core itself cannot go on.
const incompatible = "incompatible"

// closeReasons begins with the two that only a host can know.
func closeReasons() []string {
	return append([]string{"left", "lost", incompatible}, namesOf[message.GoodbyeReason]()...)
}

var welcome = internal(record("Welcome", "The server's answer to a join.",
	field("id", bodyID, func(w *message.Welcome) sim.BodyID { return w.You }, "Of the client's own player and body."),
	field("game", game, func(w *message.Welcome) *message.Game { return &w.Game }, "What the room plays."),
	field("level", text, func(w *message.Welcome) string { return w.Level.String() }, "The hash of the level."),
	field("token", text, func(w *message.Welcome) string { return w.Token }, "The secret that gets the seat back; empty if it is not held."),
	field("grace", duration, func(w *message.Welcome) time.Duration { return w.Grace }, "Seconds for which the seat is held."),
	field("resumed", flag, func(w *message.Welcome) bool { return w.Resumed }, "The player had this seat before."),
))

// levelChange is a change of game, as a host needs to know it.
type levelChange struct {
	level  level.Hash
	needed bool
}

var change = internal(record("Change", "A change of the room's game or level.",
	field("level", text, func(c levelChange) string { return c.level.String() }, "The hash of the level from now on."),
	field("needed", flag, func(c levelChange) bool { return c.needed }, "The core lacks it: fetch it, and pass it to `level`."),
))

var player = record("Player", "A row of the scoreboard.",
	field("id", bodyID, func(p *core.Player) sim.BodyID { return p.ID }, "Of the player and its body."),
	field("name", text, func(p *core.Player) string { return p.Name }, "Whatever the player typed: show it as text, never as HTML."),
	field("team", team, func(p *core.Player) sim.Team { return p.Team }, "0 is everyone's enemy."),
	field("spectator", flag, func(p *core.Player) bool { return p.Spectator }, "It watches, without a body."),
	field("bot", flag, func(p *core.Player) bool { return p.Bot }, "It is one of the server's own bots."),
	field("kills", integer, func(p *core.Player) int { return p.Kills }, "Of enemies."),
	field("deaths", integer, func(p *core.Player) int { return p.Deaths }, "Not counting those by an ally."),
	addedBySDK[*core.Player]("fields", fields.Type, "Those of `Game.playerFields` that this client may see."),
)

func joinedPlayer(e *message.Joined) *core.Player {
	return &core.Player{ID: e.Player, Name: e.Name, Team: e.Team, Spectator: e.Spectator, Bot: e.Bot, Kills: e.Kills, Deaths: e.Deaths}
}

var roster = record("Roster", "Everyone in the room.",
	field("players", listOfRecords(player), func(c *core.Client) []core.Player { return slices.Collect(c.Players()) }, "By id."),
)

var departure = record("Departure", "A player who has gone.",
	field("id", bodyID, func(e *message.Left) sim.BodyID { return e.Player }, "The one that it had."),
	addedBySDK[*message.Left]("name", text.Type, "The one that it had."),
)

var spawn = record("Spawn", "The start of a life.",
	field("id", bodyID, func(e *message.Spawn) sim.BodyID { return e.Body }, "Of the body."),
	field("life", integer, func(e *message.Spawn) int { return int(e.Life) }, "As the body will have it."),
	field("yaw", radians, func(e *message.Spawn) geom.Angle { return e.Yaw }, "Where its owner should turn."),
)

var matchEnd = record("MatchEnd", "Who has won. Team 0 and no player is a draw.",
	field("team", team, func(e *message.MatchEnd) sim.Team { return e.Team }, "The winning team, or 0."),
	field("player", bodyOrNobody, func(e *message.MatchEnd) sim.BodyID { return e.Player }, "The winning player."),
)

var judging = record("Judging", "The room's judge.",
	field("judge", judge, func(e *message.Judging) message.Judge { return e.Judge }, "Of the shots fired from now on."),
)

const dataAsTextDoc = "`data`, read as UTF-8."

var custom = record("Custom", "A game's own event.",
	field("name", text, func(e *message.Custom) string { return e.Name }, "As the rules sent it."),
	field("data", data, func(e *message.Custom) []byte { return []byte(e.Data) }, "As the rules sent it."),
	addedBySDK[*message.Custom]("text", text.Type, dataAsTextDoc),
)

var roomState = record("RoomState", "One key of the room's state.",
	field("key", text, func(e *message.State) string { return e.Key }, "As the rules set it."),
	field("data", data, func(e *message.State) []byte { return []byte(e.Value) }, "Its value; empty if the key was removed."),
	addedBySDK[*message.State]("text", text.Type, dataAsTextDoc),
)

var voice = record("Voice", "A frame of speech.",
	field("from", bodyID, func(v *message.Voice) sim.BodyID { return v.From }, "The speaker."),
	field("seq", integer, func(v *message.Voice) int { return int(v.Seq) }, "The speaker's count of its frames, in 16 bits."),
	field("data", data, func(v *message.Voice) []byte { return v.Data }, "As the speaker sent it."),
)

var notice = record("Notice", "Words for the developer.",
	field("message", text, func(words string) string { return words }, "What is wrong."),
)

var failure = internal(record("Failure", "A call that changed nothing.",
	field("message", text, error.Error, "Why it was refused."),
))

// closing is why a client has closed.
type closing struct{ reason, message string }

func closingOf(err error) closing {
	if goodbye, ok := errors.AsType[*core.GoodbyeError](err); ok {
		return closing{goodbye.Reason.String(), goodbye.Text}
	}
	return closing{incompatible, err.Error()}
}

var closingType = record("Closing", "Why a client has closed.",
	field("reason", closeReason, func(c closing) string { return c.reason }, "For programs."),
	field("message", text, func(c closing) string { return c.message }, "For people. It may have an operator's words: show it as text."),
)
