package game_test

import (
	"net/netip"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim/geom"
)

type ownHill struct {
	PointsToWin uint8
	MaxHP       int64
	Radius      float32 `toml:"size"`
	Hidden      bool    `toml:"-"`
	Summit      geom.Vec3
	Turn        geom.Angle
	Hold        *time.Duration
	Prices      map[string]int
	Pair        [2]string
	Host        netip.Addr
}

type ownZone struct {
	Name string `toml:",required"`
	Open bool
}

// loadOwn loads a game whose tables start on line 3.
func loadOwn(tables string) (hill ownHill, zones []ownZone, err error) {
	text := "name = 'own'\nweapon = [{ name = 'rifle', interval = '100ms', damage = 10 }]\n" + tables
	if err := os.WriteFile("own.toml", []byte(text), 0o600); err != nil {
		return hill, nil, err
	}
	_, err = game.Load(game.Options{Game: "own.toml", Setup: func(_ *room.Config, t *game.Tables) error {
		hill = ownHill{PointsToWin: 30, Prices: map[string]int{"rifle": 1}}
		if err := t.Decode("hill", &hill); err != nil {
			return err
		}
		if err := t.Decode("zone", &zones); err != nil {
			return err
		}
		if len(zones) > 1 && zones[0].Name == zones[1].Name {
			return t.Errorf("zone[1].name", "is taken")
		}
		return nil
	}})
	return hill, zones, err
}

const ownTables = `[hill]
max_hp = 9_000_000_000
size = 4
summit = [0, 0, 1.5]
turn = 270
hold = "1.5s"
prices = { "rocket launcher" = 7 }
pair = ["a", "b"]
host = "127.0.0.1"
[[zone]]
name = "north"
[[zone]]
name = "south"
open = true
`

func TestAProgramReadsTablesOfItsOwn(t *testing.T) {
	t.Chdir(t.TempDir())
	want := ownHill{
		PointsToWin: 30, MaxHP: 9e9, Radius: 4, Summit: geom.Vec3{Z: 1.5}, Turn: geom.Degrees(-90), Hold: new(1500 * time.Millisecond),
		Prices: map[string]int{"rifle": 1, "rocket launcher": 7}, Pair: [2]string{"a", "b"}, Host: netip.MustParseAddr("127.0.0.1"),
	}
	hill, zones, err := loadOwn(strings.ReplaceAll(ownTables, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, hill, cmp.Comparer(func(a, b netip.Addr) bool { return a == b })); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]ownZone{{"north", false}, {"south", true}}, zones); diff != "" {
		t.Error(diff)
	}
	if _, err := game.Load(game.Options{Game: "own.toml"}); err == nil || !strings.Contains(err.Error(), "own.toml:3: hill: unknown key") {
		t.Errorf("without a Setup: %v", err)
	}
}

func TestAMistakeInAProgramsTableNamesItsLine(t *testing.T) {
	t.Chdir(t.TempDir())
	for tables, want := range map[string]string{
		"[hil]":                                       "3: hil: unknown key",
		"speed = 3":                                   "3: speed: unknown key",
		"[hill]\npoints = 3":                          "4: hill.points: unknown key; the keys here are points_to_win, max_hp, size, summit,",
		"[hill]\nhidden = true":                       "4: hill.hidden: unknown key",
		"[hill]\npoints_to_win = 256":                 "4: hill.points_to_win: is 256, and must be from 0 to 255",
		"[hill]\npoints_to_win = 2.5":                 "4: hill.points_to_win: must be a whole number",
		"[hill]\nsize = '4'":                          `4: hill.size: must be a number, not the text "4"`,
		"[hill]\nsize = 1e300":                        "4: hill.size: is too large",
		"[hill]\nhold = 3":                            "4: hill.hold: must be a duration with its unit",
		"[hill]\npair = ['a']":                        "4: hill.pair: must have 2 items",
		"[hill]\npair = ['a', 2]":                     "4: hill.pair: must be text",
		"[hill]\nhost = 'here'":                       "4: hill.host: ParseAddr",
		"[hill.prices]\n\nrifle = true":               "5: hill.prices.rifle: must be a whole number",
		"[[hill]]":                                    "3: hill: must be a table",
		"[zone]\nname = 'a'":                          "3: zone: must be a list",
		"[[zone]]\nname = 'a'\n[[zone]]":              "5: zone.name: is missing",
		"[[zone]]\nname = 'a'\n[[zone]]\nlabel = 'b'": "6: zone.label: unknown key",
		"[[zone]]\nname = 'a'\n[[zone]]\nname = 'a'":  "6: zone.name: is taken",
	} {
		if _, _, err := loadOwn(tables); err == nil || !strings.HasPrefix(err.Error(), "own.toml:"+want) {
			t.Errorf("%q gives %v, want %s", tables, err, want)
		}
	}
}

func TestAProgramCannotTakeATableOfHindsights(t *testing.T) {
	for name, into := range map[string]any{"rules": &ownHill{}, "a.b": &ownHill{}, "hill": ownHill{}, "zone": new(chan int)} {
		if _, err := game.Load(game.Options{Setup: func(_ *room.Config, t *game.Tables) error { return t.Decode(name, into) }}); err == nil {
			t.Errorf("%s is decoded into %T", name, into)
		}
	}
}

func FuzzOwnTables(f *testing.F) {
	f.Add(ownTables)
	f.Fuzz(func(t *testing.T, tables string) {
		t.Chdir(t.TempDir())
		if _, _, err := loadOwn(tables); err != nil && strings.ContainsAny(err.Error(), "\n\x1b") {
			t.Errorf("the error is not one line of text: %q", err)
		}
	})
}
