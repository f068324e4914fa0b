package weapons

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// The bloom of firing is part of a gun's schedule, so a shot that arrives late takes its place in that too.

// bloomRate is how shots widen a gun's spread.
type bloomRate struct {
	perShot, most, recover geom.Angle
	second                 sim.Time
}

// after returns what is left of some bloom after a rest.
func (b *bloomRate) after(bloom geom.Angle, rest sim.Time) geom.Angle {
	if bloom == 0 || rest <= 0 {
		return bloom
	}
	return bloom - times(b.recover, float64(rest)/float64(b.second), bloom)
}

// bloomOf returns the bloom of a shot that follows a schedule. Nothing recovers within the grace,
// or firing late by that would narrow the cone at no cost to the rate of fire.
func (r *fireRate) bloomOf(before *schedule, fired sim.Time) geom.Angle {
	return r.bloom.after(before.bloomed, fired-before.due-r.grace)
}

func (r *fireRate) bloomAt(now sim.Time) geom.Angle { return r.bloomOf(&r.schedule, now) }

// charge is [Gun.ChargeBloom].
func (r *fireRate) charge(fired sim.Time, asked geom.Angle) geom.Angle {
	var spared int64
	for i := r.count - 1; i >= 0; i-- {
		shot := &r.recent[i]
		proper := r.bloomOf(&shot.before, shot.fired)
		if shot.fired == fired {
			shot.charged = min(max(proper, asked), r.bloom.most)
			return geom.Angle(min(int64(shot.charged)+spared, int64(r.bloom.most)))
		}
		spared += int64(max(proper-shot.charged, 0))
		shot.charged = max(shot.charged, proper)
	}
	return r.bloom.most // it is older than all that are remembered
}
