package game

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/internal/storedtest"
	"github.com/hindsight/hindsight/server/modes"
)

// These files stand for those that users have stored. Together they set every key that release 1.0.0 reads.
// A test that loads one can only hold the format while the file does not follow the code.
func TestTheStoredFilesAreUnchanged(t *testing.T) {
	for name, want := range map[string]string{
		"every.toml":       "853da93c475cf8ca",
		"legacy.toml":      "6f28c369a3f9f7b9",
		"elimination.toml": "e27224bb69f7ea9c",
		"coop.toml":        "0ec89acd0b48a47f",
	} {
		text := strings.ReplaceAll(contents(t, "testdata/"+name), "\r\n", "\n")
		if got := fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))); got != want {
			t.Errorf("testdata/%s has changed: restore it, and test a new key in a file of its own", name)
		}
	}
}

func TestEveryEliminationKeySetsItsValue(t *testing.T) {
	const s = time.Second
	cfg := mustLoad(t, Options{Game: "testdata/elimination.toml"})
	same(t, &modes.Elimination{
		TeamSize: 3, MinPlayers: 4, RoundsToWin: 7, Sides: [2]modes.Side{{Kind: 1}, {Kind: 1}},
		Countdown: s, RoundTime: 2 * s, DrawGrace: 3 * s, RoundDelay: 4 * s, Intermission: 6 * s,
	}, cfg.Rules())
	same(t, 45*s, cfg.Resume)
	same(t, true, cfg.Game.Weapons[0].FromMuzzle)
}

func TestEveryCoopKeySetsItsValue(t *testing.T) {
	const s = time.Second
	cfg := mustLoad(t, Options{Game: "testdata/coop.toml"})
	same(t, &modes.Coop{
		Waves: 9, FirstWave: 8, WaveGrowth: 0, EnemyKind: 1, EnemyLoadout: 1,
		WaveDelay: s, RespawnDelay: 2 * s, Intermission: 4 * s,
	}, cfg.Rules())
}

func storedFiles(t *testing.T) []string {
	t.Helper()
	own, _ := filepath.Glob("testdata/*.txt")
	others, _ := filepath.Glob("testdata/release1/*.toml")
	for i, path := range own {
		own[i] = strings.TrimSuffix(path, ".txt") + ".toml"
	}
	if len(own) != 4 || len(others) != 16 {
		t.Fatalf("a stored file is missing or was added: %v, %v", own, others)
	}
	return append(own, others...)
}

// Release 1's own loader wrote the .txt beside each file. See testdata/README.md.
func TestStoredFilesSayWhatRelease1Read(t *testing.T) {
	// These defaults gave wrong results, and now follow a body's speed or height. The changelog has each.
	const kinds = "Config.Game.Kinds"
	changedDefaults := map[string][]string{
		"defaults.toml": {"Walkers[1].SprintSpeed", "Walkers[2].CrouchSpeed"},
		"smallest.toml": {"Walkers[0].CrouchSpeed"},
		"defaults-sizes.toml": {
			"Walkers[0].Radius", "Walkers[0].CrouchHeight", "Config.Game.Camera", kinds + "[0].Shape",
			kinds + "[1].Shape.Eye", kinds + "[1].Shape.Pivot", kinds + "[1].Shape.Hitboxes[",
			kinds + "[2].Shape.Eye", kinds + "[2].Shape.Pivot",
		},
	}
	for _, path := range storedFiles(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			cfg := mustLoad(t, Options{Game: path})
			storedtest.Check(t, strings.TrimSuffix(path, ".toml")+".txt", decidedFields(cfg), changedDefaults[filepath.Base(path)]...)
		})
	}
}

func TestStoredFilesSetEveryKeyOfRelease1(t *testing.T) {
	set := map[string]bool{}
	for _, path := range storedFiles(t) {
		f, err := parse(path, []byte(contents(t, path)))
		if err != nil {
			t.Fatal(err)
		}
		for keyPath := range f.doc.offsets {
			set[dotted(keyPath)] = true
		}
	}
	keys := strings.Fields(contents(t, "testdata/release1/keys.txt"))
	if len(keys) < 100 {
		t.Errorf("only %d keys are listed", len(keys))
	}
	for _, key := range keys {
		if !set[key] {
			t.Errorf("no stored file sets %s", key)
		}
	}
}
