package game

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// The state that is a body's sights by default, and how long those take to raise.
const (
	sightsState  = "sights"
	sightsButton = "aim"
	defaultRaise = 200 * time.Millisecond
)

// feature returns the table of a key that may also be true, for all its defaults, or false.
func (t *table) feature(key string) (sub *table, on bool) {
	var values map[string]any
	read(t, key, &values, "true, false or a table", func(value any) (map[string]any, bool) {
		flag, isFlag := value.(bool)
		own, isTable := value.(map[string]any)
		on = flag || isTable
		return own, isFlag || isTable
	})
	return t.doc.table(t.path+"."+key, values), on
}

// likelySights returns the index of the state that a body's table means for its sights, or -1.
func likelySights(body *table) int {
	states, _ := listOf(0, as[map[string]any])(body.values["state"])
	for _, means := range []func(state map[string]any) bool{
		func(state map[string]any) bool { return state["sights"] == true },
		func(state map[string]any) bool { return state["name"] == sightsState && state["while"] != nil },
		func(state map[string]any) bool { return state["while"] == sightsButton && state["sights"] == nil },
	} {
		if i := slices.IndexFunc(states, means); i >= 0 {
			return i
		}
	}
	return -1
}

// readStateSights reads whether a state is its body's sights, and how slowly any state comes in.
func readStateSights(t *table, s *sim.State, isSights bool) {
	t.flag("sights", &isSights)
	t.locate("sights", &s.Sights)
	if isSights {
		s.Sights = sim.AnyWeapon
	}
	t.requireEffect(isSights, `for sights: give the state while = "aim"`, "zoom")
	t.number("zoom", &s.Zoom)
	if t.has("zoom") && s.Zoom == 0 {
		t.fail("zoom", "is 0, and must be 1 or more")
	}
	for _, scale := range s.Scales {
		if isSights && scale.Of == sim.Spread {
			s.Raise = defaultRaise
		}
	}
	t.duration("raise", &s.Raise)
}

// readHandling reads what a weapon's spread depends on. The bodies must have been read.
func (f *file) readHandling(t *table, w *weapons.Spec) {
	f.onlyBinary(t, "sights", "bloom")
	f.readSights(t, &w.Sights)
	readBloom(t.sub("bloom"), &w.Bloom)
}

func (f *file) readSights(weapon *table, s *sim.Sights) {
	t, own := weapon.feature("sights")
	s.Own = own
	s.None = weapon.has("sights") && !own
	t.duration("raise", &s.Raise)
	t.number("speed", &s.Speed)
	t.number("zoom", &s.Zoom)
	t.angle("spread", &s.Spread)
	t.number("bloom", &s.Bloom)
	for bit, key := range [...]string{"raise", "speed", "zoom", "spread", "bloom"} {
		if t.has(key) {
			s.Given |= 1 << bit
		}
	}
	if own {
		f.giveSightsState(weapon)
	}
}

// giveSightsState gives each body that has no state for sights one that works with the weapons that have their own.
func (f *file) giveSightsState(weapon *table) {
	for i := range f.cfg.Game.Kinds {
		k := &f.cfg.Game.Kinds[i]
		switch {
		case k.SightsIndex() >= 0:
		case k.StateIndex(sightsState) >= 0:
			weapon.fail("sights", `needs the state %q, and that of the body %q is not its sights: give it while = "aim"`, sightsState, k.Name)
		case len(k.States) >= sim.MaxStates:
			weapon.fail("sights", "is one more state of the body %q, which already has the most, %d", k.Name, sim.MaxStates)
		default:
			button := f.buttonNamed(weapon, "sights", sightsButton)
			k.States = append(k.States, sim.State{Name: sightsState, Button: button, Held: true, Raise: defaultRaise, Sights: sim.SightedWeapons})
		}
	}
}

func readBloom(t *table, b *weapons.Bloom) {
	grows := t.has("per_shot") || t.has("per_speed") || t.has("in_air")
	t.requireEffect(grows, "with per_shot, per_speed or in_air", "max")
	t.requireEffect(t.has("per_shot"), "with per_shot: the rest goes as soon as the body stops or lands", "recover")
	if grows {
		b.Max = geom.Degrees(10)
	}
	if t.has("per_shot") {
		b.Recover = geom.Degrees(5)
	}
	t.angle("per_shot", &b.PerShot)
	t.angle("per_speed", &b.PerSpeed)
	t.angle("in_air", &b.InAir)
	t.angle("max", &b.Max)
	t.angle("recover", &b.Recover)
	if t.has("recover") && b.Recover == 0 {
		t.fail("recover", "must be above 0, or the bloom would stay for the whole life")
	}
	if t.has("max") && b.Max == 0 {
		t.fail("max", "must be above 0: leave it out for 10°")
	}
	scale := 1.0
	t.between("crouch", &scale, 0, message.MaxScale)
	b.CrouchRelief = 1 - scale
	t.between("prone", &scale, 0, message.MaxScale)
	b.ProneRelief = 1 - scale
}
