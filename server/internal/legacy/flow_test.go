package legacy_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/sim"
)

// totals runs to the next kstat, and checks those of the first players, as "kills/deaths".
func (s *testRoom) totals(want ...string) {
	s.t.Helper()
	s.forget()
	s.until(s.clients[0], "kstat")
	for i := range want {
		if got := s.clients[i].events.of("kstat")[0]; fmt.Sprint(got["k"], "/", got["d"]) != want[i] {
			s.t.Errorf("%s has %v, want %s", s.clients[i].id, got, want[i])
		}
	}
}

// playOut has a player die in each round until the match ends.
func (s *testRoom) playOut(loser *testClient) {
	for round := 1; round <= 3; round++ {
		s.forget()
		loser.die()
		if round < 3 {
			s.until(loser, "round")
		}
	}
	s.until(loser, "scoreboard")
	s.forget()
}

func TestLegacyMatchIsFirstToThreeAndThenARematch(t *testing.T) {
	for _, name := range []string{"air", "aavs", "heli"} {
		t.Run(name, func(t *testing.T) {
			s, a, b := inPlay(t, name)
			var wins [2]int
			for i, team := range []int{1, 0, 1, 0, 1} {
				winner, loser := s.clients[team], s.clients[1-team]
				loser.at(0, 100, 0)
				winner.claimBlast(i+1, loser.id, 150)
				a.hears(fmt.Sprintf(`{"t":"kill","k":%q,"v":%q}`, winner.id, loser.id), `{"t":"hit","fatal":1,"hp":0}`)
				s.takes(800*time.Millisecond, a, "rEnd")
				wins[team]++
				end := fmt.Sprintf(`{"t":"rEnd","rn":%d,"s0":%d,"s1":%d,"w":%d}`, i+1, wins[0], wins[1], team)
				if wins[team] == 3 {
					a.hears(end, `{"t":"matchEnd","win":false,"s0":2,"s1":3}`, `{"t":"scoreboard","rows":[
						{"id":"b","name":"B","team":1,"k":3,"d":2,"net":1},{"id":"a","name":"A","team":0,"k":2,"d":3,"net":-1}]}`)
					break
				}
				a.hears(end)
				s.takes(3200*time.Millisecond, a, "round")
				a.hears(fmt.Sprintf(`{"t":"round","rn":%d}`, i+2))
				a.sees(loser.id, `{"al":true}`)
			}
			s.like(a.datagrams[len(a.datagrams)-4:][:1], `{"rn":5,"s0":2,"s1":2,"over":false}`)
			s.takes(8*time.Second, a, "rematch")
			s.like(a.datagrams[len(a.datagrams)-4:][:1], `{"rn":5,"s0":2,"s1":3,"over":true}`)
			a.hears(`{"t":"rematch"}`, `{"t":"round","rn":1}`)
			b.sees("a", `{"hp":100,"al":true}`)
			s.like(b.datagrams, `{"rn":1,"s0":0,"s1":0,"over":false}`)
			s.totals("0/0", "0/0")
		})
	}
}

func TestLegacyDrawGrace(t *testing.T) {
	for wait, want := range map[time.Duration]string{
		0:                      `{"w":-1,"s0":0,"s1":0}`,
		800 * time.Millisecond: `{"w":-1,"s0":0,"s1":0}`,
		810 * time.Millisecond: `{"w":0,"s0":1,"s1":0}`,
	} {
		s, a, b := closeTogether(t, "air")
		a.claimBlast(1, "b", 100)
		s.run(wait)
		b.claimBlast(1, "a", 100) // a rocket that outlived its shooter
		s.until(a, "round")
		s.like(a.events.of("rEnd", "round"), want, `{"rn":2}`)
	}
}

