package replay

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// refly flies one projectile again, and resolves each of its steps.
func (c *shotCheck) refly(index int) error {
	recorded := &c.Bullets[index]
	projectile := &c.spec.Projectile
	if projectile.Inherit == 0 && !c.file.Legacy && c.file.format > 1 {
		if want := ballistics.Velocity(projectile, recorded.Aim, geom.Vec3{}); want != recorded.Velocity {
			return fmt.Errorf("was recorded as leaving at %s m/s, and its weapon and direction give %s",
				describePoint(recorded.Velocity), describePoint(want))
		}
	}
	if err := c.unreachedGap(index); err != nil {
		return err
	}
	if c.file.format == 1 {
		return c.endsOnPath(recorded)
	}
	if c.file.Legacy && c.spec.Splash.Radius > 0 {
		c.blastDoubt = uncheckedLegacyBlast
	}

	traced := verdict.Bullet{Aim: recorded.Aim}
	now := ballistics.Launch(projectile, c.Origin, recorded.Velocity, c.Launched, c.game.TickRate)
	for ended := false; !ended; {
		if now.Time >= recorded.Landed {
			traced.CutShort(now)
			break
		}
		next := ballistics.Step(projectile, now, c.game.TickRate)
		shot := c.request()
		shot.From, shot.To = &now, &next
		outcome, scene := c.resolveStep(index, shot)
		traced.AddStep(&outcome, scene, next.Time)
		c.worth.add(&outcome)
		if err := cmp.Or(c.others(shot, scene, next.Time), c.passedGap(index, now, &outcome)); err != nil {
			return err
		}
		ended = outcome.Ended
		now = outcome.Next
	}
	if traced.Met == weapons.Launched && recorded.Met != weapons.Launched {
		return fmt.Errorf("was recorded as ending %s, and now flies on", describeEnd(recorded))
	}
	if traced.Landed != recorded.Landed {
		return fmt.Errorf("was recorded as flying on where it now ends %s", describeEnd(&traced))
	}
	return c.sameWay(recorded, &traced)
}

// resolveStep resolves a projectile's step among the bodies that it is said to have met.
func (c *shotCheck) resolveStep(index int, shot ballistics.Shot) (ballistics.Outcome, *ballistics.Scene) {
	at := c.sceneTime(shot.To.Time)
	props, unsure := c.scenery.metByStep(c.Verdict, shot, at)
	if unsure {
		c.doubt = uncheckedEntities
	}
	scene := c.metBy(index, shot.To.Time, props)
	// It flies through a prop that has shut on its shooter or on a body ahead, and the scene lacks those.
	for {
		outcome := c.tracer.Resolve(shot, scene)
		i := slices.IndexFunc(outcome.Segments, func(s weapons.Segment) bool {
			unrecorded := s.Prop != 0 && s.Effect != weapons.Bounced && !metProp(&c.Bullets[index], s.Prop, shot.To.Time)
			return unrecorded && !scene.Except.Has(s.Prop) && c.poses.mayEnclose(boundsOf(s.Prop, &props), at.Tick())
		})
		if i < 0 {
			return outcome, scene
		}
		c.doubt = uncheckedEnclosed
		passed := outcome.Segments[i].Prop
		scene.Except.Add(passed)
		if !scene.Except.Has(passed) { // the set is full
			return outcome, scene
		}
	}
}

// metProp reports whether a bullet is said to have met a prop in the step that ended at a moment.
func metProp(b *verdict.Bullet, prop sim.PropID, at sim.Time) bool {
	return b.Landed == at && b.Prop() == prop ||
		slices.ContainsFunc(b.Segments, func(s weapons.Segment) bool { return s.Time == at && s.Prop == prop })
}

// boundsOf returns those of one of some props.
func boundsOf(prop sim.PropID, props *ballistics.Props) geom.Box {
	if cover, ok := prop.Cover(); ok {
		return props.Covers[cover]
	}
	e, pos := props.Entities.At(int(prop))
	return props.Entities.Table.Shape(e, pos).Bounds
}

// endsOnPath is all that can be checked of a projectile whose verdict has no contacts.
func (c *shotCheck) endsOnPath(b *verdict.Bullet) error {
	path := verdict.Fly(nil, c.Verdict, b, &c.spec.Projectile, c.game.TickRate, b.Landed)
	lastStep := geom.Segment{A: path[max(len(path)-2, 0)].Pos, B: path[len(path)-1].Pos}
	if off := lastStep.Nearest(b.End).Dist(b.End); !isRounding(off, b.End.Len()) {
		return fmt.Errorf("was recorded as ending %v m from where it now flies", float32(off))
	}
	c.leave(uncheckedFormat1Bodies)
	return nil
}

// unreachedGap checks how far a projectile still was from a target that was gone before it came.
func (c *shotCheck) unreachedGap(index int) error {
	target := &c.Target
	if index != int(target.Bullet) || target.Relation != verdict.Unreached || c.TargetBody() == nil {
		return nil
	}
	b := &c.Bullets[index]
	path := verdict.Fly(nil, c.Verdict, b, &c.spec.Projectile, c.game.TickRate, b.Landed)
	at := path[path.Index(target.Time)].Pos
	gap := c.tracer.Gap(geom.Segment{A: at, B: at}, c.TargetBody())
	if !isRounding(math.Abs(gap-target.Gap), gap) {
		return fmt.Errorf("was recorded as %v m from body %d when that was gone, and now is %v m from it",
			float32(target.Gap), target.Body, float32(gap))
	}
	return nil
}

// passedGap checks by how far a projectile missed its target, if that was in the step from some point to an outcome.
func (c *shotCheck) passedGap(index int, from ballistics.Bullet, outcome *ballistics.Outcome) error {
	target, body := &c.Target, c.TargetBody()
	to := outcome.Next
	if index != int(target.Bullet) || target.Relation != verdict.Passed || target.Time != to.Time || body == nil {
		return nil
	}
	m := c.poses.at(c.sceneTime(to.Time))
	if m == nil || c.file.Legacy || history.FindBody(m.before, body) == nil || history.FindBody(m.after, body) == nil {
		c.leave(uncheckedGap)
		return nil
	}

	// A step is swept by the body's own move, which frames do not tell from a push.
	moved := history.FindBody(m.after, body).Pose.Pos.Dist(history.FindBody(m.before, body).Pose.Pos)
	slack := c.poses.slack(m, body) + moved
	way := geom.Segment{A: from.Pos, B: to.Pos}
	if outcome.Ended {
		way.B = outcome.End()
	}
	if outcome.Ended && c.Bullets[index].WentOff(c.spec) {
		way.A = way.B
	}
	gap := c.tracer.Gap(way, body)
	// The gap to a body in a prop is measured as if the prop had not ended the flight.
	enclosed := outcome.Ended && c.Bullets[index].Prop() != 0
	if target.Gap > gap+slack || target.Gap < gap-slack && !enclosed {
		return fmt.Errorf("was recorded as passing body %d by %.3f m, and now passes it by %.3f m", body.ID, target.Gap, gap)
	}
	return nil
}

// isRounding reports whether a difference can come from storing a length in 32 bits. NaN cannot.
func isRounding(difference, length float64) bool { return difference <= 1e-3+float64(1e-6*length) }
