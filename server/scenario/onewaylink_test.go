package scenario

import (
	"bytes"
	"math/rand/v2"
	"time"

	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/shaper"
)

// oneWayLink is one direction of a connection. Its events arrive in order, a lost one
// a round trip late and holding up those behind it.
type oneWayLink struct {
	simulation *simulation
	link       link.Conditions
	rand       *rand.Rand
	datagrams  *shaper.Queue[[]byte]
	events     []*queued
	held       *shaper.Queue[*queued] // the events that a stall, a queue or a longer route has yet to let through
	downward   bool

	congested func() bool                  // refuses datagrams, so that the sender knows
	stalled   bool                         // nothing is delivered, and nothing lost
	down      bool                         // datagrams are lost, and events wait
	tap       func(datagram []byte)        // sees each one first, whatever becomes of it
	filter    func(datagram []byte) []byte // may change a datagram, or drop it with nil
}

type queued struct {
	arrives time.Duration
	payload []byte
	held    bool
}

// newOneWayLink returns the way to the server for an even seed, and the way back for an odd one.
func newOneWayLink(s *simulation, conditions link.Conditions, seed uint64) *oneWayLink {
	p := &oneWayLink{simulation: s, rand: rand.New(rand.NewPCG(seed, s.seed)), downward: seed%2 == 1}
	p.setLink(conditions)
	return p
}

// setLink changes the conditions. Datagrams on the old route are lost. Conditions need
// a seed of their own for the two directions to stall, queue and change their route together.
func (p *oneWayLink) setLink(conditions link.Conditions) {
	newQueue := shaper.NewQueue[[]byte]
	if conditions.Seed == 0 {
		conditions.Seed = p.rand.Uint64()
	} else if p.downward {
		newQueue = shaper.NewReturnQueue[[]byte]
	}
	p.link = conditions
	p.datagrams = newQueue(conditions)

	if conditions.Stall.Max+conditions.Queue.Delay+conditions.Reroute.Delay == 0 {
		conditions.RTT = 0 // so that a test may still change the events' own
	}
	conditions.Jitter = 0
	conditions.Loss = 0
	conditions.Duplicate = 0
	p.held = shaper.NewQueue[*queued](conditions)
	for _, event := range p.events {
		event.held = false
	}
}

func (p *oneWayLink) SendDatagram(payload []byte) bool {
	if p.tap != nil {
		p.tap(payload)
	}
	if p.congested != nil && p.congested() {
		return false
	}
	payload = bytes.Clone(payload)
	if p.filter != nil {
		payload = p.filter(payload)
	}
	if payload != nil && !p.down {
		p.datagrams.Push(p.simulation.now, payload)
	}
	return true
}

func (p *oneWayLink) SendEvent(payload []byte) {
	delay := p.link.RTT/2 + time.Duration(p.rand.Float64()*float64(p.link.Jitter))
	if p.rand.Float64() < p.link.Loss {
		delay += p.link.RTT
	}
	event := &queued{arrives: p.simulation.now + delay, payload: bytes.Clone(payload), held: true}
	p.events = append(p.events, event)
	p.held.Push(p.simulation.now, event)
}

func (p *oneWayLink) Close() {}

func (p *oneWayLink) deliver(now time.Duration, datagram, event func([]byte)) {
	if p.stalled {
		return
	}
	for through, ok := p.held.Pop(now); ok; through, ok = p.held.Pop(now) {
		through.held = false
	}
	for ; !p.down && len(p.events) > 0 && !p.events[0].held && p.events[0].arrives <= now; p.events = p.events[1:] {
		event(p.events[0].payload)
	}
	for payload, ok := p.datagrams.Pop(now); ok; payload, ok = p.datagrams.Pop(now) {
		datagram(payload)
	}
}

func dropAll([]byte) []byte { return nil }
