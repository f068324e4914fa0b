package legacy_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/transport/message"
)

func TestLegacyPosesComeBackRoundedTwentyTimesASecond(t *testing.T) {
	s, a, b := inPlay(t, "aavs")
	a.sendDatagram(`{"t":"upd","p":[1.23456,200,-3],"q":[0.1,0.2,0.3,0.92736185],"sp":120}`)
	b.sendDatagram(`{"t":"upd","p":[4,0,5],"ty":7.5,"tp":0.51234567,"by":-4,"sp":9}`)
	a.sees("a", `{"p":[1.235,200,-3],"q":[0.1,0.2,0.3,0.9274],"ty":null}`)
	b.sendDatagram(`{"t":"upd","p":[5,0,5]}`)
	a.sees("b", `{"p":[5,0,5],"ty":7.5,"tp":0.5123,"by":-4,"q":null}`)

	s.like(a.datagrams, fmt.Sprintf(`{"tick":%d}`, s.Now()))
	s.forget()
	s.run(time.Second)
	if len(a.datagrams) != 20 {
		t.Errorf("%d syncs in a second", len(a.datagrams))
	}
}

func TestLegacyFiveASideSyncIsSpreadOverDatagrams(t *testing.T) {
	s := newTestRoom(t, "air", fiveASide)
	var want []string
	for i := range 10 {
		want = append(want, fmt.Sprintf(`{"id":%q}`, s.join(fmt.Sprint(i, strings.Repeat("x", 35))).id))
	}
	a := s.clients[0]
	s.until(a, "round")
	for _, f := range s.clients {
		f.sendDatagram(`{"t":"upd","p":[-1234.5678901234,1234.5678901234,-1234.5678901234],"q":[-0.51234567,-0.51234567,-0.51234567,-0.46123456]}`)
	}
	a.sees(a.id, `{"p":[-1234.568,1234.568,-1234.568]}`) // every datagram's size is checked as it arrives
	s.like(a.datagrams.units(), want...)
	part := `{"t":"sync","tick":%d,"seq":%v,"rn":1,"s0":0,"s1":0,"over":false}`
	first := a.datagrams[0]["seq"].(float64)
	s.like(a.datagrams, fmt.Sprintf(part, s.Now(), first), fmt.Sprintf(part, s.Now(), first+1))
}

func TestLegacyFloorAndRange(t *testing.T) {
	for name, c := range map[string]struct {
		game    string
		x, y, z float64
		dies    bool
	}{
		"a plane at 0.9":             {"air", 0, 0.9, 0, true},
		"a plane just above":         {"air", 0, 0.9001, 0, false},
		"a plane far out":            {"air", 5000, 100, 0, false},
		"a helicopter at 0.9":        {"heli", 0, 0.9, 0, true},
		"a vehicle on the ground":    {"aavs", 0, 0, 0, false},
		"a vehicle at 430 m":         {"aavs", 258, 20, -344, false},
		"a vehicle a little further": {"aavs", 258, 0, -344.01, true},
	} {
		t.Run(name, func(t *testing.T) {
			s, a, b := inPlay(t, c.game)
			b.at(c.x, c.y, c.z)
			s.step()
			if c.dies {
				a.hears(`{"t":"kill","k":"","v":"b"}`, `{"t":"hit","fatal":1}`)
			} else {
				a.hears()
			}
		})
	}
}

func TestLegacyNobodyDiesBetweenRounds(t *testing.T) {
	for survivor := range 2 {
		s, _, _ := closeTogether(t, "aavs")
		f := s.clients[survivor]
		s.clients[1-survivor].die()
		s.until(f, "rEnd")
		s.forget()
		f.die()
		f.sendEvent(`{"t":"envDmg","dmg":5}`)
		f.at(500, 0, 0)
		f.at(0, -5000, 0)
		s.until(f, "round")
		f.hears(`{"t":"round"}`)
	}
}

func TestLegacyUnitThatFellOutOfTheLevelDiesOnce(t *testing.T) {
	s, a, b := inPlay(t, "aavs")
	for range 83 { // which is 150 ms into the next round
		b.at(0, -5000, 0)
		s.run(50 * time.Millisecond)
	}
	s.like(a.events.of("kill", "round"), `{"t":"kill","k":"","v":"b"}`, `{"t":"round"}`)
}

func TestLegacyStrictHoldsPosesToTopSpeed(t *testing.T) {
	for name, edit := range map[string][2]string{"strict": strictly, "the server judge": byServer} {
		t.Run(name, func(t *testing.T) {
			s, a, _ := inPlay(t, "air", edit)
			for i := range 41 { // from wherever it likes, at 170 m/s, in bunches of four
				a.at(3000, 100, 8.5*float64(i))
				if i%4 == 0 {
					s.run(200 * time.Millisecond)
				}
			}
			a.refused()
			a.at(3000, 100, 500)
			a.refused(refusal.TooFastPose)
			a.sees("a", `{"p":[3000,100,340]}`)
		})
	}
	_, a, _ := closeTogether(t, "air")
	a.at(3000, 100, 0)
	a.sees("a", `{"p":[3000,100,0]}`)
}

func TestTheShadowReportWarnsOfATopSpeedThatIsTooLow(t *testing.T) {
	s, a, _ := faceOff(t, "air", 300, byServer)
	s.SetJudge(message.ShadowJudge)
	a.sendEvent(`{"t":"hitRep","fid":1,"id":"b","p":[0,100,0]}`)
	for i := range 20 {
		a.at(100*float64(i), 100, 300)
		s.run(50 * time.Millisecond)
	}
	if report := s.Report(); report.RefusedPoses != 19 || report.Advice != "unsafe" || !strings.Contains(report.Reason, "top_speed") {
		t.Errorf("the report is %+v", report)
	}
}

// Poses carry no round, and some are always on their way when one starts.
func TestLegacyPosesOfTheLastRoundNeitherKillNorPinAUnit(t *testing.T) {
	for lost := range 9 {
		t.Run(fmt.Sprint(lost, " lost"), func(t *testing.T) {
			s, a, b := closeTogether(t, "air", strictly)
			b.die()
			flown := 0.0
			fly := func(arrives bool) {
				flown += 8
				if arrives {
					a.at(flown, 100, 0)
					b.at(0, 0.5, 0) // a wreck in the sea
				}
				s.run(50 * time.Millisecond)
			}
			for len(a.events.of("round")) == 0 {
				fly(true)
			}
			s.forget()
			for i := range lost + 1 {
				fly(i == lost)
			}
			a.at(0, 280, 901)
			b.at(0, 280, -901)
			a.sees("a", `{"p":[0,280,901]}`)
			a.sees("b", `{"p":[0,280,-901],"al":true}`)
			a.hears()

			a.at(flown, 100, 0)
			a.refused(refusal.TooFastPose)
		})
	}
}
