package legacy_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/transport/message"
)

func TestLegacyClientSeqRisesOnEachChannel(t *testing.T) {
	s, a, b := inPlay(t, "air")
	for i, seq := range []string{"5", "5", "4", "null", "6"} {
		a.sendEvent(`{"t":"ping","ts":%d.5,"seq":%s}`, i, seq)
	}
	a.hears(`{"t":"pong","ts":0.5}`, `{"ts":3.5}`, `{"ts":4.5}`)

	a.sendDatagram(`{"t":"upd","p":[1,100,0],"seq":2}`)
	a.sendDatagram(`{"t":"upd","p":[2,100,0],"seq":2}`)
	for _, seq := range []int{0, 1, 1, 90} {
		a.sendDatagram(`{"t":"voice","v":"AAAA","seq":%d}`, seq)
	}
	s.like(b.datagrams, `{"seq":0}`, `{"seq":1}`, `{"seq":90}`)
	b.sees("a", `{"p":[1,100,0]}`)
	a.sendDatagram(`{"t":"upd","p":[3,100,0],"seq":3}`)
	b.sendDatagram(`{"t":"upd","p":[4,100,0],"seq":1}`)
	b.sees("a", `{"p":[3,100,0]}`)
	a.refused(slices.Repeat([]refusal.Reason{refusal.OldSeq}, 4)...)
	b.refused()
}

func TestLegacyBroadcastsCountFromOneOnEachChannel(t *testing.T) {
	s := newTestRoom(t, "air")
	a, b := s.join("a"), s.join("b")
	s.until(a, "round")
	b.die()
	s.run(5 * time.Second)
	broadcasts := slices.DeleteFunc(a.events, func(n object) bool { return n["seq"] == nil })
	for _, channel := range []objects{broadcasts, a.datagrams} {
		for i, n := range channel {
			if n["seq"] != float64(i+1) {
				t.Fatalf("broadcast %d is %v", i+1, n)
			}
		}
	}
	if len(broadcasts) != 9 || len(a.datagrams) < 100 {
		t.Errorf("%d datagrams, and the events %v", len(a.datagrams), broadcasts)
	}
}

func TestLegacyVoiceGoesToTheOthers(t *testing.T) {
	s, a, _ := inPlay(t, "air", twoASide)
	a.sendDatagram(`{"t":"voice","v":"AAAA"}`)
	a.sendDatagram(`{"t":"voice","v":"+/8="}`)
	s.like(a.datagrams)
	for _, f := range s.clients[1:] {
		s.like(f.datagrams, `{"t":"voice","from":"a","seq":1,"v":"AAAA"}`, `{"seq":2,"v":"+/8="}`)
	}
}

func TestLegacyLargeVoiceFrameTravelsInPieces(t *testing.T) {
	s, a, b := inPlay(t, "air")
	audio := strings.Repeat("Ab+/", 440)
	whole := fmt.Sprintf(`{"t":"voice","seq":7,"v":%q}`, audio)
	for _, i := range []int{1, 1, 0, 0} {
		piece, _ := json.Marshal([]string{whole[:900], whole[900:]}[i])
		a.sendDatagram(`{"t":"frag","id":1,"i":%d,"n":2,"d":%s}`, i, piece)
	}
	s.like(b.datagrams, `{"t":"frag","i":0,"n":2}`, fmt.Sprintf(`{"t":"frag","i":1,"n":2,"id":%v}`, b.datagrams[0]["id"]))
	joined := s.parse(b.datagrams[0]["d"].(string) + b.datagrams[1]["d"].(string))
	s.like(objects{joined}, fmt.Sprintf(`{"t":"voice","sender":"host","from":"a","seq":7,"v":%q}`, audio))

	for range 75 { // as fast as it is spoken
		s.run(33 * time.Millisecond)
		a.sendDatagram(`{"t":"voice","v":%q}`, audio)
	}
	a.refused()
}

