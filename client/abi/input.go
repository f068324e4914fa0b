package abi

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// This file reads what a host hands the core.

// ReadAim returns the aim of a yaw and a pitch in radians. It goes no further than straight up or down.
func ReadAim(yaw, pitch float64) geom.Aim {
	return geom.Aim{Yaw: geom.Radians(yaw), Pitch: geom.Radians(min(max(pitch, -math.Pi/2), math.Pi/2))}
}

var errPoseLayout = errors.New("a pose is 13 numbers of 8 bytes, or 18 if the 13th says that an animation follows")

// ReadPose reads a pose as [Numbers] wrote it, from the bytes of its numbers, least significant first.
func ReadPose(input []byte) (sim.Pose, error) {
	r := numberReader{rest: input}
	pose := sim.Pose{
		Pos:    geom.Vec3{X: r.next(), Y: r.next(), Z: r.next()},
		Facing: geom.Quat{X: r.next(), Y: r.next(), Z: r.next(), W: r.next()},
		Aim:    ReadAim(r.next(), r.next()),
		Crouch: r.next(),
		Prone:  r.next(),
		Lean:   r.next(),
	}
	if r.next() != 0 {
		pose.Animation = sim.AnimationPose{
			Motion:      sim.Motion(r.next()),
			Previous:    sim.Motion(r.next()),
			Stride:      float32(r.next()),
			Age:         float32(r.next()),
			PreviousAge: float32(r.next()),
		}
	}
	if r.short || len(r.rest) > 0 {
		return sim.Pose{}, errPoseLayout
	}
	return pose, nil
}

type numberReader struct {
	rest  []byte
	short bool // it was asked for more than it had
}

// next is not inlined, since a copy for each number would make the core larger.
//
//go:noinline
func (r *numberReader) next() float64 {
	const size = 8
	if len(r.rest) < size {
		r.short = true
		return 0
	}
	number := math.Float64frombits(binary.LittleEndian.Uint64(r.rest))
	r.rest = r.rest[size:]
	return number
}
