package modes_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// yard is a floor 40 m across with nothing around it, and lava at 10 m along +Y.
const yard = `o floor
v -20 0 -20
v 20 0 -20
v 20 0 20
v -20 0 20
f 4 3 2 1
o lava
v -12 0.2 -2
v -8 0.2 -2
v -8 0.2 2
v -12 0.2 2
f 8 7 6 5
`

const (
	withoutFlags = `name = "flags"
level = { file = "yard.obj" }
volume = [{ match = "lava", damage = "fatal" }]
weapon = [{ name = "gun", interval = "100ms", damage = 1000 }]
pickup = [{ name = "vest", at = [0, -10, 0], gives = { armour = 50 }, respawn = "1h" }]
[rules]
mode = "ctf"
resume = "30s"
`
	plainFlags = `
[[entity]]
name = "flag"
at = [{ position = [-5, 0, 0], team = 1 }, { position = [5, 0, 0], team = 2, yaw = 90 }]
`
	flagFields = `fields = { state = ["home", "carried", "dropped"] }
[players]
fields = { captures = "0..99" }
`
)

var (
	homes  = [3]geom.Vec3{1: {X: -5}, 2: {X: 5}}
	middle = geom.Vec3{}
	lava   = geom.Vec3{Y: 10}
	vest   = geom.Vec3{Y: -10}
)

func loadGame(t *testing.T, text string) (room.Config, error) {
	dir := t.TempDir()
	for name, content := range map[string]string{"yard.obj": yard, "flags.toml": text} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return game.Load(game.Options{Game: filepath.Join(dir, "flags.toml")})
}

// match is a player on each team, and a spectator through whom the test sees what happens.
type match struct {
	*playtest.Session
	t                  *testing.T
	red, blue, watcher *playtest.Player
	told               int // how many of the watcher's announcements have been expected
}

// playFlags runs a test against the mode, and against the same rules in TypeScript.
func playFlags(t *testing.T, rules string, test func(m *match)) {
	playBoth(t, loadMatch(t, withoutFlags+rules+plainFlags+flagFields), asMatch(test))
}

func playGame(t *testing.T, text string, test func(m *match)) {
	t.Parallel()
	playExactly(t, loadMatch(t, text), asMatch(test))
}

func loadMatch(t *testing.T, text string) room.Config {
	cfg, err := loadGame(t, text)
	if err != nil {
		t.Fatal(err)
	}
	cfg.Sight = room.SightOff // so that the watcher is told of everything
	return cfg
}

func asMatch(test func(m *match)) scenario {
	return func(t *testing.T, s *playtest.Session) {
		s.InProcess = true
		m := &match{Session: s, t: t}
		m.watcher = s.JoinAs(playtest.MainRoom, core.Config{Spectator: true})
		m.red = s.JoinAs(playtest.MainRoom, core.Config{Resumable: true})
		m.blue = s.Join()
		test(m)
	}
}

// put moves a living player, and lets it be there for a moment.
func (m *match) put(p *playtest.Player, pos geom.Vec3) {
	m.Until("the player lives", func() bool { return p.Frame.Self.Alive() })
	m.Do(func(r *room.Room) { _ = r.Teleport(p.ID, pos) })
	m.Run(300 * time.Millisecond)
}

// expect checks all that has been announced since it was last called.
func (m *match) expect(want ...string) {
	m.t.Helper()
	m.Run(300 * time.Millisecond)
	var got []string
	for _, event := range playtest.Got[*message.Custom](m.watcher)[m.told:] {
		got = append(got, event.Name+" "+event.Data)
	}
	m.told += len(got)
	if !slices.Equal(got, want) {
		m.t.Fatalf("announced %q, want %q", got, want)
	}
}

func by(p *playtest.Player, event string) string { return fmt.Sprint(event, " ", p.ID) }

func (m *match) flag(team sim.Team) *core.Entity {
	all := m.watcher.Frame.Entities
	return &all[slices.IndexFunc(all, func(e core.Entity) bool { return e.KindName == "flag" && e.Team == team })]
}

func (m *match) expectFlag(team sim.Team, state string, pos geom.Vec3) {
	m.t.Helper()
	if f := m.flag(team); f.Field("state").Choice() != state || f.Pos.Dist(pos) > 0.5 {
		m.t.Fatalf("the flag of team %d is %s at %v, want %s at %v", team, f.Field("state").Choice(), f.Pos, state, pos)
	}
}

func (m *match) expectState(key, want string) {
	m.t.Helper()
	if got := m.watcher.State(key); got != want {
		m.t.Fatalf("%s is %q, want %q", key, got, want)
	}
}

// redSteals has the red player take the blue flag to the middle.
func (m *match) redSteals() {
	m.t.Helper()
	m.put(m.red, homes[2])
	m.put(m.red, middle)
	m.expect(by(m.red, "flag taken 2"))
	m.expectFlag(2, "carried", middle)
}

