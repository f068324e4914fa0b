package cli

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/script"
)

type gameCmd struct {
	Check gameCheckCmd `cmd:"" help:"Find the mistakes in a game file, and sum it up."`
	Test  gameTestCmd  `cmd:"" help:"Run a game's *.test.ts files against real clients, in virtual time."`
	Show  gameShowCmd  `cmd:"" help:"Print a game as TOML, to start your own from."`
}

type gameName struct {
	Game string `arg:"" name:"name|file" help:"deathmatch, teams, coop, ctf, air, aavs, heli, or a game file."`
}

type gameCheckCmd struct {
	gameName
	characterFlag
	JSON bool `help:"Print one JSON object."`
}

type gameReport struct {
	Name      string   `json:"name"`
	Dialect   string   `json:"dialect"`
	Judge     string   `json:"judge"`
	TickRate  int      `json:"tick_rate"`
	Triangles int      `json:"triangles"`
	Spawns    int      `json:"spawns"`
	Bodies    []string `json:"bodies"`
	Weapons   []string `json:"weapons"`
	MaxRTT    *int64   `json:"max_rtt_ms,omitempty"`      // in the binary dialect
	Budget    int      `json:"snapshot_budget,omitempty"` // likewise
	Sight     bool     `json:"sight"`
	MaxPing   int64    `json:"max_ping_ms"`
	TeamSize  int      `json:"team_size,omitempty"` // in the legacy dialect
	Maps      []string `json:"maps,omitempty"`
	Script    string   `json:"script,omitempty"`
	NeedsGo   []string `json:"needs_go"`
	Warnings  []string `json:"warnings"`

	Characters []bodyCharacter `json:"characters,omitempty"`
	Traits     []weaponTraits  `json:"weapon_traits,omitempty"`
	Earshot    *earshotReport  `json:"earshot,omitempty"`
	entitiesReport
	handlingReport
	watchingReport
	roomReport
}

func (c *gameCheckCmd) Run(con console) error {
	cfg, err := con.app.Load(game.Options{Game: c.Game, Character: c.Character})
	if err != nil {
		return err
	}
	g := &cfg.Game
	r := gameReport{
		Name:      g.Name,
		Judge:     cfg.Judge.String(),
		TickRate:  int(g.TickRate),
		Triangles: cfg.Level.Len(),
		Spawns:    len(cfg.Spawns),
		MaxPing:   cfg.MaxPing.Milliseconds(),
		NeedsGo:   []string{},
	}
	for _, model := range cfg.Models.Of(cfg.Levels()...) {
		if !model.Public {
			_, warnings := model.Pack()
			cfg.Warnings = append(cfg.Warnings, warnings...)
		}
	}
	r.Warnings = warn(con, cfg.Warnings)
	dialectRows := r.addDialect(&cfg)
	if cfg.Rules == nil {
		r.NeedsGo = append(r.NeedsGo, "its rules")
	}
	for _, kind := range g.Kinds {
		r.Bodies = append(r.Bodies, kind.Name)
		if _, err := cfg.Movers.New(kind.Mover); err != nil {
			r.NeedsGo = append(r.NeedsGo, fmt.Sprintf("the mover %q", kind.Mover.Name))
		}
	}
	if len(r.NeedsGo) == 0 {
		if err := script.Trial(cfg); err != nil {
			return err
		}
	}
	for _, weapon := range g.Weapons {
		r.Weapons = append(r.Weapons, weapon.Name)
	}
	table := []row{
		line("game", "%q, at %d ticks a second", r.Name, r.TickRate),
		line("dialect", "%s", r.Dialect),
		line("judge", "%s", r.Judge),
		line("level", "%d triangles, %d spawns", r.Triangles, r.Spawns),
		line("bodies", "%q", r.Bodies),
		line("weapons", "%q", r.Weapons),
	}
	r.Script = script.Path(&cfg)
	if r.Script != "" {
		table = append(table, line("script", "%q", r.Script))
	}
	table = append(table, r.addMaps(&cfg)...)
	traits, traitRows := reportTraits(g.Weapons, cfg.Level)
	r.Traits = traits
	table = append(table, traitRows...)
	characters, characterRows := reportCharacters(g.Kinds)
	r.Characters = characters
	table = append(table, characterRows...)
	r.entitiesReport = reportEntities(&cfg)
	table = append(table, r.entityRows()...)
	r.handlingReport = reportHandling(g)
	table = append(table, r.handlingRows()...)
	earshot, earshotRows := reportEarshot(&cfg)
	r.Earshot = earshot
	table = append(table, earshotRows...)
	table = append(table, dialectRows...)
	table = append(table, r.addWatching(&cfg)...)
	r.roomReport = reportRoom(&cfg)
	table = append(table, r.roomRows()...)
	if cfg.MaxPing > 0 {
		table = append(table, line("ping gate", "turns away a round trip of %v or more", cfg.MaxPing))
	}
	if len(r.NeedsGo) > 0 {
		table = append(table, line("needs Go for", "%s", strings.Join(r.NeedsGo, ", ")))
	}
	return show(con.out, c.JSON, r, table...)
}

// addDialect fills in what depends on the dialect, and returns the rows for it.
func (r *gameReport) addDialect(cfg *room.Config) []row {
	if cfg.Legacy == nil {
		r.Dialect = "binary"
		r.Sight = cfg.Culls()
		sight := "off: every body is sent to every player"
		if r.Sight {
			sight = "on: players are sent only the bodies that they could see"
		}
		r.MaxRTT = new(cfg.Game.MaxRTT().Milliseconds())
		r.Budget = cmp.Or(cfg.SnapshotBudget, room.DefaultSnapshotBudget)
		return []row{
			line("highest RTT", "%d ms unclamped, with a rewind cap of %v", *r.MaxRTT, cfg.Game.MaxRewind),
			line("sight", "%s", sight),
			line("snapshots", "%d bytes a second for each client, beyond which far bodies are sent less often", r.Budget),
		}
	}
	r.Dialect = "legacy"
	r.TeamSize = cfg.Legacy.TeamSize
	if first := cfg.Legacy.Maps[0].Level; first != nil {
		r.Triangles = first.Len()
	}
	for _, m := range cfg.Legacy.Maps {
		r.Maps = append(r.Maps, m.Name)
	}
	return []row{line("teams", "%dv%d", r.TeamSize, r.TeamSize), line("maps", "%q", r.Maps)}
}

type gameShowCmd struct{ gameName }

func (c *gameShowCmd) Run(con console) error {
	name, err := gameOf(c.Game)
	if err != nil {
		return err
	}
	if _, err := con.app.Load(game.Options{Game: name}); err != nil {
		return err
	}
	text, err := game.Source(name)
	if err == nil {
		_, err = io.WriteString(con.out, strings.Map(dropControl, string(text)))
	}
	return err
}

// dropControl drops the controls that TOML lets into a comment, and a terminal would act on.
func dropControl(r rune) rune {
	if r != '\t' && r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
		return -1
	}
	return r
}
