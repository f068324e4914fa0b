package message

import (
	"cmp"
	"fmt"
	"math"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
)

const (
	// MaxPush is the most m/s of a push or an impulse.
	MaxPush = 1000
	// MaxScale is the most by which a state or a slowing multiplies anything.
	MaxScale = 16
	// maxButtons is how many buttons a game may name.
	maxButtons = 8
	// maxNameBytes is the longest name of a button, a state, a kind of entity, a field or a choice.
	maxNameBytes = 64
)

func (g *Game) checkButtons() error {
	return cmp.Or(
		checkList("the game's own buttons", &g.Buttons, 0, maxButtons, func(name *string) error {
			stock := *name == "fire" || new(Game).Button(*name) != 0
			return cmp.Or(isName(name), require(!stock, name, fmt.Sprintf("every game already has the button %q", *name)))
		}),
		distinct("buttons", g.Buttons, func(name *string) *string { return name }),
	)
}

func checkMovement(k *sim.Kind) error {
	if len(k.Movement) == 0 {
		return nil
	}
	walker := sim.DefaultWalker().Spec()
	walker.Numbers = k.Movement
	if _, err := sim.Movers(nil).New(walker); err != nil {
		return &FieldError{&k.Movement, err.Error()}
	}
	return require(len(k.Movement) <= 255, &k.Movement, "its movement has at most 255 numbers")
}

func checkVitals(k *sim.Kind) error {
	v := &k.Vitals
	return cmp.Or(
		inRange("the most armour", &v.MaxArmour, 0, 1_000_000),
		inRange("the armour that it spawns with", &v.SpawnArmour, 0, k.MaxArmour()),
		inRange("the share that armour absorbs", &v.Absorbs, 0, 1),
		require(k.MaxOverheal() >= k.Health && k.MaxOverheal() <= 2_000_000, &v.MaxOverheal,
			fmt.Sprintf("the most health with overheal is %d, and must be from %d to 2000000", v.MaxOverheal, k.Health)),
		inRange("the decay of overheal", &v.OverhealDecay, 0, 1_000_000),
	)
}

func (g *Game) checkState(s *sim.State) error {
	named := (sim.GameButton-1)&^sim.Fire | (sim.GameButton<<min(len(g.Buttons), maxButtons)-1)&^(sim.GameButton-1)
	return firstErrorOf("state", &s.Name,
		isName(&s.Name),
		require(s.Button&^named == 0 && s.Button&(s.Button-1) == 0, &s.Button, "its button must be one of those that the game names"),
		require(!s.Held || s.Button != 0, &s.Held, "a held state needs a button"),
		inRange("condition", &s.When, sim.Always, sim.WhenProne),
		inRange("uses in the air", &s.AirUses, 0, 255),
		inRange("the time that it lasts", &s.Lasts, 0, sim.MaxEffect),
		inRange("cooldown", &s.Cooldown, 0, sim.MaxEffect),
		require(s.Impulse.Len() <= MaxPush, &s.Impulse, fmt.Sprintf("its impulse is %.6g m/s, and must be at most %d", s.Impulse.Len(), MaxPush)),
		inRange("direction", &s.Along, sim.AlongMove, sim.AlongAim),
		checkList("scales", &s.Scales, 0, int(sim.Quantities), func(scale *sim.Scale) error {
			return cmp.Or(inRange("what it scales", &scale.Of, 0, sim.Quantities-1), inRange("scale", &scale.By, 0, MaxScale))
		}),
		inRange("what it disables", &s.Disables, 0, sim.AllActions),
	)
}

func (g *Game) checkEntityKind(k *sim.EntityKind) error {
	size := k.Box.Max.Sub(k.Box.Min)
	return firstErrorOf("entity", &k.Name,
		isName(&k.Name),
		bounded(&k.Box.Min, 1e4), bounded(&k.Box.Max, 1e4),
		require(min(size.X, size.Y, size.Z) >= 0, &k.Box.Max, "the box's far corner must not be before its near one on any axis"),
		inRange("what it blocks", &k.Blocks, 0, level.Everything),
		inRange("reach", &k.Reach, 0, 1000),
		inRange("health", &k.Health, 0, 1_000_000),
		require(k.Health == 0 || k.Blocks&level.Shots != 0, &k.Health, "it has health, so it must block shots: nothing could hit it otherwise"),
		checkFields(&k.Fields),
		g.checkContents(k.Gives),
	)
}

func (g *Game) checkContents(gives *sim.Contents) error {
	if gives == nil {
		return nil
	}
	isWeapon := func(weapon *uint8) error {
		return require(int(*weapon) < len(g.Weapons), weapon, "it gives a weapon that the game does not have")
	}
	return cmp.Or(
		checkList("weapons that it gives", &gives.Weapons, 0, 255, isWeapon),
		checkList("kinds of ammo that it gives", &gives.Ammo, 0, 255, func(rounds *sim.Rounds) error { return isWeapon(&rounds.Weapon) }),
		inRange("its scale of the speed", &gives.Speed, 0, MaxScale),
	)
}

func checkFields(fields *[]sim.Field) error {
	return cmp.Or(
		checkList("fields", fields, 0, sim.MaxFields, checkField),
		distinct("fields", *fields, func(f *sim.Field) *string { return &f.Name }),
	)
}

func checkField(f *sim.Field) error {
	most := float64(math.MaxFloat32)
	if f.Type == sim.IntegerField {
		most = math.MaxInt32
	}
	fewestChoices, mostChoices := 0, 0
	if f.Type == sim.ChoiceField {
		fewestChoices, mostChoices = 1, 255
	}
	whole := f.Min == math.Trunc(f.Min) && f.Max == math.Trunc(f.Max)
	return firstErrorOf("field", &f.Name,
		isName(&f.Name),
		inRange("type", &f.Type, sim.IntegerField, sim.EntityField),
		inRange("who sees it", &f.SeenBy, sim.SeenByEveryone, sim.SeenByNobody),
		inRange("its least value", &f.Min, -most, most),
		inRange("its greatest value", &f.Max, f.Min, most),
		require(whole || f.Type != sim.IntegerField, &f.Max, "the bounds of an integer are whole numbers"),
		checkList("choices", &f.Choices, fewestChoices, mostChoices, isName),
		distinct("choices", f.Choices, func(name *string) *string { return name }),
	)
}

func isName(name *string) error {
	fits := len(*name) >= 1 && len(*name) <= maxNameBytes
	problem := fmt.Sprintf("a name has 1 to %d bytes, and %.80q has %d", maxNameBytes, *name, len(*name))
	return cmp.Or(isText(name), require(fits, name, problem))
}

// distinct returns an error about the first item that has the name of an earlier one.
func distinct[T any](what string, items []T, nameOf func(*T) *string) error {
	seen := map[string]bool{}
	for i := range items {
		name := nameOf(&items[i])
		if seen[*name] {
			return &FieldError{name, fmt.Sprintf("two %s are named %q", what, *name)}
		}
		seen[*name] = true
	}
	return nil
}
