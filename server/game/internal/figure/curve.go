package main

import (
	"math"

	"github.com/hindsight/hindsight/sim/geom"
)

func at(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

// turned returns a rotation from degrees. Yaw turns to the left, pitch leans back, and roll leans to the right.
func turned(yaw, pitch, roll float64) geom.Quat {
	return geom.Euler{Yaw: geom.Degrees(yaw), Pitch: geom.Degrees(pitch), Roll: geom.Degrees(roll)}.Quat()
}

// fromAxes returns the rotation that takes +X and +Z to two unit vectors at right angles.
func fromAxes(x, z geom.Vec3) geom.Quat {
	aim := geom.AimAlong(x)
	level := geom.Euler{Yaw: aim.Yaw, Pitch: aim.Pitch}
	up := level.Quat().Inverse().Rotate(z)
	level.Roll = geom.Atan2(-up.Y, up.Z)
	return level.Quat()
}

// wave is a cosine that has its crest at the phase 0, and repeats at 1.
func wave(phase, amplitude float64) float64 {
	_, cos := geom.Degrees(float64(360 * phase)).SinCos()
	return float64(amplitude * cos)
}

// twice returns the phase of what happens two times in a cycle.
func twice(phase float64) float64 { return phase + phase }

func wrap(phase float64) float64 { return phase - math.Floor(phase) }

// hermite goes from one value to another as t goes from 0 to 1, with a given slope at each end.
func hermite(t, from, to, fromSlope, toSlope float64) float64 {
	second := from + float64(fromSlope/3)
	third := to - float64(toSlope/3)
	middle := geom.Lerp(second, third, t)
	return geom.Lerp(geom.Lerp(geom.Lerp(from, second, t), middle, t), geom.Lerp(middle, geom.Lerp(third, to, t), t), t)
}

// curve passes smoothly through evenly spaced keys as t goes from 0 to 1. It is level
// at a key that is a peak or equals a neighbour, so that a pose can be held.
func curve(t float64, keys ...float64) float64 {
	last := len(keys) - 1
	slope := func(i int) float64 {
		before, after := keys[i]-keys[max(i-1, 0)], keys[min(i+1, last)]-keys[i]
		switch {
		case i == 0 || i == last:
			return before + after
		case before*after <= 0:
			return 0
		}
		return float64(2*before*after) / (before + after)
	}
	position := float64(t * float64(last))
	i := min(int(position), last-1)
	return hermite(position-float64(i), keys[i], keys[i+1], slope(i), slope(i+1))
}

// path is a curve through points.
func path(t float64, keys ...geom.Vec3) geom.Vec3 {
	var x, y, z []float64
	for _, key := range keys {
		x = append(x, key.X)
		y = append(y, key.Y)
		z = append(z, key.Z)
	}
	return at(curve(t, x...), curve(t, y...), curve(t, z...))
}
