package game

import (
	"cmp"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/nav"
)

func (f *file) readBody(t *table, k *sim.Kind) {
	k.Health, k.Shape = 100, sim.Humanoid()
	t.need("name")
	t.text("name", &k.Name)
	whole(t, "health", &k.Health)
	t.number("eye", &k.Shape.Eye.Standing)
	t.number("crouched_eye", &k.Shape.Eye.Crouched)
	t.number("pivot", &k.Shape.Pivot.Standing)
	t.number("crouched_pivot", &k.Shape.Pivot.Crouched)
	tables(t, "hitbox", &k.Shape.Hitboxes, readHitbox)

	w := sim.DefaultWalker()
	readMovement(t.sub("movement"), &w)
	k.Mover = w.Spec()
	walker := k.Mover.Name
	t.text("mover", &k.Mover.Name)
	walks := k.Mover.Name == walker
	t.only(walks, "for the walker", "movement")
	t.only(!walks, "for a game's own mover", "numbers")

	var agent nav.Agent
	if walks {
		if _, err := sim.Movers(nil).New(k.Mover); err != nil {
			t.fail("movement", "%v", err)
		}
		k.Shape.Radius, k.Shape.Height = w.Radius, sim.Heights{Standing: w.Height, Crouched: w.CrouchHeight}
		agent = nav.Agent{Radius: w.Radius, Height: w.Height, Step: w.StepHeight, Jump: cmp.Or(w.JumpHeight, -1), MaxSlope: geom.Radians(w.MaxSlope)}
	} else {
		k.Mover.Numbers, k.Shape.Radius = nil, 0
	}
	read(t, "numbers", &k.Mover.Numbers, "a list of numbers", listOf(0, toNumber))
	f.agents = append(f.agents, agent)
}

func readHitbox(t *table, h *sim.Hitbox) {
	segment := func(value any) (geom.Segment, bool) {
		if centre, ok := toVector(value); ok {
			return geom.Segment{A: centre, B: centre}, true
		}
		if ends, ok := listOf(2, toVector)(value); ok {
			return geom.Segment{A: ends[0], B: ends[1]}, true
		}
		return geom.Segment{}, false
	}
	const what = "a sphere's centre [x, y, z], or a capsule's ends [[x, y, z], [x, y, z]]"

	t.need("part", "radius", "at")
	t.text("part", &h.Part)
	choice(t, "follows", &h.Follows, "facing", "yaw", "aim")
	t.number("radius", &h.Radius)
	read(t, "at", &h.Standing, what, segment)
	h.Crouched = h.Standing
	read(t, "crouched", &h.Crouched, what, segment)
}

func readMovement(t *table, w *sim.Walker) {
	for _, n := range []struct {
		key   string
		value *float64
	}{
		{"radius", &w.Radius}, {"height", &w.Height}, {"crouch_height", &w.CrouchHeight},
		{"speed", &w.Speed}, {"sprint_speed", &w.SprintSpeed}, {"crouch_speed", &w.CrouchSpeed},
		{"acceleration", &w.Accel}, {"air_acceleration", &w.AirAccel}, {"friction", &w.Friction},
		{"gravity", &w.Gravity}, {"fall_speed", &w.FallSpeed}, {"jump_height", &w.JumpHeight}, {"step_height", &w.StepHeight},
	} {
		if t.number(n.key, n.value); *n.value < 0 || *n.value > 10_000 {
			t.fail(n.key, "must be from 0 to 10000")
		}
	}
	t.radians("max_slope", &w.MaxSlope)
	t.radians("turn_speed", &w.TurnSpeed)
	t.radians("max_twist", &w.MaxTwist)
	crouch := time.Duration(w.CrouchTime * float64(time.Second))
	t.duration("crouch_time", &crouch)
	w.CrouchTime = crouch.Seconds()
}
