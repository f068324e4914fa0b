package scenario

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
)

// BenchmarkSendPolicy is the sweep in docs/performance.md.
func BenchmarkSendPolicy(b *testing.B) {
	const (
		length   = 5 * time.Minute
		overhead = 52 // bytes: IPv4 20, UDP 8, QUIC's short header 7, its tag 16, frame type 1
	)
	policies := []message.SendPolicy{{}}
	for _, interval := range []time.Duration{0, 33 * ms, 50 * ms} {
		for _, threshold := range []float64{0.1, 0.5, 2} {
			policies = append(policies, message.SendPolicy{AimThreshold: geom.Degrees(threshold), MinInterval: interval, MaxSilence: 100 * ms})
		}
	}
	for _, policy := range policies {
		b.Run(fmt.Sprintf("%.1fdeg/%v/%v", policy.AimThreshold.Degrees(), policy.MinInterval, policy.MaxSilence), func(b *testing.B) {
			for b.Loop() {
				s := newSimulation(b, link.Conditions{RTT: 100 * ms}, immortal, func(c *room.Config) { c.Game.Send = policy })
				a := s.join(at(0, 0), 0)
				a.EachFrame = keyboardAndMouse(a)
				s.run(length)
				stats := a.Stats()
				b.ReportMetric(float64(stats.UpdBytes.Count)/length.Seconds(), "upd/s")
				b.ReportMetric(stats.UpdBytes.Sum/length.Seconds(), "payload-B/s")
				b.ReportMetric((stats.UpdBytes.Sum+overhead*float64(stats.UpdBytes.Count))/length.Seconds(), "wire-B/s")
				b.ReportMetric(stats.FacingError.Mean(), "deg-mean")
				b.ReportMetric(stats.FacingError.Max, "deg-max")
				b.ReportMetric(1000*stats.InputAge.Mean(), "input-age-ms")
			}
		})
	}
}

// keyboardAndMouse plays with keys and a mouse. About twice a second it changes its keys, and
// holds its aim, tracks at up to 40°/s (firing half the time) or turns at up to 300°/s.
func keyboardAndMouse(a *client) func() {
	chance := rand.New(rand.NewPCG(1, 1))
	var change time.Duration
	var yaw, speed float64
	return func() {
		if now := a.simulation.now; now >= change {
			change = now + 200*ms + time.Duration(chance.Int64N(int64(600*ms)))
			top := []float64{0, 0, 40, 40, 300}[chance.IntN(5)]
			speed = top * (2*chance.Float64() - 1)
			a.Trigger = top == 40 && chance.IntN(2) == 0
			a.Forward = int8(chance.IntN(3)-1) * sim.FullAxis
			a.Right = int8(chance.IntN(3)-1) * sim.FullAxis
		}
		yaw = math.Mod(yaw+speed*a.frameTime.Seconds(), 360)
		a.Aim = aim(yaw, 0)
	}
}
