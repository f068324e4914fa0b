package scenario

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/wire"
)

var lieRounds = flag.Int("lies", 3, "how often TestALieAboutTheViewGainsLittle tells each lie at each frame rate")

// lie is a way to have one shot judged further back than it was drawn.
type lie struct {
	older  sim.Tick // the shot names a view this much before its own
	freeze sim.Tick // or the view has stood still for this long, in inputs too
}

func TestALieAboutTheViewGainsLittle(t *testing.T) {
	t.Parallel()
	if testing.Short() {
		t.Skip("a long run on one goroutine")
	}
	columns := []struct {
		name  string
		lies  []lie
		ticks float64 // the bound, besides jitter
	}{
		{"an older view", []lie{{older: 1}, {older: 2}, {older: 3}, {older: 5}, {older: 20}}, 3},
		{"frozen for up to 10 ticks", []lie{{freeze: 3}, {freeze: 6}, {freeze: 10}, {freeze: 10}}, 3},
		// The estimate has to follow real lag, so each further tick can add 1/16.
		{"frozen for 42", []lie{{freeze: 42}}, 5},
	}
	for _, conditions := range []link.Conditions{
		{RTT: 20 * ms},
		{RTT: 100 * ms},
		{RTT: 60 * ms, Jitter: 45 * ms},
		{RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.05},
	} {
		worst := make([]float64, len(columns))
		var jitter float64
		// At 32 and 64 frames a second every shot has the same place in its tick, and at 63 and 65 that creeps.
		for _, fps := range []time.Duration{30, 32, 60, 63, 64, 65, 144} {
			s := newSimulation(t, conditions, immortal)
			a := s.join(at(0, 0), 0)
			chance := rand.New(rand.NewPCG(uint64(fps), 0))
			a.frameTime = time.Second / fps
			jitter = float64(a.jitter()) / float64(tick)
			s.run(2 * time.Second)
			for range *lieRounds {
				a.nextFrame += time.Duration(chance.Int64N(int64(tick)))
				for i, column := range columns {
					for _, l := range column.lies {
						s.run(time.Duration(chance.Int64N(int64(16 * tick))))
						gain := a.gainBy(l)
						worst[i] = max(worst[i], gain)
						if gain > column.ticks+jitter {
							t.Errorf("on %+v at %d frames a second, %+v gained %.2f ticks", conditions, fps, l, gain)
						}
					}
				}
			}
		}
		row := fmt.Sprintf("rtt %v, jitter %v, loss %v: %.2f ticks of measured jitter", conditions.RTT, conditions.Jitter, conditions.Loss, jitter)
		for i, column := range columns {
			row += fmt.Sprintf("; %s %.2f", column.name, worst[i])
			if worst[i] < 1 {
				t.Errorf("%s gained only %.2f ticks, so the lie was not told", column.name, worst[i])
			}
		}
		t.Log(row)
	}
}

// gainBy fires a shot with a lie, and returns by how many ticks the view that judged
// it is before the one that was drawn. It then plays honestly for as long as it lied.
func (a *client) gainBy(l lie) float64 {
	s := a.simulation
	frozen := a.Frame.View
	thaw := sim.Time(math.MaxInt64)
	falsify := func(v *history.View) {
		if l.freeze > 0 && v.Time() > frozen.Time() && v.Time() <= thaw {
			*v = frozen
		}
	}
	a.tamper(func(u *wire.Upd) bool {
		for i := range u.Inputs {
			falsify(&u.Inputs[i].View)
		}
		for i := range u.Shots {
			v := &u.Shots[i].View
			v.From -= l.older
			v.To -= l.older
			falsify(v)
		}
		return true
	})
	s.run(time.Duration(l.freeze) * tick)
	settled := a.fireAlong(a.Aim)
	thaw = a.Frame.View.Time() + sim.OneTick // which covers the shot's own input
	shot := settled()
	s.run(100*ms + time.Duration(l.freeze)*tick)
	if shot.Ack.Result.Refused() {
		return 0
	}
	return float64(shot.View.Time()-s.verdicts[len(s.verdicts)-1].Used.Time()) / float64(sim.OneTick)
}
