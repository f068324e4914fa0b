package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level/importer"
)

type levelCmd struct {
	Check levelCheckCmd `cmd:"" help:"Import a level and report what the server would make of it."`
	Cast  levelCastCmd  `cmd:"" help:"Read rays from stdin, \"ox oy oz dx dy dz\" a line, and print the distance of each or \"miss\"."`
}

// levelSource is a level file, a game's level, or a level file with a game's markup.
type levelSource struct {
	File  string           `arg:"" optional:"" help:"A .glb, .gltf or .obj file. With --game, the default is the game's level."`
	Game  string           `placeholder:"NAME|FILE" help:"Read the level with this game's markup."`
	Level string           `placeholder:"FILE" help:"The same as the argument."`
	Scale *float64         `placeholder:"S" help:"Metres in one unit of the file (default 1, or the game's)."`
	Up    *importer.UpAxis `placeholder:"y|z" help:"The axis of the file that points up (default y, or the game's)."`
}

func (s *levelSource) options() (game.Options, error) {
	name, err := gameOf(s.Game)
	if err != nil {
		return game.Options{}, err
	}
	flags := gameFlags{Game: name, Level: cmp.Or(s.File, s.Level), Scale: s.Scale, Up: s.Up}
	switch {
	case s.File != "" && s.Level != "":
		return game.Options{}, errors.New("name the level file once: as the argument, or with --level")
	case flags.Level == "" && s.Game == "":
		return game.Options{}, errors.New("name a level file, or a game with --game")
	case strings.EqualFold(filepath.Ext(flags.Level), ".toml"):
		return game.Options{}, fmt.Errorf("%q is not a level: give a game file with --game", flags.Level)
	}
	if game.HasLevelFile(name, flags.Level) { // which is then read with the game's scale and up axis
		flags.Level = ""
	}
	return flags.options()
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
	round := func(x float64) float64 { return math.Round(x*1000)/1000 + 0 } // the sum turns -0 into 0
	return [3]float64{round(v.X), round(v.Y), round(v.Z)}
}
