package scenario

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// withWalls is a floor with walls across +X. Each is where it starts and how thick it is, and is named after its material.
func withWalls(walls map[string][2]float64) func(*room.Config) {
	return func(c *room.Config) {
		floor := geom.Box{Min: geom.Vec3{X: -50, Y: -50, Z: -1}, Max: at(50, 50)}.Triangles()
		content := level.Content{Triangles: floor[:]}
		for _, name := range slices.Sorted(maps.Keys(walls)) {
			from, thickness := walls[name][0], walls[name][1]
			box := geom.Box{Min: at(from, -3).Up(-0.5), Max: at(from+thickness, 3).Up(3)}.Triangles()
			surface := level.Surface{Name: name, Blocks: level.Everything, Penetration: 0.5}
			if name == "concrete" {
				surface.Penetration = 0
			}
			content.Groups = append(content.Groups, level.Group{Surface: surface, Triangles: box[:]})
		}
		c.Level, _ = level.NewWith(content)
	}
}

// joinNamed adds a player who asks for evidence.
func (s *simulation) joinNamed(name string, team sim.Team, pos geom.Vec3) *client {
	a := s.joinUnspawned(s.link, core.Config{Name: name, Evidence: true})
	s.SetTeam(a.ID, team)
	a.spawn(pos, 0)
	return a
}

func asKnife(w *weapons.Spec) {
	w.Range = 2
	w.Melee = weapons.Melee{Arc: 70, Radius: 0.15}
}

func asGrenade(w *weapons.Spec) {
	w.Damage = 0
	w.Projectile = weapons.Projectile{Speed: 10, Gravity: 20, Lifetime: 2 * time.Second, Bounces: true, Bounce: 0.5, Friction: 0.3, Radius: 0.05}
	w.Splash = weapons.Splash{Radius: 4, Damage: 80}
}

