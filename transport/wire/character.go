package wire

import (
	"encoding/binary"
	"slices"

	"github.com/hindsight/hindsight/sim"
)

// characters codes the character of each kind. Kinds that share one have it once.
func (c *coder) characters(kinds []sim.Kind) {
	for i := range kinds {
		shape := &kinds[i].Shape
		first := 0 // the first kind that has it, counted from 1
		if shape.Character != nil {
			first = 1 + slices.IndexFunc(kinds, func(k sim.Kind) bool { return k.Shape.Character == shape.Character })
		}
		uvar(c, &first)
		switch {
		case first > i+1:
			c.failed = true
		case first == i+1:
			if c.reading {
				shape.Character = new(sim.Character)
			}
			c.record(func() { c.character(shape.Character) })
		case first > 0 && c.reading:
			shape.Character = kinds[first-1].Shape.Character
		}
	}
}

// CharacterSize returns the bytes that a character takes in a welcome.
func CharacterSize(ch *sim.Character) int {
	var c coder
	c.character(ch)
	return len(c.buf)
}

func (c *coder) character(ch *sim.Character) {
	list(c, &ch.Joints, func(j *sim.Joint) {
		c.text(&j.Name)
		uvar(c, &j.Node)
		u8(c, &j.Parent)
		c.numbers(&j.Twist, &j.Pitch)
	})
	u8(c, &ch.Head)
	u8(c, &ch.LeftHand)
	u8(c, &ch.RightHand)
	list(c, &ch.Clips, func(clip *sim.Clip) { c.record(func() { c.clip(clip) }) })
	for stance := range ch.Plays {
		for motion := range ch.Plays[stance] {
			u8(c, &ch.Plays[stance][motion])
		}
	}
	u16(c, &ch.StateClips)
	turn := &ch.Model.Rotation
	c.numbers(&ch.Model.Scale, &turn.X, &turn.Y, &turn.Z, &turn.W)
	c.vec(&ch.Model.Offset)
}

func (c *coder) clip(clip *sim.Clip) {
	u8(c, &clip.Timing)
	c.numbers(&clip.Duration, &clip.Stride)
	c.flag(&clip.FacesAim)
	c.flag(&clip.Unbent)
	c.text(&clip.Source.Name)
	c.numbers(&clip.Source.Start, &clip.Source.Duration, &clip.Source.Offset)
	c.flag(&clip.Source.Reversed)
	list(c, &clip.Tracks, c.track)
}

// track codes each number of a sample as its change from the sample before.
func (c *coder) track(t *sim.Track) {
	sampleCount(c, &t.Rotations)
	var rotation [4]int16
	for i := range t.Rotations {
		changes(c, t.Rotations[i][:], rotation[:])
	}
	sampleCount(c, &t.Positions)
	var position [3]int32
	for i := range t.Positions {
		changes(c, t.Positions[i][:], position[:])
	}
}

// sampleCount codes the length of a list of samples. Reading makes room for them.
func sampleCount[T any](c *coder, samples *[]T) {
	count := len(*samples)
	uvar(c, &count)
	switch {
	case !c.reading || count == 0:
	case count > min(len(c.buf), sim.MaxSamples):
		c.failed = true
	default:
		*samples = make([]T, count)
	}
}

// changes codes some numbers against those before, and then makes them the ones before.
func changes[T int16 | int32](c *coder, numbers, before []T) {
	for i := range numbers {
		if c.reading {
			var code int64
			uvar(c, &code)
			numbers[i] = before[i] + T(unzigzag(uint32(code)))
		} else {
			c.buf = binary.AppendUvarint(c.buf, uint64(zigzag(int32(numbers[i]-before[i]))))
		}
		before[i] = numbers[i]
	}
}
