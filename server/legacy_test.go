package server_test

import (
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/shaper"
)

// A vehicle is a unit of a built-in game, as its client knows it.
type vehicle struct {
	health float64
	ground bool
	place  vec
	part   string  // that its foe claims
	wound  float64 // what such a claim does to it
	dm     float64 // of its own gun
}

// fly is a frame of a client that hovers, and in a round that it is to win fires at its foe.
func fly(c, foe *rawClient, own, other vehicle, wins bool, fid int) {
	_, syncs, _ := c.received()
	if len(syncs) == 0 {
		return
	}
	sync := syncs[len(syncs)-1]
	middle := vec{}
	if own.ground {
		c.datagram(object{"t": "upd", "p": own.place, "ty": 0.5, "tp": 0.25, "by": 1, "sp": 0})
	} else {
		c.datagram(object{"t": "upd", "p": own.place, "q": []float64{0, 0, 0, 1}, "sp": 0})
	}
	target := sync.find("lst", foe.id)
	if !wins || fid%3 != 0 || sync["over"] == true || target["al"] != true || target.vec("p") != other.place {
		return
	}
	if other.ground {
		middle[1] = 1.35
	}
	c.event(object{"t": "fire", "fid": fid, "o": own.place.plus(1, vec{0, 1, 0}), "d": towards(own.place.plus(1, vec{0, 1, 0}), other.place.plus(1, middle)), "s": 520, "dm": own.dm, "sl": 0})
	c.event(object{"t": "hitRep", "fid": fid, "id": foe.id, "part": other.part, "p": target["p"]})
}

func towards(from, to vec) vec {
	d := to.plus(-1, from)
	return vec{}.plus(1/math.Sqrt(d[0]*d[0]+d[1]*d[1]+d[2]*d[2]), d)
}

func TestEachLegacyGameIsPlayedToItsEnd(t *testing.T) {
	if testing.Short() {
		t.Skip("shorter tests cover the same goroutines")
	}
	for name, units := range map[string][2]vehicle{
		"air":  {{100, false, vec{0, 280, 40}, "驾驶舱", 21, 7}, {100, false, vec{5, 290, -40}, "发动机", 18, 7}},
		"aavs": {{100, false, vec{0, 60, 40}, "左翼", 8, 7}, {150, true, vec{5, 0, -40}, "弹药箱", 14, 4}},
		"heli": {{100, false, vec{0, 120, 40}, "尾梁", 11, 7}, {100, false, vec{5, 125, -40}, "发动机", 14, 7}},
	} {
		for _, judge := range []string{"client", "server"} {
			t.Run(name+"/"+judge, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) { playMatch(t, name, judge, units) })
			})
		}
	}
}

