package wire

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/weapons"
)

// A tracer in a snapshot's section may have only the low shotBits of its shot's number. They stand for the first such number
// from that of the shooter's last tracer on. The server leaves out the rest only if that is right whichever snapshots
// are lost: the client has acknowledged one with a number that is less than shotWindow behind.
const (
	shotBits   = 3
	shotWindow = 1 << shotBits
)

// acknowledged is which recent snapshots a client has named as its newest.
type acknowledged struct {
	newest sim.Tick
	ticks  uint64 // bit i is for newest - i
}

func (a *acknowledged) add(tick sim.Tick) {
	if tick > a.newest {
		a.ticks = a.ticks<<uint64(tick-a.newest) | 1
		a.newest = tick
	}
}

// sentShots is the numbers of one shooter's tracers that one client has been sent in sections.
type sentShots struct {
	pendingTick uint32 // the low bits of the tick of the snapshot that had pending
	pending     weapons.ShotID
	confirmed   weapons.ShotID // the client has read it, and the numbers since have only risen
	last        weapons.ShotID

	hasPending, hasConfirmed bool
}

// next returns the bits of a shot's number in the snapshot of a tick, and what has been sent with those.
func (s sentShots) next(shot weapons.ShotID, tick sim.Tick, acks *acknowledged) (bitString, sentShots) {
	if shot-s.last >= shotWindow {
		s = sentShots{}
	}
	if age := int32(uint32(acks.newest) - s.pendingTick); s.hasPending && age >= 0 {
		s.hasPending = false
		if acks.ticks>>age&1 != 0 {
			s.confirmed = s.pending
			s.hasConfirmed = true
		}
	}
	if !s.hasPending {
		s.pending = shot
		s.pendingTick = uint32(tick)
		s.hasPending = true
	}
	s.last = shot
	s.hasConfirmed = s.hasConfirmed && shot-s.confirmed < shotWindow
	if !s.hasConfirmed {
		return wholeShotNumber(shot), s
	}
	return bitString{uint64(shot) % shotWindow, 1 + shotBits}, s
}

func wholeShotNumber(shot weapons.ShotID) bitString { return bitString{1<<16 | uint64(shot), 1 + 16} }

// readShot is the number of a shooter's last tracer in the newest section that had one.
type readShot struct {
	tick sim.Tick
	shot weapons.ShotID
}

// shotNumber reads the number of a tracer. It is not known if it is short and a later snapshot's tracer has overtaken it.
func (p *listParser) shotNumber(shooter sim.BodyID) (shot weapons.ShotID, known bool) {
	last := &p.shots[shooter]
	inOrder := p.inSection && p.snapshot.Tick >= last.tick
	whole := p.flag()
	if whole {
		shot = weapons.ShotID(p.read(16))
	} else {
		shot = last.shot + (weapons.ShotID(p.read(shotBits))-last.shot)%shotWindow
	}
	if inOrder {
		*last = readShot{tick: p.snapshot.Tick, shot: shot}
	}
	return shot, whole || inOrder
}
