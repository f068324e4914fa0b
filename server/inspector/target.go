package inspector

import (
	"errors"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// closeUpDistance is how many metres, besides a body's own reach, a bullet may pass it by and
// still be shown from close up.
const closeUpDistance = 3

// targetPoses is a verdict's target at up to three moments, as the page draws it.
// A moment that is not known has no hitboxes.
type targetPoses struct {
	Rewound []hitbox `json:"rewound"` // as it was tested
	Present []hitbox `json:"present"` // at the tick that judged the shot
	Drawn   []hitbox `json:"drawn"`   // at the view asked for, where that was not the one tested
	Hitbox  *uint8   `json:"struck"`  // the hitbox that was met, came nearest or was claimed

	// The metres from the tested pose to the other two.
	PresentGap float64 `json:"presentGap"`
	DrawnGap   float64 `json:"drawnGap"`

	// Close says that a bullet came near, along the line from Origin to End.
	Close  bool  `json:"close"`
	Origin point `json:"origin"`
	End    point `json:"end"`
	// Swept says that the bullet met the target further along its path than the pose
	// that the verdict keeps, as a legacy room allows.
	Swept bool `json:"smeared"`
}

func (m *match) targetPosesOf(v *verdict.Verdict) (*targetPoses, error) {
	tested := v.TargetBody()
	if tested == nil {
		return nil, nil
	}
	var failure error
	findTarget := func(bodies []history.Body, err error) *history.Body {
		failure = errors.Join(failure, err)
		return history.FindBody(bodies, tested)
	}
	compare := func(other *history.Body) ([]hitbox, float64) {
		if other == nil {
			return m.hitboxes(nil), 0
		}
		return m.hitboxes(other), other.Pose.Pos.Dist(tested.Pose.Pos)
	}

	var present, drawn *history.Body
	if v.Target.Time != v.Tick.Time() {
		present = findTarget(m.poses.at(v.Tick.Time()))
	}
	if m.hitscan(v) && v.Asked != (history.View{}) && (v.Asked != v.Used || v.Claim != nil) {
		drawn = findTarget(m.poses.atView(v.Asked, &v.Mix))
	}
	poses := &targetPoses{Rewound: m.hitboxes(tested)}
	poses.Close = len(v.Bullets) > 0 && m.aimedAtTarget(v) && v.Target.Relation != verdict.Shielded && !targetWasGone(v)
	if poses.Close && v.Target.Relation == verdict.Passed { // no one line shows how a blast or a swing missed
		spec := &m.Game.Weapons[v.Weapon]
		poses.Close = !spec.IsMelee() && !v.Bullets[v.Target.Bullet].WentOff(spec)
	}
	poses.Present, poses.PresentGap = compare(present)
	poses.Drawn, poses.DrawnGap = compare(drawn)
	if v.Target.Hitbox != weapons.NoHitbox {
		poses.Hitbox = &v.Target.Hitbox
	}
	if poses.Close {
		var moved geom.Vec3
		from := findTarget(m.poses.at(v.Target.Time - sim.OneTick))
		to := findTarget(m.poses.at(v.Target.Time))
		if from != nil && to != nil {
			moved = to.Pose.Pos.Sub(from.Pose.Pos)
		}
		line := m.testedSegment(v, moved)
		poses.Origin = point(line.A)
		poses.End = point(line.B)
		poses.Swept = m.Legacy && v.Target.Relation == verdict.Met && poses.Hitbox != nil && !poses.Rewound[*poses.Hitbox].touches(line.B)
	}
	return poses, failure
}

// touches reports whether a point is in or on a hitbox, to the eye.
func (h hitbox) touches(p geom.Vec3) bool {
	return geom.Segment{A: geom.Vec3(h.A), B: geom.Vec3(h.B)}.Nearest(p).Dist(p) < 1.1*h.Radius
}

// aimedAtTarget reports whether a verdict has a target that the shot can have been meant for.
func (m *match) aimedAtTarget(v *verdict.Verdict) bool {
	if v.TargetBody() == nil {
		return false
	}
	return v.Target.Relation != verdict.Passed || v.Target.Gap <= closeUpDistance+m.Game.Kinds[v.Target.Kind].Shape.Reach()
}
