package legacy_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport/message"
)

// claim claims a direct hit on a target at [0,100,0].
func (f *testClient) claim(fid int, target, part string) {
	f.sendEvent(`{"t":"hitRep","fid":%d,"id":%q,"part":%q,"p":[0,100,0]}`, fid, target, part)
}

// claimBlast claims splash from a blast there.
func (f *testClient) claimBlast(fid int, target string, damage float64) {
	f.sendEvent(`{"t":"hitRep","fid":%d,"id":%q,"part":"火箭弹","p":[0,100,0],"splash":1,"dmg":%v}`, fid, target, damage)
}

// closeTogether is inPlay with everyone at [0,100,0].
func closeTogether(t testing.TB, name string, edits ...[2]string) (s *testRoom, a, b *testClient) {
	t.Helper()
	s, a, b = inPlay(t, name, edits...)
	for _, f := range s.clients {
		f.at(0, 100, 0)
	}
	return s, a, b
}

func (s *testRoom) counted(want message.Outcomes) {
	s.t.Helper()
	if got := s.Report().Claims; got != want {
		s.t.Errorf("the outcomes are %v, want %v", got, want)
	}
}

func TestALegacyClaimHasTheWeaponOfItsShot(t *testing.T) {
	s, a, _ := closeTogether(t, "air")
	var got []message.WeaponIndex
	s.Watch(room.Hooks{Announced: func(announced room.Announcement) {
		if hit, ok := announced.Event().(*message.Hit); ok {
			got = append(got, hit.Weapon)
		}
	}})
	a.sendEvent(`{"t":"fire","fid":1,"o":[0,100,0],"d":[1,0,0]}`)
	a.claim(1, "b", "")
	a.claim(2, "b", "")
	a.die()
	if want := []message.WeaponIndex{0, message.UnknownWeapon, message.NoWeapon}; !slices.Equal(got, want) {
		t.Errorf("the weapons are %v, want %v", got, want)
	}
}

func TestLegacyPartMultipliers(t *testing.T) {
	for _, c := range []struct {
		game, shooter, target string
		health                int
		parts                 map[string]int
	}{
		{"air", "a", "b", 100, map[string]int{"驾驶舱": 21, "发动机": 18, "左翼": 14, "右翼": 14, "机身": 7, "尾梁": 7, "": 7}},
		{"heli", "a", "b", 100, map[string]int{"驾驶舱": 21, "发动机": 14, "尾梁": 11, "左翼": 7}},
		{"aavs", "a", "b", 150, map[string]int{"弹药箱": 14, "炮塔": 9, "车体": 7, "驾驶舱": 7}},
		{"aavs", "b", "a", 100, map[string]int{"驾驶舱": 12, "发动机": 10, "左翼": 8, "右翼": 8, "机身": 4, "弹药箱": 4}},
	} {
		for part, damage := range c.parts {
			t.Run(c.game+" "+c.shooter+" "+part, func(t *testing.T) {
				s, a, b := closeTogether(t, c.game)
				s.clients[c.shooter[0]-'a'].sendEvent(`{"t":"hitRep","fid":3,"id":%q,"part":%q,"p":[1,102,3],"dmg":99}`, c.target, part)
				hit := fmt.Sprintf(`{"t":"hit","s":%q,"v":%q,"part":%q,"pos":[1,102,3],"dmg":%d,"hp":%d,"fatal":0,"fid":3,"splash":0,"tick":%d}`,
					c.shooter, c.target, part, damage, c.health-damage, s.Now())
				a.hears(hit)
				b.hears(hit)
				a.sees(c.target, fmt.Sprintf(`{"hp":%d}`, c.health-damage))
			})
		}
	}
}

func TestLegacyDirectDamageIsAtLeastOne(t *testing.T) {
	_, a, _ := closeTogether(t, "air", [2]string{"multiplier = 3", "multiplier = 0.01"})
	a.claim(1, "b", "驾驶舱")
	a.hears(`{"dmg":1}`)
}

func TestLegacyToleranceIsFortyMetres(t *testing.T) {
	const hit, far = `{"t":"hit"}`, `{"t":"hitReject","fid":1,"far":1,"dead":null,"reason":null}`
	for name, c := range map[string]struct{ target, claim, want string }{
		"exactly":                 {"[0,100,0]", "[40,100,0]", hit},
		"exactly, on a slant":     {"[10,100,-5]", "[34,132,-5]", hit},
		"exactly, in fine digits": {"[0.00049,100.00049,0]", "[24.00049,132.00049,0]", hit},
		"a millimetre more":       {"[0,100,0]", "[0,100,40.001]", far},
		"no place":                {"[0,100,0]", "null", far},
	} {
		t.Run(name, func(t *testing.T) {
			_, a, b := inPlay(t, "air")
			b.sendDatagram(`{"t":"upd","p":%s}`, c.target)
			a.sendEvent(`{"t":"hitRep","fid":1,"id":"b","part":"机身","p":%s}`, c.claim)
			a.hears(c.want)
			if c.want == far {
				b.hears()
			}
		})
	}
}

