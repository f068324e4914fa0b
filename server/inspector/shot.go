package inspector

import (
	"errors"
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// shot is one verdict, and all that is drawn of it.
type shot struct {
	Verdict verdict.Explanation `json:"verdict"`
	Seconds float64             `json:"seconds"`
	Related []int64             `json:"related"` // a claim's shot, and that shot's claims

	Scene       scene          `json:"scene"`
	TargetPoses *targetPoses   `json:"exhibit"` // nil without a target
	Onward      []path         `json:"onward"`  // the paths that projectiles took after their target was gone
	Inside      []path         `json:"inside"`  // walls and bodies
	Bounces     []point        `json:"bounces"`
	Sweep       []path         `json:"sweep"` // the outline of a swing
	Cone        []path         `json:"cone"`  // its rim
	Blasts      []blast        `json:"blasts"`
	Struck      []struckEntity `json:"struck"`
	Claimed     *point         `json:"claimed"` // where a claim put its target or its blast

	Camera      point       `json:"camera"`
	Aim         aim         `json:"aim"`
	Victim      *sim.BodyID `json:"victim"`
	OrbitCamera orbitCamera `json:"vantage"`
}

type blast struct {
	Centre point   `json:"centre"`
	Radius float64 `json:"radius"`
}

func (m *match) shotOf(e *indexedVerdict) (*shot, error) {
	v, err := m.reread(e)
	if err != nil {
		return nil, err
	}
	t := m.testedAt(v)
	bodies, err := m.bodiesOfShot(v, t)
	if err != nil {
		return nil, err
	}
	blasted := t.Tick()
	if len(v.EntityWounds) > 0 {
		blasted = m.blastTime(v).Tick()
	}
	table, err := m.entities.between(min(t.Tick(), blasted)-m.Game.MaxSpan()-1, max(t.Tick(), blasted, v.Tick))
	if err != nil {
		return nil, err
	}
	props := m.propsAt(t, table)
	if m.hitscan(v) && v.Claim == nil && v.Used != (history.View{}) {
		props = m.Props(v, table)
	}
	camera := v.Camera
	if shooter := withID(bodies, v.Shooter.Body); camera == (geom.Vec3{}) && shooter != nil {
		camera = m.eyeOf(shooter) // it was refused before its camera was worked out
	}

	s := &shot{
		Verdict:     verdict.Explain(v, &m.Game),
		Seconds:     m.seconds(v.Tick.Time()),
		Related:     m.related(v),
		Scene:       m.newScene(t, bodies, props),
		Onward:      []path{},
		Inside:      []path{},
		Bounces:     []point{},
		Sweep:       []path{},
		Cone:        m.coneRim(v),
		Blasts:      []blast{},
		Struck:      []struckEntity{},
		Camera:      point(camera),
		Aim:         aimOf(v.Aim),
		Victim:      victimOf(v),
		OrbitCamera: m.orbitCameraOf(v, camera, bodies),
	}
	s.Scene.Aims = append(s.Scene.Aims, m.aimLine(v, camera))
	for i := range v.Bullets {
		m.addBullet(s, v, &v.Bullets[i], t)
	}
	m.addStruck(s, v, table)
	if v.Claim != nil && v.Claim.Pos != (geom.Vec3{}) {
		s.Claimed = new(point(v.Claim.Pos))
	}
	s.TargetPoses, err = m.targetPosesOf(v)
	return s, err
}

// addBullet adds a bullet's trail, segments and blast to a shot whose scene is of the moment t.
func (m *match) addBullet(s *shot, v *verdict.Verdict, b *verdict.Bullet, t sim.Time) {
	gone := targetWasGone(v)
	if gone { // the whole trail would run through the scene's bodies
		s.Scene.Trails = append(s.Scene.Trails, m.trail(v, b, v.Launched, t))
		s.Onward = append(s.Onward, m.trail(v, b, t, b.Landed))
	} else {
		s.Scene.Trails = append(s.Scene.Trails, m.trail(v, b, v.Launched, b.Landed))
	}
	addSegments(s, b)
	spec := &m.Game.Weapons[v.Weapon]
	if spec.IsMelee() {
		s.Sweep = append(s.Sweep, sweepOf(spec, v, b))
	}
	radius := spec.Splash.Radius
	struck := b.Met == weapons.Hit || b.Met == weapons.Wall || b.WentOff(spec)
	if radius > 0 && (len(v.Wounds)+len(v.EntityWounds) > 0 || struck && !gone) {
		s.Blasts = append(s.Blasts, blast{Centre: point(b.LastPoint()), Radius: radius})
	}
}

// targetWasGone reports whether a shot's target was gone before its projectiles got there.
func targetWasGone(v *verdict.Verdict) bool {
	return v.Target.Ended.Cause != verdict.NotEnded && !v.Target.Extrapolated
}

// testedAt returns the moment of the poses that a verdict is about.
func (m *match) testedAt(v *verdict.Verdict) sim.Time {
	switch {
	case v.Target.Relation != verdict.NoTarget:
		return v.Target.Time
	case len(v.Bullets) > 0 && !m.hitscan(v):
		return v.Bullets[0].Landed
	case v.Used != history.View{}:
		return v.Used.Time()
	}
	return v.Tick.Time()
}

// bodiesOfShot returns the poses that a verdict tested, among the others of that moment.
// The shooter is never tested, so it stands where it fired from.
func (m *match) bodiesOfShot(v *verdict.Verdict, t sim.Time) ([]history.Body, error) {
	bodies := slices.Clone(v.Bodies)
	for _, contact := range v.Contacts {
		if contact.Time == t && withID(bodies, contact.ID) == nil {
			bodies = append(bodies, contact.Body)
		}
	}
	others, err := m.poses.at(t)
	for _, b := range others {
		if (!v.Blended || len(v.Bodies) == 0) && withID(bodies, b.ID) == nil {
			bodies = append(bodies, b)
		}
	}
	if v.Fired == 0 { // a claim that names no shot
		return bodies, err
	}
	firing, firingErr := m.poses.at(v.Fired - sim.OneTick)
	if shooter := withID(firing, v.Shooter.Body); shooter != nil {
		bodies = append(slices.DeleteFunc(bodies, func(b history.Body) bool { return b.ID == shooter.ID }), *shooter)
	}
	return bodies, errors.Join(err, firingErr)
}

// related returns the numbers of the other verdicts on the same shot, and of a beam's shots next to it.
func (m *match) related(v *verdict.Verdict) []int64 {
	numbers := []int64{}
	for i := range m.shots {
		other := &m.shots[i]
		sameShot := other.Shooter == v.Shooter && other.Shot == v.Shot && other.Held == v.Held && other.Fired == v.Fired
		if sameShot && other.Number != v.Number {
			numbers = append(numbers, other.Number)
		}
	}
	return append(numbers, m.beamNeighbours(v)...)
}

// victimOf returns the verdict's target, unless only some other body was hurt.
func victimOf(v *verdict.Verdict) (victim *sim.BodyID) {
	if v.Target.Relation != verdict.NoTarget {
		victim = &v.Target.Body
	}
	if victim != nil && slices.ContainsFunc(v.Wounds, func(w verdict.Wound) bool { return w.Victim.Body == *victim }) {
		return victim
	}
	if i := slices.IndexFunc(v.Wounds, func(w verdict.Wound) bool { return w.Victim.Body != v.Shooter.Body }); i >= 0 {
		return &v.Wounds[i].Victim.Body
	}
	return victim
}

func withID(bodies []history.Body, id sim.BodyID) *history.Body {
	if i := slices.IndexFunc(bodies, func(b history.Body) bool { return b.ID == id }); i >= 0 {
		return &bodies[i]
	}
	return nil
}
