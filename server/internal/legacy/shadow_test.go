package legacy_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/weapons"
)

var inShadow = [2]string{`judge = "client"`, `judge = "shadow"`}

func TestAMissIsMeasuredPastTheBodyThatStoppedTheServersBullet(t *testing.T) {
	for name, c := range map[string]struct {
		x, gap float64 // of the body that is claimed, 150 m behind the one that is met
		wild   int
	}{
		"in the line of fire": {0, 0, 0},
		"far off it":          {60, 55, 1},
	} {
		t.Run(name, func(t *testing.T) {
			s, a, _ := faceOff(t, "air", 200, inShadow, twoASide)
			s.clients[3].at(c.x, 100, -150)
			s.run(2 * time.Second)
			a.fire(1, 0, 98.5, 200, `"dm":7`)
			s.run(700 * time.Millisecond)
			a.sendEvent(`{"t":"hitRep","fid":1,"id":"d","part":"机身","p":[%v,100,-150]}`, c.x)
			s.run(4 * time.Second)
			if r := s.Report(); r.Missed != 1 || r.Wild != c.wild || math.Abs(r.MissMax-c.gap) > 1 || r.Unclaimed != 1 {
				t.Errorf("the report is %+v", r.Tally)
			}
		})
	}
}

func TestAShotThatIsRefusedAsCrowdedIsNotHeldAgainstItsShooter(t *testing.T) {
	s, a, b := faceOff(t, "air", 200, inShadow, [2]string{`"90ms"`, `"10ms"`}, [2]string{`"3.4s"`, `"60s"`})
	for fid := range weapons.MaxInFlight {
		a.fire(fid+1, 0, 110, 200, `"dm":7`)
		s.step()
	}
	s.forget()
	a.fire(9000, 0, 98.5, 200, `"dm":7`)
	a.claim(9000, "b", "机身")
	b.fire(1, 0, 100, 0, `"dm":7`)
	s.like(a.events.of("fireAck", "hit"), `{"reason":"crowded"}`, `{"t":"hit"}`)
	s.like(b.events.of("fireAck"), `{"ok":true}`)
	if r := s.Report(); r.Baseless != 0 || r.RefusedShots != 0 {
		t.Errorf("the report is %+v", r.Tally)
	}
}

func TestAnUnclaimedHitCountsUnlessItsTargetDiesAtOnce(t *testing.T) {
	for lives, unclaimed := range map[time.Duration]int{50 * time.Millisecond: 0, 300 * time.Millisecond: 1} {
		s, a, b := faceOff(t, "air", 10, inShadow, twoASide)
		a.fire(1, 0, 98.5, 10, `"dm":7`)
		s.run(lives)
		b.die()
		s.run(3 * time.Second)
		if s.Report().Unclaimed != unclaimed {
			t.Errorf("with a target that lived for %v: %+v", lives, s.Report().Tally)
		}
	}
}

func TestTheAdviceTellsOfHitsThatNobodyClaimed(t *testing.T) {
	s, a, _ := faceOff(t, "air", 200, inShadow, [2]string{"health = 100", "health = 10000"})
	for fid := 1; fid <= 125; fid++ {
		a.fire(fid, 0, 98.5, 200, `"dm":7`)
		if fid%5 != 0 {
			a.claim(fid, "b", "机身")
		}
		s.run(100 * time.Millisecond)
	}
	s.run(3 * time.Second)
	if r := s.Report(); r.Advice != "safe" || !strings.Contains(r.Reason, "100.00% of 100 claims") || !strings.HasSuffix(r.Reason, "nobody claimed: 25, or 25.0 for each 100 claims") {
		t.Errorf("the advice is %s: %s", r.Advice, r.Reason)
	}
}