func (m *match) kill(p *playtest.Player) {
	m.Do(func(r *room.Room) { r.Damage(sim.Nobody, p.ID, weapons.Fatal) })
}

func TestAFlagIsTakenAndCaptured(t *testing.T) {
	playFlags(t, "", func(m *match) {
		m.put(m.red, homes[1])
		m.expect() // one's own flag stays at home
		m.red.WalkTo(homes[2])
		m.Until("red arrives", m.red.Arrived)
		m.red.WalkTo(homes[1])
		m.Until("red is back", m.red.Arrived)
		m.expect(by(m.red, "flag taken 2"), by(m.red, "flag captured 2"))
		m.expectFlag(2, "home", homes[2])
		m.expectState("score", "1 0")
		if got := m.blue.PlayerField(m.red.ID, "captures").Int(); got != 1 || m.flag(2).Heading != geom.Degrees(90) {
			m.t.Errorf("red has %d captures, and the flag faces %v", got, m.flag(2).Heading)
		}
	})
}

func TestNobodyScoresWhileTheirOwnFlagIsAway(t *testing.T) {
	playFlags(t, "", func(m *match) {
		m.redSteals()
		m.put(m.blue, homes[1])
		m.put(m.blue, middle.Add(geom.Vec3{Y: 3}))
		m.put(m.red, homes[1])
		m.expect(by(m.blue, "flag taken 1"))

		m.red.Shoot(m.blue.ID, "torso")
		m.put(m.red, m.flag(1).Pos)
		m.expect(by(m.blue, "flag dropped 1"), by(m.red, "flag returned 1"))
		m.expectFlag(1, "home", homes[1])
		m.expectState("score", "0 0") // touching it where it lay is no capture
		m.put(m.red, homes[1])
		m.expect(by(m.red, "flag captured 2"))
	})
}

func TestACarrierWhoWaitsAtHomeScoresWhenItsFlagIsBack(t *testing.T) {
	playFlags(t, `return_delay = "2s"`, func(m *match) {
		m.redSteals()
		m.put(m.blue, homes[1])
		m.put(m.blue, middle.Add(geom.Vec3{Y: 3}))
		m.put(m.red, homes[1])
		m.kill(m.blue)
		m.Run(1500 * time.Millisecond)
		m.expect(by(m.blue, "flag taken 1"), by(m.blue, "flag dropped 1"))
		m.Run(time.Second)
		m.expect("flag returned 1", by(m.red, "flag captured 2"))
	})
}

func TestADroppedFlagStaysForAnyoneToTake(t *testing.T) {
	for name, drop := range map[string]func(m *match){
		"death":             func(m *match) { m.kill(m.red) },
		"leaving":           func(m *match) { m.Do(func(r *room.Room) { r.Kick(m.red.ID, "") }) },
		"a lost connection": func(m *match) { m.red.Disconnect() },
		"respawn":           func(m *match) { m.Do(func(r *room.Room) { _ = r.Spawn(m.red.ID) }) },
	} {
		t.Run(name, func(t *testing.T) {
			playFlags(t, `return_delay = "0s"`, func(m *match) {
				mate := m.Join()
				m.redSteals()
				drop(m)
				m.Run(30 * time.Second)
				m.expect(by(m.red, "flag dropped 2"))
				m.expectFlag(2, "dropped", middle)
				m.put(mate, middle)
				m.expect(by(mate, "flag taken 2"))
			})
		})
	}
}

func TestAFlagThatNobodyCouldFetchGoesHomeAtOnce(t *testing.T) {
	for name, lose := range map[string]func(m *match){
		"a fall": func(m *match) { m.put(m.red, geom.Vec3{X: 30}) },
		"lava":   func(m *match) { m.put(m.red, lava) },
		"a death over nothing": func(m *match) {
			m.put(m.red, geom.Vec3{X: 30, Z: 20})
			m.kill(m.red)
		},
		"a death over lava": func(m *match) {
			m.put(m.red, lava.Up(10))
			m.kill(m.red)
		},
	} {
		t.Run(name, func(t *testing.T) {
			playFlags(t, "", func(m *match) {
				m.redSteals()
				lose(m)
				m.Run(2 * time.Second)
				m.expect(by(m.red, "flag dropped 2"), "flag returned 2")
				m.expectFlag(2, "home", homes[2])
			})
		})
	}
}

func TestTheNearerOfTwoTakesAFlag(t *testing.T) {
	playFlags(t, "", func(m *match) {
		mate := m.Join()
		m.Do(func(r *room.Room) {
			_ = r.Teleport(m.red.ID, homes[2].Add(geom.Vec3{X: 0.5}))
			_ = r.Teleport(mate.ID, homes[2].Add(geom.Vec3{X: -0.2}))
		})
		m.expect(by(mate, "flag taken 2"))
	})
}

