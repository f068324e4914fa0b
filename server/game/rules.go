package game

import (
	"fmt"
	"time"

	"github.com/hindsight/hindsight/server/internal/terminal"
	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/legacy"
	"github.com/hindsight/hindsight/weapons"
)

// The modes, in the order of their names in readRules.
const (
	deathmatch = iota
	elimination
	coop
	ctf
	custom
)

func (f *file) readRules(t *table) {
	cfg := &f.cfg
	g := &cfg.Game
	var mode uint8
	if f.isLegacy() {
		mode = elimination
	}
	known := []string{"deathmatch", "elimination", "coop", "ctf", "custom"}
	choice(t, "mode", &mode, known...)
	unknownMode := t.has("mode") && t.values["mode"] != known[mode]
	t.lenient = f.unknownDialect || unknownMode
	if f.isLegacy() && mode != elimination {
		t.fail("mode", `must be "elimination" with dialect = "legacy"`)
		t.lenient = true
	}
	cfg.Mode = known[mode]
	t.depends = fmt.Sprintf(", with mode = %q,", known[mode])
	f.onlyBinary(t, "solid_bodies", "turn_rate", "resume")
	f.readScript(t)
	t.flag("friendly_fire", &cfg.FriendlyFire)
	t.flag("trades", &cfg.Trades)
	t.flag("solid_bodies", &g.Physics.Solid)
	t.flag("team_voice", &cfg.TeamVoice)
	t.duration("resume", &cfg.Resume)
	t.radians("turn_rate", &g.Physics.TurnRate, 50_000)

	switch mode {
	case deathmatch:
		cfg.Rules = f.readDeathmatch(t)
	case elimination:
		cfg.Rules = f.readElimination(t)
	case coop:
		cfg.Rules = f.readCoop(t)
	case ctf:
		cfg.Rules = f.readCaptureTheFlag(t)
	case custom:
	}
}

// readRole reads the keys that name a body and a loadout.
func (f *file) readRole(t *table, prefix string, kind, loadout *uint8) {
	g := &f.cfg.Game
	choice(t, prefix+"body", kind, names(g.Kinds, func(k sim.Kind) string { return k.Name })...)
	choice(t, prefix+"loadout", loadout, names(g.Loadouts, func(l weapons.Loadout) string { return l.Name })...)
}

func (f *file) readDeathmatch(t *table) func() room.Rules {
	m := modes.Deathmatch{RespawnDelay: 2 * time.Second, Intermission: 5 * time.Second}
	f.readRole(t, "", &m.Kind, &m.Loadout)
	f.player = m.Kind
	t.duration("respawn_delay", &m.RespawnDelay)
	integerBetween(t, "kill_limit", &m.KillLimit, 0, 1_000_000)
	t.duration("time_limit", &m.TimeLimit)
	t.duration("intermission", &m.Intermission)
	return func() room.Rules { return new(m) }
}

func (f *file) readElimination(t *table) func() room.Rules {
	m := modes.Elimination{
		TeamSize:     5,
		MinPlayers:   2,
		RoundsToWin:  3,
		Countdown:    2500 * time.Millisecond,
		DrawGrace:    800 * time.Millisecond,
		RoundDelay:   3200 * time.Millisecond,
		Intermission: 5 * time.Second,
	}
	seats := room.MaxPlayers
	if f.isLegacy() {
		seats = legacy.MaxSeats
		m.TeamSize = 1
		m.Unattended = true
	}
	integerBetween(t, "team_size", &m.TeamSize, 1, seats/2)
	m.TeamSize = min(m.TeamSize, seats/2) // reading goes on after a mistake, and makes a spawn for each slot
	if f.isLegacy() {
		f.legacy.TeamSize = m.TeamSize
		m.MinPlayers = 2 * m.TeamSize
	}
	f.readRole(t, "", &m.Sides[0].Kind, &m.Sides[0].Loadout)
	m.Sides[1] = m.Sides[0]
	f.readTeams(t, &m)
	f.player = m.Sides[0].Kind
	integerBetween(t, "min_players", &m.MinPlayers, 2, 2*m.TeamSize)
	integerBetween(t, "rounds_to_win", &m.RoundsToWin, 1, 1000)
	t.duration("countdown", &m.Countdown)
	t.duration("round_time", &m.RoundTime)
	t.duration("draw_grace", &m.DrawGrace)
	t.duration("round_delay", &m.RoundDelay)
	t.duration("intermission", &m.Intermission)
	return func() room.Rules { return new(m) }
}

func (f *file) readCoop(t *table) func() room.Rules {
	m := modes.Coop{
		Waves:        3,
		FirstWave:    4,
		WaveGrowth:   2,
		WaveDelay:    3 * time.Second,
		RespawnDelay: 5 * time.Second,
		Intermission: 5 * time.Second,
	}
	f.readRole(t, "", &m.Kind, &m.Loadout)
	f.player = m.Kind
	f.readRole(t, "enemy_", &m.EnemyKind, &m.EnemyLoadout)
	integerBetween(t, "waves", &m.Waves, 1, 1000)
	integerBetween(t, "first_wave", &m.FirstWave, 1, 1000)
	integerBetween(t, "wave_growth", &m.WaveGrowth, 0, 1000)
	t.duration("wave_delay", &m.WaveDelay)
	t.duration("respawn_delay", &m.RespawnDelay)
	t.duration("intermission", &m.Intermission)
	return func() room.Rules {
		rules := m
		rules.Graph = f.graph()
		rules.Graphs = f.graphsOfMaps()
		return &rules
	}
}

func (f *file) readCaptureTheFlag(t *table) func() room.Rules {
	m := modes.CaptureTheFlag{
		CaptureLimit: 3,
		RoundsToWin:  1,
		ReturnDelay:  20 * time.Second,
		RespawnDelay: 4 * time.Second,
		RoundDelay:   3200 * time.Millisecond,
		Intermission: 5 * time.Second,
	}
	f.readRole(t, "", &m.Kind, &m.Loadout)
	f.player = m.Kind
	f.needsFlags = true
	integerBetween(t, "capture_limit", &m.CaptureLimit, 0, 1000)
	integerBetween(t, "rounds_to_win", &m.RoundsToWin, 1, 1000)
	t.duration("time_limit", &m.TimeLimit)
	t.duration("return_delay", &m.ReturnDelay)
	t.duration("respawn_delay", &m.RespawnDelay)
	t.duration("round_delay", &m.RoundDelay)
	t.duration("intermission", &m.Intermission)
	return func() room.Rules { return new(m) }
}

// checkFlags comes after the entities are placed.
func (f *file) checkFlags() error {
	if !f.needsFlags {
		return nil
	}
	if err := modes.CheckFlags(&f.cfg); err != nil {
		return f.doc.errorAt(".rules.mode", terminal.Escape(err.Error()))
	}
	return nil
}
