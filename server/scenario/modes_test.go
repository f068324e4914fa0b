package scenario

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// builtin is a change that makes the room a built-in game, level and all.
func builtin(name string) func(*room.Config) {
	return func(c *room.Config) {
		cfg, err := game.Load(game.Options{Game: name})
		if err != nil {
			panic(err)
		}
		cfg.Hooks = c.Hooks
		*c = cfg
	}
}

// enter adds players and leaves their spawning to the rules.
func (s *simulation) enter(count int) (players []*client) {
	for range count {
		players = append(players, s.joinUnspawned(s.link))
	}
	return players
}

func (s *simulation) slay(killer sim.BodyID, victims ...*client) {
	for _, v := range victims {
		s.Damage(killer, v.ID, weapons.Fatal)
	}
}

// reach runs until the room's phase is as given.
func (s *simulation) reach(phase string) {
	s.Helper()
	s.until("the phase "+phase, func() bool { return s.State("phase") == phase })
}

// agreed checks that in a moment the room and every client have a key's value.
func (s *simulation) agreed(key, value string) {
	s.Helper()
	s.until(fmt.Sprintf("everyone has %s = %q", key, value), func() bool {
		return s.State(key) == value && !slices.ContainsFunc(s.clients, func(a *client) bool { return a.State(key) != value })
	})
}

// ended checks that every client is told of a match's end, and of no later one.
func (s *simulation) ended(want message.MatchEnd) {
	s.Helper()
	s.agreed("phase", "over")
	s.run(400 * ms)
	for _, a := range s.clients {
		ends := received[*message.MatchEnd](a)
		s.expect(len(ends) == 1 && *ends[0] == want, "client %d was told %+v, want %+v", a.ID, ends, want)
		a.Events = nil
	}
}

func TestDeathmatchEndsAtItsLimitsAndStartsAgain(t *testing.T) {
	play(t, func(s *simulation) {
		p := s.enter(2)
		s.slay(p[0].ID, p[1])
		s.until("the respawn", func() bool { return s.Alive().Has(p[1].ID) })
		s.slay(p[0].ID, p[1])
		s.ended(message.MatchEnd{Player: p[0].ID})
		s.slay(p[1].ID, p[0])
		s.expect(s.Alive().Has(p[0].ID), "a player died in the intermission")

		s.agreed("phase", "playing")
		winner, _ := p[1].Player(p[0].ID)
		s.expect(winner.Kills == 0 && s.Alive().Len() == 2, "the next match starts with %+v", winner)
		s.run(4 * time.Second)
		s.ended(message.MatchEnd{Player: sim.Nobody})

		s.reach("playing")
		s.slay(p[1].ID, p[0])
		s.run(4 * time.Second)
		s.ended(message.MatchEnd{Player: p[1].ID})
	}, func(c *room.Config) {
		c.Rules = func() room.Rules {
			return &modes.Deathmatch{KillLimit: 2, TimeLimit: 6 * time.Second, RespawnDelay: time.Second, Intermission: 2 * time.Second}
		}
	})
}

// startMatch readies every client and runs until the first round.
func (s *simulation) startMatch() {
	s.Helper()
	for _, a := range s.clients {
		s.must(a.Send("ready", ""))
	}
	s.reach("playing")
}

func TestEliminationWaitsInItsLobbyUntilAllAreReady(t *testing.T) {
	play(t, func(s *simulation) {
		p := s.enter(3)
		s.expect(s.Team(0) == 1 && s.Team(1) == 2 && s.Team(2) == 1, "the teams do not alternate")
		s.must(p[2].Send("team", "2"))
		s.must(p[0].Send("team", "7"))
		s.must(p[0].Send("ready", ""))
		s.must(p[2].Send("ready", ""))
		s.agreed("ready", "0 2")
		s.run(3 * time.Second)
		chosen, _ := p[0].Player(p[2].ID)
		s.slay(p[0].ID, p[1])
		s.expect(chosen.Team == 2 && s.Team(0) == 1 && s.State("phase") == "lobby" && s.Alive().Len() == 3, "in the %s, with %+v", s.State("phase"), chosen)

		s.Teleport(p[1].ID, at(500, 0))
		s.until("a fall", func() bool { return len(received[*message.Kill](p[1])) == 1 })
		s.expect(s.Alive().Has(p[1].ID), "a fall in the lobby is for good")

		s.must(p[1].Send("ready", ""))
		s.reach("countdown")
		s.must(p[1].Send("ready", "0"))
		s.reach("lobby")
		s.must(p[1].Send("ready", ""))
		s.reach("countdown")
		s.enter(1)
		s.expect(s.State("phase") == "lobby", "the countdown ran on past a newcomer")
		s.startMatch()
		_, deaths := s.Score(p[1].ID)
		s.expect(s.Alive().Len() == 4 && deaths == 0 && s.Body(0).Pos.Dist(s.Body(1).Pos) > 20, "the teams start at %v and %v", s.Body(0).Pos, s.Body(1).Pos)
	}, builtin("teams"))
}

func TestALobbyWhoseOneSideHasLeftIsSplitAgain(t *testing.T) {
	play(t, func(s *simulation) {
		p := s.enter(4)
		s.expect(s.Team(p[0].ID) == s.Team(p[2].ID), "those who stay are on both sides already")
		s.leave(p[1])
		s.leave(p[3])
		s.startMatch()
		s.expect(s.Team(p[0].ID)+s.Team(p[2].ID) == 3 && s.Alive().Len() == 2, "the teams are %d and %d", s.Team(p[0].ID), s.Team(p[2].ID))
	}, builtin("teams"))
}

