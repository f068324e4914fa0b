package server

import (
	"math"
	"time"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// logHooks returns hooks that log what happens in the room.
func (h *host) logHooks() room.Hooks {
	return room.Hooks{
		Joined: h.joined, Resumed: h.resumed, Left: h.left, Killed: h.killed, MatchEnded: h.matchEnded,
		Judged: h.judged, Refused: h.refused, Misplaced: h.misplaced,
	}
}

func (h *host) joined(c *room.Conn) {
	withClient(h.info(clientOf(c)), clientOf(c)).Int32("players", h.players.Load()).Msg("joined")
}

func (h *host) resumed(c *room.Conn) { withClient(h.info(clientOf(c)), clientOf(c)).Msg("resumed") }

func (h *host) left(c *room.Conn) {
	withClient(h.info(clientOf(c)), clientOf(c)).Int32("players", h.players.Load()).Dict("refused", refusalCounts(c.Refusals())).Msg("left")
}

func (h *host) killed(kill message.Kill) {
	h.log.Debug().Int64("tick", int64(kill.Tick)).Uint8("killer", uint8(kill.Killer)).Uint8("victim", uint8(kill.Victim)).
		Str("weapon", h.room.Game().WeaponName(kill.Weapon)).Msg("kill")
}

func (h *host) matchEnded(end message.MatchEnd) {
	e := h.log.Info()
	if end.Team != sim.NoTeam {
		e.Uint8("winning_team", uint8(end.Team))
	}
	if end.Player != sim.Nobody {
		e.Str("winner", h.room.Name(end.Player))
	}
	e.Msg("match over")

	if report := h.room.Report(); report.Judge == message.ShadowJudge {
		withTally(h.log.Info(), &report.Tally).Str("advice", report.Advice).Str("reason", report.Reason).Msg("shadow report")
		for _, p := range report.Players {
			level := zerolog.InfoLevel
			if p.Suspect {
				level = zerolog.WarnLevel
			}
			withTally(h.log.WithLevel(level), &p.Tally).Str("id", p.ID).Str("name", p.Name).Bool("left", p.Left).Bool("suspect", p.Suspect).Msg("shadow report of a player")
		}
	}
}

func withTally(e *zerolog.Event, t *room.Tally) *zerolog.Event {
	centimetres := func(metres float64) float64 { return math.Round(metres*100) / 100 }
	return e.Int("confirmed", t.Confirmed).Int("overclaimed", t.Overclaimed).Int("missed", t.Missed).Int("wild", t.Wild).
		Float64("miss_mean_m", centimetres(t.MissMean)).Float64("miss_max_m", centimetres(t.MissMax)).
		Int("baseless", t.Baseless).Int("unclaimed", t.Unclaimed).Int("refused_shots", t.RefusedShots).Int("refused_poses", t.RefusedPoses)
}

func (h *host) judged(v *verdict.Verdict) {
	if e := h.log.Trace(); e.Enabled() {
		e.Int64("number", v.Number).Int64("tick", int64(v.Tick)).Uint8("player", uint8(v.Shooter.Body)).
			Str("result", string(v.Result())).Str("finding", string(v.Finding())).Str("verdict", v.Sentence(h.room.Game())).Msg("shot")
	}
}

// refused logs the first refusal of each kind on a connection. The rest are in
// the counts when it leaves.
func (h *host) refused(c *room.Conn, why room.Refusal) {
	switch {
	case why.Routine() || c.Refusals()[why] > 1:
	case why == room.BadTicket || why == room.Banned || why == room.Unavailable: // which vet has logged
	default:
		withClient(h.warn(clientOf(c)), clientOf(c)).Stringer("reason", why).Msg("refused a message")
	}
}

// misplaced logs at most once a second, since a faulty mover fails in every tick.
func (h *host) misplaced(err error) {
	if now := h.room.Now(); now >= h.misplacedDue {
		h.misplacedDue = now + h.room.Rate().Ticks(time.Second)
		h.log.Warn().Err(err).Msg("refused to place a body")
	}
}

func withClient(e *zerolog.Event, g *clientConn) *zerolog.Event {
	if g.player != "" {
		e.Str("id", g.player)
	}
	if g.conn == nil { // the room is too full even to open it
		return e
	}
	if id, name := g.conn.Player(); name != "" {
		e.Uint8("player", uint8(id)).Str("name", name)
	}
	return e
}

func refusalCounts(refusals room.Refusals) *zerolog.Event {
	dict := zerolog.Dict()
	for why, count := range refusals {
		if count > 0 {
			dict.Uint64(room.Refusal(why).String(), count)
		}
	}
	return dict
}