func TestLegacyClaimKeyExpiresAfterFiveSeconds(t *testing.T) {
	s, a, b := closeTogether(t, "air")
	a.claim(1, "b", "机身")
	b.claim(1, "a", "机身") // the key has the shooter in it
	a.hears(`{"v":"b","hp":93}`, `{"v":"a","hp":93}`)
	for range s.Rate().Ticks(5 * time.Second) {
		a.claim(1, "b", "机身")
		s.step()
	}
	a.hears()
	a.claim(1, "b", "机身")
	a.hears(`{"v":"b","hp":86}`)
}

func TestLegacyClaimChecksRunInOrder(t *testing.T) {
	s, a, b := closeTogether(t, "air", twoASide)
	claimFar := func(fields string) { a.sendEvent(`{"t":"hitRep","p":[999,100,0],%s}`, fields) }

	for _, incomplete := range []string{`"id":"nobody"`, `"fid":0,"id":"nobody"`, `"fid":1`, `"fid":1,"id":""`, `"fid":1,"id":0`} {
		claimFar(incomplete)
	}
	a.hears()

	claimFar(`"fid":1,"id":"b"`) // a rejection does not use up the key
	a.claimBlast(1, "b", 100)
	a.hears(`{"t":"hitReject","far":1}`, `{"t":"kill"}`, `{"t":"hit","fatal":1}`)

	claimFar(`"fid":1,"id":"b"`) // repeated, dead and far
	a.hears()
	claimFar(`"fid":2,"id":"b"`) // dead and far
	claimFar(`"fid":3,"id":"nobody"`)
	claimFar(`"fid":4,"id":"host"`)
	a.hears(`{"t":"hitReject","fid":2,"dead":1,"far":null}`, `{"fid":3,"dead":1}`, `{"fid":4,"dead":1}`)

	s.clients[3].die()
	s.until(a, "rEnd")
	s.forget()
	claimFar(`"fid":5,"id":"b"`)
	claimFar(`"fid":0`)
	b.claim(6, "a", "机身")
	a.hears()
	s.counted(message.Outcomes{message.Settled: 1, message.RoundOver: 3, message.Incomplete: 5, message.Repeated: 1, message.TargetDead: 3, message.TooFar: 1})
}

func TestLegacySplashHitsEachTargetOnce(t *testing.T) {
	_, a, _ := closeTogether(t, "air", twoASide)
	for range 2 {
		for _, target := range []string{"a", "b", "c", "d"} {
			a.claimBlast(1, target, 30)
		}
	}
	a.hears(`{"v":"a","hp":70,"splash":1,"part":"火箭弹","fid":1}`, `{"v":"b","hp":70}`, `{"v":"c","hp":70}`, `{"v":"d","hp":70}`)
}

func TestLegacyNamedDamageIsClamped(t *testing.T) {
	for named, done := range map[float64]int{-5: 2, 1: 2, 2: 2, 37.5: 38, 300: 300, 301: 300, 1e15: 300} {
		s, a, _ := closeTogether(t, "air")
		a.claimBlast(1, "b", named)
		s.like(a.events.of("hit"), fmt.Sprintf(`{"dmg":%d,"hp":%d}`, done, max(100-done, 0)))
	}
	for named, done := range map[float64]int{-5: 1, 0: 1, 1: 1, 20: 20, 21: 20, 1e15: 20} {
		_, a, b := closeTogether(t, "air")
		a.sendEvent(`{"t":"envDmg","dmg":%v}`, named)
		b.hears(fmt.Sprintf(`{"t":"hit","s":"","v":"a","dmg":%d,"hp":%d}`, done, 100-done))
	}
}