func TestEachSortOfWeaponIsToldRecordedAndVerified(t *testing.T) {
	t.Parallel()
	type walls = map[string][2]float64
	throughBodies := func(w *weapons.Spec) { w.Penetration.Bodies = 1 }
	heals := func(w *weapons.Spec) {
		w.Damage = 0
		w.Heal = 5
	}
	ahead := at(10, 0)
	for name, c := range map[string]struct {
		weapon   func(w *weapons.Spec)
		walls    walls
		bob      geom.Vec3 // Cy stands 2 m behind
		ally     bool
		turn     geom.Aim // from Bob's torso
		result   verdict.Result
		sentence string
		segments int
	}{
		"a wall": {
			walls: walls{"plywood": {5, 0.04}}, bob: ahead, result: verdict.Hit, segments: 2,
			sentence: "Hit Bob's torso for 20, through 4 cm of plywood; rewound",
		},
		"two walls": {
			walls: walls{"plywood": {5, 0.04}, "plaster": {7, 0.1}}, bob: ahead, result: verdict.Hit, segments: 3,
			sentence: "Hit Bob's torso for 16, through 4 cm of plywood and 10 cm of plaster;",
		},
		"too thick": {
			walls: walls{"plywood": {3, 0.04}, "oak": {5, 1}}, bob: ahead, result: verdict.Blocked, segments: 2,
			sentence: "Went through 4 cm of plywood, and stopped 46 cm into oak, which was too thick, 4.8 m short of Bob's torso;",
		},
		"concrete": {
			walls: walls{"plywood": {3, 0.04}, "concrete": {5, 1}}, bob: ahead, result: verdict.Blocked, segments: 2,
			sentence: "Went through 4 cm of plywood, and ended in concrete, 4.8 m short of Bob's torso;",
		},
		"wall, miss": {
			walls: walls{"plywood": {5, 0.04}}, bob: ahead, turn: aim(2, 0), result: verdict.Miss, segments: 2,
			sentence: "Missed Bob's torso by 17 cm, through 4 cm of plywood;",
		},
		"two bodies": {
			weapon: throughBodies, walls: walls{"plywood": {14, 0.04}}, bob: ahead, result: verdict.Hit, segments: 4,
			sentence: "Hit Bob's torso for 22, and hit Cy's torso for 14, through 36 cm of Bob's torso; it went on through 4 cm of plywood;",
		},
		"a slow bullet": {
			weapon: func(w *weapons.Spec) {
				throughBodies(w)
				w.Projectile = weapons.Projectile{Speed: 40, Lifetime: time.Second, Compensated: true}
			},
			walls: walls{"plywood": {5, 0.04}}, bob: ahead, result: verdict.Hit, segments: 4,
			sentence: "Hit Bob's torso for 20, through 4 cm of plywood, and hit Cy's torso for 12, through 36 cm of Bob's torso;",
		},
		"grenade": {
			weapon: asGrenade, bob: at(9, 0), result: verdict.Hit, segments: 5,
			sentence: "Bounced 4 times off the level, went off on its fuse after 2.0 s, and its blast hit Bob for 72, and hit Cy for 32;",
		},
		"grenade, short": {
			weapon: asGrenade, bob: at(20, 0), result: verdict.Miss, segments: 5,
			sentence: "Bounced 4 times off the level, and went off on its fuse after 2.0 s, 11.2 m from Bob, who was beyond its blast of 4.0 m;",
		},
		"grenade, shielded": {
			weapon: asGrenade, walls: walls{"concrete": {8.5, 0.2}}, bob: at(9.5, 0), result: verdict.Miss, segments: 6,
			sentence: "Bounced 5 times off the level and concrete, and went off on its fuse after 2.0 s, 98 cm from Bob, who was shielded",
		},
		"grenade, no blast": {
			weapon: func(w *weapons.Spec) { asGrenade(w); w.Damage = 30; w.Splash = weapons.Splash{} },
			bob:    at(20, 0), result: verdict.Miss, segments: 5,
			sentence: "Bounced 4 times off the level, met no body in ",
		},
		"knife": {
			weapon: asKnife, bob: at(1.5, 0), turn: aim(30, 0), result: verdict.Hit, segments: 1,
			sentence: "Swung, and hit Bob's torso for 22, 1.4 m away and 29° from the aim;",
		},
		"knife, short": {
			weapon: asKnife, bob: at(2.5, 0), result: verdict.Miss, segments: 1,
			sentence: "Swung, and missed Bob's torso by 34 cm: beyond its reach of 2.0 m;",
		},
		"knife, wide": {
			weapon: asKnife, bob: at(1.5, 0), turn: aim(70, 0), result: verdict.Miss, segments: 1,
			sentence: "Swung, and missed Bob's arms by 44 cm: outside its arc of 70°;",
		},
		"knife, high": {
			weapon: asKnife, bob: at(1.5, 0), turn: aim(0, 45), result: verdict.Miss, segments: 1,
			sentence: "Swung, and missed Bob's head by 40 cm: it passed above;",
		},
		"knife, wall": {
			weapon: asKnife, walls: walls{"plywood": {0.7, 0.04}}, bob: at(1.5, 0), result: verdict.Blocked, segments: 1,
			sentence: "Swung, and was kept from Bob's torso by the level;",
		},
		"beam": {
			weapon: func(w *weapons.Spec) { w.Beam = true }, bob: ahead, result: verdict.Hit, segments: 1,
			sentence: "The beam hit Bob's torso for 22;",
		},
		"healing": {
			weapon: heals, bob: ahead, ally: true, result: verdict.Healed, segments: 1,
			sentence: "Healed Bob by 5;",
		},
		"healing, miss": {
			weapon: heals, bob: ahead, ally: true, turn: aim(2, 0), result: verdict.Miss, segments: 1,
			sentence: "Missed Bob's torso by 17 cm;",
		},
		"healing, enemy": {
			weapon: heals, bob: ahead, result: verdict.Spared, segments: 1,
			sentence: "Met Bob, whom it does not heal;",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			changes := []func(*room.Config){withWalls(c.walls)}
			if c.weapon != nil {
				changes = append(changes, gun(c.weapon))
			}
			s := newSimulation(t, link.Conditions{RTT: 100 * ms}, append(changes, withoutSight)...)
			files := s.record()
			ada := s.joinNamed("Ada", 1, at(0, 0))
			bob := s.joinNamed("Bob", map[bool]sim.Team{true: 1, false: 2}[c.ally], c.bob)
			s.joinNamed("Cy", 2, c.bob.Add(at(2, 0)))
			s.Damage(sim.Nobody, bob.ID, 10)
			s.run(time.Second)
			toward := ada.aimAt(bob, torso)
			told, _ := ada.explained(geom.Aim{Yaw: toward.Yaw + c.turn.Yaw, Pitch: toward.Pitch + c.turn.Pitch})

			v := &s.verdicts[0]
			sentence := v.Sentence(s.Game())
			if v.Result() != c.result || !strings.HasPrefix(sentence, c.sentence) || told[0].Sentence != sentence {
				t.Errorf("got %s: %q, want %s: %q", v.Result(), sentence, c.result, c.sentence)
			}
			listed := verdict.Explain(v, s.Game()).Bullets[0].Segments
			if len(listed) != c.segments || len(told[0].Segments) != c.segments || told[0].Segments[0].Name != listed[0].Name {
				t.Errorf("the JSON has %d segments, and the shooter was told %d; want %d", len(listed), len(told[0].Segments), c.segments)
			}
			checkRecorded(t, files(), s.verdicts)
		})
	}
}

