package game

import (
	"cmp"
	"slices"
	"time"

	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// defaultRespawn is that of a pickup in the level. One that only the rules create is gone once taken.
const defaultRespawn = 20 * time.Second

func (f *file) readPickup(t *table, e *entityTable) {
	*e = f.newKind(t)
	t.require("gives")
	e.kind.Reach = defaultReach
	if t.has("at") || t.has("shape") {
		e.behaviour.Respawn = defaultRespawn
	} else if !t.has("name") {
		t.fail("at", "is missing: say where the pickup stands, or give it a name for the rules to create it by")
	}
	f.readKind(e)
	readTimeOrNever(t, "respawn", &e.behaviour.Respawn)

	e.behaviour.Gives = new(entity.Gift)
	readGift(t.sub("gives"), e.behaviour.Gives)
	t.locate("gives", e.behaviour.Gives)
	if t.has("gives") && giftName(e.behaviour.Gives) == "" {
		t.fail("gives", "gives nothing: list something, such as { health = 25 }, or make this an [[entity]]")
	}
	f.dropEndlessAmmo(e.behaviour.Gives)
}

// dropEndlessAmmo takes the rounds of weapons that never run out from a gift, and warns of each.
func (f *file) dropEndlessAmmo(gift *entity.Gift) {
	g := &f.cfg.Game
	kept := make([]entity.Ammo, 0, len(gift.Ammo))
	for i, ammo := range gift.Ammo {
		index, err := entity.WeaponNamed(g, ammo.Weapon)
		if err == nil && endless(&g.Weapons[index]) {
			f.warnAtField(&gift.Ammo[i].Weapon, "the weapon %q never runs out, so these rounds are of no use: give it a reserve", ammo.Weapon)
			continue
		}
		kept = append(kept, ammo)
		f.doc.paths[&kept[len(kept)-1].Weapon] = f.doc.paths[&gift.Ammo[i].Weapon]
	}
	if len(kept) < len(gift.Ammo) {
		gift.Ammo = kept
	}
}

func endless(spec *weapons.Spec) bool { return spec.ReserveLimit() == 0 && !spec.NoReload }

func readGift(t *table, g *entity.Gift) {
	read(t, "weapon", &g.Weapons, "a weapon's name in quotes, or a list of them", oneOrList)
	for i := range g.Weapons {
		t.locate("weapon", &g.Weapons[i])
	}
	readAmmoGift(t, &g.Ammo)
	integer(t, "health", &g.Health)
	integer(t, "overheal", &g.Overheal)
	integer(t, "armour", &g.Armour)

	t.name("state", &g.State)
	t.number("speed", &g.Speed)
	var lasts time.Duration
	t.duration("lasts", &lasts)
	t.locate("lasts", &g.StateFor, &g.SpeedFor)
	t.requireEffect(t.has("state") || t.has("speed"), "with a state or a speed", "lasts")
	t.requireEffect(lasts > 0, `with lasts, such as "10s"`, "speed")
	if t.has("state") {
		g.StateFor = lasts
	}
	if t.has("speed") {
		g.SpeedFor = lasts
	}
	t.duration("stun", &g.Stun)
	t.vector("push", &g.Push)
}

func readAmmoGift(gives *table, dst *[]entity.Ammo) {
	if _, isTable := gives.values["ammo"].(map[string]any); gives.has("ammo") && !isTable {
		gives.fail("ammo", "must give the rounds for each weapon, such as { shotgun = 20 }")
	}
	t := gives.sub("ammo")
	t.ownKeys = true
	if len(t.values) > 0 {
		*dst = make([]entity.Ammo, len(t.values))
	}
	for i, weapon := range t.keysInOrder() {
		ammo := &(*dst)[i]
		ammo.Weapon = weapon
		t.locate(weapon, &ammo.Weapon)
		integerBetween(t, weapon, &ammo.Rounds, 1, 1_000_000)
	}
}

// giftName returns a word for the first thing that a gift gives, or "" if it gives nothing.
func giftName(g *entity.Gift) string {
	if len(g.Weapons) > 0 {
		return g.Weapons[0]
	}
	word := func(given bool, name string) string {
		if given {
			return name
		}
		return ""
	}
	return cmp.Or(
		word(len(g.Ammo) > 0, "ammo"), word(g.Health != 0, "health"), word(g.Overheal != 0, "overheal"), word(g.Armour != 0, "armour"),
		g.State, word(g.SpeedFor > 0, "speed"), word(g.Stun > 0, "stun"), word(g.Push != geom.Vec3{}, "push"),
	)
}

// checkPickups warns of a weapon that everyone starts with and never has room for more of,
// where a pickup gives nothing else: no body would take it.
func (f *file) checkPickups() {
	g := &f.cfg.Game
	needless := func(name string) bool {
		index, _ := entity.WeaponNamed(g, name) // the Config has been checked
		lacks := func(l weapons.Loadout) bool { return !slices.Contains(l.Weapons, index) }
		return !slices.ContainsFunc(g.Loadouts, lacks) && endless(&g.Weapons[index])
	}
	for _, e := range f.entities {
		gift := e.behaviour.Gives
		if gift == nil || len(gift.Weapons) == 0 {
			continue
		}
		rest := *gift
		rest.Weapons = slices.DeleteFunc(slices.Clone(gift.Weapons), needless)
		if giftName(&rest) == "" {
			f.warnAtField(&gift.Weapons, "every player starts with %q, which never runs out, so nobody can take this pickup: "+
				"start them with a [[loadout]] that lacks it, or give the weapon a reserve", gift.Weapons[0])
		}
	}
}
