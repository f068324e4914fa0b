package entity

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// maxAmount is the most health, armour or rounds in a gift.
const maxAmount = 1_000_000

func wrong(field any, format string, args ...any) error {
	return &message.FieldError{Field: field, Problem: fmt.Sprintf(format, args...)}
}

// Check returns the first reason why a game cannot have these entities, which wraps a
// [*message.FieldError]. With a nil level it leaves parts and volumes aside.
func (s *Setup) Check(game *message.Game, l *level.Level) error {
	for i := range s.Behaviours {
		b := &s.Behaviours[i]
		if slices.ContainsFunc(s.Behaviours[:i], func(other Behaviour) bool { return other.Kind == b.Kind }) {
			return wrong(&b.Kind, "the entity %q has two behaviours", b.Kind)
		}
		if err := b.check(game); err != nil {
			return fmt.Errorf("entity %q: %w", b.Kind, err)
		}
	}
	if len(s.Placed) > sim.MaxEntities {
		return wrong(&s.Placed, "the level has %d entities, and a room holds %d", len(s.Placed), sim.MaxEntities)
	}
	for i := range s.Placed {
		p := &s.Placed[i]
		if err := p.check(game, l); err != nil {
			return fmt.Errorf("entity %q at %q: %w", p.Kind, p.Name, err)
		}
	}
	return nil
}

// KindNamed returns the index of a kind of entity, or an error that lists those that the game has.
func KindNamed(game *message.Game, name string) (uint8, error) {
	return indexNamed("kind of entity", name, game.Entities, func(k *sim.EntityKind) string { return k.Name })
}

// WeaponNamed is KindNamed for a weapon.
func WeaponNamed(game *message.Game, name string) (uint8, error) {
	return indexNamed("weapon", name, game.Weapons, func(w *weapons.Spec) string { return w.Name })
}

// FieldNamed is KindNamed for one of some fields.
func FieldNamed(fields []sim.Field, name string) (uint8, error) {
	return indexNamed("field", name, fields, func(f *sim.Field) string { return f.Name })
}

// StateNamed is KindNamed for a state of a kind of body.
func StateNamed(kind *sim.Kind, name string) (uint8, error) {
	return indexNamed("state", name, kind.States, func(s *sim.State) string { return s.Name })
}

func indexNamed[T any](what, name string, items []T, nameOf func(*T) string) (uint8, error) {
	for i := range items {
		if nameOf(&items[i]) == name {
			return uint8(i), nil
		}
	}
	if len(items) == 0 {
		return 0, fmt.Errorf("there is no %s %.40q, nor any other", what, name)
	}
	var names []string
	for i := range items {
		names = append(names, nameOf(&items[i]))
	}
	return 0, fmt.Errorf("there is no %s %.40q: there are %q", what, name, names)
}

func (b *Behaviour) check(game *message.Game) error {
	kind, err := KindNamed(game, b.Kind)
	switch {
	case err != nil:
		return wrong(&b.Kind, "%v", err)
	case b.Respawn < 0 || b.Respawn > time.Hour:
		return wrong(&b.Respawn, "it respawns after %v, and must after at most 1h", b.Respawn)
	case b.Gives == nil:
		return nil
	case game.Entities[kind].Reach == 0:
		return wrong(&game.Entities[kind].Reach, "a pickup needs a reach above 0, or nothing can touch it")
	}
	return b.Gives.Check(game)
}