func TestLegacyNobodyActsAsAnother(t *testing.T) {
	s, a, b := closeTogether(t, "air")
	const asB = `"sender":"b","from":"b"`
	a.sendEvent(`{"t":"died","id":"b",%s}`, asB)
	a.sendEvent(`{"t":"hello","id":"b",%s}`, asB)
	b.hears()
	a.refused(refusal.Implausible, refusal.BadEvent)

	a.sendEvent(`{"t":"fire","fid":1,"o":[0,100,0],"d":[0,0,-1],%s}`, asB)
	a.sendEvent(`{"t":"hitRep","fid":1,"id":"a","s":"b","p":[0,100,0],%s}`, asB)
	a.sendEvent(`{"t":"envDmg","dmg":5,"id":"b",%s}`, asB)
	b.hears(`{"t":"blt","from":"a"}`, `{"t":"hit","s":"a","v":"a"}`, `{"t":"hit","v":"a"}`)

	a.sendDatagram(`{"t":"voice","v":"AAAA",%s}`, asB)
	s.like(b.datagrams, `{"from":"a"}`)
	a.sendDatagram(`{"t":"upd","id":"b","p":[7,7,7],"hp":100,"seq":999,%s}`, asB)
	b.sendDatagram(`{"t":"upd","p":[1,100,0],"seq":1}`)
	b.sees("a", `{"p":[7,7,7],"hp":88}`)
	b.sees("b", `{"p":[1,100,0],"hp":100}`)

	for _, kind := range []string{"hit", "kill", "sync", "kick", "rEnd", "rematch", "peerGone", "blt", "judge"} {
		a.sendEvent(`{"t":%q,"sender":"host","id":"b","v":"b","judge":"server"}`, kind)
	}
	b.hears()
	if a.Refusals()[refusal.UnknownType] != 9 {
		t.Errorf("the refusals are %v", a.Refusals())
	}
}

var badJSON = map[string]struct {
	text string
	why  refusal.Reason // BadEvent stands for BadDatagram on that channel
}{
	"empty":                   {``, refusal.BadEvent},
	"binary":                  {"\x01\x00\xff", refusal.BadEvent},
	"cut short":               {`{"t":"died","id":"a"`, refusal.BadEvent},
	"two objects":             {`{"t":"died","id":"a"}{}`, refusal.BadEvent},
	"an array":                {`["died"]`, refusal.BadEvent},
	"no type":                 {`{"T":"died","id":"a"}`, refusal.BadEvent},
	"NaN":                     {`{"t":"envDmg","dmg":NaN}`, refusal.BadEvent},
	"a short vector":          {`{"t":"upd","p":[0,0]}`, refusal.BadEvent},
	"a zero quaternion":       {`{"t":"upd","p":[0,0,0],"q":[0,0,0,0]}`, refusal.BadEvent},
	"text for a number":       {`{"t":"hitRep","fid":"1","id":"b","p":[0,100,0]}`, refusal.BadEvent},
	"voice that is no base64": {`{"t":"voice","v":"` + strings.Repeat("<", 3000) + `"}`, refusal.BadEvent},
	"a piece past the end":    {`{"t":"frag","id":1,"i":2,"n":2,"d":"x"}`, refusal.BadEvent},
	"a piece in a piece":      {`{"t":"frag","id":1,"i":0,"n":1,"d":"{\"t\":\"frag\",\"id\":2,\"i\":0,\"n\":2}"}`, refusal.BadEvent},
	"an unknown type":         {`{"t":"taunt"}`, refusal.UnknownType},
	"too deep":                {`{"t":"died","id":"a","x":` + strings.Repeat("[", 2000) + strings.Repeat("]", 2000) + `}`, refusal.TooDeep},
	"too large":               {`{"t":"died","id":"a","x":"` + strings.Repeat("x", 4096) + `"}`, refusal.TooLarge},
	"a long part":             {`{"t":"hitRep","fid":1,"id":"b","p":[0,100,0],"part":"` + strings.Repeat("x", 65) + `"}`, refusal.TooLarge},
	"voice too long to relay": {`{"t":"voice","v":"` + strings.Repeat("A", 4070) + `"}`, refusal.TooLarge},
	"too many pieces":         {`{"t":"frag","id":1,"i":0,"n":17,"d":"x"}`, refusal.TooLarge},
	"an overflow":             {`{"t":"envDmg","dmg":1e999}`, refusal.NotFinite},
	"JavaScript's NaN":        {`{"t":"upd","p":[0,null,0]}`, refusal.NotFinite},
	"beyond any level":        {`{"t":"fire","fid":1,"o":[1e12,0,0],"d":[0,0,1]}`, refusal.NotFinite},
	"a view out of all time":  {`{"t":"fire","fid":1,"o":[0,100,0],"d":[0,0,1],"view":1e300}`, refusal.NotFinite},
}

