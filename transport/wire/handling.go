package wire

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/weapons"
)

// This file has the groups of a welcome for sights, bloom and stances. A game that has none of those has none of their bytes.

func (c *coder) handling(w *weapons.Spec) {
	s := &w.Sights
	c.flag(&s.Own)
	c.flag(&s.None)
	u8(c, &s.Given)
	uvar(c, &s.Raise)
	c.numbers(&s.Speed, &s.Zoom, &s.Bloom)
	u32(c, &s.Spread)

	b := &w.Bloom
	u32(c, &b.PerShot)
	u32(c, &b.PerSpeed)
	u32(c, &b.InAir)
	u32(c, &b.Max)
	u32(c, &b.Recover)
	c.numbers(&b.CrouchRelief, &b.ProneRelief)
}

// stateEnd is the end of a state's record.
func (c *coder) stateEnd(s *sim.State) {
	gradual := s.Raise != 0 || s.Sights != sim.NotSights || s.Zoom != 0
	flags := uint8(bit(s.Crouch) | bit(s.Prone)<<1 | bit(gradual)<<2)
	u8(c, &flags)
	if c.reading {
		s.Crouch = flags&1 != 0
		s.Prone = flags&2 != 0
	}
	u8(c, &s.Disables)
	if flags&4 != 0 {
		uvar(c, &s.Raise)
		u8(c, &s.Sights)
		c.f64(&s.Zoom)
	}
}

// stances is the end of a kind's record. Only one that has stances has it.
func (c *coder) stances(k *sim.Kind) {
	shape := &k.Shape
	if !k.HasStances() {
		return
	}
	c.numbers(&k.Leaning.Time, &k.Leaning.Slowdown, &shape.Eye.Prone, &shape.Pivot.Prone, &shape.Height.Prone)
	for i := range shape.Hitboxes {
		c.vec(&shape.Hitboxes[i].Prone.A, &shape.Hitboxes[i].Prone.B)
	}
}
