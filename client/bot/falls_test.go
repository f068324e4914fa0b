package bot_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// boxes returns a Z-up OBJ file of some boxes, each given by two corners.
func boxes(all ...[6]float64) string {
	var obj strings.Builder
	for _, b := range all {
		for i := range 8 {
			fmt.Fprintln(&obj, "v", b[3*(i&1)], b[1+3*(i>>1&1)], b[2+3*(i>>2)])
		}
		obj.WriteString("f -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\nf -8 -4 -2 -6\nf -7 -5 -1 -3\n")
	}
	return obj.String()
}

var (
	// A walkway with two hurdles, and a pillar that leaves a ledge of 1 m to each side.
	walkway = boxes([6]float64{-7, -2, -0.3, 7, 2, 0}, [6]float64{-4, -2, 0, -2, 2, 1}, [6]float64{2, -2, 0, 4, 2, 1}, [6]float64{-1, -1, 0, 1, 1, 2.5})
	// Two decks, each with a screen, and a bridge of 0.9 m with two corners.
	bridge = boxes([6]float64{-14, -4, -0.3, -6, 4, 0}, [6]float64{6, 0, -0.3, 14, 8, 0}, [6]float64{-9, -2, 0, -8.5, 2, 3}, [6]float64{8.5, 2, 0, 9, 6, 3},
		[6]float64{-6, 0, -0.3, 0.9, 0.9, 0}, [6]float64{0, 0.9, -0.3, 0.9, 4, 0}, [6]float64{0, 4, -0.3, 6, 4.9, 0})
	// Steps of 1 m up to a perch, with nothing past any of them.
	steps = boxes([6]float64{-6, -3, -0.3, 0, 3, 0}, [6]float64{0, -1, 0, 1.6, 1, 1}, [6]float64{1.6, -1, 0, 3.2, 1, 2}, [6]float64{3.2, -2.5, 0, 8, 2.5, 3})
)

type deaths struct{ kills, falls int }

// play has some bots play for 30 s of virtual time, and counts the deaths of all bodies.
func play(t *testing.T, obj, keys string, bots int, seed uint64) (d deaths) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{
		"level.obj": obj,
		"game.toml": "name = 'edges'\nlevel = {file = 'level.obj', up = 'z'}\n" + keys + "\n[[weapon]]\nname = 'gun'\ninterval = '150ms'\ndamage = 12\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	cfg, err := game.Load(game.Options{Game: filepath.Join(dir, "game.toml")})
	if err != nil {
		t.Fatal(err)
	}
	cfg.Hooks.Killed = func(kill message.Kill) {
		if kill.Killer == sim.Nobody {
			d.falls++
		} else {
			d.kills++
		}
	}
	playtest.Test(t, cfg, func(_ *testing.T, s *playtest.Session) {
		s.InProcess = true
		s.Link.Seed = 100 * seed
		s.AddBots(bots)
		s.Run(30 * time.Second)
	})
	return d
}

func TestBotsAndEnemiesStayOnOpenLevels(t *testing.T) {
	const (
		fast  = "[[body]]\nname = 'b'\nmovement = {speed = 9, sprint_speed = 14}"
		icy   = "[[body]]\nname = 'b'\nmovement = {acceleration = 15, friction = 1}"
		coop  = "[[body]]\nname = 'b'\nhealth = 5000\n[[body]]\nname = 'e'\nhealth = 40\n[rules]\nmode = 'coop'\nenemy_body = 'e'\nwave_delay = '1s'\nsolid_bodies = true"
		dwarf = "[[body]]\nname = 'b'\nmovement.height = 0.9"
	)
	for name, c := range map[string]struct {
		obj, keys string
		bots      int
	}{
		"a walkway":                {walkway, "", 6},
		"a walkway, fast":          {walkway, fast, 6},
		"a walkway, on ice":        {walkway, icy, 6},
		"a walkway, as dwarves":    {walkway, dwarf, 6},
		"a walkway, in co-op":      {walkway, coop, 2},
		"a bridge":                 {bridge, "", 4},
		"a bridge, solid bodies":   {bridge, "rules.solid_bodies = true", 6},
		"a bridge, in co-op":       {bridge, coop, 2},
		"steps, at 20 ticks":       {steps, "net.tick_rate = 20", 4},
		"steps, with slow turning": {steps, "rules.turn_rate = 120", 4},
	} {
		var all deaths
		for seed := range uint64(2) {
			d := play(t, c.obj, c.keys, c.bots, seed)
			all.kills += d.kills
			all.falls += d.falls
		}
		// Bots that stood still would not fall either, but nor would they find each other.
		if all.falls > all.kills/20 || all.kills < 10 {
			t.Errorf("%s: %d falls and %d kills", name, all.falls, all.kills)
		}
	}
}
