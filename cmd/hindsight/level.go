package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level/importer"
)

type levelCmd struct {
	Check levelCheckCmd `cmd:"" help:"Import a level and report what the server would make of it."`
	Cast  levelCastCmd  `cmd:"" help:"Read rays from stdin, \"ox oy oz dx dy dz\" a line, and print the distance of each or \"miss\"."`
}

type levelFile struct {
	File  string          `arg:"" help:"A .glb, .gltf or .obj file."`
	Scale float64         `default:"1" help:"Metres in one unit of the file."`
	Up    importer.UpAxis `placeholder:"y|z" help:"The axis of the file that points up (default y)."`
}

type levelCheckCmd struct {
	levelFile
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
	Warnings    []string      `json:"warnings"`
}

type spawnReport struct {
	Pos [3]float64 `json:"pos"`
	Yaw float64    `json:"yaw"`
}

func (c *levelCheckCmd) Run(con console) error {
	if c.File == "" {
		return errors.New("the level file's name is empty")
	}
	flags := gameFlags{Level: c.File, Scale: &c.Scale, Up: &c.Up}
	cfg, err := flags.load()
	if err != nil {
		return err
	}
	l := cfg.Level
	size := l.Bounds().Max.Sub(l.Bounds().Min)
	extent := fmt.Sprintf("%.2f x %.2f x %.2f m", size.X, size.Y, size.Z)
	report := levelReport{
		Triangles:   l.Len(),
		Spawns:      len(cfg.Spawns),
		SpawnSource: "found",
		Hash:        l.Hash().String(),
		Min:         millimetres(l.Bounds().Min),
		Max:         millimetres(l.Bounds().Max),
		KillZ:       l.KillZ(),
	}
	report.Warnings = warn(con, cfg.Warnings)
	if len(l.Spawns()) > 0 {
		report.SpawnSource = "authored"
	}
	for _, s := range cfg.Spawns {
		report.SpawnPoints = append(report.SpawnPoints, spawnReport{millimetres(s.Pos), s.Yaw.Radians()})
	}

	if c.JSON {
		return json.NewEncoder(con.out).Encode(report)
	}
	_, err = fmt.Fprintf(con.out, `triangles   %d
size        %s
bounds      %.2f to %.2f
kill plane  z = %.2f
spawns      %d, %s
hash        %s
`, report.Triangles, extent, report.Min, report.Max, report.KillZ, report.Spawns, report.SpawnSource, report.Hash)
	return err
}

// warn prints a game's warnings, and returns them as a list that is never null in JSON.
func warn(con console, warnings []string) []string {
	for _, warning := range warnings {
		_, _ = fmt.Fprintln(con.err, "warning:", warning)
	}
	return append([]string{}, warnings...)
}

// millimetres rounds a point in metres to whole millimetres.
func millimetres(v geom.Vec3) [3]float64 {
	round := func(x float64) float64 { return math.Round(x*1000) / 1000 }
	return [3]float64{round(v.X), round(v.Y), round(v.Z)}
}

type levelCastCmd struct{ levelFile }

func (c *levelCastCmd) Run(con console) error {
	l, err := importer.LoadWith(c.File, importer.Options{Scale: c.Scale, Up: c.Up})
	if err != nil {
		return err
	}
	lines := bufio.NewScanner(con.in)
	line := 1
	for ; lines.Scan(); line++ {
		columns := strings.Fields(strings.TrimPrefix(lines.Text(), "\uFEFF"))
		if len(columns) == 0 {
			continue
		}
		ray, err := parseRay(columns)
		if err != nil {
			return fmt.Errorf("stdin line %d: %w", line, err)
		}
		answer := "miss"
		if hit, ok := l.Cast(ray, math.Inf(1)); ok {
			answer = strconv.FormatFloat(hit.Distance, 'f', 6, 64)
		}
		if _, err := fmt.Fprintln(con.out, answer); err != nil {
			return err
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("stdin line %d: %w", line, err)
	}
	return nil
}

func parseRay(columns []string) (geom.Ray, error) {
	var n [6]float64
	if len(columns) < len(n) {
		return geom.Ray{}, fmt.Errorf("a ray is 6 numbers, \"ox oy oz dx dy dz\", and this has %d", len(columns))
	}
	for i := range n {
		var err error
		n[i], err = strconv.ParseFloat(columns[i], 64)
		if err != nil || math.IsNaN(n[i]) || math.IsInf(n[i], 0) {
			return geom.Ray{}, fmt.Errorf("%.40q is not a finite number", columns[i])
		}
	}
	// Dividing first keeps the length from overflowing or vanishing.
	longest := max(math.Abs(n[3]), math.Abs(n[4]), math.Abs(n[5]))
	if longest == 0 {
		return geom.Ray{}, errors.New("the direction is zero")
	}
	dir := geom.Vec3{X: n[3] / longest, Y: n[4] / longest, Z: n[5] / longest}
	return geom.Ray{Origin: geom.Vec3{X: n[0], Y: n[1], Z: n[2]}, Dir: dir.Unit()}, nil
}
