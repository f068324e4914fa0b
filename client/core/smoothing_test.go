package core_test

import (
	"math"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// playCorrection plays ticks 101 to 300, in which the client's body is pushed half a metre
// along X at tick 200, and body 1 walks along X. Ticks 180 to 199 send nothing.
// It returns X as drawn at each tick, and calls each before that tick's frame.
func playCorrection(t *testing.T, each func(*core.Client, sim.Tick)) (own, other map[sim.Tick]float64) {
	c, _ := welcomed(t, level.Arena(), asIs)
	own = map[sim.Tick]float64{}
	other = map[sim.Tick]float64{}
	for tick := sim.Tick(101); tick <= 300; tick++ {
		now := time.Duration(tick-100) * time.Second / 64
		self := sim.Body{Pos: geom.Vec3{Y: 7}, Grounded: true}
		walker := sim.Body{Pos: geom.Vec3{X: float64(tick) / 32}}
		if tick >= 200 {
			self.Pos.X = 0.5
		}
		alive := sim.Status{Health: 100}
		s := wire.Snapshot{Frame: history.Frame{Tick: tick, Samples: make([]history.Sample, 2)}, Self: wire.Self{Status: alive, Body: self.Pack(), Ahead: message.NoTiming}}
		s.Present.Put(1, true)
		s.Samples[1] = history.Sample{Looks: history.Looks{Status: alive}, Pose: c.Welcome().Game.Precision.Pack(walker)}
		if tick < 180 || tick >= 200 {
			datagram, _ := new(wire.SyncWriter).Append(nil, &s, nil, nil, 0)
			c.Datagram(now, datagram)
		}
		each(c, tick)
		if frame := c.Step(now, core.Controls{}); len(frame.Others) == 1 {
			own[tick] = frame.Self.Pose.Pos.X
			other[tick] = frame.Others[0].Pose.Pos.X
		}
	}
	return own, other
}

func at(when sim.Tick, do func(*core.Client)) func(*core.Client, sim.Tick) {
	return func(c *core.Client, tick sim.Tick) {
		if tick == when {
			do(c)
		}
	}
}

func TestACorrectionLeavesThePictureAsTheSettingsSay(t *testing.T) {
	slow := core.Smoothing{Speed: 2}
	left := func(speed float64) float64 { return 0.5 * math.Pow(1+speed/64, -10) }
	for name, test := range map[string]struct {
		set  func(*core.Client)
		want float64 // of the error, ten frames on
	}{
		"by default":    {func(*core.Client) {}, left(15)},
		"slowly":        {func(c *core.Client) { c.SetSmoothing(slow) }, left(2)},
		"at once":       {func(c *core.Client) { c.SetSmoothing(core.Smoothing{SnapDistance: 0.4}) }, 0},
		"for this body": {func(c *core.Client) { c.Smooth(0, slow) }, left(2)},
		"for another":   {func(c *core.Client) { c.Smooth(1, slow) }, left(15)},
		"after a reset": {func(c *core.Client) { c.Smooth(0, slow); c.ResetSmoothing(0) }, left(15)},
	} {
		own, _ := playCorrection(t, at(110, test.set))
		if got := 0.5 - own[209]; math.Abs(got-test.want) > 1e-3 {
			t.Errorf("%s: %.4f m is left, want %.4f", name, got, test.want)
		}
	}
}

func TestAnotherBodyIsEasedOnlyWhileItHasASmoothing(t *testing.T) {
	_, plain := playCorrection(t, func(*core.Client, sim.Tick) {})
	behind := func(meanwhile func(*core.Client)) float64 {
		_, drawn := playCorrection(t, func(c *core.Client, tick sim.Tick) {
			switch tick {
			case 110:
				c.Smooth(1, core.Smoothing{Speed: 2})
			case 210:
				meanwhile(c)
			}
		})
		return plain[210] - drawn[210]
	}
	if got := behind(func(*core.Client) {}); got < 0.1 {
		t.Errorf("an eased body is %v m behind", got)
	}
	if got := behind(func(c *core.Client) { c.ResetSmoothing(1) }); got != 0 {
		t.Errorf("after a reset it is %v m behind", got)
	}
	if got := behind(func(c *core.Client) { c.Event(wire.AppendEvent(nil, &message.Left{Player: 1})) }); got != 0 {
		t.Errorf("the next owner of its id is %v m behind", got)
	}
}
