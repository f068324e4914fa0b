package game

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/hindsight/hindsight/server/internal/terminal"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/character"
)

// maxCharacters bounds the time that a game takes to load. Fewer than that fit a welcome.
const maxCharacters = 24

// bake returns a body's character. Bodies with the same file and options share one, so it is sent once.
func (f *file) bake(c *characterTable) (*character.Result, error) {
	for _, baked := range f.characters {
		if baked.source.Path == c.source.Path && reflect.DeepEqual(baked.options, c.options) {
			return baked.result, nil
		}
	}
	if len(f.characters) == maxCharacters {
		return nil, fmt.Errorf("a game has at most %d different characters", maxCharacters)
	}
	result, err := bakeCharacter(c.source, c.options)
	if err != nil {
		return nil, err
	}
	for _, other := range f.characters { // which may differ only in its hitboxes
		if reflect.DeepEqual(other.result.Character, result.Character) {
			result.Character = other.result.Character
		}
	}
	f.characters = append(f.characters, bakedCharacter{c.source, c.options, result})
	return result, nil
}

// checkCharacter passes on the importer's warnings, and warns where the model and the capsule that moves it disagree.
func (f *file) checkCharacter(c *characterTable, k *sim.Kind, result *character.Result) {
	const leeway = 1.1

	warn := func(problem string) {
		line := terminal.Escape(fmt.Sprintf("character %q: %s", c.source.Path, problem))
		if !c.given {
			line = f.doc.errorAt(c.path, problem).Error()
		}
		if !slices.Contains(f.cfg.Warnings, line) {
			f.warn(line)
		}
	}
	for _, warning := range result.Warnings {
		warn(warning)
	}
	if _, walks := k.Walking(); !walks {
		return
	}
	capsule := k.Shape.Height
	switch crouched := result.Top[sim.Crouching]; {
	case result.Height > leeway*capsule.Standing || result.Height < capsule.Standing/leeway/leeway:
		warn(fmt.Sprintf("it is %v m tall, and the body moves as one of %v m: leave out its height, or set movement.height to match",
			roughly(result.Height), roughly(capsule.Standing)))
	case crouched > leeway*capsule.Crouched:
		warn(fmt.Sprintf("it is %v m tall in a crouch, so its head goes through a ceiling at the crouch height of %v m: "+
			"raise movement.crouch_height", roughly(crouched), roughly(capsule.Crouched)))
	}
}
