package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// writeMarkedGame returns a game file and its level, whose units are 2 m. Along +X the level
// has a fence at 2 m, glass at 4 m and a wall at 6 m.
func writeMarkedGame(t *testing.T) (gameFile, levelFile string) {
	t.Helper()
	obj := yardOBJ + "o Flag\x1b[2J\nv 1 0 1\no Pad\nv 2 0 2\nv 3 0 2\nv 3 1 3\nv 2 0 3\nf -4 -3 -2 -1\n"
	for i, name := range []string{"Fence", "Glass.001", "Wall"} {
		obj += fmt.Sprintf("o %s\nv -1 0 %[2]d\nv 1 0 %[2]d\nv 0 2 %[2]d\nf -3 -2 -1\n", name, -1-i)
	}
	levelFile = writeLevel(t, obj+"o spawn_red\nv -3 0 0\no spawn_blue\nv 3 0 0\n")
	gameFile = filepath.Join(filepath.Dir(levelFile), "g.toml")
	text := `name = "g"
		level = { file = "yard.obj", scale = 2 }
		weapon = [{ name = "w", interval = "1s", damage = 1 }]
		surface = [{ match = "fence", blocks = ["bodies"] }, { match = ["glass", "window"], blocks = ["bodies", "shots"] }]
		volume = [{ match = "pad", launch = 14, damage = "fatal" }]`
	if err := os.WriteFile(gameFile, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return gameFile, levelFile
}

func TestLevelCastAsEachThing(t *testing.T) {
	gameFile, levelFile := writeMarkedGame(t)
	obj, err := os.ReadFile(levelFile)
	if err != nil {
		t.Fatal(err)
	}
	other := writeLevel(t, string(obj))
	for _, c := range []struct {
		want string
		args []string
	}{
		{"2.0", []string{"--game", gameFile}},
		{"2.0", []string{"--game", gameFile, "--as", "body"}},
		{"4.0", []string{"--game", gameFile, "--as", "shot"}},
		{"6.0", []string{"--game", gameFile, "--as", "sight"}},
		{"6.0", []string{levelFile, "--game", gameFile, "--as", "sight"}},
		{"3.0", []string{other, "--game", gameFile, "--as", "sight"}},
		{"2.0", []string{"--level", other, "--game", gameFile, "--as", "shots"}},
		{"9.0", []string{"--game", gameFile, "--scale", "3", "--as", "sight"}},
		{"1.0", []string{levelFile, "--as", "sight"}},
	} {
		status, out, errs := runLevel(t, "0 0 1 1 0 0\n", append([]string{"cast"}, c.args...)...)
		if status != 0 || out != c.want+"00000\n" {
			t.Errorf("%v: status %d, %q, %s", c.args, status, out, errs)
		}
	}
	for want, args := range map[string][]string{
		"must be body, shot or sight": {levelFile, "--as", "all"},
		"or a game with --game":       nil,
		"name the level file once":    {levelFile, "--level", other},
		"give a game file with":       {gameFile},
	} {
		if status, _, errs := runLevel(t, "", append([]string{"cast"}, args...)...); status == 0 || !strings.Contains(errs, want) {
			t.Errorf("%v: status %d, %q, want %q", args, status, errs, want)
		}
	}
}

func TestLevelCheckListsMarkup(t *testing.T) {
	gameFile, _ := writeMarkedGame(t)
	_, table, errs := runLevel(t, "", "check", "--game", gameFile)
	for _, want := range []string{
		"2, authored, 1 for team 1, 1 for team 2",
		"5 triangles block bodies, 4 shots, 3 sight",
		`"glass": 1 triangles block bodies, shots`,
		`"Pad": launch [0 0 14] m/s, damage fatal, in [-6.00 -6.00 0.00] to [-4.00 -4.00 2.00]`,
		`"Flag\x1b[2J" at [-2.00 -2.00 0.00]`,
	} {
		if !strings.Contains(table, want) {
			t.Errorf("%s\nlacks %s", table, want)
		}
	}
	if !strings.Contains(errs, `g.toml:4: surface.match: "window" matches nothing`) {
		t.Errorf("stderr has %q", errs)
	}

	_, out, _ := runLevel(t, "", "check", "--game", gameFile, "--json")
	var r levelReport
	if err := json.Unmarshal([]byte(out), &r); err != nil {
		t.Fatal(err)
	}
	if len(r.Surfaces) != 2 || len(r.Volumes) != 1 || r.Volumes[0].Damage != "fatal" || len(r.Markers) != 1 || r.Parts == nil ||
		r.SpawnPoints[1].Team != 2 || len(r.Warnings) != 1 {
		t.Errorf("got %s", out)
	}
}
