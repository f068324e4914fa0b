package bot_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/bot"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// Parts of game files.
const (
	rifle = `[[weapon]]
name = "rifle"
interval = "100ms"
magazine = 100
damage = 1
`
	knife = `[[weapon]]
name = "knife"
interval = "500ms"
range = 2
melee = { arc = 70, radius = 0.15 }
damage = 50
`
	grenade = `[[weapon]]
name = "grenade"
mode = "semi"
interval = "1s"
magazine = 50
projectile = { speed = 20, gravity = 20, lifetime = "2s", bounce = 0.5, friction = 0.3 }
splash = { radius = 4, damage = 90 }
`
	mortar = `[[weapon]]
name = "mortar"
interval = "1s"
magazine = 50
damage = 30
projectile = { speed = 20, gravity = 20, lifetime = "4s" }
splash = { radius = 3, damage = 60 }
`
	healer = `[[weapon]]
name = "healer"
beam = true
interval = "100ms"
magazine = 200
range = 10
heal = 4
`
	body   = "[[body]]\nname = \"soldier\"\n"
	figure = body + "character = \"figure\"\n"
)

// duel is a bot in the yard, and a player who stands still.
type duel struct {
	*playtest.Session
	bot, dummy *playtest.Player
	rooted     bool // the bot stays where it is

	shots []botShot
}

type botShot struct {
	weapon string
	tick   sim.Tick
	cone   weapons.Cone
	hurt   bool // someone else
}

// playDuel puts the bot at the west end, and the dummy some metres east of it.
func playDuel(t *testing.T, gameText string, apart float64, solids []box, test func(t *testing.T, d *duel)) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "duel.toml")
	if err := os.WriteFile(path, []byte("format = 1\nname = \"duel\"\nview = \"first\"\n"+gameText), 0o600); err != nil {
		t.Fatal(err)
	}
	y := newYardFor(t, path, solids...)
	d := &duel{}
	y.Hooks.Judged = func(v *verdict.Verdict) {
		hurt := slices.ContainsFunc(v.Wounds, func(w verdict.Wound) bool { return w.Victim.Body != v.Shooter.Body })
		d.shots = append(d.shots, botShot{y.Game.Weapons[v.Weapon].Name, v.Tick, v.Cone, hurt})
	}
	y.play(t, func(t *testing.T, s *playtest.Session) {
		d.Session = s
		d.bot = s.Join()
		d.dummy = s.Join()
		d.put(d.bot, west)
		d.put(d.dummy, west.Add(geom.Vec3{X: apart}))
		s.Run(500 * time.Millisecond)

		stayHere := func(dst []bot.Goal, _ *message.Game, _ *core.Frame) []bot.Goal {
			if d.rooted {
				dst = append(dst, bot.Goal{Pos: west, Worth: 100, Stay: true})
			}
			return dst
		}
		brain := bot.NewBrain(&d.bot.Welcome().Game, bot.Config{Level: y.Level, Graph: nav.Build(y.Level, nav.Agent{}), Goals: stayHere})
		start := time.Now()
		d.bot.EachFrame = func() { d.bot.Controls = brain.Think(time.Since(start), d.bot.Frame) }
		test(t, d)
	})
}

func (d *duel) put(p *playtest.Player, pos geom.Vec3) {
	d.Do(func(r *room.Room) { _ = r.Teleport(p.ID, pos) })
}

func (d *duel) dummyIsDead() bool { return !d.dummy.Frame.Self.Alive() }

// fired returns the shots of one weapon so far, and how many of them hurt the dummy.
func (d *duel) fired(weapon string) (shots []botShot, hits int) {
	d.Do(func(*room.Room) {
		for _, shot := range d.shots {
			if shot.weapon == weapon {
				shots = append(shots, shot)
			}
			if shot.weapon == weapon && shot.hurt {
				hits++
			}
		}
	})
	return shots, hits
}

func TestABotWithOneKindOfWeaponKillsFromAcrossTheYard(t *testing.T) {
	for name, weapon := range map[string]string{"knife": knife, "grenade": grenade, "mortar": mortar} {
		t.Run(name, func(t *testing.T) {
			playDuel(t, figure+weapon, 30, nil, func(t *testing.T, d *duel) {
				d.Timeout = 20 * time.Second
				d.Until("the dummy is dead", d.dummyIsDead)
				if shots, hits := d.fired(name); hits < len(shots)-1 || d.bot.Frame.Self.Health < 70 {
					t.Errorf("it hit with %d of %d, and has %d health", hits, len(shots), d.bot.Frame.Self.Health)
				}
			})
		})
	}
}

func TestABotDrawsItsKnifeOnlyWhenClose(t *testing.T) {
	playDuel(t, rifle+knife, 8, nil, func(t *testing.T, d *duel) {
		d.rooted = true
		d.Run(3 * time.Second)
		if shots, _ := d.fired("knife"); len(shots) > 0 {
			t.Errorf("it swung %d times from afar", len(shots))
		}
		d.put(d.dummy, west.Add(geom.Vec3{X: 2.3}))
		d.Timeout = 3 * time.Second
		d.Until("the dummy is dead", d.dummyIsDead)
	})
}

