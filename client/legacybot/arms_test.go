package legacybot

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/weapons"
)

const ms = time.Millisecond

// volley fires all that is due in a frame, and returns how many shots that was.
func (g *gun) volley(now, frame time.Duration) (shots int) {
	for ; now >= g.due; shots++ {
		g.schedule(now, frame)
	}
	return shots
}

func TestTheRateOfFireIsTheSameFrom15FramesASecondUp(t *testing.T) {
	const rate, held, bunching = sim.Rate(64), 10 * time.Second, 75 * ms
	for _, interval := range []time.Duration{10 * ms, 20 * ms, 66 * ms, 400 * ms} {
		for _, fps := range []time.Duration{15, 30, 60, 240} {
			spec := &weapons.Spec{Interval: interval, Magazine: 10_000, Reload: time.Hour}
			frame := time.Second / fps
			own := gun{Spec: spec}
			servers := weapons.NewGun(spec, rate)
			shots := 0
			for now := time.Second; now < time.Second+held; now += frame {
				for range own.volley(now, frame) {
					shots++
					if _, result := servers.FireWithin(rate.Time(now-bunching), rate.Time(now)); result.Refused() {
						t.Fatalf("every %v at %d frames a second: shot %d is %v", interval, fps, shots, result)
					}
				}
			}
			if off := (time.Duration(shots)*interval - held).Abs(); off > frame+interval {
				t.Errorf("every %v at %d frames a second: %d shots in %v", interval, fps, shots, held)
			}
		}
	}
}

func TestAPauseOrAStallSavesNoShotsUp(t *testing.T) {
	for _, frame := range []time.Duration{16 * ms, time.Second} {
		g := gun{Spec: &weapons.Spec{Interval: 20 * ms}, due: 5 * time.Second}
		if shots := g.volley(5500*ms, frame); shots != 1 {
			t.Errorf("%d shots in a frame of %v", shots, frame)
		}
	}
}
