package message

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/weapontest"
)

func playable() *Game {
	return &Game{
		Name: "deathmatch", TickRate: 64, PublishEvery: 1,
		Precision:    sim.Precision{PosSteps: 256, AimBits: 12, FacingBits: 10},
		InputTimeout: 250 * time.Millisecond, MaxRewind: 400 * time.Millisecond,
		Send:     SendPolicy{MaxSilence: 100 * time.Millisecond},
		Kinds:    []sim.Kind{{Name: "soldier", Health: 100, Mover: sim.DefaultWalker().Spec(), Shape: sim.Humanoid()}},
		Weapons:  []weapons.Spec{weapontest.Rifle()},
		Loadouts: []weapons.Loadout{{Weapons: []uint8{0}}},
	}
}

// verdict checks that a changed game passes, or fails with an error that names what.
func verdict(t *testing.T, what string, value any, wantOK bool, change func(*Game)) {
	t.Helper()
	g := playable()
	change(g)
	if err := g.Check(); (err == nil) != wantOK || err != nil && !strings.Contains(err.Error(), what) {
		t.Errorf("%s of %v: the error is %v", what, value, err)
	}
}

// bounds checks that a setting may be from lo to hi, and not a step beyond.
func bounds[T ~int | ~int32 | ~int64 | ~float64](t *testing.T, what string, lo, hi, step T, set func(*Game, T)) {
	t.Helper()
	for value, ok := range map[T]bool{lo - step: false, lo: true, hi: true, hi + step: false} {
		verdict(t, what, value, ok, func(g *Game) { set(g, value) })
	}
}

func TestCheckHoldsEachSettingToItsBounds(t *testing.T) {
	const ms = time.Millisecond
	bounds(t, "tick rate", 20, 128, 1, func(g *Game, v sim.Rate) { g.TickRate = v })
	bounds(t, "ticks between snapshots", 1, 6, 1, func(g *Game, v sim.Tick) { g.PublishEvery = v })
	bounds(t, "position steps", 1, 4096, 1, func(g *Game, v int) { g.Precision.PosSteps = v })
	bounds(t, "aim bits", 6, 16, 1, func(g *Game, v int) { g.Precision.AimBits = v })
	bounds(t, "facing bits", 6, 20, 1, func(g *Game, v int) { g.Precision.FacingBits = v })
	bounds(t, "input timeout", 50*ms, time.Second, 1, func(g *Game, v time.Duration) { g.InputTimeout, g.Send = v, SendPolicy{} })
	bounds(t, "rewind cap", 0, 2*time.Second, 1, func(g *Game, v time.Duration) { g.MaxRewind = v })
	bounds(t, "aim threshold", 0, geom.Degrees(9.999), geom.Degrees(0.002), func(g *Game, v geom.Angle) { g.Send.AimThreshold = v })
	bounds(t, "longest silence", 0, 125*ms, 1, func(g *Game, v time.Duration) { g.Send.MaxSilence = v })
	bounds(t, "shortest send interval", 0, 100*ms, 1, func(g *Game, v time.Duration) { g.Send.MinInterval = v })

	bounds(t, `body "soldier": health`, 1, 1_000_000, 1, func(g *Game, v int) { g.Kinds[0].Health = v })
	bounds(t, "hitbox radius", 0.001, 1000, 1e-6, func(g *Game, v float64) { g.Kinds[0].Shape.Hitboxes[5].Radius = v })

	bounds(t, `weapon "rifle": interval`, 10*ms, time.Minute, 1, func(g *Game, v time.Duration) { g.Weapons[0].Interval = v })
	bounds(t, "magazine", 1, 1_000_000, 1, func(g *Game, v int) { g.Weapons[0].Magazine = v })
	bounds(t, "reload", 0, time.Minute, 1, func(g *Game, v time.Duration) { g.Weapons[0].Reload = v })
	bounds(t, "range", 0.01, 100_000, 1e-6, func(g *Game, v float64) { g.Weapons[0].Range = v })
	bounds(t, "spread", 0, geom.Degrees(45), 1, func(g *Game, v geom.Angle) { g.Weapons[0].Spread = v })
	bounds(t, "damage", 1, 1_000_000, 1, func(g *Game, v int) { g.Weapons[0].Damage = v })
	bounds(t, "multiplier", 0, 1000, 1e-6, func(g *Game, v float64) { g.Weapons[0].Multipliers[2].Factor = v })
}

