package script_test

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/script"
	"github.com/hindsight/hindsight/sim"
)

// withScript loads a built-in game with a script added.
func withScript(t *testing.T, name, source string) room.Config {
	t.Chdir(t.TempDir())
	text, err := game.Source(name)
	if err != nil {
		t.Fatal(err)
	}
	text = bytes.Replace(text, []byte("[rules]\n"), []byte("[rules]\nscript = 'rules.ts'\n"), 1)
	if err := errors.Join(os.WriteFile("game.toml", text, 0o644), os.WriteFile("rules.ts", []byte(source), 0o644)); err != nil {
		t.Fatal(err)
	}
	cfg, err := game.Load(game.Options{Game: "game.toml"})
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

func TestAScriptBuildsOnCaptureTheFlag(t *testing.T) {
	m := open(t, withScript(t, "ctf", class("CaptureTheFlag", `
		captureLimit = 1;
		event(room, id, name) {
			const flag = room.entities("flag").find((flag) => (flag.team === room.team(id)) === (name === "home"));
			room.teleport(id, flag.pos);
		}
		drop(room, entity, carrier) { super.drop(room, entity, carrier); console.log(room.field(entity, "state"), carrier); }
		enter(room, body, volume) { super.enter(room, body, volume); }`)), 1)
	m.send(0, "away")
	m.run(100 * time.Millisecond)
	m.Damage(sim.Nobody, 0, 1000)
	m.run(5 * time.Second)
	for _, place := range []string{"away", "home"} {
		m.send(0, place)
		m.run(100 * time.Millisecond)
	}
	m.wantLines(t, "dropped 0")
	if phase := m.State("phase"); phase != "over" {
		t.Errorf("after a capture the phase is %q", phase)
	}
}

func TestATrialSeatsLegacyPlayers(t *testing.T) {
	cfg := withScript(t, "air", class("Elimination", "join(room, id) { throw new Error(room.name(id)); }"))
	if err := script.Trial(cfg); err == nil || !strings.HasSuffix(err.Error(), "Error: trial1") {
		t.Errorf("it gives %v", err)
	}
}

func TestTheSidesOfEliminationAreSetWhole(t *testing.T) {
	m := play(t, `mode = "elimination"`, class("Elimination", `
		join(room, id) {
			this.sides = [{ ...this.sides[0], spawns: [{ pos: { x: 1, y: 2, z: 3 }, yaw: 0 }] }, this.sides[1]];
			super.join(room, id);
			console.log(room.position(id));
			this.sides[0].kind = "lost";
		}`), 1)
	m.wantFailure(t, 8, "read only")
	if !slices.Equal(m.lines, []string{"{x: 1, y: 2, z: 3}"}) {
		t.Errorf("logged %q", m.lines)
	}
}
