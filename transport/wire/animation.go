package wire

import "github.com/hindsight/hindsight/sim"

// An animation follows the row of a body that has one, as its changes from the baseline's.
// A steady gait takes two bits.
const (
	motionBits  = 5
	strideOrder = 6
	ticksOrder  = 3
)

// animationBase is what an animation is written against.
type animationBase struct {
	sim.PublishedAnimation          // with its stride extrapolated
	tick                   sim.Tick // of the snapshot that is written
}

func (base *animationBase) write(w *bitWriter, a *sim.PublishedAnimation) {
	change := strideChange(base.Stride, a.Stride)
	w.flag(change != 0)
	if change != 0 {
		w.golomb(zigzag(change)-1, strideOrder)
	}

	same := a.Motion == base.Motion && a.Start == base.Start && a.Previous == base.Previous && a.Lasted == base.Lasted
	w.flag(!same)
	if same {
		return
	}
	w.write(uint64(a.Motion)%(1<<motionBits), motionBits)
	w.golomb(uint32(int32(base.tick)-a.Start), ticksOrder)
	w.flag(a.Previous != base.Motion)
	if a.Previous != base.Motion {
		w.write(uint64(a.Previous)%(1<<motionBits), motionBits)
	}
	w.flag(a.Lasted != 0)
	if a.Lasted == 0 {
		return
	}
	w.flag(a.Lasted != a.Start-base.Start)
	if a.Lasted != a.Start-base.Start {
		w.golomb(uint32(a.Lasted), ticksOrder)
	}
}

// read returns the animation after a row that has a tick rate for it.
func (base *animationBase) read(r *bitReader, rate uint8) sim.PublishedAnimation {
	a := base.PublishedAnimation
	a.Rate = rate
	if r.flag() {
		a.Stride = (a.Stride + uint16(unzigzag(r.golomb(strideOrder)+1))) % sim.StrideSteps
	}
	if !r.flag() {
		return a
	}
	a.Motion = sim.Motion(r.read(motionBits))
	a.Start = int32(base.tick) - int32(r.golomb(ticksOrder))
	a.Previous = base.Motion
	if r.flag() {
		a.Previous = sim.Motion(r.read(motionBits))
	}
	a.Lasted = 0
	if r.flag() {
		a.Lasted = a.Start - base.Start
		if r.flag() {
			a.Lasted = int32(r.golomb(ticksOrder))
		}
	}
	if a.Motion >= sim.Motions || a.Previous >= sim.Motions {
		r.fail()
	}
	return a
}

// strideChange returns the short way from one stride to another.
func strideChange(from, to uint16) int32 {
	return int32((to-from+sim.StrideSteps/2)%sim.StrideSteps) - sim.StrideSteps/2
}

// selfAnimation returns the base of the receiver's own animation.
func (b *baseline) selfAnimation(tick sim.Tick) animationBase {
	base := animationBase{b.Self.Body.Animation.Published(b.Tick), tick}
	if b.gap != 0 {
		base.Stride = b.extrapolateStride(base.Stride, b.prior.Self.Body.Animation.Stride)
	}
	return base
}

// animation returns the base of a body's animation.
func (b *baseline) animation(id sim.BodyID, tick sim.Tick) animationBase {
	base := animationBase{tick: tick}
	if !b.Present.Has(id) {
		return base
	}
	base.PublishedAnimation = b.Samples[id].Animation
	if b.prior.Present.Has(id) {
		base.Stride = b.extrapolateStride(base.Stride, b.prior.Samples[id].Animation.Stride)
	}
	return base
}

func (b *baseline) extrapolateStride(stride, prior uint16) uint16 {
	advanced := int32((stride - prior) % sim.StrideSteps)
	return (stride + uint16(advanced*b.age/b.gap)) % sim.StrideSteps
}