func TestRoundsMakeAMatch(t *testing.T) {
	playFlags(t, "capture_limit = 1\nrounds_to_win = 2\nround_delay = '2s'", func(m *match) {
		m.put(m.red, vest)
		m.redSteals()
		m.put(m.red, homes[1])
		m.expect(by(m.red, "flag captured 2"), "round 1")
		m.expectState("phase", "between")
		m.put(m.blue, homes[1])
		m.expect() // no flag moves between rounds

		m.Until("the next round", func() bool { return m.watcher.State("phase") == "playing" })
		m.expectState("score", "0 0")
		m.expectState("rounds", "1 0")
		m.put(m.blue, vest)
		if m.blue.Frame.Armour != 50 {
			m.t.Error("the new round has not restored the pickup")
		}
		m.redSteals()
		m.put(m.red, homes[1])
		m.expect(by(m.red, "flag captured 2"), "round 1")
		if ends := playtest.Got[*message.MatchEnd](m.watcher); len(ends) != 1 || ends[0].Team != 1 {
			m.t.Fatalf("the match ended with %+v", ends)
		}

		m.Until("the next match", func() bool { return m.watcher.State("phase") == "playing" })
		m.expectState("rounds", "0 0")
		m.expect()
		if got := m.watcher.PlayerField(m.red.ID, "captures").Int(); got != 0 {
			m.t.Errorf("red starts a match with %d captures", got)
		}
	})
}

func TestTheTimeLimitEndsARound(t *testing.T) {
	for winner, captures := range []int{0, 1} {
		t.Run(fmt.Sprint(captures, " captures"), func(t *testing.T) {
			playFlags(t, "time_limit = '10s'", func(m *match) {
				for range captures {
					m.redSteals()
					m.put(m.red, homes[1])
					m.expect(by(m.red, "flag captured 2"))
				}
				m.redSteals()
				m.Until("the end", func() bool { return m.watcher.State("phase") == "over" })
				m.expect("flag returned 2", fmt.Sprint("round ", winner))
				m.expectFlag(2, "home", homes[2])
				if ends := playtest.Got[*message.MatchEnd](m.watcher); len(ends) != 1 || ends[0].Team != sim.Team(winner) {
					m.t.Errorf("the match ended with %+v", ends)
				}
			})
		})
	}
}

func TestTeamsAreEvenedForTheNextMatch(t *testing.T) {
	playFlags(t, "time_limit = '5s'\nintermission = '1s'", func(m *match) {
		mate := m.Join()
		m.Do(func(r *room.Room) { r.Kick(m.blue.ID, "") })
		m.Run(7 * time.Second)
		a, b := m.red.Frame.Self.Team, mate.Frame.Self.Team
		if a+b != 3 {
			m.t.Errorf("the two players are on the teams %d and %d", a, b)
		}
	})
}

func TestARespawnWaitsForAKillcamThatIsWatched(t *testing.T) {
	for name, c := range map[string]struct {
		asks, stops bool
		least, most time.Duration
	}{
		"no killcam": {false, false, 3900 * time.Millisecond, 4100 * time.Millisecond},
		"watched":    {true, false, 5 * time.Second, 8100 * time.Millisecond},
		"stopped":    {true, true, 4400 * time.Millisecond, 4700 * time.Millisecond},
	} {
		t.Run(name, func(t *testing.T) {
			playFlags(t, "[net]\nkillcam = '5s'", func(m *match) {
				victim := m.JoinAs(playtest.MainRoom, core.Config{Killcam: c.asks})
				m.put(victim, middle)
				m.put(m.blue, middle.Add(geom.Vec3{Y: 3}))
				m.Run(6 * time.Second) // for the killcam to replay
				m.blue.Shoot(victim.ID, "torso")
				died := time.Now()
				m.Until("the watcher sees the death", func() bool { return !m.lives(victim) })
				if c.stops {
					m.Run(4500*time.Millisecond - time.Since(died))
					victim.StopKillcam()
				}
				m.Until("the victim is back", func() bool { return m.lives(victim) })
				if waited := time.Since(died); waited < c.least || waited > c.most {
					m.t.Errorf("the victim waited %v, want %v to %v", waited, c.least, c.most)
				}
			})
		})
	}
}

func (m *match) lives(p *playtest.Player) bool {
	row, _ := m.watcher.Player(p.ID)
	return row.Health > 0
}

func TestFlagsNeedNoFields(t *testing.T) {
	playGame(t, withoutFlags+plainFlags, func(m *match) {
		m.put(m.red, homes[2])
		m.put(m.red, homes[1])
		m.expect(by(m.red, "flag taken 2"), by(m.red, "flag captured 2"))
	})
}

