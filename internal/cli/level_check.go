package cli

import (
	"cmp"
	"fmt"
	"math"
	"strings"
)

type levelCheckCmd struct {
	levelSource
	JSON bool `help:"Print one JSON object."`
}

type levelReport struct {
	Triangles   int           `json:"triangles"`
	Spawns      int           `json:"spawns"`
	SpawnSource string        `json:"spawn_source"`
	Hash        string        `json:"hash"`
	Min         [3]float64    `json:"bounds_min"`
	Max         [3]float64    `json:"bounds_max"`
	KillZ       float64       `json:"kill_z"`
	SpawnPoints []spawnReport `json:"spawn_points"`
	markupReport
	Warnings []string `json:"warnings"`
}

type spawnReport struct {
	Pos  [3]float64 `json:"pos"`
	Yaw  float64    `json:"yaw"`
	Team int        `json:"team"`
}

func (c *levelCheckCmd) Run(con console) error {
	opts, err := c.options()
	if err != nil {
		return err
	}
	cfg, err := con.app.Load(opts)
	if err != nil {
		return err
	}
	l := cfg.Level
	if cfg.Legacy != nil {
		l = cmp.Or(cfg.Legacy.Maps[0].Level, l)
	}
	report := levelReport{
		Triangles:    l.Len(),
		Spawns:       len(cfg.Spawns),
		SpawnSource:  "found",
		Hash:         l.Hash().String(),
		Min:          millimetres(l.Bounds().Min),
		Max:          millimetres(l.Bounds().Max),
		KillZ:        l.KillZ(),
		markupReport: reportMarkup(l),
	}
	report.Warnings = warn(con, cfg.Warnings)
	if len(l.Spawns()) > 0 {
		report.SpawnSource = "authored"
	}
	for _, s := range cfg.Spawns {
		report.SpawnPoints = append(report.SpawnPoints, spawnReport{millimetres(s.Pos), s.Yaw.Radians(), int(cfg.SpawnTeams[s])})
	}

	size := l.Bounds().Max.Sub(l.Bounds().Min)
	table := []row{
		line("triangles", "%d", report.Triangles),
		line("size", "%.2f x %.2f x %.2f m", size.X, size.Y, size.Z),
		line("bounds", "%.2f to %.2f", report.Min, report.Max),
		line("kill plane", "z = %.2f", report.KillZ),
		line("spawns", "%d, %s%s", report.Spawns, report.SpawnSource, report.spawnsByTeam()),
		line("hash", "%s", report.Hash),
	}
	return show(con.out, c.JSON, report, append(table, report.rows()...)...)
}

// spawnsByTeam returns the end of a line, which is empty if no spawn has a team.
func (r *levelReport) spawnsByTeam() string {
	var counts [math.MaxUint8 + 1]int
	for _, s := range r.SpawnPoints {
		counts[s.Team]++
	}
	var text strings.Builder
	for team, count := range counts {
		if team > 0 && count > 0 {
			fmt.Fprintf(&text, ", %d for team %d", count, team)
		}
	}
	return text.String()
}
