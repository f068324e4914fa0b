package character

import (
	"cmp"
	"maps"
	"math"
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
	const mostNameless = 100
	// If no idle or gait is named in words that are known here, the names may be in another language.
	foreign := !slices.ContainsFunc([]string{"idle", "walk", "run", "sprint"}, func(key string) bool { return c.by[key] == byName })
	for _, other := range library.clips {
		unused := !slices.Contains(slices.Collect(maps.Values(c.clips)), other)
		saysNothing := len(other.words) == 0 || (foreign && !tellingWords.hasAny(other.words))
		if saysNothing && unused && len(c.nameless) < mostNameless {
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
// Of several idles it takes the one whose hands are lowest.
func (c *choice) guessByMovement(r *rig) {
	const runFrom = 1.3 // heights a second

	var idle *clip
	lowest := math.Inf(1)
	for _, other := range c.nameless {
		m := r.play(other)
		poses := r.inPlace(m).poses(16)
		if slices.ContainsFunc(poses, func(p pose) bool { return !r.isUpright(p) }) {
			continue
		}
		if !r.feetPass(poses) {
			if hands := r.arms[0].endOf(poses[0]).Z + r.arms[1].endOf(poses[0]).Z; hands < lowest && r.isRestful(poses) {
				idle, lowest = other, hands
			}
		} else if gait := r.asGait(m, ahead); gait.stride > runFrom*r.height*gait.duration {
			c.take("run", other, byMovement)
		} else if gait.stride > 0 {
			c.take("walk", other, byMovement)
		}
	}
	c.take("idle", idle, byMovement)
}

func (r *rig) isUpright(p pose) bool {
	return r.upOf(p).Z > 0.8 && r.headCentre(p).Z > 0.8*r.headCentre(r.rest).Z
}

// feetPass reports whether each foot takes the lead for about half of some poses, while the hips face ahead.
func (r *rig) feetPass(poses []pose) bool {
	var leads [2]int
	least := 0.15 * r.legs[0].length(r.rest)
	for _, p := range poses {
		if p[r.legs[0].upper].Pos.Sub(p[r.legs[1].upper].Pos).Unit().Y < 0.85 {
			return false
		}
		switch lead := r.legs[0].endOf(p).X - r.legs[1].endOf(p).X; {
		case lead > least:
			leads[0]++
		case lead < -least:
			leads[1]++
		}
	}
	return min(leads[0], leads[1]) >= len(poses)/4
}

// isRestful reports whether some poses hardly differ, and are not a rest pose with its arms spread.
func (r *rig) isRestful(poses []pose) bool {
	first, arm := poses[0], &r.arms[0]
	isSpread := arm.endOf(first).Y-first[arm.upper].Pos.Y > 0.85*arm.length(first)
	return !isSpread && !slices.ContainsFunc(poses, func(p pose) bool { return r.apart(first, p) > 0.12*r.height })
}
