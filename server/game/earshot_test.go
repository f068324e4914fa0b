package game

import (
	"reflect"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/server/room"
)

const earshotGame = "name = 'quiet'\n[[weapon]]\nname = 'pistol'\ninterval = '200ms'\ndamage = 10\nmagazine = 8\n"

func TestEarshotIsRead(t *testing.T) {
	f, err := parse("quiet.toml", []byte(earshotGame+"earshot = 12\n[earshot]\nshots = 100\nfootsteps = 0"))
	if err != nil {
		t.Fatal(err)
	}
	want := room.Earshot{Shots: 100, Footsteps: room.Silent, Blasts: 80, QuietSpeed: 3, Weapons: map[string]float64{"pistol": 12}}
	if got := f.cfg.Earshot.WithDefaults(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestMistakesInEarshotAreNamed(t *testing.T) {
	const legacyGame = "dialect = 'legacy'\nbody = [{ name = 'unit', top_speed = 9 }]\n" + earshotGame
	for text, want := range map[string]string{
		earshotGame + "earshot = -1":              "must be from 0 to 10000",
		earshotGame + "[earshot]\nblasts = 'far'": "must be a number",
		earshotGame + "[earshot]\nfootstep = 3":   "footsteps",
		legacyGame + "earshot = 3":                "dialect",
		legacyGame + "[earshot]\nshots = 3":       "dialect",
	} {
		_, err := parse("quiet.toml", []byte(text))
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "earshot") {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
