package replay

import (
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// This file compares the bodies that a verdict says it met, and those that it does not, with the frames.

// contacts checks that the frames have each body about where the verdict met it.
func (c *shotCheck) contacts() error {
	if c.file.Legacy { // whose clients may be shown smoothed poses
		return nil
	}
	for i := range c.Contacts {
		contact := &c.Contacts[i]
		if c.Displaced.Has(contact.ID) {
			if err := c.farContact(contact); err != nil {
				return err
			}
			continue
		}
		m := c.poses.at(c.sceneTime(contact.Time))
		if m == nil {
			continue
		}
		before, after := history.FindBody(m.before, &contact.Body), history.FindBody(m.after, &contact.Body)
		if before == nil || after == nil || before.Kind != after.Kind {
			continue
		}
		var off float64
		switch published := history.FindBody(m.scene.Bodies, &contact.Body); {
		case after.Kind != contact.Kind || !before.Alive() && c.Judge == message.ServerJudge:
			return fmt.Errorf("it was recorded as meeting body %d, which the frames have dead or of another kind", contact.ID)
		case published != nil && m.oneTick:
			off = farthestEnd(&c.game.Kinds[contact.Kind].Shape, published.Pose, contact.Pose)
		case published != nil: // between two frames, it may have turned any way
			off = published.Pose.Pos.Dist(contact.Pose.Pos)
		case c.Judge == message.ServerJudge: // under which a body that has died is never taken to keep its course
			off = after.Pose.Pos.Dist(contact.Pose.Pos)
		}
		if off > c.poses.slack(m, after) {
			return fmt.Errorf("it was recorded as meeting body %d at %.3f m from where the frames have that", contact.ID, off)
		}
	}
	return nil
}

// sceneTime returns the moment of the bodies that the shot was tested against, in a step that ended at some moment.
func (c *shotCheck) sceneTime(step sim.Time) sim.Time {
	if c.spec.Hitscan() || c.file.Legacy {
		return step
	}
	return c.SceneTime(step, c.game)
}

// metBy returns a scene of some props, and of the bodies that a bullet met at a moment.
func (c *shotCheck) metBy(bullet int, at sim.Time, props ballistics.Props) *ballistics.Scene {
	scene := &ballistics.Scene{Props: props}
	for i := range c.Contacts {
		if contact := &c.Contacts[i]; contact.MetBy(bullet, at) && len(scene.Bodies) < sim.MaxBodies {
			scene.Put(contact.Body, contact.Moved, contact.SweptBy)
		}
	}
	return scene
}

// others checks that no body was surely in a shot's way, or its blast's, besides those of the scene
// that it was resolved in. It uses the tracer, so that an earlier outcome is no longer valid.
func (c *shotCheck) others(shot ballistics.Shot, met *ballistics.Scene, at sim.Time) error {
	m := c.poses.at(c.sceneTime(at))
	if m == nil || c.file.Legacy {
		c.leave(uncheckedOthers)
		return nil
	}
	var all ballistics.Scene
	all.Copy(met)
	for i, body := range m.scene.Bodies {
		if c.Displaced.Has(body.ID) {
			c.leave(uncheckedOthers)
		} else if met.Find(body.ID) < 0 && (body.ID != c.Shooter.Body || shot.Shooter != sim.Nobody) {
			all.Put(body, m.scene.Moved[i], geom.Vec3{})
		}
	}
	for _, hit := range c.tracer.Resolve(shot, &all).Hits {
		id := hit.Body.ID
		if met.Find(id) < 0 && touches(&hit) && c.surelyMeets(shot, met, m, id, hit.Direct) {
			return fmt.Errorf("was recorded as not reaching body %d, which the frames have in its way in tick %d", id, c.sceneTime(at).Tick())
		}
	}
	return nil
}

func touches(hit *ballistics.Hit) bool { return hit.Hurts() || hit.Heal > 0 }

// surelyMeets reports whether a shot meets a body of a moment wherever within its slack that truly
// was: with its hitboxes that much thinner, and for a blast, which a corner may shield, moved each way too.
func (c *shotCheck) surelyMeets(shot ballistics.Shot, met *ballistics.Scene, m *publishedMoment, id sim.BodyID, direct bool) bool {
	index := m.scene.Find(id)
	body := m.scene.Bodies[index]
	slack := c.poses.slack(m, &body)
	thin := c.game.Kinds[body.Kind]
	thin.Shape.Hitboxes = nil
	for _, box := range c.game.Kinds[body.Kind].Shape.Hitboxes {
		box.Radius -= slack
		if box.Radius > 0 {
			thin.Shape.Hitboxes = append(thin.Shape.Hitboxes, box)
		}
	}
	body.Kind = uint8(len(c.game.Kinds))
	tracer := ballistics.NewTracer(c.level, append(slices.Clone(c.game.Kinds), thin))

	shifts := []geom.Vec3{{}}
	if !direct {
		shifts = append(shifts, []geom.Vec3{{X: slack}, {X: -slack}, {Y: slack}, {Y: -slack}, {Z: slack}, {Z: -slack}}...)
	}
	var scene ballistics.Scene
	for _, shift := range shifts {
		// Frames do not tell a body's own move from a push, by which a projectile is not swept.
		for _, moved := range [...]geom.Vec3{m.scene.Moved[index], {}} {
			body.Pose.Pos = m.scene.Bodies[index].Pose.Pos.Add(shift)
			scene.Copy(met)
			scene.Put(body, moved, geom.Vec3{})
			if !slices.ContainsFunc(tracer.Resolve(shot, &scene).Hits, func(h ballistics.Hit) bool { return h.Body.ID == id && touches(&h) }) {
				return false
			}
		}
	}
	return true
}

// stintEnd checks that the frames agree on when the verdict's target was gone.
func (c *shotCheck) stintEnd() error {
	ended := c.Target.Ended
	body := c.TargetBody()
	if ended.Cause == verdict.NotEnded || ended.Cause == verdict.RoundEnded || body == nil {
		return nil
	}
	tick := ended.Time.Tick()
	for _, seen := range slices.Backward(c.poses.stints[body.ID]) {
		if seen.first > tick {
			continue
		}
		// A stint that began and ended between two frames is in none.
		if seen.Stint == body.Stint && (seen.last > tick || seen.last < tick-c.game.PublishEvery) {
			return fmt.Errorf("body %d was recorded as gone in tick %d, and is last seen alive there in tick %d", body.ID, tick, seen.last)
		}
		break
	}
	return nil
}
