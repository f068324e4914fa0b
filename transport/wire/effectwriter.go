package wire

import (
	"encoding/binary"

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
	events  []heldEvent // of the same numbers
	bullets []geom.Vec3 // of the tracers
	whole   []byte      // of the events that go whole
	codes   []effectCode
	words   []bitString // of the codes
	scratch bitWriter
	list    []byte
}

// heldEffect is what each list needs of an effect. It is apart from the event, so that a list reads little memory.
type heldEffect struct {
	audience sim.BodySet
	code     effectCode // the one that was used last
	latest   int        // one more than the index of its latest code, or 0
	mark     bitString  // with a hit's attacker and weapon
	source   bitString  // the mark of a hit by a tracer's shooter and weapon
	kind     effectKind
	shot     weapons.ShotID
	body     sim.BodyID // whose sample it is coded against, or Nobody
}

type heldEvent struct {
	fired message.Fired
	hit   message.Hit
	sound message.Sound
	whole []byte
}

// effectCode is the bits of an effect that all its receivers with one anchor share.
type effectCode struct {
	anchorTick sim.Tick // 0 for no anchor
	first      uint64   // the bits of its first word
	size       int      // in bits; 0 for no code
	start      int      // in words
	earlier    int      // as heldEffect.latest
}

// EffectReceiver is one connection, and what its effects are coded against besides their snapshot.
type EffectReceiver struct {
	Seat     sim.BodyID
	LastFull history.Frame // the last full snapshot that it was sent
	shots    [sim.MaxBodies]sentShots
	acks     acknowledged
}

// Acknowledge notes that the client has the whole snapshot of a tick.
func (r *EffectReceiver) Acknowledge(tick sim.Tick) { r.acks.add(tick) }

// NewEffectWriter returns a writer that holds no effects.
func NewEffectWriter(game *message.Game) *EffectWriter { return &EffectWriter{game: game} }

// Add keeps a copy of an event of which [IsEffect] is true, for some seats. Effects are numbered from 0 as they are added.
func (ew *EffectWriter) Add(audience sim.BodySet, event message.Event) {
	effect := heldEffect{audience: audience, body: sim.Nobody}
	ew.events = append(ew.events, heldEvent{})
	held := &ew.events[len(ew.events)-1]
	switch e := event.(type) {
	case *message.Fired:
		start := len(ew.bullets)
		ew.bullets = append(ew.bullets, e.Bullets...)
		held.fired = *e
		held.fired.Bullets = ew.bullets[start:]
		effect.kind = tracerEffect
		effect.body = e.Shooter
		effect.shot = e.Shot
		effect.source = hitMark(e.Shooter, message.WeaponIndex(e.Weapon))
	case *message.Hit:
		held.hit = *e
		effect.kind = hitEffect
		effect.body = e.Victim
	case *message.Sound:
		held.sound = *e
		effect.kind = soundEffect
	default:
		start := len(ew.whole)
		ew.whole = AppendEvent(ew.whole, event)
		held.whole = ew.whole[start:]
		effect.kind = wholeEffect
	}
	effect.mark = effect.kind.mark()
	if effect.kind == hitEffect {
		effect.mark = hitMark(held.hit.Attacker, held.hit.Weapon)
	}
	ew.effects = append(ew.effects, effect)
}

// hitMark returns how a hit starts that does not follow its tracer.
func hitMark(attacker sim.BodyID, weapon message.WeaponIndex) bitString {
	return hitEffect.mark().then(bitString{uint64(attacker), 8}).then(weaponCode(weapon))
}

// Len returns how many effects it holds.
func (ew *EffectWriter) Len() int { return len(ew.effects) }

// Withdraw takes some seats out of an effect's audience, and returns those that were in it.
func (ew *EffectWriter) Withdraw(effect int, seats sim.BodySet) sim.BodySet {
	audience := ew.effects[effect].audience
	ew.effects[effect].audience = audience.Without(seats)
	return audience.And(seats)
}

