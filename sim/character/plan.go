package character

import (
	"cmp"
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// plan is what a character plays for each motion in each stance.
type plan struct {
	rig    *rig
	chosen *choice
	aim    pose // that the upper body holds, or nil

	plays      [sim.Stances][sim.Motions]*motion
	stateClips sim.StateSet
	keys       []string
	byKey      map[string]*motion
	prepared   map[preparation]*motion
}

// preparation is a clip and the use that it is put to, so that two keys with the same share what is baked.
type preparation struct {
	clip *clip
	use  string
}

func planMotions(r *rig, chosen *choice, options *Options) *plan {
	p := &plan{rig: r, chosen: chosen, byKey: map[string]*motion{}, prepared: map[preparation]*motion{}}
	p.keys = ClipKeys()
	if c := chosen.clips["aim"]; c != nil {
		p.byKey["aim"] = r.play(c).held(aimPhase(r, r.play(c)))
		p.aim = p.byKey["aim"].at(0)
	}
	p.planStanding()
	p.planStates(options.States)
	p.plays[sim.Crouching] = p.plays[sim.Standing]
	if !options.NoCrouch {
		p.planCrouch(cmp.Or(options.CrouchHeight, r.height*2/3))
	}
	p.plays[sim.LyingProne] = p.plays[sim.Crouching]
	if !options.NoProne {
		p.planProne()
	}
	return p
}

// aimPhase returns when an aiming clip has its weapon up: at the end if it raises it, and otherwise at the start.
func aimPhase(r *rig, m *motion) float64 {
	if r.gap(m) > 0.03*r.height {
		return 1
	}
	const samples = 8
	poses := m.poses(samples)
	if r.apart(poses[0], poses[samples/2]) > 0.1*r.height { // it raises it and lowers it again
		return 0.5
	}
	return 0
}

// fromFile returns the clip of a key as prepared for a use, or nil if it has none.
func (p *plan) fromFile(key, use string, prepare func(*motion) *motion) *motion {
	c := p.chosen.clips[key]
	if c == nil {
		return nil
	}
	if p.prepared[preparation{c, use}] == nil {
		p.prepared[preparation{c, use}] = prepare(p.rig.play(c))
	}
	return p.prepared[preparation{c, use}]
}

func (p *plan) armed(m *motion) *motion {
	if p.aim == nil {
		return m
	}
	return p.rig.holding(m, p.aim)
}

func (p *plan) gait(key string, way geom.Vec3) *motion {
	return p.fromFile(key, "gait "+axisName(way), func(m *motion) *motion {
		gait := p.armed(p.rig.asGait(m, way))
		gait.facesAim = way.Y != 0
		return gait
	})
}

// set has a stance play a motion for some of the simulation's, and notes it under a key.
func (p *plan) set(stance sim.Stance, key string, m *motion, motions ...sim.Motion) {
	for _, which := range motions {
		p.plays[stance][which] = m
	}
	if key != "" {
		p.byKey[key] = m
	}
}

// orMade returns a motion, or makes one if there is none.
func orMade(m *motion, build func() *motion) *motion {
	if m == nil {
		return build()
	}
	return m
}

func (p *plan) planStanding() {
	r := p.rig
	idle := orMade(p.fromFile("idle", "loop", func(m *motion) *motion { return p.armed(r.asLoop(m)) }), func() *motion {
		return p.armed(still(r.armsDown())).described("the rest pose, standing at ease")
	})
	standing := idle.at(0)
	walk := p.gait("walk", ahead)
	run := p.gait("run", ahead)
	sprint := p.gait("sprint", ahead)
	run = orMade(cmp.Or(run, sprint, walk), func() *motion { return p.armed(r.madeRun(standing, !r.armsAreRaised(standing))) })
	p.set(sim.Standing, "idle", idle, sim.Idle)
	p.set(sim.Standing, "walk", cmp.Or(walk, run), sim.Walking)
	p.set(sim.Standing, "run", run, sim.Jogging)
	p.set(sim.Standing, "sprint", cmp.Or(sprint, run), sim.Sprinting)
	p.set(sim.Standing, "back", orMade(p.gait("back", ahead.Scale(-1)), run.reversed), sim.Backing)
	p.set(sim.Standing, "left", cmp.Or(p.gait("left", left), run), sim.StrafingLeft)
	p.set(sim.Standing, "right", cmp.Or(p.gait("right", left.Scale(-1)), run), sim.StrafingRight)

	airborne := func(m *motion) *motion { return p.armed(r.asAirborne(m)) }
	jump, fall := p.fromFile("jump", "air", airborne), p.fromFile("fall", "air", airborne)
	jump = orMade(cmp.Or(jump, fall), func() *motion { return still(r.tucked(standing)).described("standing with its knees drawn up") })
	p.set(sim.Standing, "jump", jump, sim.Rising)
	p.set(sim.Standing, "fall", cmp.Or(fall, jump), sim.Falling)

	swim := p.fromFile("swim", "swim", func(m *motion) *motion { // with the head where the eye is
		m = r.asLoop(m)
		return m.moved(r.headCentre(standing).Sub(m.mean(r.headCentre)))
	})
	climb := p.fromFile("climb", "climb", func(m *motion) *motion { return r.asGait(m, up) })
	p.set(sim.Standing, "swim", cmp.Or(swim, p.byKey["fall"]), sim.Swimming)
	p.set(sim.Standing, "climb", cmp.Or(climb, p.byKey["walk"]), sim.Climbing)

	death := p.fromFile("death", "death", func(m *motion) *motion {
		m.timing = sim.Once
		m.unbent = true
		return m
	})
	p.set(sim.Standing, "death", orMade(death, func() *motion { return r.collapse(standing, r.onItsBack()) }), sim.Dying)
}

func (p *plan) planStates(states []string) {
	for i := range sim.Motion(sim.MaxStates) {
		p.set(sim.Standing, "", p.byKey["idle"], sim.FirstStateMotion+i)
	}
	for i, state := range states {
		if slices.Contains(ClipKeys(), state) { // so the key is the motion's
			continue
		}
		if m := p.fromFile(state, "action", p.rig.asAction); m != nil {
			p.set(sim.Standing, state, m, sim.FirstStateMotion+sim.Motion(i))
			p.stateClips |= 1 << i
			p.keys = append(p.keys, state)
		}
	}
}

// setLowStance has a stance play one motion at rest and in the air, and another on the move.
func (p *plan) setLowStance(stance sim.Stance, restKey string, rest *motion, moveKey string, move *motion) {
	p.set(stance, restKey, rest, sim.Idle, sim.Rising, sim.Falling)
	p.set(stance, moveKey, move, sim.Walking, sim.Jogging, sim.Sprinting, sim.StrafingLeft, sim.StrafingRight)
	p.set(stance, "", move.reversed(), sim.Backing)
}

func (p *plan) planCrouch(height float64) {
	r := p.rig
	// An aiming chest is more upright than a crouch's own, so it is bent down again to the clip's height.
	armed := func(m *motion) *motion {
		if p.aim == nil {
			return m
		}
		return r.stooped(p.armed(m), max(height, r.topOf(m)))
	}
	idle := p.fromFile("crouch", "crouch", func(m *motion) *motion { return armed(r.asLoop(m)) })
	walk := p.fromFile("crouch_walk", "crouch walk", func(m *motion) *motion { return armed(r.asGait(m, ahead)) })
	idle = orMade(idle, func() *motion { return r.crouched(p.byKey["idle"].held(0), height).described("bent to a crouch") })
	walk = orMade(walk, func() *motion {
		return r.crouched(p.byKey["walk"], max(height, r.topOf(idle))).described("bent to a crouch")
	})
	p.setLowStance(sim.Crouching, "crouch", idle, "crouch_walk", walk)
	p.set(sim.Crouching, "", r.collapse(idle.at(0), p.byKey["death"].at(1)), sim.Dying)
}

func (p *plan) planProne() {
	r := p.rig
	headOverOrigin := func(m *motion) *motion { return m.moved(m.mean(r.headCentre).Flat().Scale(-1)) }
	idle := p.fromFile("prone", "prone", func(m *motion) *motion { return headOverOrigin(r.asLoop(m)) })
	crawl := p.fromFile("crawl", "crawl", func(m *motion) *motion { return headOverOrigin(r.asGait(m, ahead)) })
	aim := p.aim
	if standing := p.byKey["idle"].at(0); aim == nil && r.armsAreRaised(standing) {
		aim = standing
	}
	idle = orMade(idle, func() *motion { return r.madeProne(aim) })
	crawl = orMade(crawl, func() *motion { return r.madeCrawl(aim) })
	p.setLowStance(sim.LyingProne, "prone", idle, "crawl", crawl)
	p.set(sim.LyingProne, "", r.proneDeath(), sim.Dying)
}

// topOf returns the greatest height that a motion has.
func (r *rig) topOf(m *motion) (top float64) {
	for _, p := range m.poses(min(m.intervals, 12)) {
		_, high := r.extent(p, up)
		top = max(top, high)
	}
	return top
}

// armsAreRaised reports whether a pose holds something out in front.
func (r *rig) armsAreRaised(p pose) bool {
	return slices.ContainsFunc(r.arms[:], func(arm limb) bool {
		hand := arm.endOf(p).Sub(p[arm.upper].Pos).Scale(1 / arm.length(p))
		return hand.X > 0.25 && hand.Z > -0.6
	})
}
