package message

import (
	"cmp"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// FieldError is a setting that cannot be played.
type FieldError struct {
	Field   any // a pointer to it, by which a loader can find where it was set
	Problem string
}

func (e *FieldError) Error() string { return e.Problem }

// Check returns the first reason why g cannot be played, which wraps a
// [*FieldError]. Rooms and clients index by what it has checked.
func (g *Game) Check() error {
	if err := inRange("tick rate", &g.TickRate, 20, 128); err != nil {
		return err
	}
	return cmp.Or(
		isText(&g.Name),
		inRange("ticks between snapshots", &g.PublishEvery, 1, sim.Tick(g.TickRate)/10),
		inRange("position steps a metre", &g.Precision.PosSteps, 1, 4096),
		inRange("aim bits", &g.Precision.AimBits, 6, sim.AimBits),
		inRange("facing bits", &g.Precision.FacingBits, 6, 20),
		inRange("input timeout", &g.InputTimeout, 50*time.Millisecond, time.Second),
		inRange("rewind cap", &g.MaxRewind, 0, 2*time.Second),
		degrees("aim threshold", &g.Send.AimThreshold, 10),
		inRange("longest silence, which is at most half the input timeout,", &g.Send.MaxSilence, 0, g.InputTimeout/2),
		inRange("shortest send interval, which is at most the longest silence,", &g.Send.MinInterval, 0, g.Send.MaxSilence),
		inRange("perspective", &g.Physics.Perspective, sim.FirstPerson, sim.TopDown),
		inRange("turn rate in radians a second", &g.Physics.TurnRate, 0, 1000),
		checkCamera(&g.Camera),
		checkList("pieces of cover", &g.Physics.Covers, 0, sim.MaxCovers, checkCover),
		checkList("kinds of body", &g.Kinds, 1, 255, g.checkKind),
		checkList("weapons", &g.Weapons, 1, 255, g.checkWeapon),
		checkList("loadouts", &g.Loadouts, 1, 255, g.checkLoadout),
		g.checkButtons(),
		checkList("kinds of entity", &g.Entities, 0, sim.PlayerKind, g.checkEntityKind),
		distinct("kinds of entity", g.Entities, func(k *sim.EntityKind) *string { return &k.Name }),
		checkFields(&g.PlayerFields),
	)
}

func checkCamera(c *weapons.Camera) error {
	return cmp.Or(
		inRange("the camera's distance back", &c.MaxBack, 0, 1000),
		inRange("the camera's distance aside", &c.MaxSide, 0, 1000),
		require(c.Boom.X <= 0 && c.Boom.X >= -c.MaxBack && (geom.Vec3{Y: c.Boom.Y, Z: c.Boom.Z}).Len() <= c.MaxSide, &c.Boom,
			fmt.Sprintf("the boom is [%v, %v, %v], and must be within the camera's envelope: x from -%v to 0, and at most %v m aside",
				c.Boom.X, c.Boom.Y, c.Boom.Z, c.MaxBack, c.MaxSide)),
	)
}

func checkCover(c *sim.Cover) error {
	size := c.Box.Max.Sub(c.Box.Min)
	return firstErrorOf("cover", &c.Name,
		bounded(&c.Box.Min, 1e5), bounded(&c.Box.Max, 1e5), bounded(&c.Travel, 1e4),
		require(min(size.X, size.Y, size.Z) > 0, &c.Box.Max, "the box's far corner must be beyond its near one on every axis"),
		inRange("time to move", &c.Move, 50*time.Millisecond, time.Hour),
		inRange("wait", &c.Wait, 0, time.Hour),
		inRange("delay", &c.Delay, 0, time.Hour),
	)
}

func (g *Game) checkKind(k *sim.Kind) error {
	shape := &k.Shape
	if err := checkCharacter(shape); err != nil { // before its reach is measured
		return firstErrorOf("body", &k.Name, err)
	}
	return firstErrorOf("body", &k.Name,
		inRange("health", &k.Health, 1, 1_000_000),
		isText(&k.Mover.Name),
		checkList("the mover's numbers", &k.Mover.Numbers, 0, 255, func(*float64) error { return nil }),
		checkList("hitboxes", &shape.Hitboxes, 1, 255, func(h *sim.Hitbox) error {
			return cmp.Or(
				isText(&h.Part),
				inRange("what a hitbox follows", &h.Follows, sim.FollowsFacing, sim.FollowsJoint),
				inRange("hitbox radius", &h.Radius, 0.001, 1000),
				inRange("multiplier", &h.Multiplier, 0, 1000),
			)
		}),
		require(shape.Reach() <= 10_000, &shape.Hitboxes, "its size must be at most 10000 m"),
		inRange("eye height", &shape.Eye.Standing, -1000, 1000),
		inRange("crouched eye height", &shape.Eye.Crouched, -1000, 1000),
		inRange("radius", &shape.Radius, 0, 1000),
		inRange("height", &shape.Height.Standing, 0, 1000),
		inRange("crouched height", &shape.Height.Crouched, 0, 1000),
		inRange("the reach of a lean", &shape.LeanReach, 0, 1000),
		checkMovement(k),
		checkVitals(k),
		checkList("states", &k.States, 0, sim.MaxStates, g.checkState),
		checkStances(k),
		distinct("states", k.States, func(s *sim.State) *string { return &s.Name }),
	)
}

func (g *Game) checkWeapon(w *weapons.Spec) error {
	p := &w.Projectile
	leastDamage := 1
	if w.Splash.Damage > 0 || w.Splash.Push != 0 || w.Heals() {
		leastDamage = 0
	}
	return firstErrorOf("weapon", &w.Name,
		inRange("mode", &w.Mode, weapons.Automatic, weapons.Burst),
		inRange("interval", &w.Interval, 10*time.Millisecond, time.Minute),
		require(w.Mode != weapons.Burst || w.Burst >= 1 && w.Burst <= 100, &w.Burst, "a burst has 1 to 100 shots"),
		inRange("burst pause", &w.BurstPause, 0, time.Minute),
		inRange("magazine", &w.Magazine, 1, 1_000_000),
		inRange("reserve", &w.Reserve, 0, 1_000_000),
		inRange("largest reserve", &w.MaxReserve, 0, 1_000_000),
		require(w.MaxReserve == 0 || w.Reserve > 0 || w.NoReload, &w.MaxReserve, "an unlimited reserve has no largest size"),
		inRange("reload", &w.Reload, 0, time.Minute),
		inRange("draw", &w.Draw, 0, time.Minute),
		bounded(&w.Muzzle, 1000),
		inRange("range", &w.Range, 0.01, 100_000),
		degrees("spread", &w.Spread, 45),
		inRange("pellets", &w.Pellets, 0, weapons.MaxPellets),
		checkList("steps of recoil", &w.Recoil, 0, 255, func(*geom.Aim) error { return nil }),
		inRange("recoil reset", &w.RecoilReset, 0, time.Minute),
		inRange("damage", &w.Damage, leastDamage, 1_000_000),
		checkList("multipliers", &w.Multipliers, 0, 255, func(m *weapons.Multiplier) error {
			return cmp.Or(inRange("multiplier", &m.Factor, 0, 1000), g.checkPart(m))
		}),
		inRange("the start of falloff", &w.Falloff.From, 0, 100_000),
		require(w.Falloff == weapons.Falloff{} || w.Falloff.To > w.Falloff.From, &w.Falloff.To, "falloff must end further away than it starts"),
		inRange("falloff factor", &w.Falloff.Factor, 0, 1000),
		inRange("speed", &p.Speed, 0, 100_000),
		inRange("inherited share", &p.Inherit, 0, 1),
		inRange("gravity", &p.Gravity, -1000, 1000),
		inRange("drag", &p.Drag, 0, 1000),
		inRange("straight flight", &p.Straight, 0, 100_000),
		inRange("lifetime", &p.Lifetime, 0, time.Minute),
		require(w.Hitscan() || p.Lifetime > 0, &p.Lifetime, "a projectile needs a lifetime"),
		inRange("fuse", &p.Fuse, 0, 1000),
		inRange("splash radius", &w.Splash.Radius, 0, 1000),
		inRange("lethal radius, which is at most the splash radius,", &w.Splash.Lethal, 0, w.Splash.Radius),
		inRange("splash damage", &w.Splash.Damage, 0, 1_000_000),
		inRange("push", &w.Splash.Push, -MaxPush, MaxPush),
		inRange("the share of its own blast that a shooter is spared", &w.Splash.SelfRelief, 0, 1),
		checkDelivery(w),
		checkImpacts(w),
		g.checkSights(&w.Sights),
		checkBloom(&w.Bloom),
	)
}

func (g *Game) checkLoadout(l *weapons.Loadout) error {
	return firstErrorOf("loadout", &l.Name, checkList("slots", &l.Weapons, 1, weapons.MaxSlots, func(weapon *uint8) error {
		return inRange("a weapon's index", weapon, 0, uint8(len(g.Weapons)-1))
	}))
}

func (g *Game) checkPart(m *weapons.Multiplier) error {
	var parts []string
	for _, k := range g.Kinds {
		for _, h := range k.Shape.Hitboxes {
			if h.Part == m.Part {
				return nil
			}
			parts = append(parts, h.Part)
		}
	}
	slices.Sort(parts)
	return &FieldError{&m.Factor, fmt.Sprintf("no body has the part %q: there are %q", m.Part, slices.Compact(parts))}
}

// firstErrorOf returns the first of some errors, saying what it is about.
func firstErrorOf(what string, name *string, errs ...error) error {
	if err := cmp.Or(isText(name), cmp.Or(errs...)); err != nil {
		return fmt.Errorf("%s %q: %w", what, *name, err)
	}
	return nil
}

func require(ok bool, field any, problem string) error {
	if ok {
		return nil
	}
	return &FieldError{field, problem}
}

func isText(name *string) error {
	return require(utf8.ValidString(*name), name, fmt.Sprintf("the name %q is not UTF-8", *name))
}

func inRange[T ~uint8 | ~int | ~int64 | ~float64](what string, field *T, lo, hi T) error {
	if *field >= lo && *field <= hi {
		return nil
	}
	return &FieldError{field, fmt.Sprintf("%s is %v, and must be from %v to %v", what, *field, lo, hi)}
}

func degrees(what string, field *geom.Angle, most float64) error {
	problem := fmt.Sprintf("%s is %.4g°, and must be from 0° to %v°", what, field.Degrees(), most)
	return require(*field >= 0 && *field <= geom.Degrees(most), field, problem)
}

func bounded(field *geom.Vec3, most float64) error {
	return require(field.Len() <= most, field, fmt.Sprintf("a vector is %.6g m long, and must be at most %v m", field.Len(), most))
}

func checkList[T any](what string, items *[]T, lo, hi int, check func(*T) error) error {
	count := len(*items)
	problem := fmt.Sprintf("the number of %s is %d, and must be from %d to %d", what, count, lo, hi)
	err := require(count >= lo && count <= hi, items, problem)
	for i := 0; err == nil && i < len(*items); i++ {
		err = check(&(*items)[i])
	}
	return err
}