func TestABotThrowsOverCoverBetweenItsShots(t *testing.T) {
	barrier := box{-8, -10, 0, -7.5, 10, 1.2}
	playDuel(t, figure+"health = 5000\n"+rifle+grenade, 13, []box{barrier}, func(t *testing.T, d *duel) {
		d.rooted = true
		d.Run(30 * time.Second)
		throws, hits := d.fired("grenade")
		if shots, _ := d.fired("rifle"); len(throws) < 3 || len(throws) > 8 || hits < len(throws)-1 || len(shots) < 100 {
			t.Errorf("it fired %d shots, and hit with %d of %d grenades", len(shots), hits, len(throws))
		}
	})
}

func TestABotRaisesSightsAndFiresBurstsOnlyAtRange(t *testing.T) {
	const aimed = rifle + "spread = 0.5\nsights = { spread = 0.1 }\nbloom = { per_shot = 0.2, max = 5, recover = 4 }\n"
	for _, apart := range []float64{3, 25} {
		playDuel(t, body+"health = 5000\n"+aimed, apart, nil, func(t *testing.T, d *duel) {
			d.rooted = true
			d.Run(6 * time.Second)
			shots, _ := d.fired("rifle")
			if len(shots) < 20 {
				t.Fatalf("at %v m it fired %d shots", apart, len(shots))
			}
			widest := 0.0
			for _, shot := range shots {
				widest = max(widest, shot.cone.Firing.Degrees())
			}
			far := apart > 10
			if sights := shots[len(shots)-1].cone.Sights; (sights == 1) != far || (widest < 1.2) != far {
				t.Errorf("at %v m its sights are at %v, and its shots bloomed by %.1f°", apart, sights, widest)
			}
		})
	}
}

func TestABotHitsAFigureThatIsProneOrShowsOnlyItsHead(t *testing.T) {
	for name, test := range map[string]struct {
		buttons sim.Buttons
		cover   []box
	}{
		"prone":   {buttons: sim.Prone},
		"peering": {cover: []box{{-10, -10, 0, -9.5, 10, 1.5}}},
	} {
		t.Run(name, func(t *testing.T) {
			playDuel(t, figure+"prone = true\n"+rifle, 6, test.cover, func(t *testing.T, d *duel) {
				d.rooted = true
				d.dummy.Buttons = test.buttons
				d.Run(5 * time.Second)
				if shots, hits := d.fired("rifle"); len(shots) < 30 || hits < len(shots)/4 {
					t.Errorf("it hit with %d of %d", hits, len(shots))
				}
			})
		})
	}
}

func TestABotHealsATeammateAndNoEnemy(t *testing.T) {
	for name, arms := range map[string]string{"medic": healer, "soldier": healer + rifle} {
		t.Run(name, func(t *testing.T) {
			playDuel(t, arms, 20, nil, func(t *testing.T, d *duel) {
				d.Do(func(r *room.Room) {
					r.SetTeam(d.bot.ID, 1)
					r.SetTeam(d.dummy.ID, 2)
					r.Damage(sim.Nobody, d.dummy.ID, 30)
				})
				d.Run(3 * time.Second)
				if shots, _ := d.fired("healer"); len(shots) > 0 {
					t.Fatalf("it spent %d shots on an enemy", len(shots))
				}

				d.Do(func(r *room.Room) { r.SetTeam(d.dummy.ID, 1) })
				d.Timeout = 15 * time.Second
				d.Until("the dummy is well", func() bool { return d.dummy.Frame.Self.Health == 100 })
				d.Run(time.Second)
				before, _ := d.fired("healer")
				d.Run(3 * time.Second)
				if after, _ := d.fired("healer"); len(before) < 7 || len(after) > len(before) {
					t.Errorf("it healed with %d shots, and then fired %d more", len(before), len(after)-len(before))
				}
			})
		})
	}
}

func TestABotLiesDownForAFarEnemyAndGetsUpAgain(t *testing.T) {
	playDuel(t, body+"health = 5000\nprone = true\n"+rifle, 25, nil, func(_ *testing.T, d *duel) {
		d.rooted = true
		d.Until("it is prone", func() bool { return d.bot.Frame.Body.Prone == 1 })
		d.Until("it stands", func() bool { return d.bot.Frame.Body.Crouch == 0 })
	})
}

func TestABotLeansAfterAnEnemyThatStepsBehindACorner(t *testing.T) {
	corner := box{-14, 0.1, 0, -13.8, 5, 3}
	playDuel(t, body+"health = 5000\nlean = true\n"+rifle, 10, []box{corner}, func(t *testing.T, d *duel) {
		d.rooted = true
		for try := 0; d.bot.Frame.Body.Lean != 1; try++ {
			if try == 12 {
				t.Fatal("it never leans to the right")
			}
			d.put(d.dummy, west.Add(geom.Vec3{X: 10}))
			d.Run(2 * time.Second)
			d.put(d.dummy, west.Add(geom.Vec3{X: 10, Y: 1.5}))
			d.Run(700 * time.Millisecond)
		}
		before, _ := d.fired("rifle")
		d.Run(500 * time.Millisecond)
		if after, _ := d.fired("rifle"); len(after) == len(before) {
			t.Error("it does not fire round the corner")
		}
	})
}
