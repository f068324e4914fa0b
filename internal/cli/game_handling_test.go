package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestGameCheckListsStancesSightsAndBloom(t *testing.T) {
	file := filepath.Join(t.TempDir(), "g.toml")
	const text = `name = "g"
body = [{ name = "a", prone = true }, { name = "b", lean = true }]
weapon = [{ name = "v", interval = "1s", damage = 1, sights = true }, { name = "w", interval = "1s", damage = 1, bloom.in_air = 2 }]
`
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	_, out, _ := hindsight(t.Context(), "game", "check", file)
	if words := strings.Join(strings.Fields(out), " "); !strings.Contains(words, `prone ["a"] lean ["b"] sights ["v"] bloom ["w"]`) {
		t.Errorf("got %s", out)
	}
}