func TestCheckHoldsEachListToWhatOneByteCounts(t *testing.T) {
	bounds(t, "kinds of body", 1, 255, 1, func(g *Game, n int) { g.Kinds = slices.Repeat(g.Kinds, n) })
	bounds(t, "number of weapons", 1, 255, 1, func(g *Game, n int) { g.Weapons = slices.Repeat(g.Weapons, n) })
	bounds(t, "hitboxes", 1, 255, 1, func(g *Game, n int) {
		g.Kinds[0].Shape.Hitboxes = slices.Repeat(g.Kinds[0].Shape.Hitboxes[:1], n)
		g.Weapons[0].Multipliers = nil
	})
	for n, ok := range map[int]bool{0: true, 255: true, 256: false} {
		verdict(t, "mover's numbers", n, ok, func(g *Game) { g.Kinds[0].Mover.Numbers = make([]float64, n) })
		verdict(t, "multipliers", n, ok, func(g *Game) { g.Weapons[0].Multipliers = slices.Repeat(g.Weapons[0].Multipliers[:1], n) })
	}
}

func TestCheckRefusesWhatWouldBreakATrace(t *testing.T) {
	for _, v := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e6} {
		verdict(t, "size", v, false, func(g *Game) { g.Kinds[0].Shape.Hitboxes[1].Crouched.B.Y = v })
		verdict(t, "size", v, false, func(g *Game) { g.Kinds[0].Shape.Pivot.Standing = v })
		verdict(t, "radius", v, false, func(g *Game) { g.Kinds[0].Shape.Hitboxes[0].Radius = v })
		verdict(t, "range", v, false, func(g *Game) { g.Weapons[0].Range = v })
	}
	verdict(t, "follows", 3, false, func(g *Game) { g.Kinds[0].Shape.Hitboxes[0].Follows = 3 })
}

func TestAViewMaySpan125MillisecondsOrThreeSnapshots(t *testing.T) {
	for _, c := range []struct {
		rate        sim.Rate
		every, want sim.Tick
	}{{64, 1, 8}, {64, 3, 9}, {20, 1, 3}, {30, 1, 4}, {128, 12, 36}} {
		if got := (&Game{TickRate: c.rate, PublishEvery: c.every}).MaxSpan(); got != c.want {
			t.Errorf("%+v: the span is %d", c, got)
		}
	}
}

func TestCheckRefusesWhatWouldBeIndexedOrFlownWrongly(t *testing.T) {
	for what, change := range map[string]func(*Game){
		"number of loadouts": func(g *Game) { g.Loadouts = nil },
		"number of slots":    func(g *Game) { g.Loadouts[0].Weapons = make([]uint8, weapons.MaxSlots+1) },
		"weapon's index":     func(g *Game) { g.Loadouts[0].Weapons[0] = 1 },
		"pellets":            func(g *Game) { g.Weapons[0].Pellets = weapons.MaxPellets + 1 },
		"a burst":            func(g *Game) { g.Weapons[0].Mode = weapons.Burst },
		"needs a lifetime":   func(g *Game) { g.Weapons[0].Projectile.Speed = 1 },
		"falloff must end":   func(g *Game) { g.Weapons[0].Falloff = weapons.Falloff{From: 5, To: 5} },
		"lethal radius":      func(g *Game) { g.Weapons[0].Splash.Lethal = 1 },
		"a vector":           func(g *Game) { g.Weapons[0].Muzzle.X = math.NaN() },
		"envelope":           func(g *Game) { g.Camera.Boom.X = -1 },
		"far corner":         func(g *Game) { g.Physics.Covers = []sim.Cover{{Move: time.Second}} },
	} {
		verdict(t, what, "its bad value", false, change)
	}
}
