package bot_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/bot"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/transport/message"
)

type box = [6]float64

func boxOf(b box) geom.Box {
	return geom.Box{Min: geom.Vec3{X: b[0], Y: b[1], Z: b[2]}, Max: geom.Vec3{X: b[3], Y: b[4], Z: b[5]}}
}

func trianglesOf(boxes ...box) (all []geom.Triangle) {
	for _, b := range boxes {
		faces := boxOf(b).Triangles()
		all = append(all, faces[:]...)
	}
	return all
}

// yard is a deathmatch on a floor of 40 m by 20, whose first spawn is at its west end.
type yard struct {
	room.Config
	content level.Content
	taken   []string // the kinds of the pickups, in order
}

var (
	west = geom.Vec3{X: -15, Z: 0.01}
	east = geom.Vec3{X: 15, Z: 0.01}
	// A wall across the yard, with a doorway in the middle.
	wall    = []box{{0, -10, 0, 0.4, -1.5, 5}, {0, 1.5, 0, 0.4, 10, 5}}
	doorway = box{0, -1.5, 0, 0.4, 1.5, 5}
)

func newYard(t *testing.T, solids ...box) *yard {
	t.Helper()
	return newYardFor(t, "deathmatch", solids...)
}

func newYardFor(t *testing.T, gameFile string, solids ...box) *yard {
	t.Helper()
	cfg, err := game.Load(game.Options{Game: gameFile})
	if err != nil {
		t.Fatal(err)
	}
	cfg.Game.Physics.Covers = nil
	cfg.Spawns = []level.Spawn{{Pos: west}}
	return &yard{Config: cfg, content: level.Content{Triangles: trianglesOf(append(solids, box{-20, -10, -1, 20, 10, 0})...)}}
}

func (y *yard) addPickup(name string, pos geom.Vec3, gift entity.Gift) {
	y.Game.Entities = append(y.Game.Entities, sim.EntityKind{Name: name, Box: boxOf(box{-0.2, -0.2, 0, 0.2, 0.2, 0.4}), Reach: 0.3})
	y.Entities.Behaviours = append(y.Entities.Behaviours, entity.Behaviour{Kind: name, Gives: &gift})
	y.Entities.Placed = append(y.Entities.Placed, entity.Placement{Kind: name, Pos: pos})
}

func (y *yard) addSolid(kind sim.EntityKind, b box, door *entity.Door) {
	kind.Name = fmt.Sprint("solid", len(y.Game.Entities))
	kind.Box = boxOf(b)
	y.Game.Entities = append(y.Game.Entities, kind)
	y.Entities.Placed = append(y.Entities.Placed, entity.Placement{Kind: kind.Name, Door: door})
}

func (y *yard) play(t *testing.T, test func(t *testing.T, s *playtest.Session)) {
	t.Helper()
	var err error
	y.content.Spawns = y.Spawns
	y.Level, err = level.NewWith(y.content)
	if err != nil {
		t.Fatal(err)
	}
	y.Hooks.Announced = func(a room.Announcement) {
		if pickup, ok := a.Event().(*message.Pickup); ok {
			y.taken = append(y.taken, y.Game.Entities[pickup.Kind].Name)
		}
	}
	playtest.Test(t, y.Config, func(t *testing.T, s *playtest.Session) {
		s.InProcess = true
		test(t, s)
	})
}

// fetch has one bot play for a while, and checks what it takes.
func (y *yard) fetch(t *testing.T, lasts time.Duration, want ...string) {
	t.Helper()
	y.play(t, func(t *testing.T, s *playtest.Session) {
		s.AddBots(1)
		s.Run(lasts)
		report := s.StopBots()
		s.Do(func(*room.Room) {
			if !slices.Equal(y.taken, want) || report.Pickups != len(want) || report.Deaths > 0 {
				t.Errorf("it took %q, counted %d and died %d times; want %q", y.taken, report.Pickups, report.Deaths, want)
			}
		})
	})
}

// prize is worth a long way to any bot.
var prize = entity.Gift{Armour: 100, Overheal: 50}

