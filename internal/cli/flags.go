package cli

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim/level/importer"
	"github.com/hindsight/hindsight/transport/message"
)

// gameFlags choose what a room plays.
type gameFlags struct {
	Game string `default:"deathmatch" placeholder:"NAME|FILE" help:"deathmatch (default), teams, coop, ctf, air, aavs, heli, or a game file."`

	Level string           `placeholder:"FILE" help:"A .glb, .gltf or .obj level, in place of the game's."`
	Scale *float64         `placeholder:"S" help:"Metres in one unit of the level file."`
	Up    *importer.UpAxis `placeholder:"y|z" help:"The axis of the level file that points up."`
	Judge *message.Judge   `placeholder:"server|client|shadow" help:"Who decides hits, in place of the game's judge."`
	Sight room.Sight       `placeholder:"on|off" help:"Send each player only what it could see, in place of the game's setting."`
	characterFlag

	app App // loads the games
}

// AfterApply is called by the parser.
func (f *gameFlags) AfterApply(con console) error {
	f.app = con.app
	return nil
}

type characterFlag struct {
	Character string `placeholder:"FILE" help:"A rigged .glb, .gltf or .vrm, or \"figure\", for every body that walks."`
}

func (f *gameFlags) load() (room.Config, error) {
	opts, err := f.options()
	if err != nil {
		return room.Config{}, err
	}
	return f.app.Load(opts)
}

func (f *gameFlags) options() (game.Options, error) {
	opts := game.Options{Game: f.Game, Level: f.Level, Up: f.Up, Judge: f.Judge, Character: f.Character, Sight: f.Sight}
	if f.Scale != nil {
		opts.Scale = *f.Scale
		if !(opts.Scale > 0) {
			return game.Options{}, fmt.Errorf("--scale is %v, and must be above 0", opts.Scale)
		}
	}
	return opts, nil
}

// arguments returns the flags as another process would be given them.
func (f *gameFlags) arguments() []string {
	args := []string{"--game=" + f.Game, "--level=" + f.Level, "--character=" + f.Character}
	if f.Scale != nil {
		args = append(args, fmt.Sprint("--scale=", *f.Scale))
	}
	if f.Sight != room.SightAuto {
		args = append(args, "--sight="+f.Sight.String())
	}
	if f.Up != nil {
		args = append(args, fmt.Sprint("--up=", *f.Up))
	}
	if f.Judge != nil {
		args = append(args, fmt.Sprint("--judge=", *f.Judge))
	}
	return args
}

// percent is a flag typed as 5 or as 5%.
type percent float64

func (p *percent) UnmarshalText(text []byte) error {
	n, err := strconv.ParseFloat(strings.TrimSuffix(string(text), "%"), 64)
	if err != nil {
		return fmt.Errorf("%q is not a percentage, such as 2.5", text)
	}
	*p = percent(n)
	return nil
}

// byteSize is a flag of bytes, typed as 500MB or 1.5 GiB.
type byteSize int64

func (s *byteSize) UnmarshalText(text []byte) error {
	digits := strings.TrimRightFunc(string(text), unicode.IsLetter)
	unit := strings.ToLower(string(text[len(digits):]))
	bytesIn := map[string]float64{
		"b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40,
	}
	n, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
	n *= bytesIn[unit]
	if err != nil || !(n >= 1 && n <= 1e18) {
		return fmt.Errorf("%q is not a size above 0 with its unit, such as 500MB or 2GiB", text)
	}
	*s = byteSize(n)
	return nil
}

func inRange[T ~int | ~int64 | ~float64](flag string, value, lo, hi T) error {
	if value >= lo && value <= hi {
		return nil
	}
	return fmt.Errorf("%s is %v, and must be from %v to %v", flag, value, lo, hi)
}
