package character

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// Hitbox is a game's own capsule on a joint. The first on a joint replaces the one that was fitted
// there, and takes from it whatever it leaves zero.
type Hitbox struct {
	Joint string // a joint's name, or one of [JointKeys]
	Part  string
	// At is its axis in the body's frame, while the character stands idle.
	At         *geom.Segment
	Radius     float64
	Multiplier float64
	// Added keeps the fitted one as well.
	Added bool
}

// PartChange changes some hitboxes. A zero leaves that number as it is.
type PartChange struct {
	Radius     float64 // metres
	Scale      float64 // multiplies the radius
	Multiplier float64
	Drop       bool
}

// nodeOf returns the node of a joint's name or key.
func (r *rig) nodeOf(name string) (int, error) {
	if key := slices.Index(JointKeys(), name); key >= 0 && r.jointOfRole(role(key)) != none {
		return r.joints[r.jointOfRole(role(key))].node, nil
	}
	return r.model.findJoint(name)
}

func (r *rig) jointOfRole(of role) int {
	joints := []int{hips, r.head}
	for _, l := range r.limbs() {
		joints = append(joints, l.upper, l.lower, l.end)
	}
	return joints[of]
}

// addHitboxJoints bakes the joints that a game's own hitboxes are on.
func (r *rig) addHitboxJoints(boxes []Hitbox) error {
	for i, box := range boxes {
		n, err := r.nodeOf(box.Joint)
		switch {
		case err != nil:
			return &OptionError{Option: "hitbox", Index: i, Key: "joint", Problem: err.Error()}
		case r.index(n) != none:
		case len(r.joints) == sim.MaxJoints:
			return &OptionError{Option: "hitbox", Index: i, Key: "joint", Problem: fmt.Sprintf("a character has at most %d joints", sim.MaxJoints)}
		default:
			parent := max(r.above(n), hips)
			r.add(n, parent, r.joints[parent].part)
		}
	}
	return nil
}

// hitboxes returns the fitted ones. They also join the joints' hulls, so that the poses that are
// made keep them out of the floor and under the crouch height.
func (r *rig) hitboxes() []sim.Hitbox {
	boxes := r.fitHitboxes()
	for _, box := range boxes {
		j := &r.joints[box.Joint]
		j.hull = append(j.hull, ball{box.Standing.A, box.Radius}, ball{box.Standing.B, box.Radius})
	}
	return boxes
}

// overrideHitboxes applies a game's own hitboxes, and then its changes.
func (r *rig) overrideHitboxes(boxes []sim.Hitbox, idle pose, options *Options) ([]sim.Hitbox, error) {
	fitted := slices.Clone(boxes)
	replaced := make([]bool, len(boxes))
	for i, own := range options.Hitboxes {
		n, _ := r.nodeOf(own.Joint) // which addHitboxJoints has checked
		j := r.index(n)
		at := slices.IndexFunc(fitted, func(b sim.Hitbox) bool { return int(b.Joint) == j })
		box := sim.Hitbox{Part: r.joints[j].part, Follows: sim.FollowsJoint, Joint: uint8(j), Multiplier: 1}
		if at != none {
			box = fitted[at]
		}
		box.Part = cmp.Or(own.Part, box.Part)
		box.Radius = cmp.Or(own.Radius, box.Radius)
		box.Multiplier = cmp.Or(own.Multiplier, box.Multiplier)
		if own.At != nil {
			box.Standing = geom.Segment{A: toLocal(&idle[j], own.At.A), B: toLocal(&idle[j], own.At.B)}
			box.Crouched = box.Standing
		}
		switch {
		case box.Radius == 0:
			return nil, &OptionError{Option: "hitbox", Index: i, Key: "radius", Problem: "is missing, and no hitbox was fitted to that joint"}
		case at == none || replaced[at] || own.Added:
			boxes = append(boxes, box)
		default:
			boxes[at] = box
			replaced[at] = true
		}
	}
	return r.changeParts(boxes, options.Parts)
}

// changeParts applies the changes of whole parts first, so that those of single joints refine them.
func (r *rig) changeParts(boxes []sim.Hitbox, changes map[string]PartChange) ([]sim.Hitbox, error) {
	var parts, known []string
	for _, box := range boxes {
		parts = append(parts, box.Part)
		known = append(known, r.model.label(r.joints[box.Joint].node))
	}
	keys := slices.Sorted(maps.Keys(changes))
	isJoint := func(key string) bool { return !slices.Contains(parts, key) }
	keys = append(slices.DeleteFunc(slices.Clone(keys), isJoint), slices.DeleteFunc(keys, func(key string) bool { return !isJoint(key) })...)
	dropped := make([]bool, len(boxes))
	for _, key := range keys {
		n, _ := r.nodeOf(key) // none for a part
		change, found := changes[key], false
		for i := range boxes {
			box := &boxes[i]
			if box.Part == key || (isJoint(key) && r.joints[box.Joint].node == n) {
				found = true
				box.Radius = cmp.Or(change.Radius, box.Radius) * cmp.Or(change.Scale, 1)
				box.Multiplier = cmp.Or(change.Multiplier, box.Multiplier)
				dropped[i] = change.Drop
			}
		}
		if !found {
			known = slices.Compact(slices.Sorted(slices.Values(slices.Concat(parts, known, JointKeys()))))
			return nil, &OptionError{Option: "parts", Key: key, Problem: "no hitbox has this part or joint" + nearestNames(key, known)}
		}
	}
	var kept []sim.Hitbox
	for i, box := range boxes {
		if !dropped[i] {
			kept = append(kept, box)
		}
	}
	if len(kept) == 0 {
		return nil, &OptionError{Option: "parts", Problem: "it drops every hitbox"}
	}
	return kept, nil
}