// Check returns the first reason why a game cannot have the gift, as a [*message.FieldError].
func (g *Gift) Check(game *message.Game) error {
	if len(g.Weapons) > math.MaxUint8 || len(g.Ammo) > math.MaxUint8 {
		return wrong(g, "it gives at most %d weapons, and as many kinds of ammo", math.MaxUint8)
	}
	for i := range g.Weapons {
		if _, err := WeaponNamed(game, g.Weapons[i]); err != nil {
			return wrong(&g.Weapons[i], "%v", err)
		}
	}
	for i := range g.Ammo {
		ammo := &g.Ammo[i]
		weapon, err := WeaponNamed(game, ammo.Weapon)
		if err != nil {
			return wrong(&ammo.Weapon, "%v", err)
		}
		if spec := &game.Weapons[weapon]; spec.ReserveLimit() == 0 && !spec.NoReload {
			return wrong(&ammo.Weapon, "the weapon %q never runs out, so it takes no ammo: give it a reserve", ammo.Weapon)
		}
		if err := checkAmount("ammo", &ammo.Rounds); err != nil {
			return err
		}
	}
	hasState := slices.ContainsFunc(game.Kinds, func(k sim.Kind) bool { return k.StateIndex(g.State) >= 0 })
	switch {
	case g.State != "" && !hasState:
		_, err := StateNamed(&game.Kinds[0], g.State)
		return wrong(&g.State, "%v", err)
	case !(g.Speed >= 0 && g.Speed <= message.MaxScale):
		return wrong(&g.Speed, "it scales the speed by %v, and must by 0 to %d", g.Speed, message.MaxScale)
	case !(g.Push.Len() <= message.MaxPush):
		return wrong(&g.Push, "it pushes by %v, and must by at most %d m/s", g.Push, message.MaxPush)
	}
	return cmp.Or(
		checkAmount("health", &g.Health), checkAmount("overheal", &g.Overheal), checkAmount("armour", &g.Armour),
		checkEffect("the state", &g.StateFor), checkEffect("the change of speed", &g.SpeedFor), checkEffect("the stun", &g.Stun),
	)
}

func checkAmount(what string, amount *int) error {
	if *amount < 0 || *amount > maxAmount {
		return wrong(amount, "it gives %d of %s, and must give 0 to %d", *amount, what, maxAmount)
	}
	return nil
}

func checkEffect(what string, lasts *time.Duration) error {
	if *lasts < 0 || *lasts > sim.MaxEffect {
		return wrong(lasts, "%s lasts %v, and must last from 0s to %v", what, *lasts, sim.MaxEffect)
	}
	return nil
}

func (p *Placement) check(game *message.Game, l *level.Level) error {
	index, err := KindNamed(game, p.Kind)
	if err != nil {
		return wrong(&p.Kind, "%v", err)
	}
	kind := &game.Entities[index]
	if err := (sim.Body{Pos: p.Pos}).Check(); err != nil {
		return wrong(&p.Pos, "%v", err)
	}
	if p.Part < 0 || l != nil && p.Part > len(l.Parts()) {
		return wrong(&p.Part, "the level has no part %d", p.Part)
	}
	if _, err := p.Values(kind.Fields); err != nil {
		return wrong(&p.Fields, "%v", err)
	}
	if p.Door == nil {
		return nil
	}
	return p.Door.check(p, kind, l)
}

// Values returns what the fields of the entity's kind start as.
func (p *Placement) Values(fields []sim.Field) (sim.FieldValues, error) {
	values := sim.InitialValues(fields)
	for _, given := range p.Fields {
		i, err := FieldNamed(fields, given.Name)
		if err != nil {
			return values, err
		}
		values[i], err = fields[i].Store(given.Value)
		if err != nil {
			return values, err
		}
	}
	return values, nil
}

func (d *Door) check(p *Placement, kind *sim.EntityKind, l *level.Level) error {
	const longest = 10_000 // metres
	switch {
	case !(d.Travel.Len() > 0 && d.Travel.Len() <= longest) || (sim.Body{Pos: p.Pos.Add(d.Travel)}).Check() != nil:
		return wrong(&d.Travel, "a door travels over 0 and at most %d m, and this one %.6g m", longest, d.Travel.Len())
	case d.Move < 50*time.Millisecond || d.Move > time.Hour:
		return wrong(&d.Move, "a door takes 50ms to 1h to move, and this one %v", d.Move)
	case d.Wait < 0 || d.Wait > time.Hour:
		return wrong(&d.Wait, "a door waits for at most 1h, and this one for %v", d.Wait)
	case d.Near && kind.Reach == 0:
		return wrong(&kind.Reach, "a door that opens for those near it needs a reach above 0")
	case d.Ridden && kind.Blocks&level.Bodies == 0:
		return wrong(&kind.Blocks, "nothing can stand on it unless it blocks bodies")
	case d.TeamOnly && p.Team == sim.NoTeam:
		return wrong(&d.TeamOnly, "it opens only for its team, and has none")
	}
	for _, volume := range d.Volumes {
		if volume < 0 || l != nil && volume >= len(l.Volumes()) {
			return wrong(&d.Volumes, "the level has no volume %d", volume)
		}
	}
	return nil
}
