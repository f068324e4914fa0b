package main

import (
	"math"
	"slices"
	"testing"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// skinned returns the vertices in a pose, by the joint that they were modelled on.
func skinned(m *model, p *pose) (points [jointCount][]geom.Vec3) {
	bind := bindPose()
	for _, mesh := range m {
		for _, v := range mesh.vertices {
			by := func(joint int) geom.Vec3 {
				return p[joint].Point(bind[joint].Rotation.Inverse().Rotate(v.pos.Sub(bind[joint].Pos)))
			}
			points[v.joints[0]] = append(points[v.joints[0]], by(v.joints[0]).Lerp(by(v.joints[1]), v.second))
		}
	}
	return points
}

func (c clip) poses() (poses []*pose) {
	for frame := range c.frames + 1 {
		poses = append(poses, c.pose(float64(frame)/float64(c.frames)))
	}
	return poses
}

// most returns the greatest measure of any vertex in a clip, and the name of its joint.
func (c clip) most(m *model, measure func(joint int, point geom.Vec3) float64) (float64, string) {
	most, where := math.Inf(-1), ""
	for _, p := range c.poses() {
		for joint, points := range skinned(m, p) {
			for _, point := range points {
				if n := measure(joint, point); n > most {
					most, where = n, bones[joint].name
				}
			}
		}
	}
	return most, where
}

func (c clip) is(names ...string) bool { return slices.Contains(names, c.name) }

func height(_ int, point geom.Vec3) float64 { return point.Z }

func TestItIsAsTallAsTheDefaultBody(t *testing.T) {
	standing := clip{frames: 1, pose: func(float64) *pose { return bindPose() }}
	if got, _ := standing.most(soldier(), height); math.Abs(got-sim.DefaultWalker().Height) > 1e-6 {
		t.Errorf("it is %.4f m tall", got)
	}
}

func TestTheHeadHoldsTheEye(t *testing.T) {
	const radius = 0.11 // of the helmet
	heights := sim.Humanoid().Eye
	for _, c := range clips() {
		eye := at(0, 0, heights.Standing)
		switch {
		case c.is("death"):
			continue
		case c.is("crouch", "crouch_walk"):
			eye.Z = heights.Crouched
		case c.is("prone", "crawl"):
			eye = proneEye
		}
		for frame, p := range c.poses() {
			if apart := p.eye().Dist(eye); apart > radius {
				t.Errorf("%s, frame %d: the middle of the head is %.3f m from the eye", c.name, frame, apart)
				break
			}
		}
	}
}

// A leg may leave the body's capsule only in a stride, along its way, where there is no wall.
func TestNothingShowsThroughAWallOrOverCover(t *testing.T) {
	body := sim.DefaultWalker()
	m := soldier()
	for _, c := range clips() {
		if c.is("death", "prone", "crawl") {
			continue
		}
		out, where := c.most(m, func(joint int, point geom.Vec3) float64 {
			isLeg := joint >= upperArm && (joint-upperArm)%jointsPerSide >= upperLeg-upperArm
			switch {
			case !isLeg || c.is("idle", "crouch", "jump", "fall", "climb"):
				return point.Flat().Len()
			case c.is("strafe_left", "strafe_right"):
				return math.Abs(point.X)
			}
			return math.Abs(point.Y)
		})
		if out > body.Radius {
			t.Errorf("%s: %s is %.3f m from the axis", c.name, where, out)
		}
		limit := body.Height
		if c.is("crouch", "crouch_walk") {
			limit = body.CrouchHeight
		}
		if top, where := c.most(m, height); top > limit {
			t.Errorf("%s: %s is %.3f m up", c.name, where, top)
		}
	}
}

func TestNothingSinksIntoTheFloor(t *testing.T) {
	m := soldier()
	for _, c := range clips() {
		limit := 0.015
		if c.is("death") {
			limit = 0.09 // it lies on its pack
		}
		if depth, where := c.most(m, func(_ int, point geom.Vec3) float64 { return -point.Z }); depth > limit {
			t.Errorf("%s: %s is %.3f m deep", c.name, where, depth)
		}
	}
}

func TestAFootThatIsDownStaysInPlace(t *testing.T) {
	for i, g := range []gait{walk, run, sprint, back, crouchWalk, strafe(left), strafe(right)} {
		travel := turned(g.heading, 0, 0).Rotate(at(g.stride/gaitFrames, 0, 0))
		if g.backward {
			travel = travel.Scale(-1)
		}
		poses := g.clip("").poses()
		for _, s := range sides {
			planted := 0
			for frame, next := range poses[1:] {
				from, to := poses[frame][s.of(foot)], next[s.of(foot)]
				slip := func(point geom.Vec3) float64 { return to.Point(point).Add(travel).Dist(from.Point(point)) }
				if min(slip(heel), slip(ball)) < 0.005 {
					planted++
				}
			}
			if want := int(g.duty * gaitFrames); planted < want {
				t.Errorf("gait %d, side %d: the foot is planted for %d frames, want %d", i, s, planted, want)
			}
		}
	}
}

func TestLoopsCloseAndNoJointFlips(t *testing.T) {
	apart := func(a, b geom.Quat) float64 {
		return 2 * math.Acos(min(math.Abs(a.Inverse().Mul(b).W), 1)) * 180 / math.Pi
	}
	for _, c := range clips() {
		poses := c.poses()
		for joint, b := range bones {
			if seam := apart(poses[0][joint].Rotation, poses[c.frames][joint].Rotation); seam > 0.1 && !c.is("jump", "death", "dash") {
				t.Errorf("%s: %s ends %.1f° from where it began", c.name, b.name, seam)
			}
			for frame, next := range poses[1:] {
				if turn := apart(poses[frame].local(joint), next.local(joint)); turn > 45 {
					t.Errorf("%s, frame %d: %s turns by %.0f°", c.name, frame, b.name, turn)
				}
			}
		}
	}
}
