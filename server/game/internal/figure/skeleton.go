package main

import (
	"math"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// The joints. Those of the limbs are the left ones: see side.of.
const (
	hips = iota
	spine
	chest
	neck
	head
	upperArm
	lowerArm
	hand
	upperLeg
	lowerLeg
	foot
	toes

	jointsPerSide = toes + 1 - upperArm
	jointCount    = upperArm + 2*jointsPerSide
)

// The measures of the skeleton, in metres.
const (
	hipsHeight     = 0.98
	upperArmLength = 0.28
	lowerArmLength = 0.25
	thighLength    = 0.43
	shinLength     = 0.42
	ankleHeight    = 0.09
)

// Points in the frames of joints.
var (
	headCentre = at(0, 0, 0.11)
	palm       = at(0, 0, -0.055)
	ball       = at(0.12, 0, -0.085) // where the toes bend
	heel       = at(-0.07, 0, -ankleHeight)
)

type side int

const (
	left side = iota
	right
)

var sides = [...]side{left, right}

// of returns this side's joint for a left one. A joint of the trunk is the same for both.
func (s side) of(joint int) int {
	if joint < upperArm {
		return joint
	}
	return joint + int(s)*jointsPerSide
}

// mirror takes a point of the left side to this one.
func (s side) mirror(v geom.Vec3) geom.Vec3 { return at(v.X, s.signed(v.Y), v.Z) }

func (s side) signed(n float64) float64 {
	if s == right {
		return -n
	}
	return n
}

// bone is a joint's place in the skeleton. With no rotation, the trunk runs up +Z and a limb down it.
type bone struct {
	name   string
	parent int // -1 for the hips
	offset geom.Vec3
}

var bones = func() []bone {
	all := []bone{
		{"Hips", -1, at(0, 0, hipsHeight)},
		{"Spine", hips, at(0, 0, 0.1)},
		{"Chest", spine, at(0, 0, 0.16)},
		{"Neck", chest, at(0, 0, 0.25)},
		{"Head", neck, at(0, 0, 0.07)},
	}
	for s, name := range [...]string{left: "Left", right: "Right"} {
		for _, b := range []bone{
			{"UpperArm", chest, at(0, 0.205, 0.18)},
			{"LowerArm", upperArm, at(0, 0, -upperArmLength)},
			{"Hand", lowerArm, at(0, 0, -lowerArmLength)},
			{"UpperLeg", hips, at(0, 0.1, -0.04)},
			{"LowerLeg", upperLeg, at(0, 0, -thighLength)},
			{"Foot", lowerLeg, at(0, 0, -shinLength)},
			{"Toes", foot, ball},
		} {
			all = append(all, bone{name + b.name, side(s).of(b.parent), side(s).mirror(b.offset)})
		}
	}
	return all
}()

// pose has every joint in the body's frame. It is built from the trunk outward.
type pose [jointCount]sim.JointPose

// bindPose stands straight, with its arms out and down.
func bindPose() *pose {
	level := turned(0, 0, 0)
	p := trunk(bones[hips].offset, level, level, level)
	for _, s := range sides {
		for joint := upperArm; joint <= hand; joint++ {
			p.turn(s.of(joint), turned(0, 0, s.signed(35)))
		}
		for joint := upperLeg; joint <= toes; joint++ {
			p.turn(s.of(joint), level)
		}
	}
	return p
}

// trunk begins a pose with the hips at a point.
func trunk(pos geom.Vec3, ofHips, ofChest, ofHead geom.Quat) *pose {
	p := &pose{hips: {Pos: pos, Rotation: ofHips}}
	p.turn(spine, ofHips.Lerp(ofChest, 0.5))
	p.turn(chest, ofChest)
	p.turn(neck, ofChest.Lerp(ofHead, 0.4))
	p.turn(head, ofHead)
	return p
}

// trunkUnder begins a pose with the middle of the head at a point, which is how it stays at the player's eye.
func trunkUnder(eye geom.Vec3, ofHips, ofChest, ofHead geom.Quat) *pose {
	return trunk(eye.Sub(trunk(geom.Vec3{}, ofHips, ofChest, ofHead).eye()), ofHips, ofChest, ofHead)
}

func (p *pose) eye() geom.Vec3 { return p[head].Point(headCentre) }

// origin returns where a joint hangs on its parent.
func (p *pose) origin(joint int) geom.Vec3 { return p[bones[joint].parent].Point(bones[joint].offset) }

func (p *pose) turn(joint int, rotation geom.Quat) {
	p[joint] = sim.JointPose{Pos: p.origin(joint), Rotation: rotation}
}

// local returns a joint's rotation relative to its parent.
func (p *pose) local(joint int) geom.Quat {
	if joint == hips {
		return p[hips].Rotation
	}
	return p[bones[joint].parent].Rotation.Inverse().Mul(p[joint].Rotation)
}

// limb is two bones with a hinge between them.
type limb struct {
	joint        int
	upper, lower float64 // lengths
	hinge        float64 // 1 if it points along the bones' +X, as a knee does, and -1 for an elbow
}

// solve is two-bone inverse kinematics: it bends a limb so that its end is at a target,
// or as near as it reaches, and its hinge points toward a pole.
func (p *pose) solve(l limb, target, pole geom.Vec3) {
	root := p.origin(l.joint)
	along := target.Sub(root).Unit()
	distance := min(target.Dist(root), l.upper+l.lower-0.001)
	axis := along.Cross(pole).Unit()

	upperSquared := float64(l.upper * l.upper)
	toHinge := (upperSquared - float64(l.lower*l.lower) + float64(distance*distance)) / float64(2*distance)
	hinge := along.Scale(toHinge).AddScaled(axis.Cross(along), math.Sqrt(max(upperSquared-float64(toHinge*toHinge), 0)))
	for i, direction := range []geom.Vec3{hinge.Unit(), along.Scale(distance).Sub(hinge).Unit()} {
		p.turn(l.joint+i, fromAxes(axis.Cross(direction).Scale(l.hinge), direction.Scale(-1)))
	}
}

// reach puts a palm at a point, with a straight wrist.
func (p *pose) reach(s side, target, elbow geom.Vec3) {
	p.solve(limb{s.of(upperArm), upperArmLength, lowerArmLength + palm.Len(), -1}, target, elbow)
	p.turn(s.of(hand), p[s.of(lowerArm)].Rotation)
}

// gripInHand turns a weapon, whose barrel is its +X, to lie along the right hand.
var gripInHand = turned(0, -90, 0)

// holdRifle puts the right hand round a rifle's grip, and the left under its barrel.
// The elbows point down, and out by a share of that.
func (p *pose) holdRifle(grip sim.JointPose, elbowsOut float64) {
	ofHand := grip.Rotation.Mul(gripInHand.Inverse())
	wrist := grip.Pos.Sub(ofHand.Rotate(palm))
	p.solve(limb{right.of(upperArm), upperArmLength, lowerArmLength, -1}, wrist, at(0, -elbowsOut, -1))
	p.turn(right.of(hand), ofHand)
	p.reach(left, grip.Point(at(0.175, 0.015, 0.02)), at(0, elbowsOut, -1))
}

// step puts a foot over the point where it would stand flat, and turns it by degrees.
// It rolls on its heel or its ball, so that what touches the ground stays in place.
func (p *pose) step(s side, ground geom.Vec3, yaw, pitch float64) {
	flat := sim.JointPose{Pos: ground.Up(ankleHeight), Rotation: turned(yaw, 0, 0)}
	rolled := turned(yaw, pitch, 0)
	pivot := heel
	if pitch < 0 {
		pivot = ball
	}
	p.placeFoot(s, flat.Point(pivot).Sub(rolled.Rotate(pivot)), rolled, flat.Rotation.Rotate(at(1, 0, 0)).Up(kneeLift(p, s, ground)))
	if pitch < 0 {
		const straightAbove = 0.15 // metres
		p.turn(s.of(toes), flat.Rotation.Lerp(rolled, min(ground.Z/straightAbove, 1)))
	}
}

// kneeLift tilts a knee's pole, so that it stays square to a leg that reaches ahead or behind.
func kneeLift(p *pose, s side, ground geom.Vec3) float64 {
	leg := ground.Sub(p.origin(s.of(upperLeg)))
	return leg.Dot(p[hips].Rotation.Rotate(at(1, 0, 0)).Flat())
}

func (p *pose) placeFoot(s side, ankle geom.Vec3, rotation geom.Quat, knee geom.Vec3) {
	p.solve(limb{s.of(upperLeg), thighLength, shinLength, 1}, ankle, knee)
	p.turn(s.of(foot), rotation)
	p.turn(s.of(toes), rotation)
}

// hangFoot puts an ankle at a point, with the foot at some degrees of pitch to its shin.
func (p *pose) hangFoot(s side, ankle, knee geom.Vec3, pitch float64) {
	p.solve(limb{s.of(upperLeg), thighLength, shinLength, 1}, ankle, knee)
	p.placeFoot(s, ankle, p[s.of(lowerLeg)].Rotation.Mul(turned(0, pitch, 0)), knee)
}
