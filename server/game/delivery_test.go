package game

import (
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/weapons"
)

const bare = "name = 'g'\n[[weapon]]\nname = 'it'\n" // 3 lines

func TestTheDefaultsOfMeleeBeamsAndGrenades(t *testing.T) {
	weapon := func(keys string) weapons.Spec { return mustLoad(t, Options{Game: save(t, bare+keys)}).Game.Weapons[0] }

	knife := weapon("interval = '1s'\ndamage = 50\nmelee = true")
	same(t, []any{weapons.Melee{Arc: 60, Radius: 0.15}, 2.0, true}, []any{knife.Melee, knife.Range, knife.NoAmmo})
	same(t, knife, weapon("interval = '1s'\ndamage = 50\n[weapon.melee]"))
	same(t, false, weapon("interval = '1s'\ndamage = 50\nmelee = true\nmagazine = 5").NoAmmo)

	beam := weapon("heal = 5\nbeam = true")
	same(t, []any{100 * time.Millisecond, weapons.Automatic, true}, []any{beam.Interval, beam.Mode, beam.NoAmmo})
	same(t, beam, weapon("heal = 5\nmode = 'beam'"))

	grenade := weapon("interval = '1s'\nsplash = { radius = 4, heal = 9 }\nprojectile = { speed = 9, fuse = '2s', bounce = true }")
	want := weapons.Projectile{Speed: 9, Lifetime: 2 * time.Second, Timed: true, Bounces: true, Bounce: 0.5, Friction: 0.3, Radius: 0.05}
	same(t, want, grenade.Projectile)

	for keys, want := range map[string]float64{"": 1, "penetration = 0": 0, "heal = 1": 0, "heal = 1\npenetration = 2": 2} {
		spec := weapon("interval = '1s'\ndamage = 1\n" + keys)
		same(t, want, spec.SurfacePenetration())
	}
}

func TestASurfaceKeepsThePenetrationOfAnEarlierTable(t *testing.T) {
	cfg := mustLoad(t, Options{Game: saveDepot(t, `
[[surface]]
match = "wood*"
penetration = 0.5
[[surface]]
match = "wood_fence"
blocks = ["shots"]
[[surface]]
match = "wood_beam"
penetration = 0
`, "Wood_Wall", "Wood_Fence", "Wood_Beam")})
	var got []float64
	for _, s := range cfg.Level.Surfaces() {
		got = append(got, s.Penetration)
	}
	same(t, []float64{0, 0.5, 0.5, 0}, got)
}

func TestMistakesInWhatAWeaponDelivers(t *testing.T) {
	const gun = bare + "interval = '1s'\ndamage = 5\n" // 5 lines
	const rocket = "projectile = { speed = 9, lifetime = '1s' }\nsplash = { radius = 2, damage = 9 }"
	const legacyGun = "dialect = 'legacy'\nbody = [{ name = 'b', top_speed = 9 }]\n" + gun
	for text, want := range map[string]string{
		gun + "melee = 2":                                                      "6: weapon.melee: must be true, or a table",
		gun + "melee = { arc = 400 }":                                          "6: weapon.melee.arc: ",
		gun + "melee = { arc = 0, radius = 0 }":                                "6: weapon.melee.radius: is 0",
		gun + "melee = { range = 2 }":                                          "6: weapon.melee.range: unknown key",
		gun + "melee = true\nrange = 50":                                       "7: weapon.range: ",
		gun + "melee = true\npenetration = 1":                                  "never goes through a wall",
		gun + "melee = true\nreload = '1s'":                                    "7: weapon.reload: has an effect only with a magazine",
		gun + "beam = true\nmode = 'semi'":                                     "its mode is automatic",
		gun + "beam = false\nmode = 'beam'":                                    "6: weapon.beam: is false",
		bare + "beam = true\ndamage = 1\ninterval = '16ms'":                    "a beam's interval is at least 50ms",
		gun + "heal = -1":                                                      "6: weapon.heal: ",
		gun + "penetration = -1":                                               "6: weapon.penetration: ",
		gun + "projectile = { speed = 9, bounce = 0.5 }":                       "6: weapon.projectile.lifetime: is missing",
		gun + "projectile = { speed = 9, fuse = '2' }":                         "6: weapon.projectile.fuse: must be a duration",
		gun + "projectile = { speed = 9, fuse = '2m0.5s' }":                    "6: weapon.projectile.fuse: is 2m0.5s",
		gun + "projectile = { speed = 9, fuse = '0s' }":                        "6: weapon.projectile.fuse: is 0s",
		gun + "body_penetration = 1\n" + rocket:                                "6: weapon.body_penetration: a projectile with splash",
		gun + "projectile = { speed = 9, fuse = '2s', lifetime = '1s' }":       "gone before its fuse",
		gun + "projectile = { speed = 9, fuse = '2s', bounce = 1.5 }":          "6: weapon.projectile.bounce: ",
		gun + "projectile = { speed = 9, fuse = '2s', friction = 1 }":          "has an effect only with bounce",
		gun + "projectile = { speed = 9, bounce = 0.5, fuse = 2 }":             `fuse = "2s"`,
		gun + "[[surface]]\nmatch = 'a'\npenetration = true":                   "8: surface.penetration: must be the metres",
		gun + "[[surface]]\nmatch = 'a'\nblocks = ['bodies']\npenetration = 1": "on a surface that blocks shots",
		legacyGun + "heal = 5":                                                 `weapon.heal: has an effect only with dialect = "binary"`,
		legacyGun + "mode = 'beam'":                                            `only with dialect = "binary"`,
		legacyGun + "projectile = { speed = 9, fuse = '2s' }":                  `only with dialect = "binary"`,
		legacyGun + "[[surface]]\nmatch = 'a'\npenetration = 0.25":             `only with dialect = "binary"`,
	} {
		if _, err := parse("g.toml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q:\n got %v\nwant %s", text, err, want)
		}
	}
}