func TestLegacyShotsAreRelayedIntactWhileARoundRuns(t *testing.T) {
	s, a, b := closeTogether(t, "air")
	shots := []struct{ sent, relayed, fields string }{
		{"fire", "blt", `"fid":1,"o":[1.23456789,2,-3],"d":[0,0.6,-0.8],"s":9999,"dm":55,"sl":0,"iv":[1,2,3]`},
		{"fire", "blt", `"fid":2,"o":[1,2,3],"d":[0,0,-2],"s":600,"dm":14,"sl":9.6`},
		{"fireRocket", "rkt", `"fid":3,"o":[1,2,3],"d":[1,0,0]`},
		{"fireRocket", "rkt", `"fid":4,"o":[1,2,3],"d":[1,0,0],"bomb":1,"v":[4,-2,6],"g":38,"br":40,"lr":20,"life":30`},
	}
	for _, shot := range shots {
		a.sendEvent(`{"t":%q,%s}`, shot.sent, shot.fields)
		want := fmt.Sprintf(`{"t":%q,"from":"a","tick":%d,%s}`, shot.relayed, s.Now(), shot.fields)
		a.hears(want)
		b.hears(want)
	}
	a.claim(1, "b", "机身")
	a.claim(2, "b", "机身")
	a.hears(`{"dmg":7}`, `{"dmg":7}`)

	b.die()
	s.until(a, "rEnd")
	s.forget()
	a.sendEvent(`{"t":"fire",%s}`, shots[0].fields)
	b.hears()
}

func TestLegacyStrictHoldsClaimsToShots(t *testing.T) {
	const (
		gun    = `{"t":"fire","fid":1,"o":[0,100,%d],"d":[0,0,-1],"s":520,"dm":7,"sl":9.6}`
		rocket = `{"t":"fireRocket","fid":1,"o":[0,100,%d],"d":[0,0,-1]}`
		direct = `"fid":1,"part":"机身"`
	)
	for name, c := range map[string]struct {
		shot            string
		shooter, origin int // their z
		claim, want     string
	}{
		"an honest hit":            {gun, 300, 300, direct, `{"t":"hit","dmg":7}`},
		"another shot":             {gun, 300, 300, `"fid":2`, `{"t":"hitReject","fid":2,"reason":"no_shot"}`},
		"a shot from elsewhere":    {gun, 300, 10, direct, `{"reason":"no_shot"}`},
		"beyond the gun's range":   {gun, 2500, 2500, direct, `{"reason":"out_of_range"}`},
		"the gun's whole splash":   {gun, 300, 300, `"fid":1,"splash":1,"dmg":4`, `{"t":"hit","dmg":4}`},
		"more than that":           {gun, 300, 300, `"fid":1,"splash":1,"dmg":5`, `{"reason":"too_strong"}`},
		"a rocket's whole splash":  {rocket, 300, 300, `"fid":1,"splash":1,"dmg":150`, `{"t":"hit","dmg":150}`},
		"more than a rocket's all": {rocket, 300, 300, `"fid":1,"splash":1,"dmg":151`, `{"reason":"too_strong"}`},
	} {
		t.Run(name, func(t *testing.T) {
			s, a, b := inPlay(t, "air", strictly)
			a.at(0, 100, float64(c.shooter))
			b.at(0, 100, 0)
			s.run(time.Second)
			a.sendEvent(c.shot, c.origin)
			a.sendEvent(`{"t":"hitRep","id":"b","p":[0,100,0],%s}`, c.claim)
			s.like(a.events.of("hit", "hitReject", "fireAck"), c.want)
		})
	}
}

func TestLegacyStrictBulletEndsInOneBodyAndRateAndAmmoCount(t *testing.T) {
	s, a, _ := closeTogether(t, "air", twoASide, strictly)
	for fid := 1; fid <= 3; fid++ {
		a.sendEvent(`{"t":"fire","fid":%d,"o":[0,100,0],"d":[0,0,-1],"dm":7}`, fid)
		a.sendEvent(`{"t":"fireRocket","fid":%d,"o":[0,100,0],"d":[0,0,-1]}`, 10+fid)
	}
	a.hears(`{"t":"blt","fid":1}`, `{"t":"rkt","fid":11}`)
	a.claim(1, "b", "机身")
	a.claim(1, "d", "机身")
	a.claim(2, "b", "机身")
	a.claimBlast(12, "b", 10)
	a.hears(`{"t":"hit","v":"b"}`, `{"fid":2,"reason":"no_shot"}`, `{"fid":12,"reason":"no_shot"}`)
	s.run(6 * time.Second)
	a.claim(1, "b", "机身") // its key has expired, but its bullet is spent
	a.hears()
}

func TestLegacyClaimIsWorthItsWeaponWithoutAClaimDamage(t *testing.T) {
	_, a, _ := closeTogether(t, "air", [2]string{"claim_damage = 7", ""})
	a.fire(1, 0, 100, 0, `"dm":14`)
	a.claim(1, "b", "左翼")
	a.claim(2, "b", "左翼") // of no shot, so of the first weapon
	a.hears(`{"t":"blt"}`, `{"dmg":28}`, `{"dmg":14}`)
}
