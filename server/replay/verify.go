package replay

import (
	"fmt"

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

const maxMismatches = 20

// Verify traces every hitscan shot again, from its recorded origin and true direction,
// against the recorded level and poses. Each bullet must end in the same thing at the
// same distance, and the shot must pass the same body by the same gap.
//
// It flies every projectile again too. That must end on its path, and if its target was gone
// before it arrived, the frames must agree on when, and the path on how far off it was.
func (f *File) Verify() (Verification, error) {
	result := Verification{First: []Mismatch{}, Revision: f.Revision, OtherRevision: f.Revision != sim.Revision}
	tracer, err := f.tracer()
	if err != nil {
		return result, err
	}
	flights := flightCheck{header: &f.Header, tracer: tracer}
	for c, err := range f.Chunks(0) {
		if err != nil {
			return result, err
		}
		for i := range c.Frames {
			flights.frame(&c.Frames[i])
		}
		for i := range c.Verdicts {
			result.add(&c.Verdicts[i], &flights)
		}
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
		problem = h.retrace(flights.tracer, v)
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

// Props returns the moving cover as a verdict's shot met it.
func (h *Header) Props(v *verdict.Verdict) (props ballistics.Props) {
	if !h.Legacy {
		props.SetAsSeen(ballistics.PropSource{Physics: &h.Game.Physics, Rate: h.Game.TickRate}, v.Used, v.Riding, v.Fired-sim.OneTick)
		props.Except = v.Enclosing
	}
	return props
}

// retrace returns how a shot differs from its record, or else nothing.
func (h *Header) retrace(tracer *ballistics.Tracer, v *verdict.Verdict) (problem string) {
	scene := &ballistics.Scene{Bodies: v.Bodies, Props: h.Props(v)}
	spec := &h.Game.Weapons[v.Weapon]
	for i, recorded := range v.Bullets {
		ray := geom.Ray{Origin: v.Origin, Dir: recorded.Aim.Dir()}
		outcome := tracer.Resolve(ballistics.Shot{Weapon: spec, Shooter: v.Shooter.Body, Ray: ray}, scene)
		traced := verdict.Bullet{Aim: recorded.Aim}
		traced.SetEnd(&outcome, scene)
		if traced != recorded {
			return fmt.Sprintf("bullet %d was recorded as ending %s, and now ends %s", i, describeEnd(recorded), describeEnd(traced))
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
	}
	return fmt.Sprintf("in %s after %v m", place, float32(b.Distance))
}

func describeTarget(t verdict.Target) string {
	if t.Relation == verdict.NoTarget {
		return "near no body"
	}
	return fmt.Sprintf("within %v m of hitbox %d of body %d", float32(t.Gap), t.Hitbox, t.Body)
}
