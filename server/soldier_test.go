package server_test

import (
	"math"
	"testing"
	"time"
)

const (
	// drawDelay is how many ticks behind the newest sync a soldier draws its foe.
	drawDelay = 4.5
	// claimDelay keeps a claim well behind its shot, so that a switch can come between them.
	claimDelay = 3 * frame
	// hitsToKill is with a rifle, in the torso.
	hitsToKill = 5
)

// A soldier plays the infantry game against one foe: it strafes, and fires at the
// foe as drawn. Every third shot goes wide.
//
// The soldiers take turns to win a round, and the loser stops a hit short. So no
// shot is fired at the dead, and every true one must land.
type soldier struct {
	*rawClient
	foe  string
	team int
	// invents makes it claim shots that go wide, as all then do. unarmed also leaves out the shots.
	invents, unarmed bool

	frames, fid   int
	round, landed int
	claims        []heldClaim
	claimed       []int // fids
}

type heldClaim struct {
	due time.Time
	m   object
}

func (s *testServer) joinSoldiers(nameA, nameB string) (a, b *soldier) {
	s.t.Helper()
	return &soldier{rawClient: s.join("a", nameA), foe: "b"}, &soldier{rawClient: s.join("b", nameB), foe: "a", team: 1}
}

// fight plays until something is so.
func fight(t *testing.T, a, b *soldier, what string, done func() bool) {
	t.Helper()
	until(t, what, func() bool {
		if done() {
			return true
		}
		a.step()
		b.step()
		return false
	})
}

func (s *soldier) step() {
	s.frames++
	side := float64(1 - 2*s.team)
	place := vec{3 * math.Sin(float64(s.frames)*frame.Seconds()*2+side), 0, 15 * side}
	yaw := math.Pi * float64(s.team)
	if round := len(s.all("round")); round == 0 {
		return
	} else if round != s.round {
		s.round = round
		s.landed = 0
	}
	s.datagram(object{"t": "upd", "p": place, "ty": yaw, "tp": 0, "by": yaw, "sp": 6})
	for ; len(s.claims) > 0 && !time.Now().Before(s.claims[0].due); s.claims = s.claims[1:] {
		s.event(s.claims[0].m)
	}
	if drawn, view := s.draw(); view != nil && s.frames%3 == 0 && s.landed < hitsToKill-(s.round+s.team+1)%2 && s.mayFire() {
		s.fire(place.plus(1, vec{0, 1.66, 0}), drawn, view)
	}
}

// mayFire holds back a round's last hit until the foe has had all of its own.
func (s *soldier) mayFire() bool {
	_, syncs, _ := s.received()
	return s.landed < hitsToKill-1 || syncs[len(syncs)-1].find("lst", s.id).number("hp") < 22
}

func (s *soldier) fire(eye, drawn vec, view []float64) {
	s.fid++
	aim := drawn.plus(1, vec{0, 1.1, 0})
	wide := s.invents || s.fid%3 == 0
	if wide {
		aim[0] += 4
	}
	if !s.unarmed {
		s.event(object{"t": "fire", "fid": s.fid, "o": eye, "d": towards(eye, aim), "view": view})
	}
	if !wide || s.invents {
		s.landed++
		s.claimed = append(s.claimed, s.fid)
		s.claims = append(s.claims, heldClaim{time.Now().Add(claimDelay), object{"t": "hitRep", "fid": s.fid, "id": s.foe, "part": "torso", "p": drawn}})
	}
}

// draw returns the foe's place between two syncs, and the view that says so. There
// is none unless both are of a round that has been running for a moment.
func (s *soldier) draw() (drawn vec, view []float64) {
	const settled = 6 // syncs
	_, syncs, _ := s.received()
	if len(syncs) < settled {
		return drawn, nil
	}
	syncs = syncs[len(syncs)-settled:]
	for _, sync := range syncs {
		if sync["over"] == true || sync["rn"] != s.last("round")["rn"] || sync.find("lst", s.foe)["al"] != true {
			return drawn, nil
		}
	}
	moment := syncs[settled-1].number("tick") - drawDelay
	i := settled - 2
	for syncs[i].number("tick") > moment {
		i--
	}
	from, to := syncs[i].number("tick"), syncs[i+1].number("tick")
	share := (moment - from) / (to - from)
	start := syncs[i].find("lst", s.foe).vec("p")
	end := syncs[i+1].find("lst", s.foe).vec("p")
	return start.plus(share, end.plus(-1, start)), []float64{from, to, share}
}