func TestEliminationScoresRoundsDrawsAndARematch(t *testing.T) {
	play(t, func(s *simulation) {
		p := s.enter(2)
		s.startMatch()
		round := func(score string, gap time.Duration, victims ...*client) {
			s.Helper()
			s.reach("playing")
			for _, v := range victims {
				s.slay(sim.Nobody, v)
				s.run(gap)
			}
			s.until("the round ends", func() bool { return s.State("phase") != "playing" })
			s.agreed("score", score)
		}
		round("0 0", 750*ms, p[0], p[1]) // within the grace
		round("0 1", 850*ms, p[0], p[1])

		late := s.enter(1)[0]
		s.expect(!s.Alive().Has(late.ID) && s.Team(late.ID) == 1, "a late joiner has a body between rounds")
		round("1 1", 0, p[1])
		round("2 1", 0, p[0], p[1]) // the late joiner survives
		round("3 1", 0, p[1])
		var winners []string
		s.run(400 * ms)
		for _, e := range received[*message.Custom](p[0]) {
			winners = append(winners, e.Name+" "+e.Data)
		}
		s.expect(slices.Equal(winners, []string{"round 0", "round 2", "round 1", "round 1", "round 1"}), "the rounds went %q", winners)
		s.ended(message.MatchEnd{Team: 1, Player: sim.Nobody})

		s.reach("lobby")
		s.startMatch()
		s.agreed("score", "0 0")

		s.leave(p[1]) // its team forfeits
		s.ended(message.MatchEnd{Team: 1, Player: sim.Nobody})
	}, builtin("teams"))
}

func TestAFullTeamLeavesPlayersWaitingAndTimeDecidesARound(t *testing.T) {
	play(t, func(s *simulation) {
		p := s.enter(5)
		s.must(p[0].Send("team", "2"))
		s.startMatch()
		s.expect(s.Team(0) == 1 && s.Team(4) == sim.NoTeam && s.Alive().Len() == 4, "%d play", s.Alive().Len())
		s.leave(p[1])
		s.expect(s.Team(4) == 2 && !s.Alive().Has(4), "the waiting player is in team %d", s.Team(4))
		s.agreed("score", "1 0")
		s.reach("playing")
		s.expect(s.Alive().Has(4), "it missed the next round")
	}, func(c *room.Config) {
		c.Rules = func() room.Rules {
			return &modes.Elimination{TeamSize: 2, MinPlayers: 2, RoundsToWin: 3, Countdown: time.Second, RoundTime: 2 * time.Second, RoundDelay: time.Second}
		}
	})
}

func (s *simulation) horde() sim.BodySet { return s.Alive().Without(s.Players()) }

// Scenario C9.
func TestCoop(t *testing.T) {
	t.Parallel()
	for players, firstWave := range map[int]int{1: 4, 2: 6, 4: 10} {
		t.Run(fmt.Sprint(players), func(t *testing.T) {
			play(t, func(s *simulation) {
				p := s.enter(players)
				s.agreed("wave", "1 3")
				s.until("the whole wave is out", func() bool { return s.horde().Len() == firstWave })

				late := s.enter(1)[0]
				s.Damage(p[0].ID, room.MaxPlayers, 15)
				s.run(time.Second)
				for _, a := range s.clients {
					enemies := a.Frame.Others[players:]
					s.expect(len(enemies) == firstWave && enemies[0].Health == 25 && a.State("wave") == "1 3", "client %d sees %+v", a.ID, enemies)
				}

				lives := s.Status(late.ID).Life
				s.slay(sim.Nobody, p[0])
				s.run(4900 * ms)
				s.expect(!s.Alive().Has(p[0].ID), "it came back early")
				s.run(200 * ms)
				s.expect(s.Alive().Has(p[0].ID) && s.Status(late.ID).Life == lives && s.horde().Len() == firstWave, "one respawn disturbed the rest")
				s.until("an enemy hits someone", func() bool {
					return slices.ContainsFunc(received[*message.Hit](late), func(h *message.Hit) bool { return s.horde().Has(h.Attacker) })
				})

				s.slay(sim.Nobody, s.clients...)
				s.ended(message.MatchEnd{Team: 2, Player: sim.Nobody})
				s.expect(len(late.Frame.Others) == players, "the enemies outlast the match")
				s.reach("between")
				s.expect(s.Alive() == s.Players() && s.State("wave") == "0 3", "after a wipe, %d are alive", s.Alive().Len())

				s.eachTick = func() {
					for id := range s.horde().All() {
						s.Damage(late.ID, id, weapons.Fatal)
					}
				}
				s.run(time.Duration(9+(players+2)*18/2/4) * time.Second)
				s.ended(message.MatchEnd{Team: 1, Player: sim.Nobody})
				hero, _ := p[0].Player(late.ID)
				s.expect(hero.Kills == (players+2)*(4+6+8)/2, "the three waves had %d enemies", hero.Kills)
			}, builtin("coop"), func(c *room.Config) { c.Game.Kinds[0].Health = 100_000 })
		})
	}
}
