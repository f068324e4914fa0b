package game

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/legacy"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

const (
	ms = time.Millisecond

	gun   = "[[weapon]]\nname = 'gun'\ninterval = '100ms'\ndamage = 20\n"
	least = "name = 'g'\n" + gun // the smallest game, in 5 lines
	every = "testdata/every.toml"
)

func vec(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func same(t *testing.T, want, got any) {
	t.Helper()
	diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-12, 0),
		cmpopts.IgnoreFields(room.Config{}, "Level", "Spawns", "Rules"), cmpopts.IgnoreFields(modes.Coop{}, "Graph"), cmpopts.IgnoreFields(legacy.Map{}, "Level"),
		cmpopts.IgnoreUnexported(modes.Deathmatch{}, modes.Elimination{}, modes.Coop{}))
	if diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestEveryKeySetsItsValue(t *testing.T) {
	tank := sim.Humanoid()
	tank.Radius = 0
	point := func(p geom.Vec3) geom.Segment { return geom.Segment{A: p, B: p} }
	trunk := geom.Segment{A: vec(0, 0, 0.25), B: vec(0, 0, 1)}
	want := room.Config{
		Mode: "deathmatch", History: 2 * time.Second, MaxPing: 180 * ms, Trades: true, FriendlyFire: true, TeamVoice: true,
		Judge: message.ShadowJudge, Claims: room.ClaimChecks{Tolerance: 1.5, Memory: 3 * time.Second},
		Thresholds: room.Thresholds{Distance: 0.02, Angle: geom.Degrees(1.5), MaxInterval: 200 * ms},
		Game: message.Game{
			Name: "every key", TickRate: 60, PublishEvery: 3, InputTimeout: 300 * ms, MaxRewind: 500 * ms,
			Precision: sim.Precision{PosSteps: 128, AimBits: 14, FacingBits: 9},
			Send:      message.SendPolicy{AimThreshold: geom.Degrees(0.25), MinInterval: 30 * ms, MaxSilence: 120 * ms},
			Camera:    weapons.Camera{Boom: vec(-2, 0.5, 0.25), MaxBack: 2.5, MaxSide: 0.75},
			Physics: sim.Physics{Perspective: sim.ThirdPerson, TurnRate: 4 * math.Pi, Solid: true, Covers: []sim.Cover{{
				Name: "gate", Box: geom.Box{Min: vec(1, 2, 3), Max: vec(4, 5, 6)}, Travel: vec(7, 8, 9),
				Move: time.Second, Wait: 2 * time.Second, Delay: 3 * time.Second,
			}}},
			Kinds: []sim.Kind{{Name: "tank", Health: 100, Mover: sim.MoverSpec{Name: "tracks", Numbers: []float64{12, 0.5}}, Shape: tank}, {
				Name: "scout", Health: 70,
				Mover: sim.Walker{
					Radius: 0.3, Height: 1.5, CrouchHeight: 1, Speed: 6, SprintSpeed: 9, CrouchSpeed: 3, Accel: 70, AirAccel: 10,
					Friction: 7, Gravity: 15, FallSpeed: 50, JumpHeight: 1.3, StepHeight: 0.4,
					MaxSlope: math.Pi / 3, CrouchTime: 0.25, TurnSpeed: 2 * math.Pi, MaxTwist: math.Pi / 2,
				}.Spec(),
				Shape: sim.Shape{
					Eye: sim.Heights{Standing: 1.4, Crouched: 0.9}, Pivot: sim.Heights{Standing: 1.2, Crouched: 0.7},
					Radius: 0.3, Height: sim.Heights{Standing: 1.5, Crouched: 1},
					Hitboxes: []sim.Hitbox{
						{Part: "visor", Follows: sim.FollowsAim, Radius: 0.1, Standing: point(vec(0, 0, 1.4)), Crouched: point(vec(0.1, 0, 0.9)), Multiplier: 1.25},
						{Part: "trunk", Follows: sim.FollowsFacing, Radius: 0.25, Standing: trunk, Crouched: trunk},
					},
				},
			}},
			Weapons: []weapons.Spec{{Name: "knife", Interval: 500 * ms, Damage: 50, Magazine: 30, NoReload: true, Reload: 1500 * ms, Range: 500}, {
				Name: "flak", Mode: weapons.Burst, Interval: 80 * ms, Burst: 3, BurstPause: 600 * ms,
				Magazine: 12, Reserve: 48, Reload: 2500 * ms, Draw: 350 * ms,
				Muzzle: vec(0.5, -0.1, -0.2), Range: 200, Spread: geom.Degrees(2), Pellets: 4,
				Recoil: []geom.Aim{{Pitch: geom.Degrees(0.5)}, {Yaw: geom.Degrees(-0.25), Pitch: geom.Degrees(1)}}, RecoilReset: 700 * ms,
				Damage: 9, Multipliers: []weapons.Multiplier{{Part: "legs", Factor: 0.5}, {Part: "visor", Factor: 3}},
				Falloff:    weapons.Falloff{From: 10, To: 40, Factor: 0.3},
				Projectile: weapons.Projectile{Speed: 120, Lifetime: 3 * time.Second, Inherit: 0.5, Gravity: 9.8, Drag: 0.1, Straight: 15, Fuse: 0.4, Compensated: true},
				Splash:     weapons.Splash{Radius: 2, Damage: 30, Lethal: 0.2},
			}},
			Loadouts: []weapons.Loadout{{Name: "light", Weapons: []uint8{0}}, {Name: "heavy", Weapons: []uint8{1, 0}}},
		},
	}
	got := mustLoad(t, Options{Game: every})
	same(t, want, got)
	same(t, &modes.Deathmatch{RespawnDelay: 4 * time.Second, KillLimit: 15, TimeLimit: 8 * time.Minute, Intermission: 9 * time.Second, Kind: 1, Loadout: 1}, got.Rules())
	same(t, vec(10, 10, 0), got.Level.Bounds().Max)
}

