package wire

import (
	"encoding/binary"
	"math"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// EffectWriter keeps a room's effects until the next snapshot, and then writes each client's lists. It codes an
// effect once for all who have the same sample of its body. It belongs to one goroutine.
type EffectWriter struct {
	game    *message.Game
	effects []heldEffect
	bullets []geom.Vec3 // of the tracers
	whole   []byte      // of the events that go whole
	codes   []effectCode
	words   []uint64 // of the codes: up to wordBits bits, above a byte that counts them
	scratch bitWriter

	// The list in hand.
	w          bitWriter
	limit      int
	snapshot   *Snapshot
	full       *history.Frame
	numbers    *SentShots
	lastTracer *message.Fired // or nil
}

type heldEffect struct {
	kind effectKind
	body sim.BodyID // whose sample it is coded against, or Nobody
	code int        // one more than the index of its latest code, or 0

	fired message.Fired
	hit   message.Hit
	sound message.Sound
	whole []byte
}

// effectCode is the bits of an effect that all its receivers with one anchor share.
type effectCode struct {
	anchorTick sim.Tick // 0 for no anchor
	start, end int      // in words
	earlier    int      // as heldEffect.code
}

// NewEffectWriter returns a writer that holds no effects.
func NewEffectWriter(game *message.Game) *EffectWriter { return &EffectWriter{game: game} }

// Add keeps a copy of an event of which [IsEffect] is true. Effects are numbered from 0 as they are added.
func (ew *EffectWriter) Add(event message.Event) {
	ew.effects = append(ew.effects, heldEffect{body: sim.Nobody})
	held := &ew.effects[len(ew.effects)-1]
	switch e := event.(type) {
	case *message.Fired:
		start := len(ew.bullets)
		ew.bullets = append(ew.bullets, e.Bullets...)
		held.kind = tracerEffect
		held.body = e.Shooter
		held.fired = *e
		held.fired.Bullets = ew.bullets[start:]
	case *message.Hit:
		held.kind = hitEffect
		held.body = e.Victim
		held.hit = *e
	case *message.Sound:
		held.kind = soundEffect
		held.sound = *e
	default:
		start := len(ew.whole)
		ew.whole = AppendEvent(ew.whole, event)
		held.kind = wholeEffect
		held.whole = ew.whole[start:]
	}
}

// AppendAsEvent appends an effect as the event that it was.
func (ew *EffectWriter) AppendAsEvent(dst []byte, effect int) []byte {
	switch e := &ew.effects[effect]; e.kind {
	case tracerEffect:
		return AppendEvent(dst, &e.fired)
	case hitEffect:
		return AppendEvent(dst, &e.hit)
	case soundEffect:
		return AppendEvent(dst, &e.sound)
	default:
		return append(dst, e.whole...)
	}
}

// Reset forgets all effects. The lists between two resets must be for snapshots of one tick.
func (ew *EffectWriter) Reset() {
	ew.effects = ew.effects[:0]
	ew.bullets = ew.bullets[:0]
	ew.whole = ew.whole[:0]
	ew.codes = ew.codes[:0]
	ew.words = ew.words[:0]
}

// Begin starts a list for the receiver of a snapshot, to follow some bytes of a sync, or with 0 to go by itself.
// full is the last full snapshot that it was sent, which matters only if s leaves far bodies out.
func (ew *EffectWriter) Begin(s *Snapshot, full *history.Frame, numbers *SentShots, syncBytes int) {
	ew.w = bitWriter{buf: ew.w.buf[:0]}
	ew.limit = maxDatagram - max(syncBytes+sectionOverhead, effectsHeader)
	ew.snapshot = s
	ew.full = full
	ew.numbers = numbers
	ew.lastTracer = nil
	if leavesOutFar(s) {
		ew.w.golomb(uint32(s.Tick-full.Tick-1), 1)
	}
}

// Write adds an effect to the list. It reports false, and writes nothing, if there is no room for it.
func (ew *EffectWriter) Write(effect int) bool {
	e := &ew.effects[effect]
	w := &ew.w
	before := *w
	switch last := ew.lastTracer; {
	case e.kind != hitEffect:
		w.effectKind(e.kind)
	case last != nil && last.Shooter == e.hit.Attacker && message.WeaponIndex(last.Weapon) == e.hit.Weapon:
		w.effectKind(tracerHitEffect)
	default:
		w.effectKind(hitEffect)
		w.write(uint64(e.hit.Attacker), 8)
		w.weaponIndex(e.hit.Weapon)
	}
	for _, word := range ew.codeOf(e) {
		w.write(word>>8, int(uint8(word)))
	}
	var number sentShot
	if e.kind == tracerEffect {
		number = ew.numbers[e.body].write(w, e.fired.Shot)
	}
	if len(w.buf) >= ew.limit { // a byte may be begun
		before.buf = w.buf[:len(before.buf)]
		*w = before
		return false
	}
	if e.kind == tracerEffect {
		ew.numbers[e.body] = number
		ew.lastTracer = &e.fired
	}
	return true
}

// AppendSection ends the list, and appends it to a sync.
func (ew *EffectWriter) AppendSection(sync []byte) []byte {
	list := ew.w.finish()
	sync = binary.AppendUvarint(append(sync, sectionEffects), uint64(len(list)))
	return append(sync, list...)
}

// AppendDatagram ends the list, and appends it as a datagram of its own. Those of a snapshot are numbered from 1 to [MaxEffectDatagrams].
func (ew *EffectWriter) AppendDatagram(dst []byte, number int) []byte {
	dst = binary.BigEndian.AppendUint16(append(dst, typeEffects), uint16(ew.snapshot.Tick))
	return append(append(dst, byte(number)), ew.w.finish()...)
}

// codeOf returns the words of an effect for the list in hand. It codes them unless an earlier list has.
func (ew *EffectWriter) codeOf(e *heldEffect) []uint64 {
	kind := anchorOf(ew.snapshot, e.body)
	source := &ew.snapshot.Frame
	var anchorTick sim.Tick
	if kind == farAnchor {
		source = ew.full
	}
	if kind != noAnchor {
		anchorTick = source.Tick
	}
	for i := e.code; i > 0; i = ew.codes[i-1].earlier {
		if code := &ew.codes[i-1]; code.anchorTick == anchorTick {
			return ew.words[code.start:code.end]
		}
	}

	against := anchor{kind: kind, Sample: &zeroSample}
	if kind != noAnchor {
		against.Sample = &source.Samples[e.body]
	}
	start := len(ew.words)
	ew.encode(e, against)
	ew.codes = append(ew.codes, effectCode{anchorTick: anchorTick, start: start, end: len(ew.words), earlier: e.code})
	e.code = len(ew.codes)
	return ew.words[start:]
}

// encode appends the words of an effect.
func (ew *EffectWriter) encode(e *heldEffect, against anchor) {
	w := &ew.scratch
	*w = bitWriter{buf: w.buf[:0]}
	tick := ew.snapshot.Tick
	switch e.kind {
	case tracerEffect:
		w.tracer(&e.fired, tick, against, ew.game)
	case hitEffect:
		w.hit(&e.hit, tick, against)
	case soundEffect:
		w.sound(&e.sound, tick)
	default:
		w.golomb(uint32(len(e.whole)), lengthOrder)
		for _, b := range e.whole {
			w.write(uint64(b), 8)
		}
	}
	left := 8*len(w.buf) + w.count
	for r := newBitReader(w.finish()); left > 0; left -= wordBits {
		size := min(left, wordBits)
		ew.words = append(ew.words, r.read(size)<<8|uint64(size))
	}
}

func (w *bitWriter) effectKind(kind effectKind) {
	if ones := uint64(1)<<kind - 1; kind == wholeEffect {
		w.write(ones, int(kind))
	} else {
		w.write(ones<<1, int(kind)+1)
	}
}

func (w *bitWriter) signed(v int32, order int) { w.golomb(zigzag(v), order) }

func (w *bitWriter) weaponIndex(weapon message.WeaponIndex) {
	w.golomb(uint32(weapon-message.NoWeapon), weaponOrder)
}

// stepsIn returns the whole number of steps that is nearest to a length, within what a field holds.
func stepsIn(length, step float64) int32 {
	const most = 1 << 29
	if math.IsNaN(length) {
		return 0
	}
	return int32(max(min(math.Round(length/step), most), -most))
}

func (w *bitWriter) tracer(e *message.Fired, tick sim.Tick, against anchor, game *message.Game) {
	w.golomb(uint32(e.Shooter), bodyOrder)
	w.golomb(uint32(max(tick.Time()-1-e.Time, 0)/timeStep), timeOrder)
	unusual := e.Weapon != against.Weapon || e.Held || e.Unseen || e.First != 0 || len(e.Bullets) != 1
	w.flag(unusual)
	if unusual {
		w.golomb(uint32(e.Weapon), weaponOrder)
		w.flag(e.Held)
		w.flag(e.Unseen)
		w.golomb(uint32(e.First), 0)
		w.golomb(uint32(len(e.Bullets)), 1)
	}
	grid := against.grid(game)
	origin := e.Origin.Sub(grid.eye)
	for _, length := range [...]float64{origin.X, origin.Y, origin.Z} {
		w.signed(stepsIn(length, grid.originStep), grid.originOrder)
	}
	for _, way := range e.Bullets {
		end := origin.Add(way)
		ahead := stepsIn(end.Dot(grid.axes[0]), endStep)
		order := against.asideOrder(ahead, len(e.Bullets))
		w.signed(ahead, aheadOrder)
		w.signed(stepsIn(end.Dot(grid.axes[1]), endStep), order)
		w.signed(stepsIn(end.Dot(grid.axes[2]), endStep), order)
	}
}

func (w *bitWriter) hit(e *message.Hit, tick sim.Tick, against anchor) {
	w.golomb(uint32(e.Victim), bodyOrder)
	w.golomb(uint32(e.Hitbox+1), hitboxOrder)
	w.golomb(uint32(e.Damage), damageOrder)
	surprise := int32(e.Health - against.expectedHealth(e))
	unusual := e.Tick != tick || e.Life != against.Life || e.Absorbed != 0 || surprise != 0
	w.flag(unusual)
	if unusual {
		w.golomb(uint32(tick-e.Tick), 0)
		w.golomb(uint32(e.Life-against.Life), 0)
		w.golomb(uint32(e.Absorbed), 0)
		w.signed(surprise, healthOrder)
	}
}

func (w *bitWriter) sound(e *message.Sound, tick sim.Tick) {
	w.golomb(uint32(tick-e.Tick), 0)
	w.golomb(uint32(e.What), 0)
	w.weaponIndex(e.Weapon)
	corner := e.Place.AddScaled(soundCell, -0.5)
	w.signed(stepsIn(corner.X, soundCell.X), cellOrder)
	w.signed(stepsIn(corner.Y, soundCell.Y), cellOrder)
	w.signed(stepsIn(corner.Z, soundCell.Z), cellOrder)
}

// SentShots is the number of each shooter's last shot of which one client has been sent a tracer. The zero value is ready to use.
type SentShots [sim.MaxBodies]sentShot

type sentShot struct {
	last  weapons.ShotID
	whole uint8 // how many numbers of this run have been sent whole
}

const (
	// maxShotStep is by how much a shot's number may exceed the last and still belong to its run.
	maxShotStep = 2
	// wholeNumbers is how many of a run's first numbers are sent whole, in case of loss.
	wholeNumbers = 2
	// wholeEvery is after how many shots a number is sent whole again, which corrects a client that has lost many.
	wholeEvery = 16
)

// write writes the number of a shot, and returns what has then been sent.
func (s sentShot) write(w *bitWriter, shot weapons.ShotID) sentShot {
	if shot-s.last > maxShotStep {
		s.whole = 0
	}
	if s.whole == wholeNumbers && shot/wholeEvery == s.last/wholeEvery {
		w.write(uint64(shot)%(1<<shotBits), 1+shotBits)
		return sentShot{last: shot, whole: s.whole}
	}
	w.write(1<<16|uint64(shot), 1+16)
	return sentShot{last: shot, whole: min(s.whole+1, wholeNumbers)}
}
