package legacy_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/server/room"
)

func TestLegacyJoiningRunsFromHelloToTheFirstRound(t *testing.T) {
	s := newTestRoom(t, "air")
	a := s.join("a")
	a.hears(
		`{"t":"team","team":0,"slot":0,"hostTeam":-1,"hostSlot":0,"myId":"host","gamemode":"air","seq":null}`,
		`{"t":"roster","roster":[{"peerId":"a","team":0,"slot":0,"name":"A"}],"ns":2,"seq":1}`,
		`{"t":"judge","judge":"client"}`)
	for _, wait := range []time.Duration{0, 180 * time.Millisecond, 180 * time.Millisecond} {
		s.takes(wait, a, "ping")
		if a.events[0]["ts"] == 0.0 {
			t.Error("a ping has the time 0")
		}
		s.forget()
	}
	s.run(10 * time.Second)
	s.like(append(a.events, a.datagrams...))

	b := s.join("b")
	a.hears(`{"t":"roster","seq":2,"roster":[{"peerId":"a","team":0,"slot":0,"name":"A"},{"peerId":"b","team":1,"slot":0,"name":"B"}]}`)
	b.hears(`{"t":"team","team":1,"slot":0}`, `{"t":"roster","seq":2}`, `{"t":"judge"}`)
	s.takes(420*time.Millisecond, a, "pickStart")
	a.hears(`{"t":"pickStart","round":1,"seq":3}`, `{"t":"pickList","round":1,"team":0,"slot":0,"m":[],"f":[["b",0]]}`)
	s.takes(2500*time.Millisecond, a, "go")
	a.hears(`{"t":"go","map":"island","seq":4}`, `{"t":"round","rn":1,"seq":5}`)
}

func TestLegacyHelloIsChecked(t *testing.T) {
	for name, c := range map[string]struct {
		hello, answer string
		why           refusal.Reason
	}{
		"another mode":  {`"id":"b","gm":"heli"`, `{"t":"modeMismatch","host":"air","mine":"heli"}`, refusal.WrongGame},
		"a taken id":    {`"id":"a"`, `{"t":"kick","reason":"id"}`, refusal.BadID},
		"the host's id": {`"id":"host"`, `{"t":"kick","reason":"id"}`, refusal.BadID},
		"no id":         {`"name":"x"`, `{"t":"kick","reason":"id"}`, refusal.BadID},
	} {
		t.Run(name, func(t *testing.T) {
			s := newTestRoom(t, "air")
			a := s.join("a")
			late := s.connect()
			s.forget()
			late.sendEvent(`{"t":"hello",%s}`, c.hello)
			late.hears(c.answer)
			late.refused(c.why)
			a.hears()
			if !late.closed || a.closed {
				t.Errorf("closed: the newcomer %v, the player %v", late.closed, a.closed)
			}
		})
	}
}

func TestLegacyHelloNeedsNoModeAndNamesAreCut(t *testing.T) {
	for given, kept := range map[string]string{
		"twelve chars":  "twelve chars",
		"thirteen char": "thirteen cha",
		"一二三四五六七八九十百千万": "一二三四五六七八九十百千",
		`a\u202eb\n`: "ab",
		"":           "player 0",
	} {
		a := newTestRoom(t, "heli").connect()
		a.sendEvent(`{"t":"hello","id":"a","name":"%s","ticket":"x"}`, given)
		a.hears(`{"gamemode":"heli"}`, fmt.Sprintf(`{"roster":[{"peerId":"a","team":0,"slot":0,"name":%q}]}`, kept), `{"t":"judge"}`)
	}
}

func TestLegacyConnectionsEndWithAReason(t *testing.T) {
	s, a, _ := inPlay(t, "air")
	extra := s.join("c")
	silent := s.connect()
	extra.hears(`{"t":"kick","reason":"full"}`)
	silent.sendEvent(`{"t":"died","id":"a"}`)
	silent.refused(refusal.NoHello)
	s.takes(5*time.Second, silent, "kick")
	silent.hears(`{"reason":"no_hello"}`)
	s.Close()
	a.hears(`{"t":"kick","reason":"closed"}`)
}

func TestLegacyPingGate(t *testing.T) {
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		pings [3]time.Duration // 0 is not answered
		limit string
		kick  []string
	}{
		"79 ms":                 {[3]time.Duration{79 * ms, 79 * ms, 79 * ms}, "80ms", nil},
		"80 ms":                 {[3]time.Duration{80 * ms, 80 * ms, 80 * ms}, "80ms", []string{`{"reason":"ping","ms":80}`}},
		"the best counts":       {[3]time.Duration{150 * ms, 79 * ms, 300 * ms}, "80ms", nil},
		"the best is reported":  {[3]time.Duration{150 * ms, 95 * ms, 300 * ms}, "80ms", []string{`{"reason":"ping","ms":95}`}},
		"one answer is enough":  {[3]time.Duration{30 * ms}, "80ms", nil},
		"no answer":             {[3]time.Duration{}, "80ms", []string{`{"reason":"ping","ms":1000}`}},
		"149 ms, a higher gate": {[3]time.Duration{149 * ms, 149 * ms, 149 * ms}, "150ms", nil},
	} {
		t.Run(name, func(t *testing.T) {
			s := newTestRoom(t, "air", [2]string{`"80ms" #`, `"` + c.limit + `" #`})
			a, b := s.join("a"), s.join("b")
			for _, b.ping = range c.pings {
				b.events = nil
				s.until(b, "ping")
			}
			b.sendEvent(`{"t":"pong","ts":12345}`) // which answers nothing
			s.run(2 * time.Second)
			s.like(b.events.of("kick"), c.kick...)
			if picking := len(a.events.of("pickStart")) == 1; b.closed != (c.kick != nil) || picking == b.closed {
				t.Errorf("closed: %v; the countdown began: %v", b.closed, picking)
			}
		})
	}
}