func TestDefaults(t *testing.T) {
	same(t, room.Config{Mode: "deathmatch", Game: message.Game{
		Name: "g", TickRate: 64, PublishEvery: 1, InputTimeout: 250 * ms, MaxRewind: 400 * ms,
		Precision: sim.Precision{PosSteps: 256, AimBits: 12, FacingBits: 8},
		Kinds:     []sim.Kind{{Name: "soldier", Health: 100, Mover: sim.DefaultWalker().Spec(), Shape: sim.Humanoid()}},
		Weapons:   []weapons.Spec{{Name: "gun", Interval: 100 * ms, Damage: 20, Magazine: 30, Reload: 1500 * ms, Range: 500}},
		Loadouts:  []weapons.Loadout{{Name: "default", Weapons: []uint8{0}}},
	}}, loadText(t, least))
}

func TestEachModeHasItsDefaults(t *testing.T) {
	const s = time.Second
	for keys, want := range map[string]room.Rules{
		``:                     &modes.Deathmatch{RespawnDelay: 2 * s, Intermission: 5 * s},
		`mode = "elimination"`: &modes.Elimination{TeamSize: 5, MinPlayers: 2, RoundsToWin: 3, Countdown: 2500 * ms, DrawGrace: 800 * ms, RoundDelay: 3200 * ms, Intermission: 5 * s},
		`mode = "coop"`:        &modes.Coop{Waves: 3, FirstWave: 4, WaveGrowth: 2, WaveDelay: 3 * s, RespawnDelay: 5 * s, Intermission: 5 * s},
	} {
		cfg := loadText(t, "rules = {"+keys+"}\nlevel.file = 'yard.obj'\n"+least)
		same(t, want, cfg.Rules())
		if cfg.Rules() == cfg.Rules() {
			t.Errorf("%s: two rooms would share their rules", keys)
		}
	}
	if loadText(t, least+"[rules]\nmode = 'custom'").Rules != nil {
		t.Error("a custom game was given rules")
	}
}

func FuzzParse(f *testing.F) {
	for _, name := range []string{"deathmatch", "teams", "coop", "aavs", every, everyLegacy, infantry, "testdata/entities.toml"} {
		text, err := Source(name)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(text)
	}
	for _, c := range slices.Concat(mistakes, legacyMistakes) {
		f.Add([]byte(c.text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		file, err := parse("g.toml", text)
		if err != nil {
			if line := err.Error(); !strings.HasPrefix(line, "g.toml:") || !utf8.ValidString(line) || strings.ContainsFunc(line, unicode.IsControl) {
				t.Fatalf("not one plain line: %q", line)
			}
			return
		}
		for _, kind := range file.cfg.Game.Kinds {
			if _, err := sim.Movers(nil).New(kind.Mover); err != nil && kind.Mover.Name == sim.DefaultWalker().Spec().Name {
				t.Fatalf("a room would refuse this game: %v", err)
			}
		}
	})
}
