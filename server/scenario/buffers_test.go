package scenario

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

// rewindParts is where the mean rewind goes, besides the link's least round trip.
type rewindParts struct {
	interpolation time.Duration // from when the view's moment could have arrived, to the frame that drew it
	sending       time.Duration // from that frame to the one that sends the shot
	buffer        time.Duration // from when the shot could have arrived, to the tick that judges it
	rewind        time.Duration // as the verdicts have it
}

// shootFor has a running client fire at random frames for a while.
func (a *client) shootFor(d time.Duration) (mean rewindParts) {
	s := a.simulation
	aimed := map[weapons.ShotID]time.Duration{}
	sent := map[weapons.ShotID]time.Duration{}
	random := rand.New(rand.NewPCG(1, 1))
	a.Forward = sim.FullAxis
	a.EachFrame = func() {
		if random.IntN(4) > 0 {
			return
		}
		if shot, fired := a.Fire(a.Aim); fired {
			aimed[shot.ID] = s.now
		}
	}
	a.tamper(func(u *wire.Upd) bool {
		for _, request := range u.Shots {
			if sent[request.Shot] == 0 {
				sent[request.Shot] = s.now
			}
		}
		return true
	})
	s.run(d)

	var n time.Duration
	for _, v := range s.shotsOf(a) {
		id := weapons.ShotID(v.Shot)
		if aimed[id] == 0 {
			continue
		}
		n++
		mean.interpolation += aimed[id] - s.Rate().Duration(v.Used.Time()) - s.link.RTT/2
		mean.sending += sent[id] - aimed[id]
		mean.buffer += s.Rate().Duration(v.Tick.Time()) - sent[id] - s.link.RTT/2
		mean.rewind += s.Rate().Duration(v.Rewind)
	}
	s.expect(n > 5, "only %d shots", n)
	return rewindParts{mean.interpolation / n, mean.sending / n, mean.buffer / n, mean.rewind / n}
}

func (p rewindParts) String() string {
	millis := func(d time.Duration) float64 { return 1000 * d.Seconds() }
	return fmt.Sprintf("interpolation %.1f ms, sending %.1f, input buffer %.1f, rewind %.1f",
		millis(p.interpolation), millis(p.sending), millis(p.buffer), millis(p.rewind))
}

// unevenFrames makes each frame late by up to a while, without changing the rate.
func (a *client) unevenFrames(most time.Duration) {
	random := rand.New(rand.NewPCG(2, 2))
	var late time.Duration
	a.frameJitter = func() time.Duration {
		before := late
		late = time.Duration(random.Int64N(int64(most)))
		return late - before
	}
}

func TestEachMillisecondOfRewindIsAccountedFor(t *testing.T) {
	t.Parallel()
	steady := link.Conditions{RTT: 100 * ms}
	for _, c := range []struct {
		name   string
		link   link.Conditions
		fps    float64
		uneven time.Duration
		most   time.Duration
	}{
		{"30 fps", steady, 30, 0, 164 * ms},
		{"60 fps", steady, 60, 0, 147 * ms},
		{"144 fps", steady, 144, 0, 144 * ms},
		{"frames in step with ticks", steady, 64.004, 0, 155 * ms},
		{"uneven frames", steady, 60, 4 * ms, 153 * ms},
		{"rough", link.Conditions{RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.05}, 60, 0, 330 * ms},
	} {
		s := newSimulation(t, c.link, immortal)
		a := s.join(at(0, 0), 0)
		a.frameTime = time.Duration(float64(time.Second) / c.fps)
		if c.uneven > 0 {
			a.unevenFrames(c.uneven)
		}
		s.run(11 * time.Second)
		parts := a.shootFor(30 * time.Second)
		t.Logf("%s: %v", c.name, parts)
		s.expect(parts.rewind <= c.most && !s.anyClamped(), "%s: %v, clamped: %v", c.name, parts, s.anyClamped())
		s.expect(!s.clean() || a.Stats().Missed == 0, "%s: %d inputs missed their ticks", c.name, a.Stats().Missed)
	}
}

func TestASteadyLinkGivesUpItsReserveWithinASecond(t *testing.T) {
	t.Parallel()
	for rtt := 92 * ms; rtt < 108*ms; rtt += 3 * ms {
		s := newSimulation(t, link.Conditions{RTT: rtt}, immortal)
		a := s.join(at(0, 0), 0)
		s.run(time.Second)
		parts := a.shootFor(3 * time.Second)
		s.expect(parts.rewind < rtt+50*ms && a.Stats().Missed == 0, "at %v: %v, and %d inputs missed", rtt, parts, a.Stats().Missed)
	}
}

func TestALostSnapshotBringsBackRoomForALostInput(t *testing.T) {
	t.Parallel()
	s := newSimulation(t, link.Conditions{RTT: 100 * ms}, immortal)
	a := s.join(at(0, 0), 0)
	s.run(12 * time.Second)
	for _, way := range []*oneWayLink{a.down, a.up, a.up, a.up} {
		way.filter = func([]byte) []byte {
			way.filter = nil
			return nil
		}
		s.run(time.Second + 7*ms)
	}
	s.expect(a.Stats().Lost == 1 && a.Stats().Missed == 0, "%d snapshots lost, and %d inputs missed", a.Stats().Lost, a.Stats().Missed)
}

func TestOnlyTheFirstDroppedFrameCostsAnInput(t *testing.T) {
	t.Parallel()
	s := newSimulation(t, link.Conditions{RTT: 100 * ms}, immortal)
	a := s.join(at(0, 0), 0)
	s.run(12 * time.Second)
	for range 20 {
		a.nextFrame += a.frameTime
		s.run(time.Second + 17*ms)
	}
	s.expect(a.Stats().Missed <= 1, "%d inputs missed their ticks", a.Stats().Missed)
}

func TestStallsThatNoBufferHidesLeaveNoneDeep(t *testing.T) {
	t.Parallel()
	s := newSimulation(t, link.Conditions{RTT: 40 * ms, Stall: link.Stall{Min: 150 * ms, Max: 300 * ms}, Seed: 1}, immortal)
	a := s.join(at(0, 0), 0)
	s.run(11 * time.Second)
	parts := a.shootFor(30 * time.Second)
	s.expect(parts.rewind < 140*ms, "%v", parts)
}

func TestStallsThatFollowEachOtherLeaveNoBufferDeep(t *testing.T) {
	t.Parallel()
	s, a, _ := settledDuel(t, immortal)
	for range 3 {
		a.stall(true)
		s.run(300 * ms)
		a.stall(false)
		s.run(300 * ms)
	}
	s.run(4 * time.Second)
	parts := a.shootFor(5 * time.Second)
	s.expect(parts.rewind < 125*ms, "%v", parts)
}

func TestTheInputBufferLeavesRoomUnderTheCapForLongRunsOfLoss(t *testing.T) {
	t.Parallel()
	runs := link.Conditions{RTT: 150 * ms, Loss: 0.05, LossRun: link.Run{Min: 4, Max: 8}, Seed: 1}
	s := newSimulation(t, runs, immortal)
	a := s.join(at(0, 0), 0)
	s.run(20 * time.Second)
	for _, way := range []*oneWayLink{a.up, a.down} {
		way.link.Loss = 0
	}
	a.down.down = true
	s.run(250 * ms)
	a.down.down = false
	s.run(5 * time.Second)

	a.down.down = true
	s.run(s.link.RTT/2 + 160*ms)
	settled := a.fireAlong(a.Aim)
	a.down.down = false
	s.expect(settled().Ack.Clamp == history.Unclamped, "%s", s.verdicts[0].Sentence(&s.cfg.Game))
}
