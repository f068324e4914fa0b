package message

import (
	"errors"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/weapons"
)

// Check returns the first reason why g cannot be played.
func (g *Game) Check() error {
	if err := within("tick rate", g.TickRate, 20, 128); err != nil {
		return err
	}
	return first(
		within("ticks between snapshots", g.PublishEvery, 1, sim.Tick(g.TickRate)/10),
		within("position steps a metre", g.Precision.PosSteps, 1, 4096),
		within("aim bits", g.Precision.AimBits, 6, sim.AimBits),
		within("facing bits", g.Precision.FacingBits, 6, 20),
		within("input timeout", g.InputTimeout, 50*time.Millisecond, time.Second),
		within("rewind cap", g.MaxRewind, 0, 2*time.Second),
		within("aim threshold in degrees", g.Send.AimThreshold.Degrees(), 0, 10),
		within("longest silence", g.Send.MaxSilence, 0, g.InputTimeout/2),
		within("shortest send interval", g.Send.MinInterval, 0, g.Send.MaxSilence),
		within("number of kinds of body", len(g.Kinds), 1, 255),
		within("number of weapons", len(g.Weapons), 1, 255),
		each(g.Kinds, checkKind),
		each(g.Weapons, g.checkWeapon),
		isText(g.Name),
	)
}

func checkKind(k sim.Kind) error {
	err := first(
		within("health", k.Health, 1, 1_000_000),
		within("count of the mover's numbers", len(k.Mover.Numbers), 0, 255),
		within("number of hitboxes", len(k.Shape.Hitboxes), 1, 255),
		each(k.Shape.Hitboxes, func(h sim.Hitbox) error {
			if h.Follows > sim.FollowsAim {
				return errors.New("a hitbox follows the facing, the yaw or the aim")
			}
			return first(within("hitbox radius", h.Radius, 0.001, 1000), isText(h.Part))
		}),
		within("size", k.Shape.Reach(), 0, 10_000),
		within("eye height", k.Shape.Eye.Standing, -1000, 1000),
		within("crouched eye height", k.Shape.Eye.Crouched, -1000, 1000),
		isText(k.Name),
		isText(k.Mover.Name),
	)
	if err != nil {
		return fmt.Errorf("body %q: %w", k.Name, err)
	}
	return nil
}

func (g *Game) checkWeapon(w weapons.Spec) error {
	err := first(
		within("interval", w.Interval, 10*time.Millisecond, time.Minute),
		within("magazine", w.Magazine, 1, 1_000_000),
		within("reload", w.Reload, 0, time.Minute),
		within("range", w.Range, 0.01, 100_000),
		within("spread in degrees", w.Spread.Degrees(), 0, 45),
		within("damage", w.Damage, 1, 1_000_000),
		within("number of multipliers", len(w.Multipliers), 0, 255),
		each(w.Multipliers, func(m weapons.Multiplier) error {
			return first(within("multiplier", m.Factor, 0, 1000), g.hasPart(m.Part))
		}),
		isText(w.Name),
	)
	if err != nil {
		return fmt.Errorf("weapon %q: %w", w.Name, err)
	}
	return nil
}

func (g *Game) hasPart(part string) error {
	for _, kind := range g.Kinds {
		if slices.ContainsFunc(kind.Shape.Hitboxes, func(h sim.Hitbox) bool { return h.Part == part }) {
			return nil
		}
	}
	return fmt.Errorf("no body has the part %q", part)
}

func isText(name string) error {
	if !utf8.ValidString(name) {
		return fmt.Errorf("the name %q is not UTF-8", name)
	}
	return nil
}

func within[T ~int | ~int64 | ~float64](what string, value, lo, hi T) error {
	if value >= lo && value <= hi {
		return nil
	}
	return fmt.Errorf("%s is %v, and must be from %v to %v", what, value, lo, hi)
}

func each[T any](items []T, check func(T) error) error {
	for _, item := range items {
		if err := check(item); err != nil {
			return err
		}
	}
	return nil
}

func first(errs ...error) error { return each(errs, func(err error) error { return err }) }
