package game

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/character"
	"github.com/hindsight/hindsight/sim/geom"
)

// readOverrides reads the keys of [body.character] that override what the importer would guess.
func (c *characterTable) readOverrides() {
	o := &c.options
	c.number("height", &o.Height)
	if c.has("height") {
		within(c.table, "height", o.Height, 0.1, 1000)
	}
	read(c.table, "up", &o.Up, `an axis of the file, such as "+y" or "+z"`, toAxis)
	read(c.table, "facing", &o.Facing, `an axis of the file, such as "+z" or "-z"`, toAxis)
	o.Clips = readNamed(c.table, "clips", "a clip's name in quotes, or false for none", func(value any) (string, bool) {
		name, _ := value.(string)
		return name, name != "" || value == false
	})
	o.Joints = readNamed(c.table, "joints", "a joint's name in quotes", as[string])
	o.Skin = readNamed(c.table, "skin", "true or false; a name with a dot needs quotes", as[bool])
	c.readParts()

	states, _ := listOf(0, as[map[string]any])(c.body.values["state"])
	for _, state := range states[:min(len(states), sim.MaxStates)] {
		name, _ := state["name"].(string)
		o.States = append(o.States, name)
	}
}

func toAxis(value any) (axis character.Axis, ok bool) {
	text, _ := value.(string)
	err := axis.UnmarshalText([]byte(text))
	return axis, err == nil
}

// readNamed reads a table whose keys the importer checks.
func readNamed[T any](parent *table, key, what string, convert func(any) (T, bool)) map[string]T {
	t := parent.sub(key)
	t.ownKeys = true
	named := map[string]T{}
	for _, name := range t.keysInOrder() {
		var value T
		read(t, name, &value, what, convert)
		named[name] = value
	}
	return named
}

func (c *characterTable) readParts() {
	parts := c.sub("parts")
	parts.ownKeys = true
	c.options.Parts = map[string]character.PartChange{}
	for _, name := range parts.keysInOrder() {
		t, kept := parts.feature(name)
		t.ownKeys = true
		change := character.PartChange{Drop: !kept}
		t.positive("radius", &change.Radius)
		t.positive("scale", &change.Scale)
		t.positive("multiplier", &change.Multiplier)
		c.options.Parts[name] = change
	}
}

// positive reads a number for which 0 would stand for a default.
func (t *table) positive(key string, dst *float64) {
	t.number(key, dst)
	if t.has(key) && (*dst <= 0 || *dst > 1000) {
		t.fail(key, "is %v, and must be above 0 and at most 1000", *dst)
	}
}

// jointHitbox is a [[body.hitbox]] on a joint, which awaits the body's character.
type jointHitbox struct {
	table *table
	box   character.Hitbox
}

// readJointHitbox reads a hitbox if it has a joint, and reports whether it has.
func (f *file) readJointHitbox(t *table, h *sim.Hitbox, what string, segment func(any) (geom.Segment, bool)) bool {
	var box character.Hitbox
	t.text("joint", &box.Joint)
	t.flag("added", &box.Added)
	if !t.has("joint") {
		t.requireEffect(false, "with a joint", "added")
		return false
	}
	t.name("part", &box.Part)
	t.positive("radius", &box.Radius)
	t.positive("multiplier", &box.Multiplier)
	var at geom.Segment
	read(t, "at", &at, what, segment)
	if t.has("at") {
		box.At = &at
	}
	t.depends = ", with a joint,"
	h.Follows = sim.FollowsJoint
	f.jointHitboxes = append(f.jointHitboxes, jointHitbox{t, box})
	return true
}

func (f *file) takeJointHitboxes(c *characterTable) {
	for _, own := range f.jointHitboxes {
		c.options.Hitboxes = append(c.options.Hitboxes, own.box)
		c.hitboxes = append(c.hitboxes, own.table)
	}
	f.jointHitboxes = nil
}
