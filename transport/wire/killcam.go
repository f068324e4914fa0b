package wire

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
)

// The bounds of a killcam.
const (
	MaxKillcamBytes  = MaxKillcamParts * killcamPartBytes
	MaxKillcamFrames = 255
	MaxKillcamShots  = 255
)

// Killcam is the last seconds before a kill, as the killer saw them.
type Killcam struct {
	Tick           sim.Tick // of the kill
	Killer, Victim sim.BodyID
	Life           sim.Life // of the victim
	Weapon         message.WeaponIndex
	Name           string // the killer's
	Sentence       string
	// Rewind is how far in the past the victim was tested, and Covered for how much of that it had been out of the killer's sight.
	Rewind, Covered time.Duration

	// Frames are in rising order, at most [MaxBaselineAge] ticks apart.
	Frames []history.Frame
	// Moments are in rising order. The killer is as Frames have it at each one's tick, and the others as at its view.
	Moments []KillcamMoment
	Shots   [][]byte // events, as [AppendEvent] writes them: Fired, Landed, Beam and Course
	Fatal   FatalMoment
}

// KillcamMoment is what a killer was drawing in one tick.
type KillcamMoment struct {
	Tick   sim.Tick
	View   sim.Time
	Riding sim.PropID
	Far    []FarBody
}

// FarBody is a body that a killer was sent less often, and so drew before the moment of its view.
type FarBody struct {
	ID    sim.BodyID
	Delay sim.Time
}

// FatalMoment is the scene in which a fatal shot was tested. No number of it is rounded.
type FatalMoment struct {
	Time        sim.Time // on the killer's clock
	View        history.View
	Riding      sim.PropID
	Eye, Camera geom.Vec3
	Aim         geom.Aim
	Bodies      []history.Body // the killer's among them
}

// AppendKillcam appends a killcam, which may be of any size.
func AppendKillcam(dst []byte, k *Killcam) []byte {
	return NewKillcamWriter(dst, k).Write(math.MaxInt)
}

// ParseKillcam reads a killcam whose parts have been joined.
func ParseKillcam(payload []byte) (*Killcam, error) {
	k := &Killcam{}
	c := coder{buf: payload, reading: true}
	c.killcam(k)
	if c.failed || !readFrames(c.buf, k.Frames) {
		return nil, ErrMalformed
	}
	return k, nil
}

// killcam codes all but the bodies of the frames.
func (c *coder) killcam(k *Killcam) {
	uvar(c, &k.Tick)
	c.now = k.Tick
	u8(c, &k.Killer)
	u8(c, &k.Victim)
	u8(c, &k.Life)
	c.weaponIndex(&k.Weapon)
	c.text(&k.Name)
	c.text(&k.Sentence)
	uvar(c, &k.Rewind)
	uvar(c, &k.Covered)
	list(c, &k.Frames, func(f *history.Frame) { before(c, &f.Tick, k.Tick) })
	list(c, &k.Moments, func(m *KillcamMoment) {
		before(c, &m.Tick, k.Tick)
		before(c, &m.View, m.Tick.Time())
		u16(c, &m.Riding)
		list(c, &m.Far, func(far *FarBody) {
			u8(c, &far.ID)
			uvar(c, &far.Delay)
		})
	})
	list(c, &k.Shots, func(event *[]byte) {
		if c.reading {
			*event = append([]byte(nil), c.sized()...)
		} else {
			c.record(func() { c.buf = append(c.buf, *event...) })
		}
	})

	fatal := &k.Fatal
	before(c, &fatal.Time, k.Tick.Time())
	c.view(&fatal.View)
	u16(c, &fatal.Riding)
	c.exactPoint(&fatal.Eye)
	c.exactPoint(&fatal.Camera)
	c.aim(&fatal.Aim)
	list(c, &fatal.Bodies, c.exactBody)
}

// before codes a time as how much earlier than another it is.
func before[T ~int64](c *coder, t *T, later T) {
	earlier := int64(later - *t)
	uvar(c, &earlier)
	if c.reading {
		*t = later - T(earlier)
	}
}

func (c *coder) exactPoint(v *geom.Vec3) {
	c.f64(&v.X)
	c.f64(&v.Y)
	c.f64(&v.Z)
}