// AppendAsEvent appends an effect as the event that it was.
func (ew *EffectWriter) AppendAsEvent(dst []byte, effect int) []byte {
	switch e := &ew.events[effect]; ew.effects[effect].kind {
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
	ew.events = ew.events[:0]
	ew.bullets = ew.bullets[:0]
	ew.whole = ew.whole[:0]
	ew.codes = ew.codes[:0]
	ew.words = ew.words[:0]
}

// AppendSection appends to the last part of a client's snapshot as many of its effects as fit, if any do.
// next is the number of the first that is left, or else Len.
func (ew *EffectWriter) AppendSection(sync []byte, s *Snapshot, to *EffectReceiver) (out []byte, next int) {
	const tagSize = 1

	list, next := ew.writeList(s, to, 0, maxDatagram-tagSize-len(sync), true)
	if list == nil {
		return sync, next
	}
	return append(append(sync, sectionEffects), list...), next
}

// AppendDatagram appends a datagram with a client's effects from the number first on. Those
// of a snapshot are numbered from 1 to [MaxEffectDatagrams]. next is as for AppendSection.
func (ew *EffectWriter) AppendDatagram(dst []byte, s *Snapshot, to *EffectReceiver, number, first int) (out []byte, next int) {
	list, next := ew.writeList(s, to, first, maxDatagram-effectsHeader, false)
	dst = binary.BigEndian.AppendUint16(append(dst, typeEffects), uint16(s.Tick))
	return append(append(dst, byte(number)), list...), next
}

// writeList returns nil if the client has no effect from the number first on that fits some bytes.
func (ew *EffectWriter) writeList(s *Snapshot, to *EffectReceiver, first, bytes int, inSection bool) (list []byte, next int) {
	w := bitWriter{buf: ew.list[:0]}
	if first < len(ew.effects) && leavesOutFar(s) {
		w.golomb(uint32(s.Tick-to.LastFull.Tick-1), 1)
	}
	room := 8*(bytes-len(w.buf)) - w.count
	empty := room
	var lastSource bitString
	for next = first; next < len(ew.effects); next++ {
		e := &ew.effects[next]
		if !has(&e.audience, to.Seat) {
			continue
		}
		anchorTick := s.Tick
		if !has(&s.Present, e.body) {
			anchorTick = 0
			if has(&s.Detail.Far, e.body) {
				anchorTick = to.LastFull.Tick
			}
		}
		if e.code.size == 0 || e.code.anchorTick != anchorTick {
			ew.findCode(next, anchorTick, s, &to.LastFull)
		}
		mark := e.mark
		if mark == lastSource {
			mark = tracerHitEffect.mark()
		}
		var number bitString
		var sent sentShots
		switch {
		case e.kind != tracerEffect:
		case inSection:
			number, sent = to.shots[e.body].next(e.shot, s.Tick, &to.acks)
		default: // no acknowledgement tells whether a datagram of effects has arrived
			number = wholeShotNumber(e.shot)
			sent = to.shots[e.body]
		}
		size := mark.size + e.code.size + number.size
		if size > room {
			break
		}
		room -= size
		if e.kind == tracerEffect {
			to.shots[e.body] = sent
			lastSource = e.source
		}
		if size <= wordBits { // as most are
			w.append(mark.then(bitString{e.code.first, e.code.size}).then(number))
			continue
		}
		w.append(mark)
		for _, word := range ew.words[e.code.start:][:(e.code.size+wordBits-1)/wordBits] {
			w.append(word)
		}
		w.append(number)
	}
	if room == empty {
		return nil, next
	}
	ew.list = w.finish()
	return ew.list, next
}

// has is [sim.BodySet.Has] without a copy of the set, which costs more than the test.
func has(set *sim.BodySet, id sim.BodyID) bool {
	return id < sim.MaxBodies && set[id/64]>>(id%64)&1 != 0
}

// findCode gives an effect its code for an anchor. It makes that unless an earlier list has.
func (ew *EffectWriter) findCode(effect int, anchorTick sim.Tick, s *Snapshot, full *history.Frame) {
	e := &ew.effects[effect]
	for i := e.latest; i > 0; i = ew.codes[i-1].earlier {
		if ew.codes[i-1].anchorTick == anchorTick {
			e.code = ew.codes[i-1]
			return
		}
	}

	against := anchor{kind: anchorOf(s, e.body), Sample: &zeroSample}
	switch against.kind {
	case presentAnchor:
		against.Sample = &s.Samples[e.body]
	case farAnchor:
		against.Sample = &full.Samples[e.body]
	case noAnchor:
	}
	w := &ew.scratch
	*w = bitWriter{buf: w.buf[:0]}
	switch event := &ew.events[effect]; e.kind {
	case tracerEffect:
		w.tracer(&event.fired, s.Tick, against, ew.game)
	case hitEffect:
		w.hit(&event.hit, s.Tick, against)
	case soundEffect:
		w.sound(&event.sound, s.Tick)
	default:
		w.wholeEvent(event.whole)
	}

	e.code = effectCode{anchorTick: anchorTick, size: 8*len(w.buf) + w.count, start: len(ew.words), earlier: e.latest}
	r := newBitReader(w.finish())
	for left := e.code.size; left > 0; left -= wordBits {
		size := min(left, wordBits)
		ew.words = append(ew.words, bitString{r.read(size), size})
	}
	e.code.first = ew.words[e.code.start].bits
	ew.codes = append(ew.codes, e.code)
	e.latest = len(ew.codes)
}