func TestLegacyBadJSONIsCountedAndTouchesNobody(t *testing.T) {
	after := func(t *testing.T, act func(a *testClient)) string {
		s, a, b := closeTogether(t, "air")
		act(a)
		s.run(100 * time.Millisecond)
		a.claim(9, "b", "机身")
		return fmt.Sprint(a.closed, a.events, b.events, b.datagrams)
	}
	want := after(t, func(*testClient) {})
	for name, c := range badJSON {
		t.Run(name, func(t *testing.T) {
			got := after(t, func(a *testClient) {
				a.Event([]byte(c.text))
				a.refused(c.why)
			})
			why := c.why
			if why == refusal.BadEvent {
				why = refusal.BadDatagram
			}
			if got != want || want != after(t, func(a *testClient) { a.Datagram([]byte(c.text)); a.refused(why) }) {
				t.Errorf("it had an effect:\n got %.600s\nwant %.600s", got, want)
			}
		})
	}
}

func TestLegacyRateLimits(t *testing.T) {
	for name, c := range map[string]struct {
		text    string
		allowed int
	}{
		"messages": {`{"t":"ping","ts":1}`, 1024},
		"shots":    {`{"t":"fire","fid":1,"o":[0,100,0],"d":[0,0,1]}`, 128},
		"voice":    {`{"t":"voice","v":"` + strings.Repeat("A", 800) + `"}`, 120},
	} {
		t.Run(name, func(t *testing.T) {
			s, a, b := inPlay(t, "air")
			for range c.allowed + 1 {
				a.Event([]byte(c.text))
			}
			b.Event([]byte(c.text))
			b.refused()
			s.run(time.Second)
			a.Event([]byte(c.text))
			a.refused(refusal.OverLimit)
		})
	}
}

func FuzzLegacyConn(f *testing.F) {
	for _, c := range badJSON {
		f.Add(c.text, uint8(0))
	}
	for judge := range uint8(3) {
		f.Add(`{"t":"upd","p":[0,100,9],"q":[0,0,0,1],"sp":99}
{"t":"fire","fid":1,"o":[0,100,9],"d":[0,0,-1],"s":600,"dm":7,"sl":9,"view":[170,173,0.5]}
{"t":"fireRocket","fid":2,"o":[0,100,9],"bomb":1,"v":[0,-2,-99]}
{"t":"hitRep","fid":1,"id":"b","part":"炮塔","p":[0,100,0]}
{"t":"crash","target":"b","fatal":true}`, judge)
	}
	f.Fuzz(func(t *testing.T, lines string, judge uint8) {
		s, a, b := closeTogether(t, "aavs")
		s.SetJudge(message.Judge(judge % 3))
		for line := range strings.Lines(lines[:min(len(lines), 8192)]) {
			a.Event([]byte(line))
			s.step()
		}
		s.run(200 * time.Millisecond)
		b.refused()
		if a.closed || b.closed || len(b.datagrams.of("sync")) == 0 {
			t.Errorf("closed: %v and %v; the other player got %v", a.closed, b.closed, b.datagrams)
		}
	})
}

func TestCostlyJSONAndStrangersGetLessOfTheTick(t *testing.T) {
	s := newTestRoom(t, "air")
	stranger := s.connect()
	player := s.join("a")
	costly := `{"t":"ping","ts":1,"x":[0` + strings.Repeat(",0", 1000) + `]}`
	s.run(time.Second)
	for range 100 {
		stranger.sendEvent(`{"t":"ping","ts":1}`)
		player.sendEvent("%s", costly)
	}
	strangers := len(stranger.events.of("pong"))
	players := len(player.events.of("pong"))
	if strangers != 32 || players < 28 || players > 32 {
		t.Errorf("a stranger's %d pings were read, and a player's %d costly ones", strangers, players)
	}
}
