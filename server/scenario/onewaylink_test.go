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
	events     []queued

	congested func() bool                  // refuses datagrams, so that the sender knows
	stalled   bool                         // nothing is delivered, and nothing lost
	down      bool                         // datagrams are lost, and events wait
	tap       func(datagram []byte)        // sees each one first, whatever becomes of it
	filter    func(datagram []byte) []byte // may change a datagram, or drop it with nil
}

type queued struct {
	arrives time.Duration
	payload []byte
}

func newOneWayLink(s *simulation, conditions link.Conditions, seed uint64) *oneWayLink {
	p := &oneWayLink{simulation: s, rand: rand.New(rand.NewPCG(seed, s.seed))}
	p.setLink(conditions)
	return p
}

// setLink changes the conditions. Datagrams on the old route are lost.
func (p *oneWayLink) setLink(conditions link.Conditions) {
	conditions.Seed = p.rand.Uint64()
	p.link = conditions
	p.datagrams = shaper.NewQueue[[]byte](conditions)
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
	p.events = append(p.events, queued{p.simulation.now + delay, bytes.Clone(payload)})
}

func (p *oneWayLink) Close() {}

func (p *oneWayLink) deliver(now time.Duration, datagram, event func([]byte)) {
	if p.stalled {
		return
	}
	for ; !p.down && len(p.events) > 0 && p.events[0].arrives <= now; p.events = p.events[1:] {
		event(p.events[0].payload)
	}
	for payload, ok := p.datagrams.Pop(now); ok; payload, ok = p.datagrams.Pop(now) {
		datagram(payload)
	}
}

func dropAll([]byte) []byte { return nil }
