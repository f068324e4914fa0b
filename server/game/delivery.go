package game

import (
	"time"

	"github.com/hindsight/hindsight/weapons"
)

// readDelivery reads a weapon's mode, and whether it is a beam or melee. Other keys' defaults depend on those.
func (f *file) readDelivery(t *table, w *weapons.Spec) {
	const beamMode = weapons.Burst + 1

	f.onlyBinary(t, "beam", "melee", "heal")
	choice(t, "mode", &w.Mode, "automatic", "semi", "burst", "beam")
	t.flag("beam", &w.Beam)
	if w.Mode == beamMode {
		if f.isLegacy() {
			t.fail("mode", `can be "beam" only with dialect = "binary"`)
		}
		if t.has("beam") && !w.Beam {
			t.fail("beam", `is false, and the mode is "beam": leave out one of them`)
		}
		w.Mode = weapons.Automatic
		w.Beam = true
	}
	if w.Beam {
		w.Interval = 100 * time.Millisecond
	} else {
		t.require("interval")
	}
	readMelee(t, w)
}

func readMelee(t *table, w *weapons.Spec) {
	var values map[string]any
	read(t, "melee", &values, "true, or a table such as { arc = 70, radius = 0.15 }", func(value any) (map[string]any, bool) {
		if on, isFlag := value.(bool); isFlag {
			if on {
				return map[string]any{}, true
			}
			return nil, true
		}
		return as[map[string]any](value)
	})
	if values != nil {
		w.Melee = weapons.Melee{Arc: 60, Radius: 0.15}
		w.Range = 2
	}
	swing := t.doc.table(t.path+".melee", values)
	swing.number("arc", &w.Melee.Arc)
	swing.number("radius", &w.Melee.Radius)
	if swing.has("radius") {
		within(swing, "radius", w.Melee.Radius, weapons.MinRadius, weapons.MaxRadius)
	}
}

// readLifetime reads when a projectile ends. Its fuse is a distance to a body, or a time.
func (f *file) readLifetime(flight *table, p *weapons.Projectile) {
	flight.duration("lifetime", &p.Lifetime)
	_, p.Timed = flight.values["fuse"].(string)
	if !p.Timed {
		if flight.has("fuse") && !flight.has("lifetime") {
			flight.fail("lifetime", `is missing. A fuse that is a number is the metres from a body that set it off: for a time, write fuse = "2s"`)
		}
		if flight.values != nil {
			flight.require("lifetime")
		}
		flight.number("fuse", &p.Fuse)
		return
	}
	if f.isLegacy() {
		flight.fail("fuse", `can be a time only with dialect = "binary": here it is a number of metres`)
	}
	lifetime := p.Lifetime
	flight.duration("fuse", &p.Lifetime)
	if p.Lifetime <= 0 || p.Lifetime > time.Minute {
		flight.fail("fuse", "is %v, and must be above 0 and at most a minute", p.Lifetime)
	}
	if flight.has("lifetime") && lifetime < p.Lifetime {
		flight.fail("lifetime", "is %v, so it would be gone before its fuse of %v ends: leave out lifetime", lifetime, p.Lifetime)
	}
}

func (f *file) readBounce(flight *table, p *weapons.Projectile) {
	f.onlyBinary(flight, "bounce")
	p.Bounces = flight.has("bounce") && flight.values["bounce"] != false
	if p.Bounces {
		p.Friction = 0.3
		p.Radius = 0.05
	}
	read(flight, "bounce", &p.Bounce, "true, or the share of its speed that it keeps, from 0 to 1", func(value any) (float64, bool) {
		switch value {
		case true:
			return 0.5, true
		case false:
			return 0, true
		}
		return toNumber(value)
	})
	flight.requireEffect(p.Bounces, "with bounce", "friction", "radius")
	flight.number("friction", &p.Friction)
	flight.number("radius", &p.Radius)
}

func (f *file) readPenetration(t *table, w *weapons.Spec) {
	p := &w.Penetration
	f.onlyBinary(t, "penetration", "body_penetration")
	t.number("penetration", &p.Surfaces)
	p.NoSurfaces = t.has("penetration") && p.Surfaces == 0
	t.number("body_penetration", &p.Bodies)
}
