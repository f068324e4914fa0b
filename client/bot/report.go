package bot

import (
	"cmp"
	"time"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// Report is what one or more bots saw of their own play.
type Report struct {
	Joined int
	Played time.Duration // summed over the bots

	Shots, Acks, Clamped int
	Results              [256]int // of the acks, indexed by weapons.Result
	Landings             int      // of projectiles that hurt the body they met
	Matches              int      // seen to their end, by the bot that saw the most
	Warning              string
	Kills, Deaths        int
	Falls                int // deaths with no killer, as below the kill plane
	Pickups              int // that they took
	Captures             int // by which their player field "captures" rose

	core.Stats
}

// Plus returns the report of the bots of both r and s.
func (r Report) Plus(s Report) Report {
	for result, count := range s.Results {
		r.Results[result] += count
	}
	return Report{
		Joined:   r.Joined + s.Joined,
		Played:   r.Played + s.Played,
		Shots:    r.Shots + s.Shots,
		Acks:     r.Acks + s.Acks,
		Clamped:  r.Clamped + s.Clamped,
		Results:  r.Results,
		Landings: r.Landings + s.Landings,
		Matches:  max(r.Matches, s.Matches),
		Warning:  cmp.Or(r.Warning, s.Warning),
		Kills:    r.Kills + s.Kills,
		Deaths:   r.Deaths + s.Deaths,
		Falls:    r.Falls + s.Falls,
		Pickups:  r.Pickups + s.Pickups,
		Captures: r.Captures + s.Captures,
		Stats:    r.Stats.Plus(s.Stats),
	}
}

// reporter keeps one bot's report and writes its log.
type reporter struct {
	client *client.Client
	log    zerolog.Logger
	report Report

	joinedAt, loggedAt time.Duration
	captures           int // its field in the last frame, which a new match resets
}

func (rep *reporter) addFrame(now time.Duration, f *core.Frame) {
	r := &rep.report
	r.Stats = rep.client.Stats()
	r.Shots += len(f.Fired)
	for i := range f.Settled {
		rep.addShot(&f.Settled[i])
	}
	for _, event := range f.Events {
		rep.addEvent(event)
	}
	if !f.Ready {
		return
	}
	if r.Joined == 0 {
		r.Joined = 1
		rep.joinedAt = now
	}
	captures := rep.client.PlayerField(f.Self.ID, "captures").Int()
	r.Captures += max(captures-rep.captures, 0)
	rep.captures = captures
	r.Played = now - rep.joinedAt
	if now-rep.loggedAt >= time.Second {
		rep.loggedAt = now
		pos := f.Self.Pose.Pos
		rep.log.Info().Floats64("pos", []float64{pos.X, pos.Y, pos.Z}).Int("health", f.Self.Health).
			Int("upds", r.UpdBytes.Count).Int("syncs", r.SyncBytes.Count).Int("corrections", r.Correction.Count).
			Float64("rtt_ms_mean", 1000*r.RTT.Mean()).Float64("input_age_ms_mean", 1000*r.InputAge.Mean()).
			Float64("facing_error_deg_mean", r.FacingError.Mean()).Float64("correction_m_max", r.Correction.Max).Msg("stats")
	}
}

func (rep *reporter) addShot(s *core.Shot) {
	r := &rep.report
	ack := &s.Ack
	r.Acks++
	r.Results[ack.Result]++
	if ack.Clamp != history.Unclamped {
		r.Clamped++
	}
	rep.log.Info().Uint16("shot", uint16(s.ID)).Int64("tick", int64(ack.Tick)).
		Stringer("predicted", s.Predicted.Result).Stringer("result", ack.Result).Bool("surprise", s.Surprise()).
		Uint8("target", uint8(ack.Target)).Int("damage", ack.Damage).Stringer("clamp", ack.Clamp).
		Dur("rewind_ms", rep.client.Welcome().Game.TickRate.Duration(ack.Rewind)).Msg("shot")
}

func (rep *reporter) addEvent(addEvent message.Event) {
	w := rep.client.Welcome()
	switch e := addEvent.(type) {
	case *message.Goodbye:
		rep.log.Info().Str("text", e.Text).Msg("goodbye")
	case *message.Welcome:
		rep.log.Info().Uint8("player", uint8(e.You)).Str("game", e.Game.Name).Msg("welcome")
		rep.report.Warning = rep.client.Warning()
		if rep.report.Warning != "" {
			rep.log.Warn().Msg(rep.report.Warning)
		}
	case *message.Landed:
		if e.Shooter == w.You && e.Result == weapons.Hit {
			rep.report.Landings++
		}
	case *message.Pickup:
		if e.Body == w.You && int(e.Kind) < len(w.Game.Entities) {
			rep.report.Pickups++
			rep.log.Info().Int64("tick", int64(e.Tick)).Str("kind", w.Game.Entities[e.Kind].Name).Msg("pickup")
		}
	case *message.MatchEnd:
		rep.report.Matches++
		rep.log.Info().Uint8("team", uint8(e.Team)).Uint8("player", uint8(e.Player)).Msg("match over")
	case *message.Kill:
		switch {
		case e.Victim == w.You:
			rep.report.Deaths++
			if e.Killer == sim.Nobody {
				rep.report.Falls++
			}
		case e.Killer == w.You && e.Scored:
			rep.report.Kills++
		default:
			return
		}
		rep.log.Info().Int64("tick", int64(e.Tick)).Uint8("killer", uint8(e.Killer)).Uint8("victim", uint8(e.Victim)).Msg("kill")
	}
}
