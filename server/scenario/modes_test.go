package scenario

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

func TestDeathmatchEndsAtItsLimitsAndStartsAgain(t *testing.T) {
	playMatch(t, "deathmatch", func(m *match) {
		p := m.join(2)
		m.kill(p[0].ID, p[1])
		m.Until("the respawn", func() bool { return m.alive().Has(p[1].ID) })
		m.kill(p[0].ID, p[1])
		m.checkEnd(message.MatchEnd{Player: p[0].ID})
		m.kill(p[1].ID, p[0])
		m.expect(m.alive().Has(p[0].ID), "a player died in the intermission")

		m.untilAllHave("phase", "playing")
		winner, _ := p[1].Player(p[0].ID)
		m.expect(winner.Kills == 0 && m.alive().Len() == 2, "the next match starts with %+v", winner)
		m.Run(4 * time.Second)
		m.checkEnd(message.MatchEnd{Player: sim.Nobody})

		m.untilPhase("playing")
		m.kill(p[1].ID, p[0])
		m.Run(4 * time.Second)
		m.checkEnd(message.MatchEnd{Player: p[1].ID})
	}, func(c *room.Config) {
		c.Rules = func() room.Rules {
			return &modes.Deathmatch{KillLimit: 2, TimeLimit: 6 * time.Second, RespawnDelay: time.Second, Intermission: 2 * time.Second}
		}
	})
}

func TestEliminationWaitsInItsLobbyUntilAllAreReady(t *testing.T) {
	playMatch(t, "teams", func(m *match) {
		p := m.join(3)
		m.expect(m.team(p[0]) == 1 && m.team(p[1]) == 2 && m.team(p[2]) == 1, "the teams do not alternate")
		m.send(p[2], "team", "2")
		m.send(p[0], "team", "7")
		m.send(p[0], "ready", "")
		m.send(p[2], "ready", "")
		m.untilAllHave("ready", "0 2")
		m.Run(3 * time.Second)
		chosen, _ := p[0].Player(p[2].ID)
		m.kill(p[0].ID, p[1])
		m.expect(chosen.Team == 2 && m.team(p[0]) == 1 && m.state("phase") == "lobby" && m.alive().Len() == 3, "in the %s, with %+v", m.state("phase"), chosen)

		m.Do(func(r *room.Room) { r.Teleport(p[1].ID, at(500, 0)) })
		m.Until("a fall", func() bool { return len(playtest.Got[*message.Kill](p[1])) == 1 })
		m.expect(m.alive().Has(p[1].ID), "a fall in the lobby is for good")

		m.send(p[1], "ready", "")
		m.untilPhase("countdown")
		m.send(p[1], "ready", "0")
		m.untilPhase("lobby")
		m.send(p[1], "ready", "")
		m.untilPhase("countdown")
		m.join(1)
		m.expect(m.state("phase") == "lobby", "the countdown ran on past a newcomer")
		m.start()
		var deaths int
		m.Do(func(r *room.Room) { _, deaths = r.Score(p[1].ID) })
		m.expect(m.alive().Len() == 4 && deaths == 0 && m.pos(p[0]).Dist(m.pos(p[1])) > 20, "the teams start at %v and %v", m.pos(p[0]), m.pos(p[1]))
	})
}

func TestALobbyWhoseOneSideHasLeftIsSplitAgain(t *testing.T) {
	playMatch(t, "teams", func(m *match) {
		p := m.join(4)
		m.expect(m.team(p[0]) == m.team(p[2]), "those who stay are on both sides already")
		m.leave(p[1])
		m.leave(p[3])
		m.start()
		m.expect(m.team(p[0])+m.team(p[2]) == 3 && m.alive().Len() == 2, "the teams are %d and %d", m.team(p[0]), m.team(p[2]))
	})
}