func TestLegacyKickLeavesTheRoomThreeASide(t *testing.T) {
	s := newTestRoom(t, "air", threeASide)
	for _, id := range []string{"a", "b", "c", "slow", "e", "f"} {
		s.join(id)
	}
	a, slow := s.clients[0], s.clients[3]
	slow.ping = 80 * time.Millisecond
	s.forget()
	s.run(10 * time.Second)
	slow.hears(`{"t":"kick","reason":"ping","ms":80}`)
	a.hears(`{"t":"peerGone","id":"slow"}`, `{"t":"roster","ns":6}`)

	d := s.join("d")
	d.ping = 79 * time.Millisecond
	s.until(a, "round")
	s.like(d.events.of("team"), `{"team":1,"slot":1}`)
	a.hears(`{"t":"roster","ns":6}`, `{"t":"pickStart","round":1}`,
		`{"t":"pickList","m":[["c",1],["e",2]],"f":[["b",0],["d",1],["f",2]]}`, `{"t":"go"}`, `{"t":"round"}`)
}

func TestLegacyPlayerAtTheGateDoesNotFillTheRoom(t *testing.T) {
	s := newTestRoom(t, "air")
	a := s.join("a")
	mute := s.join("mute")
	b := s.join("b")
	mute.ping = 0
	s.until(a, "round")
	s.like(b.events.of("team", "kick", "round"), `{"t":"team","team":1,"slot":0}`, `{"t":"round"}`)
	s.like(a.events.of("pickStart", "pickCancel"), `{"t":"pickStart"}`)
}

func TestLegacyDepartureCancelsTheCountdown(t *testing.T) {
	s := newTestRoom(t, "air")
	a, b := s.join("a"), s.join("b")
	s.until(a, "pickStart")
	s.run(2400 * time.Millisecond)
	s.forget()
	b.Close()
	s.run(5 * time.Second)
	a.hears(`{"t":"peerGone","id":"b"}`, `{"t":"roster"}`, `{"t":"pickCancel","round":1,"msg":"the line-up has changed"}`)

	s.join("b") // an id is free again once its player has left
	s.until(a, "round")
	a.hears(`{"t":"roster"}`, `{"t":"pickStart","round":2}`, `{"t":"pickList","round":2}`, `{"t":"go"}`, `{"t":"round","rn":1}`)
}

func TestLegacySpawns(t *testing.T) {
	_, a, _ := inPlay(t, "air", threeASide)
	a.sees("a", `{"p":[-140,280,900],"q":[0,0,0,1],"hp":100,"al":true,"ty":null}`)
	a.sees("c", `{"p":[0,280,900]}`)
	a.sees("f", `{"p":[140,280,-900]}`)
	if q := a.datagrams.units()[1]["q"].([]any); q[1] != 1.0 && q[1] != -1.0 {
		t.Errorf("team 1 faces %v", q)
	}
	_, a, _ = inPlay(t, "heli")
	a.sees("a", `{"p":[0,120,330],"hp":100}`)
	a.sees("b", `{"p":[0,120,-330]}`)
	_, a, _ = inPlay(t, "aavs")
	a.sees("a", `{"p":[0,280,900],"hp":100}`)
	a.sees("b", `{"hp":150,"q":null,"tp":0}`)
}

func TestTheRosterAnswersForALegacyLeaver(t *testing.T) {
	s, _, b := inPlay(t, "air")
	id, _ := b.Player()
	roster := func() string {
		kills, deaths := s.Score(id)
		return fmt.Sprintf("%s %s %d %d %d %d %d", s.Name(id), s.PlayerID(id), s.Team(id), s.TeamSlot(id), s.GivenTeam(id), kills, deaths)
	}
	before := roster()
	var during string
	var players int
	s.Watch(room.Hooks{Left: func(*room.Conn) {
		during = roster()
		players = s.Players().Len()
	}})
	b.Close()
	if want := "B b 2 0 0 0 0"; before != want || during != want || players != 1 {
		t.Errorf("the roster had %q, and the hook read %q with %d players; want %q with 1", before, during, players, want)
	}
}

func TestALegacyRoomKeepsItsIdsForNPCs(t *testing.T) {
	s := newTestRoom(t, "air")
	var ids []int
	for id, ok := s.Add(1, room.Placement{}); ok; id, ok = s.Add(1, room.Placement{}) {
		ids = append(ids, int(id))
	}
	if len(ids) != 64 || ids[0] != 64 || ids[63] != 127 {
		t.Errorf("the NPCs got %v", ids)
	}
}