func TestLegacyKillsAreCredited(t *testing.T) {
	const environment = `{"k":"","kn":"","v":"a","vn":"A","ff":0,"sk":0}`
	for name, c := range map[string]struct {
		act    func(a, b, c *testClient)
		kill   string
		totals []string
	}{
		"to an enemy": {
			func(_, b, _ *testClient) { b.claimBlast(1, "a", 100) },
			`{"k":"b","kn":"B","v":"a","vn":"A","ff":0,"sk":0}`, []string{"0/1", "1/0", "0/0"},
		},
		"to the last source": {
			func(_, b, c *testClient) { c.claimBlast(1, "a", 99); b.claim(1, "a", "机身") },
			`{"k":"b","ff":0}`, []string{"0/1", "1/0", "0/0"},
		},
		"to nobody for a team kill": {
			func(_, _, c *testClient) { c.claimBlast(1, "a", 100) },
			`{"k":"c","ff":1,"sk":0}`, []string{"0/0", "0/0", "0/0"},
		},
		"as a death for a self kill": {
			func(a, _, _ *testClient) { a.claimBlast(1, "a", 100) },
			`{"k":"a","ff":0,"sk":1}`, []string{"0/1", "0/0", "0/0"},
		},
		"as one death for died": {func(a, _, _ *testClient) { a.die(); a.die() }, environment, []string{"0/1", "0/0", "0/0"}},
		"as a death for envDmg": {
			func(a, b, _ *testClient) { b.claimBlast(1, "a", 90); a.sendEvent(`{"t":"envDmg","dmg":10}`) },
			environment, []string{"0/1", "0/0", "0/0"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, a, b := closeTogether(t, "air", twoASide)
			c.act(a, b, s.clients[2])
			s.like(b.events[len(b.events)-2:], c.kill, `{"t":"hit","v":"a","fatal":1,"hp":0}`)
			b.sees("a", `{"hp":0,"al":false}`)
			s.totals(c.totals...)
		})
	}
}

func TestLegacyTotalsComeEveryThreeSeconds(t *testing.T) {
	s, a, _ := inPlay(t, "air")
	for range 3 {
		s.takes(3*time.Second, a, "kstat")
		s.like(a.events, `{"t":"kstat","k":0,"d":0}`)
		s.forget()
	}
}

func TestLegacyCrashKillsBothOnce(t *testing.T) {
	for name, edits := range map[string][][2]string{"client": nil, "server": {byServer}} {
		t.Run(name, func(t *testing.T) {
			s, a, b := inPlay(t, "air", edits...)
			a.at(0, 100, 0)
			b.at(40, 100, 0)
			a.sendEvent(`{"t":"crash","target":"b","fatal":true}`)
			b.sendEvent(`{"t":"crash","target":"a","fatal":true}`)
			s.until(a, "rEnd")
			a.hears(`{"t":"kill","k":"a","v":"b"}`, `{"t":"hit","fatal":1}`, `{"t":"kill","k":"b","v":"a"}`, `{"t":"hit","fatal":1}`, `{"t":"rEnd","w":-1}`)
			b.refused()
			s.totals("1/1", "1/1")
		})
	}
}

func TestLegacyCrashThatCannotBeKillsNobody(t *testing.T) {
	_, a, b := inPlay(t, "air")
	a.at(0, 100, 0)
	b.at(40.01, 100, 0)
	for _, target := range []string{"b", "a", "nobody", ""} {
		a.sendEvent(`{"t":"crash","target":%q,"fatal":true}`, target)
	}
	b.at(1, 100, 0)
	a.sendEvent(`{"t":"crash","target":"b"}`)
	a.hears()
	a.refused(refusal.Implausible, refusal.Implausible)

	_, a, _ = closeTogether(t, "air", [2]string{"crashes = true\ncrash_interval = \"1.5s\"", "crashes = false"})
	a.sendEvent(`{"t":"crash","target":"b","fatal":true}`)
	a.hears()
}

