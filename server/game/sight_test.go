package game_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
)

func TestTheSettingOfSight(t *testing.T) {
	const topDown = "view = 'top-down'\n"
	for _, c := range []struct {
		keys    string
		flag    room.Sight
		culls   bool
		mistake string
	}{
		{culls: true},
		{keys: "view = 'third'", culls: true},
		{keys: topDown},
		{keys: "net.sight = false"},
		{keys: "net.sight = 'off'"},
		{keys: "net.sight = 'on'", flag: room.SightOff},
		{keys: "net.sight = false", flag: room.SightOn, culls: true},
		{keys: "net.sight = 1", mistake: `net.sight: must be true, false, "on" or "off"`},
		{keys: topDown + "net.sight = true", mistake: "net.sight: sight cannot be on in a top-down game"},
		{keys: topDown, flag: room.SightOn, mistake: "sight cannot be on in a top-down game"},
	} {
		path := filepath.Join(t.TempDir(), "game.toml")
		text := "name = 'g'\nweapon = [{ name = 'gun', interval = '100ms', damage = 1 }]\n" + c.keys
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		cfg, err := game.Load(game.Options{Game: path, Sight: c.flag})
		switch {
		case c.mistake != "" && (err == nil || !strings.Contains(err.Error(), c.mistake)):
			t.Errorf("%q with the flag %v gives %v, want %q", c.keys, c.flag, err, c.mistake)
		case c.mistake == "" && (err != nil || cfg.Culls() != c.culls):
			t.Errorf("%q with the flag %v gives %v, and culls is %v", c.keys, c.flag, err, cfg.Culls())
		}
	}
	if _, err := game.Load(game.Options{Game: "air", Sight: room.SightOn}); err == nil || !strings.Contains(err.Error(), "legacy dialect") {
		t.Errorf("a legacy game with sight on gives %v", err)
	}
}

func TestTheFlagOfSightTakesTheWordsOfTheKey(t *testing.T) {
	settings := map[string]room.Sight{"on": room.SightOn, "true": room.SightOn, "off": room.SightOff, "false": room.SightOff, "1": 0}
	for text, want := range settings {
		var got room.Sight
		if err := got.UnmarshalText([]byte(text)); got != want || (err != nil) != (want == room.SightAuto) {
			t.Errorf("%q is %v, with the error %v", text, got, err)
		}
	}
}
