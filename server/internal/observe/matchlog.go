package observe

import (
	"errors"
	"math"
	"time"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// MatchLogHooks returns hooks that log a room's kills, shots, results and refused placements.
func MatchLogHooks(log zerolog.Logger, r *room.Room) room.Hooks {
	m := &matchLog{log: log, room: r}
	return room.Hooks{Killed: m.killed, MatchEnded: m.matchEnded, Judged: m.judged, Failed: m.failed, Logged: m.logged}
}

// matchLog belongs to its room's goroutine.
type matchLog struct {
	log       zerolog.Logger
	room      *room.Room
	failedDue sim.Tick // when a refused call may next be logged
	linesDue  sim.Tick // when the count of the rules' lines starts again
	lines     int
}

func (m *matchLog) killed(kill message.Kill) {
	m.log.Debug().
		Int64("tick", int64(kill.Tick)).
		Uint8("killer", uint8(kill.Killer)).
		Uint8("victim", uint8(kill.Victim)).
		Str("weapon", m.room.Game().WeaponName(kill.Weapon)).
		Msg("kill")
}

func (m *matchLog) matchEnded(end message.MatchEnd) {
	line := m.log.Info()
	if end.Team != sim.NoTeam {
		line.Uint8("winning_team", uint8(end.Team))
	}
	if end.Player != sim.Nobody {
		line.Str("winner", m.room.Name(end.Player))
	}
	line.Msg("match over")
	m.logShadowReport()
}

func (m *matchLog) logShadowReport() {
	report := m.room.Report()
	if report.Judge != message.ShadowJudge {
		return
	}
	withTally(m.log.Info(), &report.Tally).Str("advice", report.Advice).Str("reason", report.Reason).Msg("shadow report")
	for _, player := range report.Players {
		level := zerolog.InfoLevel
		if player.Suspect {
			level = zerolog.WarnLevel
		}
		withTally(m.log.WithLevel(level), &player.Tally).
			Str("id", player.ID).
			Str("name", player.Name).
			Bool("left", player.Left).
			Bool("suspect", player.Suspect).
			Msg("shadow report of a player")
	}
}

func withTally(line *zerolog.Event, t *room.Tally) *zerolog.Event {
	toCentimetre := func(metres float64) float64 { return math.Round(metres*100) / 100 }
	return line.
		Int("confirmed", t.Confirmed).
		Int("overclaimed", t.Overclaimed).
		Int("missed", t.Missed).
		Int("wild", t.Wild).
		Float64("miss_mean_m", toCentimetre(t.MissMean)).
		Float64("miss_max_m", toCentimetre(t.MissMax)).
		Int("baseless", t.Baseless).
		Int("unclaimed", t.Unclaimed).
		Int("refused_shots", t.RefusedShots).
		Int("refused_poses", t.RefusedPoses)
}

func (m *matchLog) judged(v *verdict.Verdict) {
	line := m.log.Trace()
	if !line.Enabled() { // the sentence would allocate
		return
	}
	line.
		Int64("number", v.Number).
		Int64("tick", int64(v.Tick)).
		Uint8("player", uint8(v.Shooter.Body)).
		Str("result", string(v.Result())).
		Str("finding", string(v.Finding())).
		Str("verdict", v.Sentence(m.room.Game())).
		Msg("shot")
}

// failed logs at most once a second, since a faulty mover fails in every tick.
func (m *matchLog) failed(err error) {
	now := m.room.Now()
	if now < m.failedDue {
		return
	}
	m.failedDue = now + m.room.Rate().Ticks(time.Second)
	if thrown, ok := errors.AsType[scriptError](err); ok {
		m.log.Error().Err(err).Strs("stack", thrown.Stack()).Msg("the script threw an error")
		return
	}
	m.log.Warn().Err(err).Msg("refused a change to the match")
}

// scriptError is an error that a script has thrown.
type scriptError interface {
	error
	Stack() []string
}

// The bounds on what the rules log.
const (
	maxRulesLines     = 20 // a second
	maxRulesLineBytes = 2048
)

func (m *matchLog) logged(text string) {
	if now := m.room.Now(); now >= m.linesDue {
		m.linesDue = now + m.room.Rate().Ticks(time.Second)
		m.lines = 0
	}
	m.lines++
	if m.lines <= maxRulesLines {
		m.log.Info().Str("text", text[:min(len(text), maxRulesLineBytes)]).Msg("the rules say")
	} else if m.lines == maxRulesLines+1 {
		m.log.Warn().Int("limit", maxRulesLines).Msg("the rules log too many lines a second, so some are dropped")
	}
}
