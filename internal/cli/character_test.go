package cli

import (
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const figureFile = "../../server/game/builtin/figure.glb"

func TestCharacterCheckReportsAndDraws(t *testing.T) {
	picture := filepath.Join(t.TempDir(), "fit.png")
	status, stdout, stderr := hindsight(t.Context(), "character", "check", figureFile, "--json", "--picture", picture,
		"--clip", "run=walk", "--clip", "death=false")
	if status != 0 {
		t.Fatal(stderr)
	}
	report := object(t, stdout, "clips", "hitboxes", "height_m", "error_m_max", "fit", "guessed", "bytes", "warnings")
	height, worst := report["height_m"].(float64), report["error_m_max"].(float64)
	if height < 1.75 || height > 1.85 || worst > 0.005 {
		t.Errorf("it is %v m tall, with an error of %v m", height, worst)
	}
	if !strings.Contains(stdout, `{"key":"run","clip":"walk","by":"given"`) || !strings.Contains(stdout, `{"key":"death","by":"made"`) {
		t.Error(stdout)
	}
	file, err := os.Open(picture)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	if size, err := png.DecodeConfig(file); err != nil || size.Width < 1000 {
		t.Errorf("the picture is %+v: %v", size, err)
	}
}

func TestCharacterCheckNamesTheCauseOfAFailure(t *testing.T) {
	for want, args := range map[string][]string{
		"it has no skin":         {"../../server/game/builtin/forts.gltf"},
		"must name a .png file":  {figureFile, "--picture", figureFile},
		`the nearest are ["run"`: {figureFile, "--clip", "run=rum"},
	} {
		status, stdout, stderr := hindsight(t.Context(), append([]string{"character", "check"}, args...)...)
		if status != 1 || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("%q: got status %d and %q, want %q", args, status, stderr, want)
		}
	}
}

func TestGameCheckTakesACharacter(t *testing.T) {
	status, stdout, stderr := hindsight(t.Context(), "game", "check", "deathmatch", "--character", figureFile)
	if status != 0 || !strings.Contains(stdout, "hitboxes") || stderr != "" {
		t.Errorf("got status %d, %q and %q", status, stdout, stderr)
	}
}
