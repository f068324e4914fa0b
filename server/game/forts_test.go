package game_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/weapons"
)

func loadCTF(t *testing.T) room.Config {
	t.Helper()
	cfg, err := game.Load(game.Options{Game: "ctf"})
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

func TestACopyOfCTFPlaysTheSameLevel(t *testing.T) {
	source, err := game.Source("ctf")
	if err != nil {
		t.Fatal(err)
	}
	exported, err := filepath.Abs("builtin/forts.gltf")
	if err != nil {
		t.Fatal(err)
	}
	const builtin = `builtin = "forts"`
	for line, problem := range map[string]string{
		builtin:                      "",
		"file = '" + exported + "'":  "",
		builtin + "\nfile = 'a.glb'": "level.builtin: a game has one level",
		`builtin = "fort"`:           `level.builtin: must be one of ["arena" "forts"]`,
		`builtin = "arena"`:          "rules.mode: the level has no flag for team 1",
	} {
		path := filepath.Join(t.TempDir(), "mine.toml")
		if err := os.WriteFile(path, []byte(strings.Replace(string(source), builtin, line, 1)), 0o600); err != nil {
			t.Fatal(err)
		}
		cfg, err := game.Load(game.Options{Game: path})
		switch {
		case problem != "":
			if err == nil || !strings.Contains(err.Error(), problem) {
				t.Errorf("%s gives %v, want %q", line, err, problem)
			}
		case err != nil || len(cfg.Warnings) > 0 || cfg.Level.Hash() != loadCTF(t).Level.Hash():
			t.Errorf("%s gives another level, with %v and the warnings %q", line, err, cfg.Warnings)
		}
	}
}

func TestFortsIsTheSameForBothTeams(t *testing.T) {
	cfg := loadCTF(t)
	turned := func(v geom.Vec3) geom.Vec3 { return geom.Vec3{X: -v.X, Y: -v.Y, Z: v.Z} }
	triangles := slices.Collect(cfg.Level.Triangles())
	for _, one := range triangles {
		if !slices.Contains(triangles, geom.Triangle{A: turned(one.A), B: turned(one.B), C: turned(one.C)}) {
			t.Fatalf("%v has no twin", one)
		}
	}
	kindAt := map[geom.Vec3]string{}
	for _, p := range cfg.Entities.Placed {
		kindAt[p.Pos] += p.Kind
	}
	for pos, kind := range kindAt {
		if kindAt[turned(pos)] != kind {
			t.Errorf("the %s at %v has no twin", kind, pos)
		}
	}
}

func TestFortsShieldsItsSpawnsAndFlags(t *testing.T) {
	cfg := loadCTF(t)
	shots := cfg.Level.For(level.Shots)
	open := func(a, b geom.Vec3) bool {
		_, blocked := shots.Cast(geom.Ray{Origin: a.Up(1.6), Dir: b.Sub(a).Unit()}, a.Dist(b))
		return !blocked
	}
	graph := nav.Build(cfg.Level, nav.Agent{})
	const frontWall = 24
	for i := range uint64(2000) {
		place := graph.Place(i * 0x9e3779b97f4a7c15)
		for _, spawn := range cfg.Spawns {
			if spawn.Pos.X > 0 && place.X < frontWall && open(place, spawn.Pos) {
				t.Fatalf("the spawn at %v can be shot from %v, outside its base", spawn.Pos, place)
			}
		}
	}
	for _, flag := range cfg.Level.FindMarkers("flag_*") {
		for _, spawn := range cfg.Spawns {
			if open(flag.Pos, spawn.Pos) {
				t.Errorf("the spawn at %v can be shot from %s", spawn.Pos, flag.Name)
			}
		}
	}
}

// playForts has a red player, who is put at a place in the blue half.
func playForts(t *testing.T, test func(t *testing.T, s *playtest.Session, p *playtest.Player, put func(x, y, z float64))) {
	t.Parallel()
	playtest.Test(t, loadCTF(t), func(t *testing.T, s *playtest.Session) {
		s.InProcess = true
		p := s.Join()
		test(t, s, p, func(x, y, z float64) {
			s.Do(func(r *room.Room) { _ = r.Teleport(p.ID, geom.Vec3{X: x, Y: y, Z: z}) })
			s.Run(500 * time.Millisecond)
		})
	})
}

func TestEachWayIntoAFortCanBeWalked(t *testing.T) {
	for name, via := range map[string][]geom.Vec3{
		"gate":     {{X: 21}, {X: 28}},
		"corridor": {{X: 11, Y: -19.5}, {X: 23, Y: -19.5}, {X: 34, Y: -20}},
		"gallery":  {{X: 22, Y: 20, Z: 4}, {X: 41, Y: 20}},
	} {
		t.Run(name, func(t *testing.T) {
			playForts(t, func(_ *testing.T, s *playtest.Session, p *playtest.Player, _ func(x, y, z float64)) {
				for _, place := range append(via, geom.Vec3{X: 36, Z: 0.3}, geom.Vec3{X: -36, Z: 0.3}) {
					p.WalkTo(place)
					s.Until("the player arrives", p.Arrived)
				}
				s.Until("the player has scored", func() bool { return p.State("score") == "1 0" })
			})
		})
	}
}

func TestFortsPadsAndLadderLeadUpstairs(t *testing.T) {
	playForts(t, func(t *testing.T, s *playtest.Session, p *playtest.Player, put func(x, y, z float64)) {
		upstairs := func() bool { return p.Frame.Body.Grounded && p.Frame.Body.Pos.Z > 3.9 }
		for _, pad := range []geom.Vec3{{X: 11, Y: 3}, {X: 33, Y: -9}} {
			for yaw := 0.0; yaw < 360; yaw += 45 {
				p.Aim = geom.Aim{Yaw: geom.Degrees(yaw)}
				start := pad.AddScaled(p.Aim.Dir(), -2.2)
				put(start.X, start.Y, 0)
				p.Forward = sim.FullAxis
				s.Until("the pad launches the player", func() bool { return p.Frame.Body.Vel.Z > 10 })
				p.Forward = 0
				s.Run(3 * time.Second)
				if !upstairs() {
					t.Errorf("the pad at %v, entered at %v°, leads to %v", pad, yaw, p.Frame.Body.Pos)
				}
			}
		}
		put(22, -4.5, 0)
		p.Aim = geom.Aim{}
		p.Forward = sim.FullAxis
		s.Until("the player is up the ladder", upstairs)
	})
}

func TestFortsGlassStopsShotsAndItsBoardsBreak(t *testing.T) {
	playForts(t, func(t *testing.T, s *playtest.Session, p *playtest.Player, put func(x, y, z float64)) {
		other := s.Join()
		s.Do(func(r *room.Room) { r.Reveal(other.ID, p.ID, true) }) // so that it can be aimed at
		s.Do(func(r *room.Room) { _ = r.Teleport(other.ID, geom.Vec3{X: 27, Y: 9}) })
		put(22, 9, 0)
		s.Do(func(r *room.Room) {
			if !r.InSight(p.Frame.Eye, other.Frame.Eye) {
				t.Error("the window blocks sight")
			}
		})
		if ack := p.Shoot(other.ID, "head").Ack; ack.Result != weapons.Wall {
			t.Errorf("a shot at the window got %+v", ack)
		}

		s.Do(func(r *room.Room) { _ = r.Teleport(other.ID, geom.Vec3{X: 15, Y: -19}) })
		put(15, -14, 0)
		stopped := 0
		for stopped < 20 && p.Shoot(other.ID, "head").Ack.Result == weapons.Wall {
			stopped++
			s.Run(300 * time.Millisecond) // for the bloom to go
		}
		if stopped < 7 || stopped > 8 {
			t.Errorf("the boards stopped %d shots", stopped)
		}
	})
}

func TestFortsPlywoodHidesButDoesNotShield(t *testing.T) {
	playForts(t, func(t *testing.T, s *playtest.Session, p *playtest.Player, put func(x, y, z float64)) {
		other := s.Join()
		s.Do(func(r *room.Room) { r.Reveal(other.ID, p.ID, true) }) // so that it can be aimed at
		s.Do(func(r *room.Room) { _ = r.Teleport(other.ID, geom.Vec3{X: 33.2, Y: 1}) })
		put(30, 1, 0)
		s.Do(func(r *room.Room) {
			if r.InSight(p.Frame.Eye, other.Frame.Eye) {
				t.Error("the plywood does not block sight")
			}
		})
		const fourFifthsOfAHeadShot = 26
		if ack := p.Shoot(other.ID, "head").Ack; ack.Result != weapons.Hit || ack.Damage != fourFifthsOfAHeadShot {
			t.Errorf("a shot through it got %+v", ack)
		}
	})
}

func TestARocketJumpClearsFortsWallButNotItsClip(t *testing.T) {
	playForts(t, func(t *testing.T, s *playtest.Session, p *playtest.Player, put func(x, y, z float64)) {
		put(0, 0, 0)
		p.Slot = 3 // after the three that it starts with
		put(20, 21, 4)
		s.Run(time.Second)
		p.Aim = geom.Aim{Yaw: geom.Degrees(90), Pitch: geom.Degrees(-89)}
		p.Buttons = sim.Jump
		s.Run(30 * time.Millisecond)
		p.Fire(p.Aim)
		p.Buttons = 0
		p.Forward = sim.FullAxis
		highest := 0.0
		p.EachFrame = func() { highest = max(highest, p.Frame.Body.Pos.Z) }
		s.Run(3 * time.Second)
		if pos := p.Frame.Body.Pos; highest < 8.2 || pos.Y > 22 || pos.Z > 4.1 || !p.Frame.Self.Alive() {
			t.Errorf("the player rose to %.1f m, and is at %v with %d health", highest, pos, p.Frame.Self.Health)
		}
	})
}
