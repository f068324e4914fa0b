package wire

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// maxWaitingLists is how many lists wait for their snapshots to become whole. After that the oldest is dropped.
const maxWaitingLists = 2 * (1 + MaxEffectDatagrams)

// EffectReader turns a client's lists of effects into events. It takes them in any order, and each once.
// The zero value is ready to use, by one goroutine.
type EffectReader struct {
	waiting []waitingList
	read    [MaxBaselineAge + 1]readLists // at tick % len
	shots   [sim.MaxBodies]readShot
}

type waitingList struct {
	tick      sim.Tick
	list      []byte
	inSection bool // of its snapshot, and not in a datagram of its own
}

// readLists has a bit for the number of each of a tick's datagrams of effects that has come.
type readLists struct {
	tick    sim.Tick
	numbers uint8
}

// IsEffects reports whether a datagram is a list of effects by itself.
func IsEffects(datagram []byte) bool { return len(datagram) > 0 && datagram[0] == typeEffects }

// AddDatagram takes in a datagram of which [IsEffects] is true.
func (er *EffectReader) AddDatagram(datagram []byte, snapshots *Snapshots) error {
	if len(datagram) < effectsHeader || datagram[3] == 0 || datagram[3] > MaxEffectDatagrams {
		return ErrMalformed
	}
	tick := sim.Unwrap(binary.BigEndian.Uint16(datagram[1:]), snapshots.latest)
	read := &er.read[uint64(tick)%uint64(len(er.read))]
	if tick < snapshots.latest-MaxBaselineAge {
		return ErrStale
	}
	if read.tick != tick {
		*read = readLists{tick: tick}
	}
	number := uint8(1) << datagram[3]
	if read.numbers&number != 0 {
		return ErrStale
	}
	read.numbers |= number
	er.add(tick, datagram[effectsHeader:], false)
	return nil
}

// AddPart takes in the effects of a part of a snapshot, if it has any. [Snapshots.Parse] gives each part once.
func (er *EffectReader) AddPart(part Part) {
	if part.Effects != nil {
		er.add(part.Snapshot.Tick, part.Effects, true)
	}
}

func (er *EffectReader) add(tick sim.Tick, list []byte, inSection bool) {
	if len(er.waiting) == maxWaitingLists {
		er.drop(0)
	}
	er.waiting = append(er.waiting, waitingList{tick: tick, list: append([]byte(nil), list...), inSection: inSection})
}

func (er *EffectReader) drop(i int) { er.waiting = append(er.waiting[:i], er.waiting[i+1:]...) }

// Take appends the events of the lists whose snapshots are whole. Those snapshots must have only the game's kinds of body.
// A list that is malformed gives no events, and an error.
func (er *EffectReader) Take(dst []message.Event, snapshots *Snapshots, game *message.Game) (events []message.Event, err error) {
	for i := 0; i < len(er.waiting); {
		s := snapshots.Whole(er.waiting[i].tick)
		if s == nil {
			i++
			continue
		}
		p := listParser{bitReader: newBitReader(er.waiting[i].list), game: game, snapshot: s, shots: &er.shots}
		p.inSection = er.waiting[i].inSection
		er.drop(i)
		if leavesOutFar(s) {
			p.full = snapshots.Whole(s.Tick - 1 - sim.Tick(p.golomb(1)))
		}
		if more := p.appendEvents(dst); p.failed() {
			err = ErrMalformed
		} else {
			dst = more
		}
	}
	return dst, err
}

// listParser reads one list.
type listParser struct {
	bitReader
	game           *message.Game
	snapshot, full *Snapshot // full is nil if it was lost
	shots          *[sim.MaxBodies]readShot
	inSection      bool

	lastTracer *message.Fired // or nil
	tracerLost bool           // its anchor was
	skip       bool           // the effect in hand lacks its anchor or its number
}

// appendEvents leaves out the effects that cannot be known.
func (p *listParser) appendEvents(dst []message.Event) []message.Event {
	for p.at+8 <= 8*uint(len(p.buf)) { // every effect is longer than the padding
		p.skip = false
		event := p.effect()
		switch {
		case p.skip:
		case IsEffect(p.game, event):
			dst = append(dst, event)
		case event != nil:
			p.fail()
		}
	}
	return dst
}

// effect returns nil for an event of an unknown type.
func (p *listParser) effect() message.Event {
	kind := tracerEffect
	for kind < wholeEffect && p.flag() {
		kind++
	}
	switch {
	case kind == tracerEffect:
		p.lastTracer = p.tracer()
		return p.lastTracer
	case kind == tracerHitEffect && p.lastTracer != nil:
		p.skip = p.tracerLost
		return p.hit(p.lastTracer.Shooter, message.WeaponIndex(p.lastTracer.Weapon))
	case kind == soundEffect:
		return p.sound()
	case kind == hitEffect:
		attacker := sim.BodyID(p.read(8))
		return p.hit(attacker, p.weaponIndex())
	case kind == wholeEffect:
		return p.whole()
	}
	p.fail()
	return nil
}