func TestLegacyPairCrashesOnceInItsInterval(t *testing.T) {
	for wait, kills := range map[time.Duration]int{1480 * time.Millisecond: 2, 1500 * time.Millisecond: 4} {
		s, a, b := closeTogether(t, "air", [2]string{`"3.2s"`, `"100ms"`})
		a.sendEvent(`{"t":"crash","target":"b","fatal":true}`)
		s.run(wait)
		a.at(0, 100, 0)
		b.at(0, 100, 0)
		b.sendEvent(`{"t":"crash","target":"a","fatal":true}`)
		if len(a.events.of("kill")) != kills {
			t.Errorf("after %v: %v", wait, a.events)
		}
	}
}

func TestLegacyDisconnectIsADeathAndTheRestPlayOn(t *testing.T) {
	s, a, b := closeTogether(t, "air", twoASide)
	b.Close()
	s.run(2 * time.Second)
	a.claim(1, "b", "机身")
	a.hears(`{"t":"peerGone","id":"b"}`, `{"t":"roster","ns":4,"roster":[{"peerId":"a","team":0,"slot":0,"name":"A"},
		{"peerId":"c","team":0,"slot":1,"name":"C"},{"peerId":"d","team":1,"slot":1,"name":"D"}]}`, `{"t":"hitReject","dead":1}`)
	s.like(a.datagrams[:1].units(), `{"id":"a"}`, `{"id":"c"}`, `{"id":"d"}`)

	s.clients[3].Close()
	s.takes(800*time.Millisecond, a, "rEnd")
	s.run(30 * time.Second)
	s.like(a.events.of("rEnd", "matchEnd", "rematch", "pickStart"), `{"s0":1}`, `{"s0":2}`, `{"s0":3}`, `{"t":"matchEnd","win":true}`)
}

func TestLegacyNewcomerPlaysFromTheNextRound(t *testing.T) {
	s, a, b := closeTogether(t, "air", twoASide)
	b.Close()
	b = s.join("b")
	s.run(time.Second)
	s.forget()
	b.at(0, 100, 0)
	b.claim(1, "a", "机身")
	b.sendEvent(`{"t":"crash","target":"a","fatal":true}`)
	b.sendEvent(`{"t":"fire","fid":2,"o":[0,100,0],"d":[0,0,-1]}`)
	a.hears()

	s.clients[3].die()
	s.until(b, "round")
	b.hears(`{"t":"pickList","team":1,"slot":0}`, `{"t":"go"}`, `{"t":"round","rn":2}`)
	b.sees("b", `{"al":true}`)
	s.like(a.events.of("go", "round"), `{"t":"round","rn":2}`)
}

func TestLegacyRoomThatEmptiesStartsAfresh(t *testing.T) {
	s, a, b := inPlay(t, "air")
	b.die()
	s.until(a, "round")
	a.Close()
	b.Close()
	c := s.join("c")
	s.join("d")
	s.until(c, "round")
	c.sees("d", `{"al":true}`)
	s.like(c.datagrams, `{"rn":1,"s0":0,"s1":0}`)
	s.like(c.events.of("rematch", "rEnd", "pickCancel"))
}

func TestLegacyOperatorChoosesMapTeamsAndRematch(t *testing.T) {
	s, a, b := inPlay(t, "aavs")
	rules := s.Rules().(*modes.Elimination)
	if s.SetMap("moon") == nil || s.SetMap("city") != nil || rules.Rematch(s.Room) != nil {
		t.Fatal("only the unknown map should be refused")
	}
	a.hears(`{"t":"rematch"}`, `{"t":"go","map":"city"}`, `{"t":"round","rn":1}`)

	s.playOut(b)
	if err := rules.SetTeams(s.Room, [2]sim.BodySet{{0b10}, {0b01}}); err != nil {
		t.Fatal(err)
	}
	s.until(a, "round")
	a.hears(`{"t":"team","team":1,"slot":0}`, `{"t":"roster"}`, `{"t":"pickStart","round":2}`,
		`{"t":"pickList","team":1}`, `{"t":"go","map":"city"}`, `{"t":"round","rn":1}`)
	a.sees("a", `{"hp":150,"q":null}`)
}
