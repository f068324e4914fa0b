package legacy_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/hindsight/hindsight/transport/message"
)

// faceOff is inPlay with a at [0,100,distance] and b at [0,100,0], long enough for
// every client to have drawn them there. Both face -z.
func faceOff(t testing.TB, name string, distance float64, edits ...[2]string) (s *testRoom, a, b *testClient) {
	t.Helper()
	s, a, b = inPlay(t, name, edits...)
	a.at(0, 100, distance)
	b.at(0, 100, 0)
	s.run(2 * time.Second)
	s.forget()
	return s, a, b
}

// fire fires along -z.
func (f *testClient) fire(fid int, x, y, z float64, fields string) {
	f.sendEvent(`{"t":"fire","fid":%d,"o":[%v,%v,%v],"d":[0,0,-1],%s}`, fid, x, y, z, fields)
}

// near checks a vector to within some metres.
func (s *testRoom) near(got any, x, y, z, within float64) {
	s.t.Helper()
	v := got.([]any)
	if math.Hypot(math.Hypot(v[0].(float64)-x, v[1].(float64)-y), v[2].(float64)-z) > within {
		s.t.Errorf("got %v, want [%v %v %v]", got, x, y, z)
	}
}

func TestLegacyServerFliesABulletWithTheGamesNumbers(t *testing.T) {
	s, a, b := faceOff(t, "air", 1040, byServer)
	a.fire(1, 0, 98.5, 1040, `"s":9999,"dm":99`)
	a.claim(1, "b", "驾驶舱")
	a.claim(2, "b", "驾驶舱")
	blt := `{"t":"blt","from":"a","fid":1,"o":[0,98.5,1040],"d":[0,0,-1],"s":520,"dm":7,"sl":0}`
	a.hears(`{"t":"fireAck","fid":1,"o":[0,98.5,1040],"d":[0,0,-1],"ok":true,"reason":""}`, blt)
	if flight := s.until(a, "hit"); flight < 1950*time.Millisecond || flight > 2100*time.Millisecond {
		t.Errorf("1,040 m took %v", flight)
	}
	b.hears(blt, `{"t":"hit","s":"a","v":"b","fid":1,"part":"机身","dmg":7,"hp":93,"splash":0,"pos":[0,100,0]}`)
	s.counted(message.Outcomes{message.Overruled: 2})
}

func TestLegacyServerFindsThePart(t *testing.T) {
	for name, c := range map[string]struct {
		game           string
		x, y, distance float64
		fields         string
		want           []string
	}{
		"cockpit":                {"air", 0, 101.2, 200, `"dm":7`, []string{`{"part":"驾驶舱","dmg":21}`}},
		"left wing":              {"air", -3.6, 100, 200, `"dm":7`, []string{`{"part":"左翼","dmg":14}`}},
		"right wing":             {"air", 3.6, 100, 200, `"dm":7`, []string{`{"part":"右翼","dmg":14}`}},
		"past the wing":          {"air", 5, 100, 200, `"dm":7`, nil},
		"high explosive by dm":   {"air", 0, 98.5, 200, `"dm":14`, []string{`{"part":"机身","dmg":14}`}},
		"high explosive by name": {"air", 0, 98.5, 200, `"dm":7,"w":"high explosive"`, []string{`{"dmg":14}`}},
		"within 3.4 s":           {"air", 0, 98.5, 1760, `"dm":7`, []string{`{"dmg":7}`}},
		"beyond 3.4 s":           {"air", 0, 98.5, 1790, `"dm":7`, nil},
		"tail boom":              {"heli", 0, 97.8, 200, `"dm":7`, []string{`{"part":"尾梁","dmg":11}`}},
		"hull":                   {"aavs", 0, 100, 200, `"dm":7`, []string{`{"part":"车体","dmg":7,"hp":143}`}},
	} {
		t.Run(name, func(t *testing.T) {
			s, a, _ := faceOff(t, c.game, c.distance, byServer)
			a.fire(1, c.x, c.y, c.distance, c.fields)
			s.run(4 * time.Second)
			s.like(a.events.of("hit"), c.want...)
		})
	}
}

func TestLegacyBulletInheritsItsShootersSpeed(t *testing.T) {
	s, a, b := inPlay(t, "aavs", byServer)
	a.sendDatagram(`{"t":"upd","p":[0,100,300],"q":[0,0,0,1],"sp":150}`)
	b.sendDatagram(`{"t":"upd","p":[0,0,0],"ty":0,"tp":0,"by":0,"sp":20}`)
	a.fire(1, 0, 100, 300, `"dm":7,"s":672`)
	b.fire(8, 0, 2.6, 0, `"s":540,"sl":50`)
	s.like(a.events.of("blt"), `{"from":"a","s":672}`, `{"from":"b","fid":8,"s":520,"dm":4,"sl":9.6}`)
}

