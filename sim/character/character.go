// Package character makes a [sim.Character] and its hitboxes of a rigged glTF file. It finds the
// head, torso, arms and legs, fits capsules to the skin, picks a clip for each motion, makes those
// that are lacking, and bakes them. docs/characters.md is the guide.
//
// The same file and options always give the same result. It never touches the network.
package character

import (
	"errors"
	"fmt"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level/importer/gltf"
)

// Options override what would be guessed. The zero value keeps the model's size, and bakes every stance.
type Options struct {
	// Height is the metres that the model is scaled to.
	Height float64
	// CrouchHeight is the metres that a crouch is made to stay under. The default is 2/3 of the height.
	CrouchHeight float64
	// NoCrouch and NoProne leave out the stances that a body never takes.
	NoCrouch, NoProne bool

	// Up and Facing are axes of the file.
	Up, Facing Axis

	// Clips names the clip of any of [ClipKeys] and States. With "" none of the file's is used.
	Clips map[string]string
	// States has the names of the body's states, in their order.
	States []string
	// ClipFiles are the paths of more files with clips for the same skeleton.
	ClipFiles []string

	// Joints names the joint of any of [JointKeys].
	Joints map[string]string
	// Skin says of meshes and joints, by name, whether their skin is to be covered by hitboxes.
	Skin map[string]bool

	// Hitboxes are added to the fitted ones, or replace them.
	Hitboxes []Hitbox
	// Parts changes hitboxes by their part or their joint.
	Parts map[string]PartChange

	// Reading, if not nil, is called with the path of each file before that is read, even if it is missing.
	Reading func(path string)
}

// Result is a baked character.
type Result struct {
	Character *sim.Character
	Hitboxes  []sim.Hitbox

	// Height is how tall it was made, in metres.
	Height float64
	// Eye is the height of the middle of the head in each stance, and Top that of the highest hitbox.
	Eye, Top [sim.Stances]float64
	// Warnings say what can be played but looks wrong, in a line each.
	Warnings []string

	rig     *rig
	motions []*motion // of each baked clip
	plan    *plan
}

// OptionError is a mistake in the options, and not in the file.
type OptionError struct {
	Option  string // as a game file has it: clips, clip_files, joints, skin, parts, hitbox or facing
	Key     string // in an option that is a map
	Index   int    // in one that is a list
	Problem string
}

func (e *OptionError) Error() string {
	if e.Key == "" {
		return e.Option + ": " + e.Problem
	}
	return fmt.Sprintf("%s %.80q: %s", e.Option, e.Key, e.Problem)
}

// Load bakes the .glb, .gltf or .vrm file at path. An error is one line that names the file and the cause.
func Load(path string, options Options) (*Result, error) {
	files := gltf.Reader(options.Reading)
	data, err := files.ReadFile(path, gltf.MaxBytes)
	if err != nil {
		return nil, inFile(path, err)
	}
	result, err := bakeFile(path, data, files.OpenerBeside(path), &options)
	return result, inFile(path, err)
}

// Parse is [Load] for a file that is in memory. It cannot refer to other files.
func Parse(name string, data []byte, options Options) (*Result, error) {
	noFiles := func(string) ([]byte, error) {
		return nil, errors.New("a character in memory cannot refer to a file: export it as .glb")
	}
	result, err := bakeFile(name, data, noFiles, &options)
	return result, inFile(name, err)
}

func inFile(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("character %q: %w", path, err)
}

// Shape returns what can be hit of the character, with its eye in its head.
func (r *Result) Shape() sim.Shape {
	return sim.Shape{
		Character: r.Character,
		Hitboxes:  r.Hitboxes,
		Eye:       sim.Heights{Standing: r.Eye[sim.Standing], Crouched: r.Eye[sim.Crouching]},
	}
}

func bakeFile(path string, data []byte, open gltf.Opener, options *Options) (*Result, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	file, err := openGLTF(path, data, open)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	m, err := readModel(file)
	if err != nil {
		return nil, err
	}
	clips, err := readClips(file, path, m, options.ClipFiles, options.Reading)
	if err != nil {
		return nil, err
	}
	defer clips.close()

	r, err := newRig(m, options)
	if err != nil {
		return nil, err
	}
	chosen, err := chooseClips(clips, r, options)
	if err != nil {
		return nil, err
	}
	if err := r.placeInBodyFrame(chosen.upright(), options); err != nil {
		return nil, err
	}
	chosen.guessByMovement(r)
	fitted := r.hitboxes()
	p := planMotions(r, chosen, options)
	hitboxes, err := r.overrideHitboxes(fitted, p.byKey["idle"].at(0), options)
	if err != nil {
		return nil, err
	}
	return newResult(r, p, hitboxes)
}

func (o *Options) check() error {
	const shortest, tallest = 0.05, 1000
	for _, height := range []float64{o.Height, o.CrouchHeight} {
		if height != 0 && !(height >= shortest && height <= tallest) {
			return fmt.Errorf("a height of %v m is not from %v to %v", height, shortest, tallest)
		}
	}
	if len(o.States) > sim.MaxStates {
		return fmt.Errorf("a body has at most %d states", sim.MaxStates)
	}
	return nil
}
