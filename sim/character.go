package sim

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim/geom"
)

// Character is a rigged model, baked: the joints that carry hitboxes, and how its clips move them.
// It is in metres and in the body's own frame, with no scale and no root motion. Package
// character makes one from a glTF file. Nothing changes it afterwards, so kinds may share one.
type Character struct {
	Joints []Joint // each after its parent
	Head   uint8   // the joint that a lean moves as far as the eye
	// LeftHand and RightHand are the joints at which a host attaches a weapon. Each is 0, the root, if there is none.
	LeftHand, RightHand uint8

	Clips []Clip
	// Plays is the clip of each motion in each stance.
	Plays [Stances][Motions]uint8
	// StateClips is the states of its kind that have a motion of their own.
	StateClips StateSet

	Model ModelTransform
}

// The limits of a character.
const (
	MaxJoints  = 48
	MaxClips   = 64
	MaxSamples = 513 // in one track
)

// ModelTransform takes a point of the model's file to the body's frame: scaled, turned, and then moved.
type ModelTransform struct {
	Scale    float64
	Rotation geom.Quat
	Offset   geom.Vec3
}

// Joint is one joint of a character. Its axes are those of its node in the model's file.
type Joint struct {
	Name   string // of that node
	Node   int    // its index in the file, since names may repeat
	Parent uint8  // or NoJoint

	// Twist is the share by which it has turned from the lower body's yaw to the aim's, and Pitch
	// its share of the aim's pitch. Both include what its parents have turned. What twists also leans.
	Twist, Pitch float64
}

// NoJoint is the parent of a joint that hangs on the body itself.
const NoJoint = 255

// Clip is one animation. Its phase runs from 0 to 1.
type Clip struct {
	Timing   Timing
	Duration float64 // seconds
	Stride   float64 // for ByDistance: the metres that one cycle covers
	FacesAim bool    // the lower body has the aim's yaw, as in a strafe
	Unbent   bool    // aim and lean bend nothing, as in a death

	Tracks []Track // by joint
	Source ClipSource
}

// Timing is what advances a clip.
type Timing uint8

// The timings. Their values are part of the wire protocol.
const (
	Looping    Timing = iota // time, over and over
	Once                     // time, until it holds its last pose
	ByDistance               // the distance moved; all such clips have the same foot forward at the same phase
)

// ClipSource is the clip of the model's file that a clip was baked from.
type ClipSource struct {
	Name     string  // empty if there is none
	Start    float64 // the second of it at which the part that is used starts
	Duration float64 // of that part, in seconds
	Offset   float64 // its phase where the baked clip's is 0
	Reversed bool
}

// Track is one joint in one clip, relative to its parent. Each list has a single sample if that
// never changes. Otherwise its samples are evenly spaced from phase 0 to phase 1, both included.
type Track struct {
	Rotations [][4]int16 // x, y, z and w, in RotationSteps; neighbours are on the same side of the sphere
	Positions [][3]int32 // in PositionSteps
}

// The units of a track.
const (
	RotationSteps = 4096 // to 1
	PositionSteps = 4096 // to the metre
)

// Stance is one of the heights at which a body can carry itself.
type Stance uint8

// The stances.
const (
	Standing Stance = iota
	Crouching
	LyingProne

	// Stances is how many there are.
	Stances
)

// Layer is one of the clips that make up a pose.
type Layer struct {
	Clip   uint8
	Phase  float64
	Weight float64 // those of a pose add up to 1
}

// MaxLayers is the most layers of a pose: two motions in every stance.
const MaxLayers = 2 * int(Stances)

// AppendLayers appends the clips that make up a pose, each clip and phase once.
func (c *Character) AppendLayers(dst []Layer, pose *Pose) []Layer {
	a := &pose.Animation
	prone := min(max(pose.Prone, 0), 1)
	crouch := min(max(pose.Crouch, prone), 1)
	fade := a.Fade()
	first := len(dst)
	for stance, weight := range [Stances]float64{1 - crouch, crouch - prone, prone} {
		plays := &c.Plays[stance]
		dst = c.addLayer(dst, first, plays[a.Motion%Motions], a.Stride, a.Age, float64(weight*fade))
		dst = c.addLayer(dst, first, plays[a.Previous%Motions], a.Stride, a.PreviousAge, float64(weight*(1-fade)))
	}
	return dst
}

// addLayer adds some weight of a clip to the layers from the index first on.
func (c *Character) addLayer(layers []Layer, first int, clip uint8, stride, age float32, weight float64) []Layer {
	if !(weight > 0) {
		return layers
	}
	phase := c.Clips[clip].phase(float64(stride), float64(age))
	for i := first; i < len(layers); i++ {
		if layers[i].Clip == clip && layers[i].Phase == phase {
			layers[i].Weight += weight
			return layers
		}
	}
	return append(layers, Layer{Clip: clip, Phase: phase, Weight: weight})
}

func (c *Clip) phase(stride, age float64) float64 {
	cycles := stride
	if c.Timing != ByDistance {
		cycles = age / c.Duration
	}
	switch {
	case !(cycles > 0) || math.IsInf(cycles, 0):
		return 0
	case c.Timing == Once:
		return min(cycles, 1)
	}
	return cycles - math.Floor(cycles)
}

// SourceTime returns the moment of the source clip, in seconds, that a phase was baked from.
func (c *Clip) SourceTime(phase float64) float64 {
	if c.Source.Reversed {
		phase = 1 - phase
	}
	phase += c.Source.Offset
	if phase > 1 {
		phase--
	}
	return c.Source.Start + float64(phase*c.Source.Duration)
}

// JointIndex returns the index of the joint with a name, or -1.
func (c *Character) JointIndex(name string) int {
	return slices.IndexFunc(c.Joints, func(j Joint) bool { return j.Name == name })
}