func TestAGameWithoutProperFlagsIsToldWhy(t *testing.T) {
	flagsAt := func(places string) string { return "[[entity]]\nname = 'flag'\nat = " + places }
	const red = "{ position = [1, 0, 0], team = 1, name = 'a' }"
	for text, want := range map[string]string{
		"":                                   `needs flags: add an [[entity]] with name = "flag"`,
		flagsAt("'flag_*'"):                  "the level has no flag for team 1",
		flagsAt("[" + red + "]"):             "the level has no flag for team 2",
		flagsAt("[1, 0, 0]"):                 "is for neither team 1 nor team 2",
		flagsAt("[" + red + "," + red + "]"): `team 1 has a flag at both "a" and "a"`,
		plainFlags + "reach = 0":             "needs a reach above 0",
		plainFlags + "health = 5":            "must have no health",
		plainFlags + "blocks = ['bodies']":   "must not block bodies",
		plainFlags + "fields = { state = ['home', 'away'] }":     `must have the choices "home", "carried" and "dropped"`,
		plainFlags + "[players]\nfields = { captures = 'flag' }": "must be a whole number",
	} {
		_, err := loadGame(t, withoutFlags+text)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "flags.toml:7: rules.mode: ") {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestTheOtherModesRestoreEntitiesForANewRound(t *testing.T) {
	for mode, keys := range map[string]string{
		"deathmatch":  "time_limit = '5s'",
		"elimination": "round_time = '5s'\ncountdown = '0s'",
		"coop":        "wave_delay = '1m'",
	} {
		t.Run(mode, func(t *testing.T) {
			playGame(t, strings.Replace(withoutFlags, `"ctf"`, `"`+mode+`"`, 1)+keys, func(m *match) {
				for _, p := range []*playtest.Player{m.red, m.blue} {
					if err := p.Send("ready", ""); err != nil {
						m.t.Fatal(err)
					}
				}
				m.Run(time.Second)
				m.put(m.red, vest)
				m.Until("the pickup is taken", func() bool { return m.watcher.Frame.Entities[0].Inactive })
				m.kill(m.red)
				m.kill(m.blue)
				m.Until("the pickup is back", func() bool { return !m.watcher.Frame.Entities[0].Inactive })
			})
		})
	}
}

func TestAFlagCarrierIsRevealedUntilItDropsTheFlag(t *testing.T) {
	cfg, err := game.Load(game.Options{Game: "ctf"})
	if err != nil {
		t.Fatal(err)
	}
	playBoth(t, cfg, func(t *testing.T, s *playtest.Session) {
		s.InProcess = true
		red, blue := s.Join(), s.Join()
		s.Run(time.Second)
		if blue.Sees(red.ID) != nil {
			t.Fatal("one team's spawns are sent to the other's")
		}
		start := red.Frame.Self.Pose.Pos
		var theirs room.Entity
		s.Do(func(r *room.Room) {
			for e := range r.Entities("flag") {
				if e.Team != r.Team(red.ID) {
					theirs = e
				}
			}
			_ = r.Teleport(red.ID, theirs.Pos)
		})
		s.Run(200 * time.Millisecond)
		s.Do(func(r *room.Room) { _ = r.Teleport(red.ID, start) })
		s.Run(time.Second)
		if blue.Sees(red.ID) == nil {
			t.Error("a carrier behind walls is withheld")
		}
		s.Do(func(r *room.Room) { r.Damage(sim.Nobody, red.ID, 1000) })
		s.Until("red is withheld again", func() bool { return blue.Sees(red.ID) == nil })
	})
}

func TestAFlagCannotBeTakenWhileItsWholeTeamIsLoading(t *testing.T) {
	playBoth(t, loadMatch(t, withoutFlags+plainFlags+flagFields), func(t *testing.T, s *playtest.Session) {
		s.InProcess = true
		m := &match{Session: s, t: t}
		m.watcher = s.JoinAs(playtest.MainRoom, core.Config{Spectator: true})
		m.red = s.Join()
		session, err := s.Server.Connect(playtest.MainRoom)
		if err != nil {
			t.Fatal(err)
		}
		blue, err := client.Join(session, core.Config{Level: m.red.Level()}) // which loads only once it is stepped
		if err != nil {
			t.Fatal(err)
		}
		defer blue.Close()
		s.Run(time.Second)
		s.Do(func(r *room.Room) { err = r.Replace(r.Config()) })
		if err != nil {
			t.Fatal(err)
		}
		s.Run(time.Second)
		m.put(m.red, homes[2])
		m.expect()
		s.Until("the blue player has loaded", func() bool {
			frame, err := blue.Step(core.Controls{})
			return err != nil || frame.Ready
		})
		m.expect(by(m.red, "flag taken 2"))
	})
}