func TestLegacyServerRefusesShots(t *testing.T) {
	for reason, c := range map[string]struct {
		before func(s *testRoom, a, b *testClient)
		shot   string
	}{
		"bad_origin": {nil, `"o":[0,100,20],"d":[0,0,-1]`},
		"no_weapon":  {nil, `"o":[0,100,300],"d":[0,0,-1],"w":"rocket"`},
		"dead":       {func(s *testRoom, a, _ *testClient) { a.die(); s.run(500 * time.Millisecond) }, `"o":[0,100,300],"d":[0,0,-1]`},
		"stale":      {func(s *testRoom, a, b *testClient) { b.die(); s.until(a, "rEnd") }, `"o":[0,100,300],"d":[0,0,-1]`},
	} {
		t.Run(reason, func(t *testing.T) {
			s, a, b := faceOff(t, "air", 300, byServer)
			if c.before != nil {
				c.before(s, a, b)
			}
			s.forget()
			a.sendEvent(`{"t":"fire","fid":1,%s}`, c.shot)
			s.run(time.Second)
			s.like(a.events.of("fireAck", "blt", "hit"), fmt.Sprintf(`{"t":"fireAck","fid":1,"ok":false,"reason":%q}`, reason))
			s.like(b.events.of("fireAck", "blt", "hit"))
		})
	}
}

func TestLegacyServerHoldsRateAndAmmo(t *testing.T) {
	for name, c := range map[string]struct {
		game, shot  string
		shooter     int
		least, most int // in 5 s, of which one or two are for bunching
		refusal     string
	}{
		"cannon":         {"air", `"t":"fire","dm":7`, 0, 56, 58, "too_fast"},
		"helicopter gun": {"heli", `"t":"fire"`, 0, 119, 122, "too_fast"},
		"anti-air gun":   {"aavs", `"t":"fire"`, 1, 63, 65, "too_fast"},
		"high explosive": {"air", `"t":"fire","dm":14`, 0, 30, 30, "empty"},
		"rocket":         {"air", `"t":"fireRocket"`, 0, 1, 1, "empty"},
		"bomb":           {"air", `"t":"fireRocket","bomb":1`, 0, 2, 2, "empty"},
	} {
		t.Run(name, func(t *testing.T) {
			s, _, _ := inPlay(t, c.game, byServer)
			f := s.clients[c.shooter]
			for round := 1; round <= 2; round++ {
				f.at(0, 2000, 0)
				for fid := range s.Rate().Ticks(5 * time.Second) {
					f.sendEvent(`{%s,"fid":%d,"o":[0,2000,0],"d":[0,1,0]}`, c.shot, fid+1)
					s.step()
				}
				reasons := map[any]int{}
				for _, ack := range f.events.of("fireAck") {
					reasons[ack["reason"]]++
				}
				if n := reasons[""]; n < c.least || n > c.most || reasons[c.refusal] == 0 || n != len(f.events.of("blt", "rkt")) {
					t.Errorf("round %d: the answers are %v", round, reasons)
				}
				s.forget()
				f.die()
				s.until(f, "round")
			}
		})
	}
}

func TestLegacyGunSplashFallsOffWithinTheShotsRadius(t *testing.T) {
	for radius, want := range map[float64][]string{
		9.6: {`{"v":"b","splash":0}`, `{"v":"d","splash":1,"part":"溅射","dmg":2}`},
		5.5: {`{"v":"b"}`, `{"v":"d","dmg":1}`},
		0:   {`{"v":"b"}`},
	} {
		s, a, _ := faceOff(t, "air", 200, byServer, twoASide)
		s.clients[3].at(0, 93.5, 2.5) // 5 m under the burst
		s.run(2 * time.Second)
		a.fire(1, 0, 98.5, 200, fmt.Sprint(`"dm":7,"sl":`, radius))
		s.run(time.Second)
		s.like(a.events.of("hit"), want...)
	}
}

func TestLegacyServerFliesRockets(t *testing.T) {
	for name, c := range map[string]struct {
		x, distance float64
		want        []string
	}{
		"within the fuse": {9.5, 400, []string{`{"v":"b","dmg":150,"fatal":1,"splash":1,"part":"火箭弹"}`, `{"v":"d","dmg":75,"splash":1,"part":"火箭弹"}`}},
		"outside it":      {-10.5, 400, nil},
		"fallen by 900 m": {0, 900, nil},
	} {
		t.Run(name, func(t *testing.T) {
			s, a, _ := faceOff(t, "air", c.distance, byServer, twoASide)
			s.clients[3].at(29.5, 100, 3)
			s.run(2 * time.Second)
			a.sendEvent(`{"t":"fireRocket","fid":1,"o":[%v,100,%v],"d":[0,0,-1]}`, c.x, c.distance)
			s.run(4 * time.Second)
			s.like(a.events.of("rkt"), `{"from":"a","fid":1,"bomb":null}`)
			s.like(a.events.of("hit"), c.want...)
		})
	}
}

