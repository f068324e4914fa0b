package game

import (
	"slices"
	"strings"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// maxButtons is how many buttons a game may name.
const maxButtons = 8

// readButtons must come before the states, which may add to the buttons.
func (f *file) readButtons(root *table) {
	g := &f.cfg.Game
	read(root, "buttons", &g.Buttons, `a list of names, such as ["dash"]`, listOf(0, as[string]))
	f.buttonsListed = root.has("buttons")
	for i, name := range g.Buttons {
		root.locate("buttons", &g.Buttons[i])
		checkOwnButton(root, "buttons", name)
	}
	if len(g.Buttons) > maxButtons {
		root.fail("buttons", "there are %d, and the most is %d", len(g.Buttons), maxButtons)
	}
}

// checkOwnButton notes a mistake if a game cannot give this name to a button of its own.
func checkOwnButton(t *table, key, name string) {
	plain := strings.ToLower(strings.TrimSpace(name))
	switch {
	case !isName(name):
		t.fail(key, "a button's name must have 1 to %d bytes, and no control characters", maxName)
	case plain == "fire":
		t.fail(key, `"fire" is kept for weapons: name jump, crouch, sprint, reload or a button of the game's own`)
	case new(message.Game).Button(plain) != 0:
		t.fail(key, "every game already has the button %q", plain)
	}
}

// readButton reads the name of a button. A new name makes one, unless the file lists its buttons.
func (f *file) readButton(t *table, key string, dst *sim.Buttons) {
	var name string
	t.text(key, &name)
	if t.has(key) {
		*dst = f.buttonNamed(t, key, name)
	}
}

// buttonNamed returns the button that a key needs.
func (f *file) buttonNamed(t *table, key, name string) sim.Buttons {
	g := &f.cfg.Game
	if g.Button(name) == 0 {
		checkOwnButton(t, key, name)
		alike := slices.IndexFunc(g.Buttons, func(own string) bool { return strings.EqualFold(own, name) })
		switch {
		case alike >= 0:
			t.fail(key, "%q differs from the button %q only in letter case: write both alike", name, g.Buttons[alike])
		case f.buttonsListed:
			t.fail(key, "no button is named %.40q: there are %s and the game's own %q", name, strings.Join(message.StockButtons(), ", "), g.Buttons)
		case len(g.Buttons) == maxButtons:
			t.fail(key, "a game has at most %d buttons of its own, and this one already has %q", maxButtons, g.Buttons)
		default:
			g.Buttons = append(g.Buttons, name)
		}
	}
	return g.Button(name)
}

func (f *file) readStates(body *table, k *sim.Kind) {
	sights := likelySights(body)
	index := 0
	tables(body, "state", &k.States, func(t *table, s *sim.State) {
		f.readState(t, s)
		readStateSights(t, s, index == sights)
		index++
	})
}

func (f *file) readState(t *table, s *sim.State) {
	t.require("name")
	t.name("name", &s.Name)
	f.readButton(t, "on", &s.Button)
	f.readButton(t, "while", &s.Button)
	s.Held = t.has("while")
	if t.has("on") && t.has("while") {
		t.fail("while", "a state starts on a press or lasts while a button is down: give on or while, and not both")
	}
	t.requireEffect(t.has("on") || t.has("while"), "with a button, in on or while", "when", "air_uses", "cooldown")
	choice(t, "when", &s.When, "always", "ground", "air", "running", "standing", "crouched", "prone")
	t.requireEffect(s.When == sim.Always || s.When == sim.InAir, `with when = "air" or "always"`, "air_uses")
	integer(t, "air_uses", &s.AirUses)
	if t.has("air_uses") {
		within(t, "air_uses", s.AirUses, 1, 255)
	}
	t.duration("lasts", &s.Lasts)
	t.duration("cooldown", &s.Cooldown)
	t.vector("impulse", &s.Impulse)
	t.requireEffect(t.has("impulse"), "with an impulse", "along")
	choice(t, "along", &s.Along, "move", "heading", "aim")
	s.Scales = readScales(t.sub("scale"))
	t.flag("crouch", &s.Crouch)
	t.flag("prone", &s.Prone)
	readSet(t, "disables", &s.Disables, "moving", "jumping", "firing", "states", "prone", "leaning")
	if t.has("on") {
		t.requireEffect(s.Lasts > 0, `with lasts, such as "200ms": without it the state ends after one tick`,
			"scale", "crouch", "prone", "disables")
	}
}

func readScales(t *table) (scales []sim.Scale) {
	for of, key := range [sim.Quantities]string{"speed", "acceleration", "friction", "gravity", "jump_height", "spread"} {
		scale := sim.Scale{Of: sim.Quantity(of)}
		t.between(key, &scale.By, 0, message.MaxScale)
		if t.has(key) {
			scales = append(scales, scale)
		}
	}
	return scales
}

// readSet reads one of some names, or a list of them, as a bit for each.
func readSet[T ~uint8](t *table, key string, dst *T, names ...string) {
	what := "a list of some of " + quotedList(names)
	read(t, key, dst, what, func(value any) (set T, ok bool) {
		words, ok := oneOrList(value)
		for _, word := range words {
			bit := slices.Index(names, word)
			if bit < 0 {
				t.fail(key, "has %.40q, and must be %s", word, what)
				return 0, false
			}
			set |= 1 << bit
		}
		return set, ok
	})
}
