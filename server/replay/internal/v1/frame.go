package v1

import "math/bits"

// Frame is the bodies as they were published at one tick, in the order of their ids.
type Frame struct {
	Tick    int64
	Samples []Sample
}

// Sample is one body in a frame.
type Sample struct {
	ID BodyID
	Looks
	Pos              Vec
	Yaw, Pitch, Roll Angle // of its facing
	Aim              Aim
	Crouch           float64 // from 0 to 1
}

// Looks is what a body shows besides its pose.
type Looks struct {
	Kind, Life, Teleports uint8
	Health                int
	Team, Weapon          uint8
	Grounded, Reloading   bool
}

// The numbers of a pose, which are whole steps of the game's precision. Each has a bit in a
// sample's mask, and the bit after them is for the looks.
const (
	posX = iota
	posY
	posZ
	aimYaw
	aimPitch
	facingYaw
	crouch
	facingPitch
	facingRoll
	poseNumbers

	looksBit = 1 << poseNumbers
)

const crouchSteps = 64

// track is one body in the last frame.
type track struct {
	looks  Looks
	pose   [poseNumbers]int32
	change [poseNumbers]int32 // since the frame before that
}

func (r *chunkReader) frame() Frame {
	f := Frame{Tick: delta(r.reader, r.frameTick)}
	r.require(f.Tick > r.frameTick)
	r.frameTick = f.Tick

	before := r.present
	r.present[0] ^= r.uvarint()
	r.present[1] ^= r.uvarint()
	f.Samples = make([]Sample, 0, bits.OnesCount64(r.present[0])+bits.OnesCount64(r.present[1]))
	for id := range BodyID(maxBodies) {
		word, bit := id/64, uint64(1)<<(id%64)
		if r.present[word]&bit == 0 {
			continue
		}
		t := &r.tracks[id]
		if before[word]&bit == 0 {
			*t = track{}
		}
		r.advance(t)
		f.Samples = append(f.Samples, t.sample(id, r.game))
	}
	return f
}

// advance moves a track on by one frame. A number is stored only if it did not change as it last did.
func (r *chunkReader) advance(t *track) {
	stored := upTo(r.reader, 2*looksBit-1)
	before := t.looks
	if stored&looksBit != 0 {
		t.looks = r.looks()
	}
	r.requireInGame(t.looks)
	jumped := before == Looks{} || t.looks.Life != before.Life || t.looks.Teleports != before.Teleports
	for i, last := range t.pose {
		t.pose[i] += t.change[i]
		if stored>>i&1 != 0 {
			t.pose[i] = delta(r.reader, t.pose[i])
		}
		t.change[i] = t.pose[i] - last
		if jumped {
			t.change[i] = 0
		}
	}
}

func (t *track) sample(id BodyID, g *Game) Sample {
	metres := func(number int) float64 { return float64(t.pose[number]) * (1 / float64(g.PosSteps)) }
	angle := func(number, bits int) Angle { return Angle(t.pose[number] << (32 - bits)) }
	return Sample{
		ID:     id,
		Looks:  t.looks,
		Pos:    Vec{metres(posX), metres(posY), metres(posZ)},
		Yaw:    angle(facingYaw, g.FacingBits),
		Pitch:  angle(facingPitch, g.FacingBits),
		Roll:   angle(facingRoll, g.FacingBits),
		Aim:    Aim{angle(aimYaw, g.AimBits), angle(aimPitch, g.AimBits)},
		Crouch: float64(t.pose[crouch]) / crouchSteps,
	}
}

func (r *reader) looks() Looks {
	l := Looks{
		Kind:      r.small(),
		Life:      r.small(),
		Teleports: r.small(),
		Health:    r.number(),
		Team:      r.small(),
		Weapon:    r.small(),
	}
	r.flags(&l.Grounded, &l.Reloading)
	return l
}

func (r *chunkReader) requireInGame(l Looks) {
	r.require(int(l.Kind) < len(r.game.Kinds) && int(l.Weapon) < len(r.game.Weapons))
}
