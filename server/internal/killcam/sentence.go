package killcam

import (
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// explain fills in a kill's sentence and its figures.
func (r *Recorder) explain(k *Kill, e *match.Fatal) {
	m := r.match
	k.Rewind = r.rounded(m.Now().Time() - e.Seen)
	who := k.Name
	if !m.Players().Has(k.Killer) {
		who = "The " + k.Name
	}
	switch {
	case e.Record == nil:
		k.Sentence = who + " killed you"
	case e.Hitscan:
		k.Sentence = r.explainHitscan(k, e, who)
	default:
		k.Sentence = r.explainProjectile(k, e, who)
	}
}

// rounded returns a span of the match's time in whole milliseconds, as the sentence has it.
func (r *Recorder) rounded(span sim.Time) time.Duration {
	return r.match.Rate().Duration(max(span, 0)).Round(time.Millisecond)
}

func (r *Recorder) explainHitscan(k *Kill, e *match.Fatal, who string) string {
	past := k.Rewind.Milliseconds()
	tested := findBody(k.Fatal.Bodies, k.Victim)
	hidden := tested != nil && !r.inSight(k.Fatal.Camera, tested, e.Seen)
	if hidden {
		k.Covered = k.Rewind
		how := "shot through " + r.obstacle(k.Fatal.Camera, tested)
		if e.Blast {
			how = "hit you with a blast"
		}
		if past == 0 {
			return fmt.Sprintf("%s could not see you, and %s", who, how)
		}
		return fmt.Sprintf("%s could not see you, and %s at where you had been %d ms before", who, how, past)
	}

	sentence := fmt.Sprintf("%s saw you %d ms in the past", who, past)
	if past == 0 {
		sentence = who + " saw you where you were, with no lag"
	}
	if pierced(e.Record, k.Victim) {
		sentence += ", and shot through cover"
	}
	k.Covered = r.rounded(r.timeCovered(k.Fatal.Camera, &e.Present, e.Seen))
	switch {
	case k.Covered > 0:
		behind := r.obstacle(k.Fatal.Camera, &e.Present)
		return fmt.Sprintf("%s; you had been behind %s for %d ms of that", sentence, behind, k.Covered.Milliseconds())
	case past > 0:
		return sentence + "; you were still in sight when the shot counted"
	}
	return sentence
}

func (r *Recorder) explainProjectile(k *Kill, e *match.Fatal, who string) string {
	m := r.match
	what := fmt.Sprintf("%s's %s hit you", who, m.Game.WeaponName(k.Weapon))
	if tested := findBody(k.Fatal.Bodies, k.Victim); e.Blast && tested != nil {
		distance := m.Game.Kinds[tested.Kind].Shape.Chest(tested.Pose).Dist(e.Point)
		what = fmt.Sprintf("%s's %s went off %.1f m from you", who, m.Game.WeaponName(k.Weapon), distance)
	}
	flight := r.rounded(m.Now().Time() - e.Record.Fired).Milliseconds()
	if k.Rewind == 0 {
		return fmt.Sprintf("%s %d ms after it was fired, with no rewind", what, flight)
	}
	return fmt.Sprintf("%s %d ms after it was fired, at where you had been %d ms before", what, flight, k.Rewind.Milliseconds())
}

// pierced reports whether a shot went through the level or a prop on its way to a body.
func pierced(rec *verdict.Record, victim sim.BodyID) bool {
	for i := range rec.Bullets {
		way := rec.Bullets[i].Segments
		hit := slices.IndexFunc(way, func(s weapons.Segment) bool { return s.Result == weapons.Hit && s.Target == victim })
		if hit > 0 && slices.ContainsFunc(way[:hit], func(s weapons.Segment) bool { return s.Result == weapons.Wall }) {
			return true
		}
	}
	return false
}

// timeCovered returns for how long, up to now, no part of a body has been in sight of a camera. It was in sight at the moment seen.
func (r *Recorder) timeCovered(camera geom.Vec3, present *history.Body, seen sim.Time) sim.Time {
	const precision = sim.OneTick / 32

	now := r.match.Now().Time()
	shows := func(at sim.Time) bool {
		body := r.bodyAt(present, at)
		return r.inSight(camera, &body, at)
	}
	if shows(now) {
		return 0
	}
	covered := now
	showing := max(now-sim.OneTick, seen)
	for showing > seen && !shows(showing) {
		covered = showing
		showing = max(showing-sim.OneTick, seen)
	}
	for covered-showing > precision {
		if middle := (covered + showing) / 2; shows(middle) {
			showing = middle
		} else {
			covered = middle
		}
	}
	return now - (covered+showing)/2
}

// bodyAt returns a body as it was at a moment of its present stint.
func (r *Recorder) bodyAt(present *history.Body, at sim.Time) history.Body {
	m := r.match
	view := m.History.ViewAt(at, m.Game.MaxSpan())
	from, to := m.History.Frame(view.From), m.History.Frame(view.To)
	if from == nil || to == nil || at >= m.Now().Time() {
		return *present
	}
	only := *from
	only.Present = from.Present.And(sim.SetOf(present.ID))
	var room [1]history.Body
	then := history.Blend(room[:0], m.Game.Precision, &only, to, view.Fraction)
	if len(then) == 0 || then[0].Stint != present.Stint {
		return *present
	}
	if late := at - view.Time(); late > 0 { // after the newest frame
		then[0].Pose = then[0].Pose.Lerp(present.Pose, float64(late)/float64(m.Now().Time()-view.Time()))
	}
	return then[0]
}

// inSight reports whether the middle or the outline of any of a body's hitboxes can be seen from a camera, among the props of a moment.
func (r *Recorder) inSight(camera geom.Vec3, body *history.Body, at sim.Time) bool {
	m := r.match
	r.props.SetAt(ballistics.PropSource{Physics: &m.Game.Physics, Rate: m.Rate(), Entities: m.Entities}, at)
	return r.showsAmong(&r.props, camera, body)
}

func (r *Recorder) showsAmong(props *ballistics.Props, camera geom.Vec3, body *history.Body) bool {
	m := r.match
	toward := geom.AimAlong(body.Pose.Pos.Sub(camera))
	left, up := toward.Rotate(geom.Vec3{Y: 1}), toward.Rotate(geom.Vec3{Z: 1})
	r.hitboxes = m.Game.Kinds[body.Kind].Shape.Place(r.hitboxes[:0], body.Pose)
	for _, aside := range [...]geom.Vec3{{}, left, left.Scale(-1), up} {
		for _, hitbox := range r.hitboxes {
			for _, end := range [...]geom.Vec3{hitbox.A, hitbox.B} {
				if m.Tracer().InSight(camera, end.AddScaled(aside, hitbox.Radius), props) {
					return true
				}
			}
		}
	}
	return false
}

// obstacle names what hides a body from a camera: the level, or else a door or other prop.
func (r *Recorder) obstacle(camera geom.Vec3, body *history.Body) string {
	if r.showsAmong(&ballistics.Props{}, camera, body) {
		return "cover"
	}
	return "the wall"
}