func TestLegacyServerDropsBombs(t *testing.T) {
	s, a, _ := inPlay(t, "aavs", byServer, threeASide)
	a.sendDatagram(`{"t":"upd","p":[0,80,200],"q":[0,0,0,1],"sp":100}`) // 80 m is a fall of 2 s
	s.clients[1].at(19, 0, 0)
	s.clients[3].at(-30, 0, 0)
	s.clients[5].at(41, 0, 0)
	s.run(2 * time.Second)
	a.sendEvent(`{"t":"fireRocket","fid":1,"bomb":1,"o":[0,80,200],"d":[0,0,-1],"v":[0,-2,-100],"g":1,"br":999,"lr":999,"life":99}`)
	s.like(a.events.of("rkt"), `{"bomb":1,"g":38,"br":40,"lr":20,"life":30}`)
	s.near(a.events.of("rkt")[0]["v"], 0, -2, -100, 1e-6)
	s.run(3 * time.Second)
	s.like(a.events.of("hit"), `{"v":"b","fatal":1,"splash":1,"part":"航空炸弹"}`, `{"v":"d","dmg":75,"fatal":0}`)
	s.near(a.events.of("hit")[0]["pos"], 0, 0, 0, 1)
}

func TestLegacyServerRewindsToWhatTheShooterDrew(t *testing.T) {
	// The target crosses at 120 m/s, 10 m away: 2 m a tick, from x = 0 at the first sync.
	for name, c := range map[string]struct {
		view func(tick int) string
		x    float64
	}{
		"two syncs and a fraction": {func(tick int) string { return fmt.Sprintf("[%d,%d,0.5]", tick-12, tick-9) }, 120 - 21},
		"a tick with a fraction":   {func(tick int) string { return fmt.Sprint(float64(tick) - 7.5) }, 120 - 15},
		"none, so eased":           {func(int) string { return "null" }, 120 - 9},
	} {
		for lead, hits := range map[float64]int{0: 1, 12: 0, -12: 0} {
			s, a, b := inPlay(t, "air", byServer)
			a.at(c.x+lead, 100, 10)
			a.sees("a", `{"al":true}`)
			for i := range 30 {
				b.at(6*float64(i), 100, 0)
				a.sees("b", `{"al":true}`)
				if i == 15 { // a miss, which shows how far behind it draws
					a.fire(9, c.x+lead, 105, 10, `"view":`+c.view(int(s.Now())))
				}
				if i == 20 {
					a.fire(1, c.x+lead, 100, 10, `"view":`+c.view(int(s.Now())))
				}
			}
			s.like(b.events.of("blt"), `{"view":null}`, `{"view":null}`)
			if len(a.events.of("hit")) != hits {
				t.Errorf("%s, %v m ahead: %v", name, lead, a.events)
			}
		}
	}
}

func TestLegacySwitchInFlightSettlesABulletOnce(t *testing.T) {
	judges := []message.Judge{message.ClientJudge, message.ShadowJudge, message.ServerJudge}
	for _, from := range judges {
		for _, to := range judges {
			t.Run(fmt.Sprint(from, " to ", to), func(t *testing.T) {
				s, a, b := faceOff(t, "air", 520)
				s.SetJudge(from)
				s.forget()
				a.fire(1, 0, 98.5, 520, `"dm":7`)
				if acked := len(a.events.of("fireAck")) == 1; acked == (from == message.ClientJudge) {
					t.Errorf("the shooter got %v", a.events)
				}
				s.run(500 * time.Millisecond)
				s.SetJudge(to)
				if from != to {
					s.like(b.events.of("judge"), fmt.Sprintf(`{"judge":%q}`, to))
				}
				s.run(500 * time.Millisecond)
				a.claim(1, "b", "左翼") // not the part that the server meets, to tell who settled it
				s.run(4 * time.Second)
				want := `{"fid":1,"part":"左翼"}`
				if from == message.ServerJudge {
					want = `{"fid":1,"part":"机身"}`
				}
				s.like(a.events.of("hit", "hitReject"), want)

				a.claim(2, "b", "机身") // of no shot, so it falls under the present judge
				if settled := len(a.events.of("hit")) == 2; settled == (to == message.ServerJudge) {
					t.Errorf("the shooter got %v", a.events)
				}
			})
		}
	}
}

func TestLegacyViewCannotReachPastTheRewindCapOrAhead(t *testing.T) {
	for view, hits := range map[string]int{"1": 0, "-5": 0, "[1,4,0.5]": 0, "1e12": 1, "[1e15,-1e15,-1e15]": 1} {
		s, a, b := faceOff(t, "air", 20, byServer)
		b.at(30, 100, 0)
		s.run(time.Second)
		x := 30 * float64(hits) // where it was a second ago, or where it is
		a.at(x, 100, 20)
		a.fire(1, x, 98.5, 20, `"view":`+view)
		s.run(time.Second)
		if len(a.events.of("hit")) != hits || len(a.events.of("blt")) != 1 {
			t.Errorf("with the view %s: %v", view, a.events)
		}
	}
}