// below reads a number that is malformed unless it is under a limit. It is not inlined, which keeps the client core small.
//
//go:noinline
func (p *listParser) below(limit, order int) int {
	v := p.golomb(order)
	if uint64(v) >= uint64(limit) {
		p.fail()
		return 0
	}
	return int(v)
}

func (p *listParser) number(order int) int { return p.below(math.MaxInt32, order) }

//go:noinline
func (p *listParser) signed(order int) int32 { return unzigzag(p.golomb(order)) }

//go:noinline
func (p *listParser) steps(order int) geom.Vec3 {
	return geom.Vec3{X: float64(p.signed(order)), Y: float64(p.signed(order)), Z: float64(p.signed(order))}
}

func (p *listParser) weaponIndex() message.WeaponIndex {
	return message.WeaponIndex(p.below(len(p.game.Weapons)+1, weaponOrder)) + message.NoWeapon
}

func (p *listParser) body() (sim.BodyID, anchor) {
	id := sim.BodyID(p.below(sim.MaxBodies, bodyOrder))
	against := anchor{kind: anchorOf(p.snapshot, id), Sample: &zeroSample}
	switch {
	case against.kind == noAnchor:
	case against.kind == presentAnchor:
		against.Sample = &p.snapshot.Samples[id]
	case p.full != nil && p.full.Present.Has(id):
		against.Sample = &p.full.Samples[id]
	default:
		p.skip = true
	}
	return id, against
}

func (p *listParser) tracer() *message.Fired {
	shooter, against := p.body()
	e := &message.Fired{Weapon: against.Weapon}
	e.Shooter = shooter
	e.Time = p.snapshot.Tick.Time() - sim.Time(p.number(timeOrder)+1)*timeStep
	bullets := 1
	if p.flag() {
		e.Weapon = uint8(p.below(len(p.game.Weapons), weaponOrder))
		e.Held = p.flag()
		e.Unseen = p.flag()
		e.First = uint8(p.below(weapons.MaxPellets, 0))
		bullets = p.below(weapons.MaxPellets+1, 1)
	}
	grid := against.grid(p.game)
	origin := p.steps(grid.originOrder).Scale(grid.originStep)
	e.Origin = grid.eye.Add(origin)
	e.Bullets = make([]geom.Vec3, bullets)
	for i := range e.Bullets {
		ahead := p.signed(aheadOrder)
		order := against.asideOrder(ahead, bullets)
		way := origin.Scale(-1)
		for axis, steps := range [...]int32{ahead, p.signed(order), p.signed(order)} {
			way = way.AddScaled(grid.axes[axis], float64(float64(steps)*endStep))
		}
		e.Bullets[i] = way
	}
	var known bool
	e.Shot, known = p.shotNumber(shooter)
	p.tracerLost = p.skip
	p.skip = p.skip || !known
	return e
}

func (p *listParser) hit(attacker sim.BodyID, weapon message.WeaponIndex) *message.Hit {
	victim, against := p.body()
	e := &message.Hit{Tick: p.snapshot.Tick, Attacker: attacker, Victim: victim, Life: against.Life, Weapon: weapon}
	e.Hitbox = uint8(p.number(hitboxOrder) - 1)
	e.Damage = p.number(damageOrder)
	if p.flag() {
		e.Tick -= sim.Tick(p.number(0))
		e.Life += sim.Life(p.number(0))
		e.Absorbed = p.number(0)
		e.Health = int(p.signed(healthOrder))
	}
	e.Health += against.expectedHealth(e)
	return e
}

func (p *listParser) sound() *message.Sound {
	e := &message.Sound{Tick: p.snapshot.Tick - sim.Tick(p.number(0))}
	e.What = message.SoundKind(p.below(math.MaxUint8+1, 0))
	e.Weapon = p.weaponIndex()
	cell := p.steps(cellOrder)
	corner := geom.Vec3{X: float64(cell.X * soundCell.X), Y: float64(cell.Y * soundCell.Y), Z: float64(cell.Z * soundCell.Z)}
	e.Place = corner.AddScaled(soundCell, 0.5)
	return e
}

func (p *listParser) whole() message.Event {
	payload := make([]byte, p.below(len(p.buf), lengthOrder))
	for i := range payload {
		payload[i] = byte(p.read(8))
	}
	event, err := ParseEvent(payload, p.snapshot.Tick)
	if errors.Is(err, ErrMalformed) {
		p.fail()
	}
	return event
}