func TestAMissSaysWhatMadeItsSpread(t *testing.T) {
	t.Parallel()
	for want, move := range map[string]func(a *client){
		"from moving":           func(a *client) { a.Right = sim.FullAxis },
		"from being in the air": func(a *client) { a.Buttons = sim.Jump },
		"from firing":           func(a *client) { a.fireAlong(aim(90, 0)) },
	} {
		s := newSimulation(t, link.Conditions{RTT: 100 * ms}, withWalls(nil), gun(func(w *weapons.Spec) {
			w.Bloom = weapons.Bloom{PerShot: geom.Degrees(9), PerSpeed: geom.Degrees(2), InAir: geom.Degrees(9), Max: geom.Degrees(9), Recover: 1}
		}))
		files := s.record()
		ada := s.joinNamed("Ada", 1, at(0, 0))
		bob := s.joinNamed("Bob", 2, at(15, 0))
		s.run(time.Second)
		move(ada)
		s.run(200 * ms)
		ada.fireAlong(ada.aimAt(bob, torso))
		s.run(time.Second)
		got := s.verdicts[len(s.verdicts)-1].Sentence(s.Game())
		pattern := `^Missed Bob's .*; the gun pointed at Bob's torso, but spread moved the shot \d\.\d°, within a cone of 9\.0° \(9\.0° ` + want + `\)\.$`
		s.expect(regexp.MustCompile(pattern).MatchString(got), "got %q, want it %s", got, want)
		checkRecorded(t, files(), s.verdicts)
	}
}

func TestFiguresCountAHeldBeamOnceAndHealingAsNoHit(t *testing.T) {
	t.Parallel()
	s := newSimulation(t, link.Conditions{RTT: 100 * ms, Jitter: 20 * ms}, withWalls(nil), gun(func(w *weapons.Spec) {
		w.Beam = true
		w.Interval = 50 * ms
		w.Magazine = 200
		w.Damage = 1
		w.Heal = 2
	}))
	ada := s.joinNamed("Ada", 1, at(0, 0))
	ally := s.joinNamed("Bob", 1, at(10, 5))
	enemy := s.joinNamed("Cy", 2, at(10, -5))
	s.Damage(sim.Nobody, ally.ID, 15)
	s.run(time.Second)
	for _, target := range []*client{ally, enemy, enemy} {
		ada.Aim = ada.aimAt(target, torso)
		s.run(300 * ms)
		ada.Trigger = true
		s.run(time.Second)
		ada.Trigger = false
	}
	s.run(time.Second)

	var ledger verdict.Ledger
	for i := range s.verdicts {
		ledger.Add(&s.verdicts[i])
	}
	f := ledger.Players()[0]
	s.expect(len(s.verdicts) > 50 && f.Shots == 3 && f.Fired == 3 && f.Hits == 2 && f.Heals == 1 && f.Healed == 15, "%d verdicts gave %+v", len(s.verdicts), f)
	full := s.verdicts[10].Sentence(s.Game())
	s.expect(strings.HasPrefix(full, "The beam met Bob, and gave no health"), "got %q", full)
}

func TestAShooterIsNotToldOfAHiddenBodyBehindTheOneThatItHit(t *testing.T) {
	t.Parallel()
	s := newSimulation(t, link.Conditions{RTT: 100 * ms}, withWalls(nil), gun(func(w *weapons.Spec) { w.Penetration.Bodies = 1 }))
	ada := s.joinNamed("Ada", 1, at(0, 0))
	bob := s.joinNamed("Bob", 2, at(10, 0))
	cy := s.joinNamed("Cy", 2, at(12, 0))
	s.Hide(cy.ID, ada.ID, true)
	s.run(time.Second)
	told, _ := ada.explained(ada.aimAt(bob, torso))
	s.expect(len(s.verdicts[0].Wounds) == 2 && !strings.Contains(told[0].Sentence, "Cy") && len(told[0].Segments) == 0, "got %+v", told[0])
}

func TestABeamThatIsLeftToItsClaimsIsToldInOneSentence(t *testing.T) {
	t.Parallel()
	s := newSimulation(t, link.Conditions{RTT: 100 * ms}, gun(func(w *weapons.Spec) { w.Beam = true }))
	s.SetJudge(message.ClientJudge)
	a, b := s.duel()
	a.fireAlong(a.aimAt(b, torso))()
	s.run(time.Second)
	told := func(v verdict.Verdict) bool {
		return strings.Contains(v.Sentence(s.Game()), "the server's own trace hit ")
	}
	s.expect(slices.ContainsFunc(s.verdicts, told), "the first verdict is %q", s.verdicts[0].Sentence(s.Game()))
}