// playMatch plays a match in which a wins every round but the second.
func playMatch(t *testing.T, name, judge string, units [2]vehicle) {
	s := newTestServer(t, name)
	s.setJudge(judge)
	a, b := s.join("a", "Ada"), s.join("b", "飞行员 with a long name")
	fid := 0
	until(t, "both have the scoreboard", func() bool {
		fid++
		fly(a, b, units[0], units[1], a.last("round").number("rn") != 2, fid)
		fly(b, a, units[1], units[0], b.last("round").number("rn") == 2, fid)
		return a.last("scoreboard") != nil && b.last("scoreboard") != nil
	})

	for team, c := range []*rawClient{a, b} {
		var flow []string
		for _, m := range c.all("team", "pickStart", "pickCancel", "pickList", "go", "round", "kill", "rEnd", "matchEnd", "scoreboard", "kick", "peerGone") {
			flow = append(flow, m["t"].(string))
		}
		if want := "team pickStart pickList go " + strings.Repeat("round kill rEnd ", 4) + "matchEnd scoreboard"; strings.Join(flow, " ") != want {
			t.Errorf("%s was told %v, want %s", c.id, flow, want)
		}
		wantFields(t, c.last("team"), fmt.Sprintf(`{"team":%d,"slot":0,"hostTeam":-1,"myId":"host","gamemode":%q}`, team, name))
		wantFields(t, c.last("roster"), `{"ns":2,"roster":[{"peerId":"a","team":0,"slot":0,"name":"Ada"},{"peerId":"b","team":1,"slot":0,"name":"飞行员 with a l"}]}`)
		wantFields(t, c.last("go"), `{"map":"island"}`)
		wantFields(t, c.last("kill"), `{"k":"a","v":"b","kn":"Ada","ff":0,"sk":0}`)
		wantFields(t, c.last("matchEnd"), `{"win":true,"s0":3,"s1":1}`)
		wantFields(t, c.last("scoreboard"), `{"rows":[{"id":"a","name":"Ada","team":0,"k":3,"d":1,"net":2},{"id":"b","name":"飞行员 with a l","team":1,"k":1,"d":3,"net":-2}]}`)
		if diff := cmp.Diff([]any{0.0, 1.0, 0.0, 0.0}, c.values("rEnd", "w")); diff != "" {
			t.Errorf("the rounds' winners: %s", diff)
		}
		pings := len(c.all("ping"))
		stats := len(c.all("kstat"))
		acks := len(c.all("fireAck"))
		if pings != 3 || stats == 0 || (acks > 0) != (judge == "server") {
			t.Errorf("%s got %d pings, %d kstats and %d acks", c.id, pings, stats, acks)
		}
		wantSeqsRise(t, c)
		wantHealthAddsUp(t, c, map[any]float64{"a": units[0].health, "b": units[1].health})
	}
	for _, hit := range a.all("hit") {
		victim := map[any]vehicle{"a": units[0], "b": units[1]}[hit["v"]]
		if judge == "client" && (hit["part"] != victim.part || hit.number("dmg") != victim.wound || hit.vec("pos") != victim.place) {
			t.Errorf("a claim on %+v gave %v", victim, hit)
		}
	}
	_, syncs, _ := a.received()
	angles := map[bool]string{false: `{"q":[0,0,0,1],"al":false,"hp":0}`, true: `{"ty":0.5,"tp":0.25,"by":1,"al":false,"hp":0}`}
	wantFields(t, syncs[len(syncs)-1].find("lst", "b"), angles[units[1].ground])
	if refused := s.logged("refused a message"); len(refused) > 0 {
		t.Errorf("the server refused %v", refused)
	}
}

func wantSeqsRise(t *testing.T, c *rawClient) {
	t.Helper()
	events, syncs, _ := c.received()
	for _, channel := range [][]object{events, syncs} {
		last := 0.0
		for _, m := range channel {
			if seq, numbered := m["seq"].(float64); numbered && seq <= last {
				t.Fatalf("%v follows seq %v", m, last)
			} else if numbered {
				last = seq
			}
		}
		if last == 0 {
			t.Errorf("none of %d messages has a seq", len(channel))
		}
	}
}

// wantHealthAddsUp checks that each hit is of a shot that was relayed, is the only
// one of that shot, and takes its damage off what the last left.
func wantHealthAddsUp(t *testing.T, c *rawClient, full map[any]float64) {
	t.Helper()
	lost := map[any]float64{}
	flying := map[[2]any]bool{}
	for _, m := range c.all("round", "blt", "hit") {
		switch shot := [2]any{m["s"], m["fid"]}; m["t"] {
		case "round":
			clear(lost)
		case "blt":
			flying[[2]any{m["from"], m["fid"]}] = true
		case "hit":
			lost[m["v"]] += m.number("dmg")
			if left := max(full[m["v"]]-lost[m["v"]], 0); !flying[shot] || m.number("hp") != left || (m["fatal"] == 1.0) != (left == 0) {
				t.Errorf("%s got %v, where %v health is left and the shot is in flight: %v", c.id, m, left, flying[shot])
			}
			delete(flying, shot)
		}
	}
}

