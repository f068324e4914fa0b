package match

import (
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// Thresholds are how far a body's pose may be from the one that is published. Package room documents them.
type Thresholds struct {
	Distance    float64
	Angle       geom.Angle
	MaxInterval time.Duration
}

// publishedPose is what the thresholds remember of a body.
type publishedPose struct {
	pose   sim.PackedPose // as last published
	body   sim.Body       // that it was taken from
	stint  sim.Stint
	tick   sim.Tick
	latest sim.PackedPose // as it was at the last frame, published or not
}

// RecordFrame adds this tick to history. Snapshots are made from that same
// frame, so a shot is judged against exactly what was sent.
func (m *Match) RecordFrame() *history.Frame {
	frame := m.History.Record(m.now, m.World.Present())
	for id := range frame.Present.All() {
		u := m.units[id]
		body := m.World.Body(id)
		looks := m.looks(u, body.Grounded)
		frame.Samples[id] = history.Sample{
			Looks:     looks,
			Pose:      m.poseToPublish(&u.published, body, looks.Stint),
			Animation: body.Animation.Published(m.now),
		}
	}
	frame.Changes = m.appendChanges(frame.Changes)
	if m.Entities != nil {
		m.Entities.Tidy(m.now)
	}
	m.publishAll = false
	m.emit(FrameRecorded{frame})
	return frame
}

// poseToPublish returns a body's pose, or its earlier one while the thresholds allow that.
func (m *Match) poseToPublish(last *publishedPose, body sim.Body, stint sim.Stint) sim.PackedPose {
	pose := m.Game.Precision.Pack(body)
	limits := &m.cfg.Thresholds
	if limits.MaxInterval == 0 {
		return pose
	}
	atRest := pose == last.latest
	overdue := m.now-last.tick >= m.Rate().Ticks(limits.MaxInterval)
	if !limits.within(&last.body, &body) || atRest || overdue || m.publishAll || stint != last.stint {
		*last = publishedPose{pose: pose, body: body, stint: stint, tick: m.now}
	}
	last.latest = pose
	return last.pose
}

func (t *Thresholds) within(was, now *sim.Body) bool {
	turned := max(
		was.Aim.Apart(now.Aim),
		(was.Facing.Yaw - now.Facing.Yaw).Abs(),
		(was.Facing.Pitch - now.Facing.Pitch).Abs(),
		(was.Facing.Roll - now.Facing.Roll).Abs(),
	)
	sameStance := was.Crouch == now.Crouch && was.Prone == now.Prone && was.Lean == now.Lean
	return was.Pos.Dist(now.Pos) <= t.Distance && turned <= t.Angle && sameStance
}
