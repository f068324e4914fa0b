package replay

import (
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// Verification is what came of tracing a recording's shots again.
type Verification struct {
	Shots      int `json:"shots"`  // all that it has, refused ones included
	Claims     int `json:"claims"` // which are not checked
	Traced     int `json:"traced"` // the hitscan shots that the server traced
	Flown      int `json:"flown"`  // the shots of projectiles that it flew
	Mismatches int `json:"mismatches"`
	// First has the first 20 mismatches.
	First []Mismatch `json:"first_mismatches"`

	// A file from another revision of the simulation than this release's can have
	// mismatches with nothing wrong.
	Revision      int  `json:"revision"`
	OtherRevision bool `json:"other_revision"`
}

// Mismatch is a shot that does not trace as it was recorded.
type Mismatch struct {
	Number  int64  `json:"number"` // of its verdict
	Problem string `json:"problem"`
}

const (
	maxMismatches = 20
	maxWaiting    = 4 * maxChunkItems // verdicts between two frames
)

// Verify traces every hitscan shot again, from its recorded origin and true direction,
// against the recorded level, poses and entities. Each bullet must end in the same thing at the
// same distance, and the shot must pass the same body by the same gap.
//
// It flies every projectile again too. That must end on its path and pass through nothing solid, and if its target was gone
// before it arrived, the frames must agree on when, and the path on how far off it was.
func (f *File) Verify() (Verification, error) {
	result := Verification{First: []Mismatch{}, Revision: f.Revision, OtherRevision: f.Revision != sim.Revision}
	tracer, err := f.tracer()
	if err != nil {
		return result, err
	}
	l, _ := f.Level() // which has just been read for the tracer
	scenery := newScenery(&f.Header, l)
	flights := flightCheck{header: &f.Header, tracer: tracer, scenery: scenery}
	var waiting []*verdict.Verdict // for the frame that has the changes of their tick
	for c, err := range f.Chunks(0) {
		if err != nil {
			return result, err
		}
		for i := range c.Frames {
			flights.frame(&c.Frames[i])
		}
		scenery.addChunk(c)
		for i := range c.Verdicts {
			waiting = append(waiting, &c.Verdicts[i])
		}
		for len(waiting) > 0 && (waiting[0].Tick <= scenery.known || len(waiting) > maxWaiting) {
			result.add(waiting[0], &flights)
			waiting = waiting[1:]
		}
	}
	for _, v := range waiting {
		result.add(v, &flights)
	}
	return result, nil
}

// add checks one verdict.
func (r *Verification) add(v *verdict.Verdict, flights *flightCheck) {
	if v.Claim != nil {
		r.Claims++
		return
	}
	r.Shots++
	var problem string
	switch h := flights.header; {
	case len(v.Bullets) == 0:
	case h.Game.Weapons[v.Weapon].Hitscan():
		r.Traced++
		problem = h.retrace(flights.tracer, v, flights.scenery)
	default:
		r.Flown++
		problem = flights.verify(v)
	}
	if problem == "" {
		return
	}
	r.Mismatches++
	if len(r.First) < maxMismatches {
		r.First = append(r.First, Mismatch{v.Number, problem})
	}
}

func (f *File) tracer() (*ballistics.Tracer, error) {
	l, err := f.Level()
	if err != nil {
		return nil, err
	}
	tracer := ballistics.NewTracer(l, f.Game.Kinds)
	tracer.FirstListed = f.Legacy
	return tracer, nil
}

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

// retrace returns how a shot differs from its record, or else nothing.
func (h *Header) retrace(tracer *ballistics.Tracer, v *verdict.Verdict, scenery *scenery) (problem string) {
	if problem := scenery.checkMet(v); problem != "" {
		return problem
	}
	scene := &ballistics.Scene{Bodies: v.Bodies, Props: h.Props(v, scenery.metByHitscan(v))}
	var reached []ballistics.EntityHit
	spec := &h.Game.Weapons[v.Weapon]
	for i, recorded := range v.Bullets {
		ray := geom.Ray{Origin: v.Origin, Dir: recorded.Aim.Dir()}
		outcome := tracer.Resolve(ballistics.Shot{Weapon: spec, Shooter: v.Shooter.Body, Ray: ray}, scene)
		traced := verdict.Bullet{Aim: recorded.Aim}
		traced.SetEnd(&outcome, scene)
		if !traced.SameEnd(&recorded) {
			return fmt.Sprintf("bullet %d was recorded as ending %s, and now ends %s", i, describeEnd(recorded), describeEnd(traced))
		}
		reached = append(reached, outcome.EntityHits...)
	}
	for _, w := range v.EntityWounds {
		// At the present, a blast may have reached an entity that the scene leaves out.
		unsure := !v.Blended && spec.Splash.Radius > 0
		if !unsure && !slices.ContainsFunc(reached, func(hit ballistics.EntityHit) bool { return hit.Entity == w.Entity }) {
			return fmt.Sprintf("it was recorded as damaging entity %d, and now does not", w.Entity)
		}
	}
	finder := verdict.TargetFinder{Tracer: tracer, Shooter: v.Shooter}
	finder.Scan(v, spec.Range, scene, v.Target.Time)
	finder.Target.ID = v.Target.ID
	finder.Target.Name = v.Target.Name
	if finder.Target != v.Target {
		return fmt.Sprintf("it was recorded as coming %s, and now comes %s", describeTarget(v.Target), describeTarget(finder.Target))
	}
	return ""
}

func describeEnd(b verdict.Bullet) string {
	place := "nothing"
	switch b.Met {
	case weapons.Hit:
		place = fmt.Sprintf("hitbox %d of body %d", b.Hitbox, b.Body)
	case weapons.Wall:
		place = "the level or cover"
		if b.Entity != sim.NoEntity {
			place = fmt.Sprint("entity ", b.Entity)
		}
	}
	return fmt.Sprintf("in %s after %v m", place, float32(b.Distance))
}

func describeTarget(t verdict.Target) string {
	if t.Relation == verdict.NoTarget {
		return "near no body"
	}
	return fmt.Sprintf("within %v m of hitbox %d of body %d", float32(t.Gap), t.Hitbox, t.Body)
}
