package game

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/server/room"
)

func TestTheKeysForKillcamsAndSpectators(t *testing.T) {
	const game = "name = 'g'\n[[weapon]]\nname = 'w'\ninterval = '1s'\ndamage = 1\n"

	load := func(keys string) (room.Config, error) {
		path := filepath.Join(t.TempDir(), "g.toml")
		if err := os.WriteFile(path, []byte(game+keys), 0o600); err != nil {
			t.Fatal(err)
		}
		return Load(Options{Game: path})
	}
	for keys, want := range map[string]string{
		"":                               "3s follow 0s",
		"[rules]\nrespawn_delay = '1s'":  "1.25s follow 0s",
		"[rules]\nrespawn_delay = '10s'": "3s follow 0s",
		"[rules]\nrespawn_delay = '0s'":  "500ms follow 0s",
		"[rules]\nmode = 'elimination'\n[net]\nkillcam = '5s'":   "5s follow 0s",
		"[net]\nkillcam = true\nspectators = 'live'":             "3s live 0s",
		"[net]\nkillcam = 'off'\nspectators = 'delayed'":         "0s delayed 30s",
		"[net]\nkillcam = false":                                 "0s follow 0s",
		"[net]\nspectators = 'delayed'\nspectator_delay = '90s'": "3s delayed 1m30s",
	} {
		cfg, err := load(keys)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(cfg.KillcamLength(cfg.Rules()), cfg.Spectators, cfg.SpectatorsLateBy()); got != want {
			t.Errorf("%q gives %s, want %s", keys, got, want)
		}
	}
	for keys, want := range map[string]string{
		"killcam = '6s'":          "must replay from 500ms to 5s",
		"killcam = '100ms'":       "must replay from 500ms to 5s",
		"killcam = 3":             "killcam",
		"killcam = [1]":           "killcam",
		"spectators = 'all'":      `"follow" "delayed" "live"`,
		"spectator_delay = '10s'": `with spectators = "delayed"`,
		"spectators = 'delayed'\nspectator_delay = '0s'": `set spectators = "live"`,
		"spectators = 'delayed'\nspectator_delay = '3m'": "1s to 2m",
	} {
		if _, err := load("[net]\n" + keys); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", keys, err, want)
		}
	}
}
