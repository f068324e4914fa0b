package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"strings"

	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/character"
	"github.com/hindsight/hindsight/transport/wire"
)

type characterCmd struct {
	Check characterCheckCmd `cmd:"" help:"Fit hitboxes to a rigged file, and say what was guessed."`
}

type characterCheckCmd struct {
	File string `arg:"" help:"A rigged .glb, .gltf or .vrm, or \"figure\" for the built-in one."`

	Picture  string            `placeholder:"FILE.png" help:"Draw the skin and the hitboxes into this file."`
	Height   float64           `placeholder:"METRES" help:"Scale it to this height, as a game does."`
	Facing   character.Axis    `placeholder:"AXIS" help:"The axis of the file that it faces, such as +z or -z."`
	Up       character.Axis    `placeholder:"AXIS" help:"The axis of the file that points up."`
	Clip     map[string]string `placeholder:"KEY=NAME" mapsep:"none" help:"The clip of a motion, such as run=Jog or aim=false; repeatable."`
	Joint    map[string]string `placeholder:"KEY=NAME" mapsep:"none" help:"A joint, such as head=Skull; repeatable."`
	ClipFile []string          `placeholder:"FILE" sep:"none" help:"Another file with clips for the same skeleton; repeatable."`
	JSON     bool              `help:"Print one JSON object."`
}

type characterReport struct {
	character.Report
	Bytes    int      `json:"bytes"` // in a welcome, with every stance
	Warnings []string `json:"warnings"`
}

func (c *characterCheckCmd) Run(con console) error {
	if c.Picture != "" && !strings.EqualFold(filepath.Ext(c.Picture), ".png") {
		return fmt.Errorf("--picture is %q, and must name a .png file", c.Picture)
	}
	for key, name := range c.Clip {
		if name == "false" { // as in a game file
			c.Clip[key] = ""
		}
	}
	options := character.Options{Height: c.Height, Up: c.Up, Facing: c.Facing, Clips: c.Clip, Joints: c.Joint, ClipFiles: c.ClipFile}
	result, err := game.LoadCharacter(c.File, options)
	if err != nil {
		return err
	}
	if c.Picture != "" {
		var picture bytes.Buffer
		if err := png.Encode(&picture, result.Picture()); err != nil {
			return err
		}
		if err := os.WriteFile(c.Picture, picture.Bytes(), 0o644); err != nil {
			return err
		}
	}
	r := characterReport{Report: result.Report(), Bytes: wire.CharacterSize(result.Character), Warnings: warn(con, result.Warnings)}
	return show(con.out, c.JSON, r, r.rows()...)
}

func (r *characterReport) rows() []row {
	guessed := &r.Guessed
	rows := []row{
		line("height", "%.2f m; the file's unit is taken to be %s", r.Height, guessed.Unit),
		line("axes", "up is %s, and it faces %s (%s)", guessed.Up, guessed.Facing, guessed.FacingBy),
		line("hitboxes", "%d, on %d baked joints", len(r.Hitboxes), r.Joints),
		line("fit", "they cover %.0f%% of the skin's outline, and %.0f%% of theirs shows no skin", 100*r.Fit.Covered, 100*r.Fit.Excess),
		line("error", "at most %.1f mm from the true joints", 1000*r.Error),
		line("size", "%d bytes for each client, with every stance", r.Bytes),
		line("clips", "%d", len(r.Clips)),
	}
	for _, clip := range guessed.Clips {
		rows = append(rows, line("  "+clip.Key, "%s", describeClip(clip)))
	}
	rows = append(rows, line("joints", "%d found", len(guessed.Joints)))
	for _, joint := range guessed.Joints {
		rows = append(rows, line("  "+joint.Key, "%q (%s)", joint.Joint, joint.By))
	}
	for _, skin := range guessed.LeftOut {
		rows = append(rows, line("left out", "%q: %s", skin.Name, skin.Reason))
	}
	return rows
}

func describeClip(c character.ClipGuess) string {
	text := fmt.Sprintf("%q (%s)", c.Clip, c.By)
	switch {
	case c.Clip == "":
		text = "made: " + cmp.Or(c.Made, "a pose")
	case c.By == "made":
		text = fmt.Sprintf("made: %q, %s", c.Clip, c.Made)
	case c.Made != "":
		text += ", " + c.Made
	}
	if c.Stride > 0 {
		text += fmt.Sprintf(", %.2f m a cycle", c.Stride)
	}
	return text
}

// bodyCharacter is what `game check` says of a body that has a character.
type bodyCharacter struct {
	Body     string  `json:"body"`
	Hitboxes int     `json:"hitboxes"`
	Clips    int     `json:"clips"`
	Bytes    int     `json:"bytes"`
	Eye      float64 `json:"eye_m"`
	Crouched float64 `json:"crouched_eye_m"`
}

func reportCharacters(kinds []sim.Kind) (report []bodyCharacter, rows []row) {
	for _, kind := range kinds {
		shape := &kind.Shape
		if shape.Character == nil {
			continue
		}
		c := bodyCharacter{
			Body:     kind.Name,
			Hitboxes: len(shape.Hitboxes),
			Clips:    len(shape.Character.Clips),
			Bytes:    wire.CharacterSize(shape.Character),
			Eye:      shape.Eye.Standing,
			Crouched: shape.Eye.Crouched,
		}
		report = append(report, c)
		rows = append(rows, line("character", "%q: %d hitboxes, %d clips in %d bytes; the eye is at %.2f m, and %.2f m in a crouch",
			c.Body, c.Hitboxes, c.Clips, c.Bytes, c.Eye, c.Crouched))
	}
	return report, rows
}
