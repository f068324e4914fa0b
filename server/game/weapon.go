package game

import (
	"maps"
	"slices"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

func (f *file) readWeapon(t *table, w *weapons.Spec) {
	w.Magazine = 30
	w.Reload = 1500 * time.Millisecond
	w.Range = 500
	t.require("name")
	f.onlyBinary(t, "draw", "muzzle", "from_muzzle", "spread", "pellets", "recoil", "recoil_reset", "max_reserve")
	t.name("name", &w.Name)
	f.readDelivery(t, w)
	t.duration("interval", &w.Interval)
	t.requireEffect(w.Mode == weapons.Burst, `with mode = "burst"`, "burst", "burst_pause")
	if w.Mode == weapons.Burst {
		t.require("burst", "burst_pause")
	}
	integer(t, "burst", &w.Burst)
	t.duration("burst_pause", &w.BurstPause)
	readAmmo(t, w)
	f.readAiming(t, w)
	f.readHandling(t, w)
	readDamage(t, w)
	f.readEffects(t, w)
	f.readPenetration(t, w)
	f.readWeaponEarshot(t, w.Name)
	f.readForm(t)
}

func readAmmo(t *table, w *weapons.Spec) {
	integer(t, "magazine", &w.Magazine)
	if (w.IsMelee() || w.Beam) && !t.has("magazine") {
		t.requireEffect(false, "with a magazine: without one, this weapon needs no ammo", "reserve", "max_reserve", "reload")
		w.NoAmmo = true
		w.Magazine = 1
	}
	integer(t, "reserve", &w.Reserve)
	w.NoReload = t.has("reserve") && w.Reserve == 0
	t.requireEffect(t.has("reserve"), "with a reserve: without one the weapon never runs out", "max_reserve")
	integer(t, "max_reserve", &w.MaxReserve)
	if t.has("max_reserve") && w.MaxReserve < w.Reserve {
		t.fail("max_reserve", "is %d, and must be at least the reserve, which is %d", w.MaxReserve, w.Reserve)
	}
	t.requireEffect(!w.NoReload || w.MaxReserve > 0, "with rounds to reload from: leave out reserve for no end of them", "reload")
	t.duration("reload", &w.Reload)
	t.duration("draw", &w.Draw)
}

// readAiming reads the keys that decide where a weapon's bullets go.
func (f *file) readAiming(t *table, w *weapons.Spec) {
	t.vector("muzzle", &w.Muzzle)
	t.flag("from_muzzle", &w.FromMuzzle)
	t.requireEffect(f.cfg.Game.Physics.Perspective == sim.FirstPerson, "in first person", "from_muzzle")
	t.number("range", &w.Range)
	t.angle("spread", &w.Spread)
	integer(t, "pellets", &w.Pellets)
	read(t, "recoil", &w.Recoil, "a list of [yaw, pitch] in degrees", listOf(0, func(value any) (geom.Aim, bool) {
		if turn, ok := listOf(2, toAngle)(value); ok {
			return geom.Aim{Yaw: turn[0], Pitch: turn[1]}, true
		}
		return geom.Aim{}, false
	}))
	t.requireEffect(t.has("recoil"), "with recoil", "recoil_reset")
	if t.has("recoil") {
		w.RecoilReset = min(w.Interval+200*time.Millisecond, time.Minute)
	}
	t.duration("recoil_reset", &w.RecoilReset)
}

func readDamage(t *table, w *weapons.Spec) {
	if !t.has("splash") && !t.has("heal") {
		t.require("damage")
	}
	integer(t, "damage", &w.Damage)
	integer(t, "heal", &w.Heal)
	parts := t.sub("multipliers")
	parts.ownKeys = true
	if len(parts.values) > 0 {
		w.Multipliers = make([]weapons.Multiplier, len(parts.values))
		for i, part := range slices.Sorted(maps.Keys(parts.values)) {
			w.Multipliers[i].Part = part
			parts.number(part, &w.Multipliers[i].Factor)
		}
	}
}

// readEffects reads a weapon's three optional tables.
func (f *file) readEffects(t *table, w *weapons.Spec) {
	optional := func(key string, needs ...string) *table {
		sub := t.sub(key)
		if t.has(key) {
			sub.require(needs...)
		}
		return sub
	}
	falloff := optional("falloff", "to", "factor")
	falloff.number("from", &w.Falloff.From)
	falloff.number("to", &w.Falloff.To)
	if falloff.has("to") && w.Falloff.To <= w.Falloff.From {
		falloff.fail("to", "must be beyond from, which is %v", w.Falloff.From)
	}
	within(falloff, "to", w.Falloff.To, 0, 100_000)
	falloff.number("factor", &w.Falloff.Factor)

	flight := optional("projectile", "speed")
	p := &w.Projectile
	flight.number("speed", &p.Speed)
	if flight.has("speed") && p.Speed <= 0 {
		flight.fail("speed", "must be above 0")
	}
	f.readLifetime(flight, p)
	flight.number("inherit", &p.Inherit)
	flight.number("gravity", &p.Gravity)
	flight.number("drag", &p.Drag)
	flight.number("straight", &p.Straight)
	flight.flag("compensated", &p.Compensated)
	f.readBounce(flight, p)

	splash := optional("splash", "radius")
	if t.has("splash") && !splash.has("push") && !splash.has("heal") {
		splash.require("damage")
	}
	f.onlyBinary(splash, "push", "self", "heal")
	splash.number("radius", &w.Splash.Radius)
	if splash.has("radius") && w.Splash.Radius <= 0 {
		splash.fail("radius", "must be above 0")
	}
	integer(splash, "damage", &w.Splash.Damage)
	integer(splash, "heal", &w.Splash.Heal)
	splash.number("lethal", &w.Splash.Lethal)
	splash.number("push", &w.Splash.Push)
	self := 1.0
	splash.between("self", &self, 0, 1)
	w.Splash.SelfRelief = 1 - self
}

func readLoadouts(root *table, g *message.Game) {
	known := names(g.Weapons, func(w weapons.Spec) string { return w.Name })
	tables(root, "loadout", &g.Loadouts, func(t *table, l *weapons.Loadout) {
		t.require("name", "weapons")
		t.name("name", &l.Name)
		read(t, "weapons", &l.Weapons, `a list of names, such as ["rifle"]`, listOf(0, func(value any) (uint8, bool) {
			name, ok := value.(string)
			if ok && !slices.Contains(known, name) {
				t.fail("weapons", "no weapon is named %.40q: there are %q", name, known)
			}
			return uint8(slices.Index(known, name)), ok
		}))
	})
	if len(g.Loadouts) > 0 {
		return
	}
	if len(known) > weapons.MaxSlots {
		root.fail("loadout", "is missing: a player carries at most %d weapons", weapons.MaxSlots)
	}
	g.Loadouts = []weapons.Loadout{{Name: "default"}}
	for i := range known {
		g.Loadouts[0].Weapons = append(g.Loadouts[0].Weapons, uint8(i))
	}
}
