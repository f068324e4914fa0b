package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestGameCheckSumsUpEarshot(t *testing.T) {
	file := filepath.Join(t.TempDir(), "g.toml")
	const text = `name = "g"
earshot.footsteps = 0
weapon = [{ name = "silenced", interval = "1s", damage = 1, earshot = 12 }]
`
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	_, out, _ := hindsight(t.Context(), "game", "check", file)
	if !strings.Contains(out, `shots 60 m, blasts 80 m, footsteps 0 m above 3 m/s, "silenced" 12 m`) {
		t.Errorf("got %s", out)
	}
}
