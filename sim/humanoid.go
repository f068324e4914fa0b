package sim

import "github.com/hindsight/hindsight/sim/geom"

// Humanoid returns the shape of a person who is 1.8 m tall, 1.2 m crouched, and
// holds a rifle. Its parts are head, torso, arms and legs. It fits the capsule
// of [DefaultWalker], so that nothing of it shows through a wall.
func Humanoid() Shape {
	line := func(ax, ay, az, bx, by, bz float64) geom.Segment {
		return geom.Segment{A: geom.Vec3{X: ax, Y: ay, Z: az}, B: geom.Vec3{X: bx, Y: by, Z: bz}}
	}
	box := func(part string, follows Follows, radius float64, standing, crouched geom.Segment) Hitbox {
		return Hitbox{Part: part, Follows: follows, Radius: radius, Standing: standing, Crouched: crouched, Multiplier: 1}
	}
	return Shape{
		Eye:    Heights{Standing: 1.66, Crouched: 1.06},
		Pivot:  Heights{Standing: 1.46, Crouched: 0.86},
		Radius: 0.35,
		Height: Heights{Standing: 1.8, Crouched: 1.2},
		Hitboxes: []Hitbox{
			box("head", FollowsAim, 0.115, line(0.01, 0, 1.62, 0.01, 0, 1.68), line(0.01, 0, 1.02, 0.01, 0, 1.08)),
			box("torso", FollowsYaw, 0.18, line(0, 0, 1.02, 0, 0, 1.33), line(-0.1, 0, 0.48, 0, 0, 0.73)),
			box("arms", FollowsAim, 0.06, line(0, 0.23, 1.4, 0.25, 0.08, 1.35), line(0, 0.23, 0.8, 0.25, 0.08, 0.75)),
			box("arms", FollowsAim, 0.06, line(0, -0.23, 1.4, 0.2, -0.12, 1.31), line(0, -0.23, 0.8, 0.2, -0.12, 0.71)),
			box("legs", FollowsFacing, 0.1, line(0, 0.1, 0.88, 0, 0.13, 0.1), line(0.17, 0.14, 0.44, -0.05, 0.14, 0.1)),
			box("legs", FollowsFacing, 0.1, line(0, -0.1, 0.88, 0, -0.13, 0.1), line(0.17, -0.14, 0.44, -0.05, -0.14, 0.1)),
		},
	}
}

// HumanoidOf returns the shape of [Humanoid] for a body of other heights. It is
// scaled evenly to the standing height, and bends as far as the crouched one takes.
func HumanoidOf(height Heights) Shape {
	s := Humanoid()
	scale := height.Standing / s.Height.Standing

	// A crouch that is deeper or shallower than in proportion moves the head by the
	// whole difference, the feet not at all, and the rest by its share.
	const ankle, crown = 0.1, 1.08 // the lowest and highest ends of the crouched hitboxes
	difference := height.Crouched - float64(s.Height.Crouched*scale)
	stretch := max(difference/(crown-ankle), -scale)
	crouched := func(z float64) float64 { return float64(z*scale) + float64((z-ankle)*stretch) }
	crouchedPoint := func(p geom.Vec3) geom.Vec3 { return p.Flat().Scale(scale).Up(crouched(p.Z)) }

	s.Eye = Heights{Standing: s.Eye.Standing * scale, Crouched: crouched(s.Eye.Crouched)}
	s.Pivot = Heights{Standing: s.Pivot.Standing * scale, Crouched: crouched(s.Pivot.Crouched)}
	s.Radius *= scale
	s.Height = height
	for i := range s.Hitboxes {
		box := &s.Hitboxes[i]
		box.Radius *= scale
		box.Standing = geom.Segment{A: box.Standing.A.Scale(scale), B: box.Standing.B.Scale(scale)}
		box.Crouched = geom.Segment{A: crouchedPoint(box.Crouched.A), B: crouchedPoint(box.Crouched.B)}
	}
	return s
}