func TestABotFetchesWhatItNeedsMost(t *testing.T) {
	y := newYard(t)
	y.addPickup("vest", geom.Vec3{X: -15, Y: 9}, entity.Gift{Armour: 100})
	y.addPickup("tonic", geom.Vec3{X: -2, Y: -8}, entity.Gift{Health: 100})
	y.addPickup("trap", geom.Vec3{X: -18, Y: -5}, entity.Gift{Armour: 5, Stun: time.Second})
	y.fetch(t, 3*time.Second, "vest")

	y.taken = nil
	y.play(t, func(t *testing.T, s *playtest.Session) {
		s.AddBots(1)
		s.Until("it has spawned and is hurt", func() (hurt bool) {
			s.Do(func(r *room.Room) {
				hurt = r.Alive().Has(0)
				if hurt {
					r.Damage(sim.Nobody, 0, 90)
				}
			})
			return hurt
		})
		s.Run(8 * time.Second)
		s.Do(func(*room.Room) {
			if !slices.Equal(y.taken, []string{"tonic", "vest"}) {
				t.Errorf("hurt, it took %q", y.taken)
			}
		})
	})
}

func TestABotGetsToAPickup(t *testing.T) {
	lifts := &entity.Door{Travel: geom.Vec3{Z: 5}, Move: 2 * time.Second, Wait: time.Second, Near: true}
	tower := box{8, -10, 0, 20, 10, 6}
	for name, build := range map[string]func(t *testing.T) (*yard, geom.Vec3){
		"through a slow door": func(t *testing.T) (*yard, geom.Vec3) {
			y := newYard(t, wall...)
			y.addSolid(sim.EntityKind{Blocks: level.Everything, Reach: 0.5}, doorway, lifts)
			return y, east
		},
		"round a door that never opens": func(t *testing.T) (*yard, geom.Vec3) {
			y := newYard(t, wall[0], box{0, 1.5, 0, 0.4, 8, 5}, box{-12, 7.6, 0, 0, 8, 5})
			y.addSolid(sim.EntityKind{Blocks: level.Everything}, doorway, nil)
			return y, geom.Vec3{X: 5}
		},
		"through a crate that breaks": func(t *testing.T) (*yard, geom.Vec3) {
			y := newYard(t, wall...)
			y.addSolid(sim.EntityKind{Blocks: level.Everything, Health: 60}, doorway, nil)
			return y, east
		},
		"by a pad": func(t *testing.T) (*yard, geom.Vec3) {
			y := newYard(t, tower)
			y.content.Volumes = []level.Volume{{Name: "pad", Launch: geom.Vec3{X: 6, Z: 19}, Hull: level.BoxHull(boxOf(box{1, 4, 0, 3, 6, 0.3}))}}
			return y, east.Up(6)
		},
		"by a ladder": func(t *testing.T) (*yard, geom.Vec3) {
			y := newYard(t, tower)
			y.content.Volumes = []level.Volume{{Name: "ladder", Climb: 3, Hull: level.BoxHull(boxOf(box{7.7, 4, 0, 8, 5, 6}))}}
			return y, east.Up(6)
		},
		"by jumping": func(t *testing.T) (*yard, geom.Vec3) { return newYard(t), east.Up(2.6) },
	} {
		t.Run(name, func(t *testing.T) {
			y, pos := build(t)
			y.addPickup("prize", pos, prize)
			y.fetch(t, 20*time.Second, "prize")
		})
	}
}

func TestABotGivesUpOnAPickupThatItCannotReach(t *testing.T) {
	y := newYard(t, box{-12, -1, 0, -10, 1, 4})
	y.addPickup("perched", geom.Vec3{X: -11, Z: 4}, prize)
	y.addPickup("hovering", geom.Vec3{X: -15, Y: 4, Z: 6}, prize)
	y.addPickup("far", geom.Vec3{X: 10}, entity.Gift{Armour: 100, Overheal: 1})
	y.fetch(t, 15*time.Second, "far")
}

