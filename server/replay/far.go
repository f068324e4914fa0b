package replay

import (
	"fmt"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// hasFar reports whether a verdict says anything of far bodies.
func hasFar(v *verdict.Verdict) bool {
	return v.Asked.Far != (history.FarView{}) || v.Used.Far != (history.FarView{}) || v.Displaced != (sim.BodySet{})
}

// far codes what that is. A shooter's mix changes little from one shot to the next.
func (vc *verdictCodec) far(c *codec, v *verdict.Verdict) {
	c.farView(&v.Used.Far, history.FarView{From: v.Used.From, To: v.Used.From})
	c.farView(&v.Asked.Far, v.Used.Far)
	delta(c, &v.FarRewind, 0)
	c.bodySet(&v.Displaced, sim.BodySet{})
	compensated := int(v.Weapon) < len(vc.game.Weapons) && vc.game.Weapons[v.Weapon].Projectile.Compensated
	c.require(compensated || v.Displaced == (sim.BodySet{}))

	if vc.mixes == nil {
		vc.mixes = make([]history.Mix, sim.MaxBodies)
	}
	mix := &v.Mix
	last := &vc.mixes[v.Shooter.Body]
	c.view(&mix.View, history.View{From: v.Used.Far.From, To: v.Used.Far.To})
	for i := range mix.From {
		c.bodySet(&mix.From[i], last.To[i])
		c.bodySet(&mix.To[i], mix.From[i])
	}
	c.bodySet(&mix.Far, last.Far)
	c.bodySet(&mix.Held, sim.BodySet{})
	*last = *mix
}

func (c *codec) farView(v *history.FarView, guess history.FarView) {
	delta(c, &v.From, guess.From)
	delta(c, &v.To, v.From+guess.To-guess.From)
}

// farContact checks a contact with a body that the shooter drew further in the past. That was
// between some of its published places of the last few periods, so it must be within their bounds.
func (c *shotCheck) farContact(contact *verdict.Contact) error {
	at := c.sceneTime(contact.Time)
	oldest := at - c.game.FarTiming().Reach().Time()
	m := c.poses.at(at)
	if m == nil || c.poses.at(oldest) == nil {
		return nil
	}
	var bounds geom.Box
	var last *history.Frame
	for i := c.poses.firstFrom(oldest); i <= c.poses.firstFrom(at); i++ {
		frame := &c.poses.frames[i]
		if !frame.Present.Has(contact.ID) || frame.Samples[contact.ID].Stint != contact.Stint {
			continue
		}
		pos := frame.Pose(contact.ID, c.game.Precision).Pos
		if last == nil {
			bounds = geom.BoxAt(pos)
		}
		bounds = bounds.With(pos)
		last = frame
	}
	slack := c.poses.slack(&publishedMoment{oneTick: true}, &contact.Body)
	if last == nil || !bounds.Grow(slack).Overlaps(geom.BoxAt(contact.Pose.Pos)) {
		return fmt.Errorf("it was recorded as meeting the far body %d where the frames of that time do not have it", contact.ID)
	}
	return nil
}
