package core

import (
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// Smoothing is how an error in a body's drawn position leaves the picture. A field
// that is not above 0 takes its default.
type Smoothing struct {
	Speed        float64 // the share of what is left that goes each second; 15
	SnapDistance float64 // an error of more metres is not eased at all; 1
}

// SetSmoothing changes [Config.Smoothing].
func (c *Client) SetSmoothing(s Smoothing) { c.cfg.Smoothing = s }

// Smooth gives one body a smoothing of its own. Another body than the client's has
// none otherwise. Its errors are its jumps when snapshots resume after a gap, and
// while one eases out it is drawn apart from its hitboxes.
func (c *Client) Smooth(id sim.BodyID, s Smoothing) {
	if id < sim.MaxBodies {
		c.smoothed.Put(id, true)
		c.smoothings[id].Smoothing = s
	}
}

// ResetSmoothing takes a body's own smoothing away, and draws it where it belongs at once.
func (c *Client) ResetSmoothing(id sim.BodyID) {
	if id < sim.MaxBodies {
		c.smoothed.Put(id, false)
		c.smoothings[id] = bodySmoothing{}
	}
	if c.welcome != nil && id == c.welcome.You {
		c.self.offset = geom.Vec3{}
	}
}

func (c *Client) ownSmoothing() Smoothing {
	if c.smoothed.Has(c.welcome.You) {
		return c.smoothings[c.welcome.You].Smoothing
	}
	return c.cfg.Smoothing
}

// add returns the offset from a body's true position to its drawn one, after an error.
func (s Smoothing) add(offset, shift geom.Vec3) geom.Vec3 {
	offset = offset.Add(shift)
	if s.snaps(offset) {
		return geom.Vec3{}
	}
	return offset
}

// snaps reports whether an error is too large to ease.
func (s Smoothing) snaps(offset geom.Vec3) bool {
	if !(s.SnapDistance > 0) {
		s.SnapDistance = 1
	}
	return offset.Len() > s.SnapDistance
}

// ease returns what is left of an offset after some time.
func (s Smoothing) ease(offset geom.Vec3, elapsed time.Duration) geom.Vec3 {
	const unseen = 0.0005 // metres
	if !(s.Speed > 0) {
		s.Speed = 15
	}
	offset = offset.Scale(1 / (1 + float64(s.Speed*max(elapsed.Seconds(), 0))))
	if !(offset.Len() >= unseen) {
		return geom.Vec3{}
	}
	return offset
}

// bodySmoothing is the smoothing of one body.
type bodySmoothing struct {
	Smoothing
	stint       sim.Stint
	pos, offset geom.Vec3 // its true position in the last frame, and from there to the drawn one
	seen        bool
}

// smoothOthers offsets the drawn bodies that have a smoothing. The view has moved
// on by some time, which is more than the frame's if it has jumped.
func (c *Client) smoothOthers(elapsed time.Duration, moved sim.Time) {
	var skipped float64 // the share of each body's move
	if frame := c.game.TickRate.Time(elapsed); moved > frame+frame/2+sim.OneTick {
		skipped = 1 - float64(frame)/float64(moved)
	}
	for i := range c.frame.Others {
		body := &c.frame.Others[i]
		if !c.smoothed.Has(body.ID) {
			continue
		}
		s := &c.smoothings[body.ID]
		if s.seen && s.stint == body.Stint {
			jump := s.pos.Sub(body.Pose.Pos).Scale(skipped)
			s.offset = s.add(s.ease(s.offset, elapsed), jump)
		} else {
			s.offset = geom.Vec3{}
		}
		s.seen = true
		s.stint = body.Stint
		s.pos = body.Pose.Pos
		body.Pose.Pos = body.Pose.Pos.Add(s.offset)
	}
}
