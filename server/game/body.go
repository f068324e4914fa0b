package game

import (
	"maps"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// readBodies gives a file that lists no body the default one. A table such as [[body.state]]
// with no [[body]] above it is then that body's.
func (f *file) readBodies(root *table) {
	kinds := &f.cfg.Game.Kinds
	values := map[string]any{"name": "soldier"}
	if own, isTable := root.values["body"].(map[string]any); isTable && own["name"] == nil {
		root.known = append(root.known, "body")
		maps.Copy(values, own)
	} else {
		tables(root, "body", kinds, f.readBody)
	}
	if len(*kinds) == 0 {
		*kinds = make([]sim.Kind, 1)
		f.readBody(f.doc.table(".body", values), &(*kinds)[0])
	}
}

func (f *file) readBody(t *table, k *sim.Kind) {
	k.Health = 100
	t.require("name")
	t.name("name", &k.Name)
	f.onlyBinary(t, "crouched_eye", "crouched_pivot", "movement", "mover", "numbers", "state", "armour", "overheal")
	integer(t, "health", &k.Health)

	w := sim.DefaultWalker()
	movement := t.sub("movement")
	f.scales = append(f.scales, readCapsule(movement, &w, t.has("hitbox") && !t.has("character")))
	readMovement(movement, &w)
	k.Mover = w.Spec()
	walker := k.Mover.Name
	t.name("mover", &k.Mover.Name)
	walks := k.Mover.Name == walker
	t.requireEffect(!walks, "for a game's own mover", "numbers")

	k.Shape = sim.HumanoidOf(sim.Heights{Standing: w.Height, Crouched: w.CrouchHeight})
	k.Shape.Radius = w.Radius
	switch {
	case walks:
	case t.has("movement"): // its mover wraps the walker
		k.Movement = k.Mover.Numbers
		k.Mover.Numbers = nil
	default:
		k.Mover.Numbers = nil
		k.Shape.Radius = 0
	}
	t.locate("movement", &k.Movement)
	read(t, "numbers", &k.Mover.Numbers, "a list of numbers", listOf(0, toNumber))

	t.number("eye", &k.Shape.Eye.Standing)
	t.number("crouched_eye", &k.Shape.Eye.Crouched)
	t.between("pivot", &k.Shape.Pivot.Standing, -1000, 1000)
	t.between("crouched_pivot", &k.Shape.Pivot.Crouched, -1000, 1000)
	tables(t, "hitbox", &k.Shape.Hitboxes, f.readHitbox)
	f.readCharacter(t, k)
	f.readStances(t, k)
	f.readStates(t, k)
	readVitals(t, &k.Vitals)
	f.readUnit(t)
}

// readVitals refuses a 0 wherever Vitals would take that for a default.
func readVitals(body *table, v *sim.Vitals) {
	aboveZero := func(t *table, key string, value float64) {
		if t.has(key) && value <= 0 {
			t.fail(key, "must be above 0")
		}
	}
	armour := body.sub("armour")
	integer(armour, "max", &v.MaxArmour)
	aboveZero(armour, "max", float64(v.MaxArmour))
	integer(armour, "start", &v.SpawnArmour)
	armour.number("absorbs", &v.Absorbs)
	aboveZero(armour, "absorbs", v.Absorbs)

	overheal := body.sub("overheal")
	integer(overheal, "max", &v.MaxOverheal)
	aboveZero(overheal, "max", float64(v.MaxOverheal))
	integer(overheal, "decay", &v.OverhealDecay)
}

func (f *file) readHitbox(t *table, h *sim.Hitbox) {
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

	if f.readJointHitbox(t, h, what, segment) {
		return
	}
	t.require("part", "radius", "at")
	f.onlyBinary(t, "crouched", "prone")
	t.name("part", &h.Part)
	choice(t, "follows", &h.Follows, "facing", "yaw", "aim")
	t.number("radius", &h.Radius)
	read(t, "at", &h.Standing, what, segment)
	h.Crouched = h.Standing
	read(t, "crouched", &h.Crouched, what, segment)
	read(t, "prone", &h.Prone, what, segment)
	t.number("multiplier", &h.Multiplier)
	if t.has("multiplier") && h.Multiplier <= 0 {
		t.fail("multiplier", "must be above 0")
	}
}

func readMovement(t *table, w *sim.Walker) {
	const most = 10_000
	t.between("speed", &w.Speed, 0, most)
	// By default a sprint is never slower than a run, nor a crouch faster.
	w.SprintSpeed = max(w.SprintSpeed, w.Speed)
	w.CrouchSpeed = min(w.CrouchSpeed, w.Speed)
	t.between("sprint_speed", &w.SprintSpeed, 0, most)
	t.between("crouch_speed", &w.CrouchSpeed, 0, most)
	t.between("acceleration", &w.Accel, 0, most)
	t.between("air_acceleration", &w.AirAccel, 0, most)
	t.between("friction", &w.Friction, 0, most)
	t.between("gravity", &w.Gravity, 0, most)
	t.between("fall_speed", &w.FallSpeed, 0, most)
	t.between("jump_height", &w.JumpHeight, 0, most)
	t.between("step_height", &w.StepHeight, 0, most)
	t.radians("max_slope", &w.MaxSlope, 60)
	t.radians("turn_speed", &w.TurnSpeed, 50_000)
	t.radians("max_twist", &w.MaxTwist, 179)
	crouch := time.Duration(w.CrouchTime * float64(time.Second))
	t.duration("crouch_time", &crouch)
	within(t, "crouch_time", crouch, 0, time.Minute)
	w.CrouchTime = crouch.Seconds()
}

// readCapsule reads the walker's size, and returns what its defaults were scaled by.
// The radius and the crouch height keep their proportion to the height, as far as the one
// of them that the file gives allows, so that the capsule holds the default hitboxes.
// A body with hitboxes of its own keeps a person's, if they fit it.
func readCapsule(t *table, w *sim.Walker, ownHitboxes bool) (scale float64) {
	const minRadius = 0.05
	person := *w
	t.between("radius", &w.Radius, minRadius, 500)
	t.between("height", &w.Height, 0.1, 1000)
	t.between("crouch_height", &w.CrouchHeight, 0.1, 1000)

	if ownHitboxes && 2*w.Radius <= w.CrouchHeight && w.CrouchHeight <= w.Height {
		return 1
	}
	scale = w.Height / person.Height
	if !t.has("radius") {
		w.Radius = max(person.Radius*scale, minRadius)
		if t.has("crouch_height") {
			w.Radius = min(w.Radius, w.CrouchHeight/2)
		}
	}
	if !t.has("crouch_height") {
		w.CrouchHeight = max(person.CrouchHeight*scale, 2*w.Radius)
	}
	switch {
	case 2*w.Radius > w.Height && t.has("radius"):
		t.fail("radius", "is %v, and must be at most half the height (%v)", w.Radius, w.Height)
	case w.CrouchHeight < 2*w.Radius || w.CrouchHeight > w.Height:
		t.fail("crouch_height", "is %v, and must be from twice the radius (%.4g) to the height (%v)", w.CrouchHeight, 2*w.Radius, w.Height)
	}
	return scale
}
