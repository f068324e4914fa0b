package replay

import (
	"fmt"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// Props returns the moving cover and the entities as a hitscan shot met them. entities is
// from [File.Entities], or nil to leave them out.
func (h *Header) Props(v *verdict.Verdict, entities *sim.Entities) (props ballistics.Props) {
	if !h.Legacy {
		source := ballistics.PropSource{Physics: &h.Game.Physics, Rate: h.Game.TickRate, Entities: entities}
		props.SetAsSeen(source, v.Used, v.Riding, v.Fired-sim.OneTick)
		props.Except = v.Enclosing
	}
	return props
}

// retrace resolves each bullet of a hitscan shot, and finds its target again.
func (c *shotCheck) retrace() error {
	entities, unsure := c.scenery.metByHitscan(c.Verdict)
	kept := &ballistics.Scene{Bodies: c.Bodies, Props: c.file.Props(c.Verdict, entities)}
	blasts := c.spec.Splash.Radius > 0
	switch {
	case blasts && c.file.format == 1 && !c.Blended:
		c.blastDoubt = uncheckedFormat1Bodies
	case blasts && c.file.Legacy:
		c.blastDoubt = uncheckedLegacyBlast
	case unsure && (blasts || c.spec.IsMelee()):
		c.doubt = uncheckedEntities
	}
	for i := range c.Bullets {
		if err := c.retraceBullet(i, kept); err != nil {
			return fmt.Errorf("bullet %d %w", i, err)
		}
	}

	finder := verdict.TargetFinder{Tracer: c.tracer, Shooter: c.Shooter, Weapon: c.spec}
	finder.Scan(c.Verdict, c.spec.Range, kept, c.Target.Time)
	found := finder.Target
	found.ID = c.Target.ID
	found.Name = c.Target.Name
	if found != c.Target {
		return fmt.Errorf("it was recorded as coming %s, and now comes %s", describeTarget(c.Target), describeTarget(found))
	}
	return nil
}

// retraceBullet resolves one bullet. kept has the verdict's Bodies.
func (c *shotCheck) retraceBullet(index int, kept *ballistics.Scene) error {
	recorded := &c.Bullets[index]
	shot := c.request()
	shot.Ray = geom.Ray{Origin: c.Origin, Dir: recorded.Aim.Dir()}
	scene := kept
	if !c.Blended && c.file.format > 1 {
		scene = c.metBy(index, c.Used.Time(), kept.Props)
	}
	outcome := c.tracer.Resolve(shot, scene)
	traced := verdict.Bullet{Aim: recorded.Aim}
	traced.SetEnd(&outcome, scene)
	c.worth.add(&outcome)
	if err := c.sameWay(recorded, &traced); err != nil || c.Blended {
		return err
	}
	if c.file.format == 1 {
		c.leave(uncheckedOthers)
		return nil
	}
	return c.others(shot, scene, c.Used.Time())
}

func describeTarget(t verdict.Target) string {
	if t.Relation == verdict.NoTarget {
		return "near no body"
	}
	return fmt.Sprintf("within %v m of hitbox %d of body %d", float32(t.Gap), t.Hitbox, t.Body)
}
