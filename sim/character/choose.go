package character

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// choice is the clip of the file for each key that has one.
type choice struct {
	library *clipLibrary
	clips   map[string]*clip
	by      map[string]string // how each was chosen, also for a key that was given none

	nameless []*clip // to be told by how they move
}

func chooseClips(library *clipLibrary, r *rig, options *Options) (*choice, error) {
	c := &choice{library: library, clips: map[string]*clip{}, by: map[string]string{}}
	if err := c.takeGiven(options); err != nil {
		return nil, err
	}
	for _, rule := range clipRules {
		c.take(rule.key, rule.best(library.clips), byName)
	}
	for _, state := range options.States {
		words := clipWords(state)
		same := slices.IndexFunc(library.clips, func(other *clip) bool { return slices.Equal(other.words, words) })
		if same >= 0 && len(words) > 0 && !slices.Contains(ClipKeys(), state) {
			c.take(state, library.clips[same], byName)
		}
	}
	const mostNameless = 16
	for _, other := range library.clips {
		unused := !slices.Contains(slices.Collect(maps.Values(c.clips)), other)
		if other.nameless && unused && len(c.nameless) < mostNameless {
			c.nameless = append(c.nameless, other)
		}
	}
	for _, other := range library.clips { // in the file's order, so that an error is always the same one
		if slices.Contains(c.nameless, other) || slices.Contains(slices.Collect(maps.Values(c.clips)), other) {
			if err := library.load(other, r.wanted); err != nil {
				return nil, err
			}
		}
	}
	c.dropMotionless(r)
	return c, nil
}

func (c *choice) take(key string, found *clip, by string) {
	if c.by[key] == "" && found != nil {
		c.clips[key] = found
		c.by[key] = by
	}
}

func (c *choice) takeGiven(options *Options) error {
	keys := slices.Concat(ClipKeys(), options.States)
	for _, key := range slices.Sorted(maps.Keys(options.Clips)) {
		if !slices.Contains(keys, key) {
			return &OptionError{Option: "clips", Key: key, Problem: "unknown key; the keys are " + strings.Join(keys, ", ")}
		}
		if options.Clips[key] == "" {
			c.by[key] = byOption
			continue
		}
		found, err := c.library.find(options.Clips[key])
		if err != nil {
			return &OptionError{Option: "clips", Key: key, Problem: err.Error()}
		}
		c.take(key, found, byOption)
	}
	return nil
}

// dropMotionless drops the clips that are for something else in the file, such as a weapon or a face.
func (c *choice) dropMotionless(r *rig) {
	for _, key := range slices.Sorted(maps.Keys(c.clips)) {
		if len(c.clips[key].channels) == 0 {
			r.warn("the clip %.80q moves none of its joints, so %s does without", c.clips[key].name, key)
			delete(c.clips, key)
		}
	}
	c.nameless = slices.DeleteFunc(c.nameless, func(other *clip) bool { return len(other.channels) == 0 })
}

// upright returns a clip in which the character stands or walks, or nil.
func (c *choice) upright() *clip {
	return cmp.Or(c.clips["idle"], c.clips["walk"], c.clips["run"], c.clips["sprint"], c.clips["aim"])
}

// guessByMovement tells an idle, a walk and a run among the clips whose names say nothing.
func (c *choice) guessByMovement(r *rig) {
	const (
		runFrom  = 1.3  // heights a second
		restless = 0.12 // of the height
	)
	for _, other := range c.nameless {
		m := r.play(other)
		first := m.at(0)
		stands := r.upOf(first).Z > 0.85
		moved := 0.0
		for _, p := range m.poses(16) {
			moved = max(moved, r.apart(first, p))
			stands = stands && r.headCentre(p).Z-r.legs[0].endOf(p).Z > 0.45*r.height
		}
		gait := r.asGait(m, ahead)
		switch {
		case !stands:
		case gait.steps && gait.stride/gait.duration > runFrom*r.height:
			c.take("run", other, byMovement)
		case gait.steps:
			c.take("walk", other, byMovement)
		case moved < restless*r.height && other.end > other.start:
			c.take("idle", other, byMovement)
		}
	}
}