func (c *coder) exactBody(b *history.Body) {
	u8(c, &b.ID)
	u8(c, &b.Kind)
	u8(c, &b.Life)
	u8(c, &b.Teleports)
	uvar(c, &b.Health)
	u8(c, &b.Team)
	u8(c, &b.Weapon)
	c.flag(&b.Grounded)
	c.flag(&b.Reloading)
	u16(c, &b.States)

	p := &b.Pose
	c.exactPoint(&p.Pos)
	for _, number := range [...]*float64{&p.Facing.X, &p.Facing.Y, &p.Facing.Z, &p.Facing.W, &p.Crouch, &p.Prone, &p.Lean} {
		c.f64(number)
	}
	c.aim(&p.Aim)
	c.animationPose(&p.Animation)
}

// frameChain has the two frames before the one in hand, against which that is coded as a snapshot is.
type frameChain struct{ current, base, prior Snapshot }

// next moves on to a frame, and returns its baseline.
func (ch *frameChain) next(f *history.Frame) baseline {
	ch.prior.Frame = ch.base.Frame
	ch.base.Frame = ch.current.Frame
	ch.current.Frame = *f
	switch {
	case ch.base.Tick == 0:
		return baselineOf(f.Tick, nil, nil)
	case ch.prior.Tick == 0:
		return baselineOf(f.Tick, &ch.base, nil)
	}
	return baselineOf(f.Tick, &ch.base, &ch.prior)
}

// KillcamWriter writes a killcam a few frames at a time, so that no one tick pays for all of it.
// It writes the ids that any frame has, and then for each frame and each of those, a mark and perhaps a row.
type KillcamWriter struct {
	// Load, if set, fills in the samples of each frame just before it is written. The killcam's own frames then need none.
	Load   func(*history.Frame)
	loaded [3]history.Frame // the one in hand, its baseline and its prior, in turns

	bits   bitWriter
	all    sim.BodySet
	frames []history.Frame // that are left
	chain  frameChain
}

// NewKillcamWriter appends all of a killcam but the bodies of its frames, which must stay as they are until they are written.
func NewKillcamWriter(dst []byte, k *Killcam) *KillcamWriter {
	c := coder{buf: dst}
	c.killcam(k)
	w := &KillcamWriter{bits: bitWriter{buf: c.buf}, frames: k.Frames}
	for i := range k.Frames {
		w.all = w.all.Or(k.Frames[i].Present)
	}
	w.bits.write(uint64(w.all.Len()), 8)
	for id := range w.all.All() {
		w.bits.write(uint64(id), 8)
	}
	return w
}

// Write goes on until it has written some rows, and the rest of that frame. It returns the killcam once that is whole, and else nil.
func (w *KillcamWriter) Write(rows int) []byte {
	for ; len(w.frames) > 0; w.frames = w.frames[1:] {
		if rows <= 0 {
			return nil
		}
		frame := &w.frames[0]
		if w.Load != nil {
			loaded := &w.loaded[len(w.frames)%len(w.loaded)]
			*loaded = history.Frame{Tick: frame.Tick, Present: frame.Present, Samples: loaded.Samples}
			w.Load(loaded)
			frame = loaded
		}
		rows -= frame.Present.Len()
		base := w.chain.next(frame)
		for id := range w.all.All() {
			if frame.Present.Has(id) {
				writeBody(&w.bits, id, &w.chain.current, &base)
			} else {
				w.bits.mark(bodyRemoved)
			}
		}
	}
	return w.bits.finish()
}

// readFrames fills in the bodies of frames that have their ticks.
func readFrames(payload []byte, frames []history.Frame) (ok bool) {
	r := newBitReader(payload)
	var all sim.BodySet
	for range r.read(8) {
		id := sim.BodyID(r.read(8))
		if id >= sim.MaxBodies {
			return false
		}
		all.Put(id, true)
	}
	var chain frameChain
	var read assembly
	for i := range frames {
		f := &frames[i]
		if r.failed() || f.Tick <= chain.current.Tick {
			return false
		}
		f.Samples = make([]history.Sample, all.End())
		base := chain.next(f)
		read.Frame = *f
		for id := range all.All() {
			if mark := r.mark(); mark == nextBody || mark == bodyNew {
				read.readBody(&r, id, &base)
				f.Present.Put(id, true)
			}
		}
		chain.current.Present = f.Present
	}
	return !r.failed()
}