func TestEliminationScoresRoundsDrawsAndARematch(t *testing.T) {
	playMatch(t, "teams", func(m *match) {
		p := m.join(2)
		m.start()
		round := func(score string, gap time.Duration, victims ...*playtest.Player) {
			m.t.Helper()
			m.untilPhase("playing")
			for _, v := range victims {
				m.kill(sim.Nobody, v)
				m.Run(gap)
			}
			m.Until("the round ends", func() bool { return m.state("phase") != "playing" })
			m.untilAllHave("score", score)
		}
		round("0 0", 750*ms, p[0], p[1]) // within the grace
		round("0 1", 850*ms, p[0], p[1])

		late := m.join(1)[0]
		m.expect(!m.alive().Has(late.ID) && m.team(late) == 1, "a late joiner has a body between rounds")
		round("1 1", 0, p[1])
		round("2 1", 0, p[0], p[1]) // the late joiner survives
		round("3 1", 0, p[1])
		var winners []string
		m.Run(400 * ms)
		for _, e := range playtest.Got[*message.Custom](p[0]) {
			winners = append(winners, e.Name+" "+e.Data)
		}
		m.expect(slices.Equal(winners, []string{"round 0", "round 2", "round 1", "round 1", "round 1"}), "the rounds went %q", winners)
		m.checkEnd(message.MatchEnd{Team: 1, Player: sim.Nobody})

		m.untilPhase("lobby")
		m.start()
		m.untilAllHave("score", "0 0")

		m.leave(p[1]) // its team forfeits
		m.checkEnd(message.MatchEnd{Team: 1, Player: sim.Nobody})
	})
}

func TestAFullTeamLeavesPlayersWaitingAndTimeDecidesARound(t *testing.T) {
	playMatch(t, "teams", func(m *match) {
		p := m.join(5)
		m.send(p[0], "team", "2")
		m.start()
		m.expect(m.team(p[0]) == 1 && m.team(p[4]) == sim.NoTeam && m.alive().Len() == 4, "%d play", m.alive().Len())
		m.leave(p[1])
		m.expect(m.team(p[4]) == 2 && !m.alive().Has(4), "the waiting player is in team %d", m.team(p[4]))
		m.untilAllHave("score", "1 0")
		m.untilPhase("playing")
		m.expect(m.alive().Has(4), "it missed the next round")
	}, func(c *room.Config) {
		c.Rules = func() room.Rules {
			return &modes.Elimination{TeamSize: 2, MinPlayers: 2, RoundsToWin: 3, Countdown: time.Second, RoundTime: 2 * time.Second, RoundDelay: time.Second}
		}
	})
}

func TestCoop(t *testing.T) {
	t.Parallel()
	for players, firstWave := range map[int]int{1: 4, 2: 6, 4: 10} {
		t.Run(fmt.Sprint(players), func(t *testing.T) {
			playMatch(t, "coop", func(m *match) {
				m.InProcess = true // so that all are in before the first wave is sized
				p := m.join(players)
				m.InProcess = false
				m.untilAllHave("wave", "1 3")
				m.Until("the whole wave is out", func() bool { return m.enemies().Len() == firstWave })

				late := m.join(1)[0]
				m.Do(func(r *room.Room) { r.Damage(p[0].ID, room.MaxPlayers, 15) })
				m.Run(time.Second)
				for _, a := range m.players {
					enemies := a.Frame.Others[players:]
					m.expect(len(enemies) == firstWave && enemies[0].Health == 25 && a.State("wave") == "1 3", "client %d sees %+v", a.ID, enemies)
				}

				lives := m.life(late)
				m.kill(sim.Nobody, p[0])
				m.Run(4900 * ms)
				m.expect(!m.alive().Has(p[0].ID), "it came back early")
				m.Run(200 * ms)
				m.expect(m.alive().Has(p[0].ID) && m.life(late) == lives && m.enemies().Len() == firstWave, "one respawn disturbed the rest")
				m.Timeout = 20 * time.Second // the enemies have yet to find the players
				m.Until("an enemy hits someone", func() bool {
					return slices.ContainsFunc(playtest.Got[*message.Hit](late), func(h *message.Hit) bool { return m.enemies().Has(h.Attacker) })
				})
				m.Timeout = longestWait

				m.kill(sim.Nobody, m.players...)
				m.checkEnd(message.MatchEnd{Team: 2, Player: sim.Nobody})
				m.expect(len(late.Frame.Others) == players, "the enemies outlast the match")
				m.untilPhase("between")
				m.expect(m.alive() == m.roster() && m.state("wave") == "0 3", "after a wipe, %d are alive", m.alive().Len())

				m.Timeout = time.Duration(9+(players+2)*18/2/4)*time.Second + longestWait
				m.Until("the last wave is beaten", func() bool {
					m.Do(func(r *room.Room) {
						for id := range r.Alive().Without(r.Players()).All() {
							r.Damage(late.ID, id, weapons.Fatal)
						}
					})
					return m.state("phase") == "over"
				})
				m.checkEnd(message.MatchEnd{Team: 1, Player: sim.Nobody})
				scorer, _ := p[0].Player(late.ID)
				m.expect(scorer.Kills == (players+2)*(4+6+8)/2, "the three waves had %d enemies", scorer.Kills)
			}, func(c *room.Config) { c.Game.Kinds[0].Health = 100_000 })
		})
	}
}
