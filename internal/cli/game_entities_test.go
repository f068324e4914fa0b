package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestGameCheckSumsUpEntitiesAndStates(t *testing.T) {
	const file = "../../server/game/testdata/entities.toml"
	_, out, _ := hindsight(t.Context(), "game", "check", file)
	words := strings.Join(strings.Fields(out), " ")
	for _, want := range []string{
		`entities 2 "crate" with ["state"`, `pickups 1 "everything"`, `doors 1 "lift"`, `player fields "captures", "credits"`,
		`buttons "aim", "dash"`, `states "dash" of "runner" on "dash", "sights" of "runner" while "aim"`,
	} {
		if !strings.Contains(words, want) {
			t.Errorf("no %s in\n%s", want, out)
		}
	}

	_, out, _ = hindsight(t.Context(), "game", "check", file, "--json")
	var got struct{ Doors, States []map[string]any }
	if err := json.Unmarshal([]byte(out), &got); err != nil {
		t.Fatal(err)
	}
	door := map[string]any{"name": "lift", "placed": 1.0}
	sights := map[string]any{"body": "runner", "name": "sights", "button": "aim", "held": true}
	if len(got.Doors) != 1 || len(got.States) != 2 || !reflect.DeepEqual(got.Doors[0], door) || !reflect.DeepEqual(got.States[1], sights) {
		t.Errorf("got %s", out)
	}
}

func TestADoorThatMatchesNothingIsStillListedAsADoor(t *testing.T) {
	file := filepath.Join(t.TempDir(), "g.toml")
	const text = "name = 'g'\n[[weapon]]\nname = 'w'\ninterval = '1s'\ndamage = 1\n[[door]]\nshape = 'gate'\ntravel = 1\n"
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	_, out, _ := hindsight(t.Context(), "game", "check", file)
	if words := strings.Join(strings.Fields(out), " "); !strings.Contains(words, `doors 0 "gate"`) || strings.Contains(words, "entities") {
		t.Errorf("got %s", out)
	}
}
