package game

import (
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// checkBodies warns of bodies that can be played but cannot be what their author meant.
func (f *file) checkBodies(played *levelFile) {
	for i := range f.cfg.Game.Kinds {
		kind := uint8(i)
		if f.walker(kind) == nil {
			f.checkOwnBody(&f.cfg.Game.Kinds[kind].Shape)
			continue
		}
		f.checkEyes(&f.cfg.Game.Kinds[kind].Shape)
		f.checkHitboxes(&f.cfg.Game.Kinds[kind].Shape)
		f.checkHeight(&f.cfg.Game.Kinds[kind], played)
	}
	f.checkMuzzles()
}

// unitAdvice names the unit in which a length would be about what it should be, if there is one.
func unitAdvice(length, expected float64) (advice string, ok bool) {
	for _, unit := range []struct {
		name     string
		perMetre float64
	}{{"centimetres", 100}, {"millimetres", 1000}, {"inches", 39.37}} {
		if ratio := length / unit.perMetre / expected; ratio > 0.6 && ratio < 1.4 {
			return fmt.Sprintf("it looks to be in %s, so divide by %v to get metres", unit.name, unit.perMetre), true
		}
	}
	return "", false
}

func (f *file) checkEyes(shape *sim.Shape) {
	const leeway = 1.1
	check := func(eye *float64, height float64, key string) {
		if *eye >= 0 && *eye <= leeway*height {
			return
		}
		advice, ok := unitAdvice(*eye, height)
		if !ok {
			advice = "leave it out to have it follow the body, or set movement." + key
		}
		f.warnAtField(eye, "is %v m above the feet, outside a body that is %.4g m tall: %s", *eye, height, advice)
	}
	check(&shape.Eye.Standing, shape.Height.Standing, "height")
	check(&shape.Eye.Crouched, shape.Height.Crouched, "crouch_height")
}

// checkHitboxes gives one warning for a walker, since its hitboxes mostly share their mistake.
func (f *file) checkHitboxes(shape *sim.Shape) {
	height := shape.Height.Standing
	body := geom.Upright(geom.Vec3{}, shape.Radius, height)
	for _, crouch := range []float64{0, 1} {
		boxes := shape.Place(nil, sim.Body{Crouch: crouch}.Pose())
		i := firstOutside(boxes, body)
		if i < 0 {
			continue
		}
		box := &shape.Hitboxes[i]
		field := &box.Standing
		if crouch == 1 {
			field = &box.Crouched
		}
		f.warnAtField(field, "the hitbox %q, %.4g m in radius and %.4g m up, is outside a body that is %.4g m tall: %s",
			box.Part, box.Radius, boxes[i].A.Lerp(boxes[i].B, 0.5).Z, height, hitboxAdvice(boxes, boxes[i], body))
		return
	}
	if top := boundsOf(standing(shape)).Max.Z; top < height/10 {
		f.warnAtField(&shape.Hitboxes,
			"they end %.4g m up a body that is %.4g m tall: give movement.height and the hitboxes in metres", top, height)
	}
}

// firstOutside returns the index of a hitbox that sticks out of a body by more than
// the body's height, or floats free of it and of the hitboxes on it. Else it returns -1.
func firstOutside(boxes []geom.Capsule, body geom.Capsule) int {
	height := body.Bounds().Max.Z
	gap := func(a, b geom.Capsule) float64 { return a.Gap(geom.Triangle{A: b.A, B: b.B, C: b.B}) - b.Radius }
	attached := make([]bool, len(boxes))
	for queue := []geom.Capsule{body}; len(queue) > 0; queue = queue[1:] {
		for i, box := range boxes {
			if !attached[i] && gap(box, queue[0]) <= height/10 {
				attached[i] = true
				queue = append(queue, box)
			}
		}
	}
	around := body.Bounds().Grow(height)
	for i, box := range boxes {
		if !attached[i] || around.With(box.Bounds().Min).With(box.Bounds().Max) != around {
			return i
		}
	}
	return -1
}

func hitboxAdvice(boxes []geom.Capsule, outside, body geom.Capsule) string {
	height := body.Bounds().Max.Z
	top := boundsOf(boxes).Max.Z
	if advice, ok := unitAdvice(top, height); ok {
		return advice
	}
	upright := func(p geom.Vec3) geom.Vec3 { return geom.FromYUp(p.X, p.Y, p.Z) }
	turned := geom.Capsule{Segment: geom.Segment{A: upright(outside.A), B: upright(outside.B)}, Radius: outside.Radius}
	if firstOutside([]geom.Capsule{turned}, body) < 0 {
		return "it looks Y-up, so put its height last in [x, y, z]"
	}
	return "give it in metres from the feet, or set movement.height and movement.radius to hold it"
}

// checkOwnBody is for a body that has no capsule to compare with, and may be a ship.
// Only hitboxes that are a person's in smaller units show a mistake, beside a person's eye.
func (f *file) checkOwnBody(shape *sim.Shape) {
	person := sim.Humanoid()
	bounds := boundsOf(standing(shape))
	size := bounds.Max.Sub(bounds.Min)
	advice, ok := unitAdvice(bounds.Max.Z, person.Height.Standing)
	if ok && shape.Eye.Standing == person.Eye.Standing && max(size.X, size.Y) < bounds.Max.Z {
		f.warnAtField(&shape.Hitboxes, "they end %.4g m up, and the eye is at %v m: %s", bounds.Max.Z, shape.Eye.Standing, advice)
	}
}

func (f *file) checkHeight(kind *sim.Kind, played *levelFile) {
	height := kind.Shape.Height.Standing
	size := played.level.Bounds().Max.Sub(played.level.Bounds().Min)
	width := max(size.X, size.Y)
	if advice, ok := unitAdvice(height, sim.DefaultWalker().Height); ok && height > width/2 {
		f.warnAtField(&kind.Name, "%q has a height of %v m, in a level %.4g m across: %s", kind.Name, height, width, advice)
	}
}

// checkMuzzles warns of a muzzle that is wrong for every body, where all are walkers.
func (f *file) checkMuzzles() {
	g := &f.cfg.Game
	for kind := range g.Kinds {
		if f.walker(uint8(kind)) == nil {
			return
		}
	}
	for i := range g.Weapons {
		w := &g.Weapons[i]
		inReach := func(k sim.Kind) bool { return w.Muzzle.Len() <= max(3*k.Shape.Height.Standing, 3) }
		aboveFeet := func(k sim.Kind) bool { return k.Shape.Eye.Standing+w.Muzzle.Z >= 0 }
		switch {
		case g.Physics.Perspective == sim.FirstPerson && !w.FromMuzzle:
		case !slices.ContainsFunc(g.Kinds, inReach):
			f.warnAtField(&w.Muzzle, "is %.4g m from the eye, far outside the body: give it in metres, from the eye", w.Muzzle.Len())
		case !slices.ContainsFunc(g.Kinds, aboveFeet):
			f.warnAtField(&w.Muzzle, "is %v m below the eye, and so in the floor: raise it to suit the body's height", -w.Muzzle.Z)
		}
	}
}