func TestBotsDoNotFireAtWhatTheyCannotSeeOrHit(t *testing.T) {
	across := box{0, -11, 0, 0.2, 11, 9}
	surface := func(blocks level.Blocks) func(*yard) {
		return func(y *yard) {
			y.content.Groups = []level.Group{{Surface: level.Surface{Name: "wall", Blocks: blocks}, Triangles: trianglesOf(across)}}
		}
	}
	for name, c := range map[string]struct {
		divide func(*yard)
		fire   bool
	}{
		"a fence":     {surface(level.Bodies), true},
		"glass":       {surface(level.Bodies | level.Shots), false},
		"a hedge":     {surface(level.Bodies | level.Sight), false},
		"a shut door": {func(y *yard) { y.addSolid(sim.EntityKind{Blocks: level.Everything}, across, nil) }, false},
	} {
		t.Run(name, func(t *testing.T) {
			y := newYard(t)
			y.Spawns = append(y.Spawns, level.Spawn{Pos: east})
			c.divide(y)
			y.play(t, func(t *testing.T, s *playtest.Session) {
				s.AddBots(2)
				s.Run(4 * time.Second)
				if report := s.StopBots(); report.Shots > 0 != c.fire {
					t.Errorf("they fired %d shots", report.Shots)
				}
			})
		})
	}
}

func TestABotFightsWithAWeaponThatItPickedUp(t *testing.T) {
	y := newYard(t)
	y.Spawns = append(y.Spawns, level.Spawn{Pos: east})
	y.Game.Kinds[0].Health = 5000
	better := y.Game.Weapons[0]
	better.Name = "better"
	y.Game.Weapons = append(y.Game.Weapons, better)
	y.addPickup("gun", geom.Vec3{X: -13}, entity.Gift{Weapons: []string{"better"}})
	y.play(t, func(t *testing.T, s *playtest.Session) {
		s.AddBots(1)
		s.Run(2 * time.Second)
		target := s.Join()
		s.Run(4 * time.Second)
		held := y.Game.Weapons[target.Frame.Others[0].Weapon].Name
		if held != "better" || target.Frame.Self.Health == 5000 {
			t.Errorf("it holds %q, and its target has %d health", held, target.Frame.Self.Health)
		}
	})
}

func TestABotDashesButNotOffTheEdge(t *testing.T) {
	y := newYard(t)
	y.Game.Buttons = []string{"dash"}
	y.Game.Kinds[0].States = []sim.State{{
		Name: "dash", Button: sim.GameButton, Lasts: 200 * time.Millisecond, Cooldown: time.Second,
		Impulse: geom.Vec3{X: 25}, Scales: []sim.Scale{{Of: sim.Friction}},
	}}
	y.play(t, func(t *testing.T, s *playtest.Session) {
		s.AddBots(1)
		dashing := 0
		for range 300 {
			s.Run(200 * time.Millisecond)
			s.Do(func(r *room.Room) {
				if r.InState(0, "dash") {
					dashing++
				}
			})
		}
		if report := s.StopBots(); dashing < 10 || report.Falls > 0 {
			t.Errorf("in a minute it dashed %d times, and fell %d times", dashing, report.Falls)
		}
	})
}

func TestAGameGivesBotsGoalsOfItsOwn(t *testing.T) {
	hill := geom.Vec3{X: 12, Y: 7}
	y := newYard(t, wall...)
	y.play(t, func(t *testing.T, s *playtest.Session) {
		p := s.Join()
		brain := bot.NewBrain(&p.Welcome().Game, bot.Config{
			Level: y.Level,
			Graph: nav.Build(y.Level, nav.Agent{}),
			Goals: func(dst []bot.Goal, game *message.Game, f *core.Frame) []bot.Goal {
				return append(bot.DefaultGoals(dst, game, f), bot.Goal{Pos: hill, Worth: bot.Objective, Stay: true})
			},
		})
		for now := time.Duration(0); now < 15*time.Second; now += time.Second / 60 {
			p.Controls = brain.Think(now, p.Frame)
			s.Run(time.Second / 60)
			if pos := p.Frame.Self.Pose.Pos; now > 10*time.Second && pos.Dist(hill) > 0.5 {
				t.Fatalf("after %v it is at %v", now, pos)
			}
		}
	})
}
