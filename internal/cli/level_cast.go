package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/level/importer"
)

type levelCastCmd struct {
	levelSource
	As castAs `default:"body" placeholder:"body|shot|sight" help:"Stop at what blocks a body (the default), a shot or sight."`
}

// castAs is the one thing that rays are cast as.
type castAs level.Blocks

func (a *castAs) UnmarshalText(text []byte) error {
	one, _ := level.BlocksNamed(string(text))
	if len(one.Names()) != 1 {
		return fmt.Errorf("must be body, shot or sight, not %.40q", text)
	}
	*a = castAs(one)
	return nil
}

// load returns the level as the game would have it. Without a game, the file is only imported.
func (c *levelCastCmd) load(con console) (*level.Level, error) {
	opts, err := c.options()
	if err != nil {
		return nil, err
	}
	if opts.Game == "" {
		return importer.LoadWith(opts.Level, importer.Options{Scale: cmp.Or(opts.Scale, 1), Up: *cmp.Or(opts.Up, new(importer.YUp))})
	}
	l, warnings, err := game.LoadLevel(con.app.options(opts))
	warn(con, warnings)
	return l, err
}

func (c *levelCastCmd) Run(con console) error {
	l, err := c.load(con)
	if err != nil {
		return err
	}
	l = l.For(level.Blocks(c.As))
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
