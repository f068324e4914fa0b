package server

import (
	"math"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// hooks returns hooks that log what happens in the room, and then call the user's.
func (h *host) hooks(user room.Hooks) room.Hooks {
	return room.Hooks{
		Joined:     both(h.joined, user.Joined),
		Left:       both(h.left, user.Left),
		Killed:     both(h.killed, user.Killed),
		MatchEnded: both(h.matchEnded, user.MatchEnded),
		Judged:     both(h.judged, user.Judged),
		Refused: func(c *room.Conn, why room.Refusal) {
			if h.refused(c, why); user.Refused != nil {
				user.Refused(c, why)
			}
		},
	}
}

func both[T any](first, second func(T)) func(T) {
	if second == nil {
		return first
	}
	return func(v T) {
		first(v)
		second(v)
	}
}

func (h *host) joined(c *room.Conn) {
	about(h.log.Info(), c).Int32("players", h.players.Add(1)).Msg("joined")
}

func (h *host) left(c *room.Conn) {
	about(h.log.Info(), c).Int32("players", h.players.Add(-1)).Dict("refused", counts(c.Refusals())).Msg("left")
}

func (h *host) killed(kill message.Kill) {
	h.log.Debug().Int64("tick", int64(kill.Tick)).Uint8("killer", uint8(kill.Killer)).Uint8("victim", uint8(kill.Victim)).Msg("kill")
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
		tally(h.log.Info(), &report.Tally).Str("advice", report.Advice).Str("reason", report.Reason).Msg("shadow report")
		for _, p := range report.Players {
			level := zerolog.InfoLevel
			if p.Suspect {
				level = zerolog.WarnLevel
			}
			tally(h.log.WithLevel(level), &p.Tally).Str("id", p.ID).Str("name", p.Name).Bool("left", p.Left).Bool("suspect", p.Suspect).Msg("shadow report of a player")
		}
	}
}

func tally(e *zerolog.Event, t *room.Tally) *zerolog.Event {
	centimetres := func(metres float64) float64 { return math.Round(metres*100) / 100 }
	return e.Int("confirmed", t.Confirmed).Int("overclaimed", t.Overclaimed).Int("missed", t.Missed).Int("wild", t.Wild).
		Float64("miss_mean_m", centimetres(t.MissMean)).Float64("miss_max_m", centimetres(t.MissMax)).
		Int("baseless", t.Baseless).Int("unclaimed", t.Unclaimed).Int("refused_shots", t.RefusedShots).Int("refused_poses", t.RefusedPoses)
}

func (h *host) judged(v *room.Verdict) {
	if e := h.log.Trace(); e.Enabled() {
		e.Int64("tick", int64(v.Ack.Tick)).Uint8("player", uint8(v.Shooter)).Uint16("shot", uint16(v.Ack.Shot)).
			Stringer("result", v.Ack.Result).Uint8("target", uint8(v.Ack.Target)).Int("damage", v.Ack.Damage).
			Stringer("rewind", h.room.Rate().Duration(v.Ack.Rewind)).Stringer("clamp", v.Ack.Clamp).Msg("shot")
	}
}

// refused logs the first refusal of each kind on a connection. The rest are in
// the counts when it leaves.
func (h *host) refused(c *room.Conn, why room.Refusal) {
	if !why.Routine() && c.Refusals()[why] == 1 {
		about(h.log.Warn(), c).Stringer("reason", why).Msg("refused a message")
	}
}

func about(e *zerolog.Event, c *room.Conn) *zerolog.Event {
	if id, name := c.Player(); name != "" {
		return e.Uint8("player", uint8(id)).Str("name", name)
	}
	return e
}

func counts(refusals room.Refusals) *zerolog.Event {
	dict := zerolog.Dict()
	for why, count := range refusals {
		if count > 0 {
			dict.Uint64(room.Refusal(why).String(), count)
		}
	}
	return dict
}