func TestARefusedClientHearsWhyBeforeItsStreamEnds(t *testing.T) {
	for _, c := range []struct {
		name, id, gm string
		rtt          time.Duration
		last         string
	}{
		{"another game", "b", "heli", roundTrip, `{"t":"modeMismatch","host":"air","mine":"heli"}`},
		{"a taken id", "a", "air", roundTrip, `{"t":"kick","reason":"id"}`},
		{"a slow link", "b", "air", 80 * time.Millisecond, `{"t":"kick","reason":"ping","ms":80}`},
	} {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := newTestServer(t, "air")
				first := s.join("a", "Ada")
				second := dialRaw(t, shaper.Shape(s.network.Listen(), link.Conditions{RTT: c.rtt}), s.call("GET /rooms/main", ""))
				second.hello(c.id, "Bo", c.gm)
				time.Sleep(2 * time.Second)
				events, _, ended := second.received()
				wantFields(t, events[len(events)-1], c.last)
				if ended != io.EOF { //nolint:errorlint // a clean end is never wrapped
					t.Errorf("the stream ended with %v", ended)
				}
				wantFields(t, s.call("GET /rooms/main", ""), `{"players":1}`)
				wantConnected(t, first)
			})
		})
	}
}

func TestAPingJustUnderTheGatePasses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestServer(t, "air")
		s.join("a", "Ada")
		b := dialRaw(t, shaper.Shape(s.network.Listen(), link.Conditions{RTT: 79 * time.Millisecond}), s.call("GET /rooms/main", ""))
		b.hello("b", "Bo", "air")
		until(t, "the gate decides", func() bool { return b.last("round", "kick") != nil })
		wantConnected(t, b)
	})
}

func wantConnected(t *testing.T, clients ...*rawClient) {
	t.Helper()
	for _, c := range clients {
		if _, _, ended := c.received(); ended != nil || c.last("kick") != nil {
			t.Errorf("%s was disconnected: %v, %v", c.id, ended, c.last("kick"))
		}
	}
}

func TestALegacyClientThatLeavesLosesTheRound(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestServer(t, "air")
		a, b := s.join("a", "Ada"), s.join("b", "Bo")
		until(t, "the round starts", func() bool { return b.last("round") != nil })
		b.leave()
		until(t, "the round ends", func() bool { return a.last("rEnd") != nil })
		wantFields(t, a.last("rEnd"), `{"w":0,"s0":1}`)
		if gone := a.values("peerGone", "id"); !slices.Equal(gone, []any{"b"}) {
			t.Errorf("%v have gone", gone)
		}
		s.stop()
		wantFields(t, a.last("kick"), `{"reason":"closed"}`)
	})
}

func TestAFullRoomsSyncsFitRealDatagrams(t *testing.T) {
	source, err := game.Source("air")
	check(t, err)
	file := filepath.Join(t.TempDir(), "5v5.toml")
	check(t, os.WriteFile(file, []byte(strings.Replace(string(source), "team_size = 1", "team_size = 5", 1)), 0o600))
	synctest.Test(t, func(t *testing.T) {
		s := newTestServer(t, file)
		var clients []*rawClient
		for i := range 10 {
			clients = append(clients, s.join(fmt.Sprintf("%036d", i), "pilot")) // as long as a UUID
		}
		until(t, "the round starts", func() bool { return clients[9].last("round") != nil })
		for range 40 {
			for i, c := range clients {
				c.datagram(object{"t": "upd", "p": vec{-1000 * math.Pi, 100 * math.E, -100 * math.Phi * float64(i)}, "q": []float64{-math.Sqrt(0.1), -math.Sqrt(0.2), -math.Sqrt(0.3), math.Sqrt(0.4)}, "sp": 100})
			}
			time.Sleep(frame)
		}
		for _, c := range clients {
			_, syncs, _ := c.received()
			units := map[float64]int{}
			newest := syncs[len(syncs)-1].number("tick")
			for _, sync := range syncs {
				units[sync.number("tick")] += len(sync.objects("lst"))
			}
			for tick := newest - 3; tick > newest-90; tick -= 3 {
				if units[tick] != len(clients) {
					t.Fatalf("%s got %d units of tick %v", c.id, units[tick], tick)
				}
			}
			wantSeqsRise(t, c)
			if len(syncs) <= len(units) {
				t.Errorf("%d syncs carried %d ticks, so none was split", len(syncs), len(units))
			}
		}
	})
}
