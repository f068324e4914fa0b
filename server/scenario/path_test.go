package scenario

import (
	"bytes"
	"math/rand/v2"
	"time"

	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/shaper"
)

// path is one direction of a connection. Its events arrive in order, a lost one
// a round trip late and holding up those behind it.
type path struct {
	stage     *stage
	link      link.Conditions
	rand      *rand.Rand
	datagrams *shaper.Queue[[]byte]
	events    []queued

	congested func() bool                  // refuses datagrams, so that the sender knows
	stalled   bool                         // nothing is delivered, and nothing lost
	severed   bool                         // datagrams are lost, and events wait
	tap       func(datagram []byte)        // sees each one first, whatever becomes of it
	filter    func(datagram []byte) []byte // may change a datagram, or drop it with nil
}

type queued struct {
	arrives time.Duration
	payload []byte
}

func newPath(s *stage, conditions link.Conditions, seed uint64) *path {
	p := &path{stage: s, rand: rand.New(rand.NewPCG(seed, s.seed))}
	p.reroute(conditions)
	return p
}

// reroute changes the conditions. Datagrams on the old route are lost.
func (p *path) reroute(conditions link.Conditions) {
	conditions.Seed = p.rand.Uint64()
	p.link = conditions
	p.datagrams = shaper.NewQueue[[]byte](conditions)
}

func (p *path) SendDatagram(payload []byte) bool {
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
	if payload != nil && !p.severed {
		p.datagrams.Push(p.stage.now, payload)
	}
	return true
}

func (p *path) SendEvent(payload []byte) {
	delay := p.link.RTT/2 + time.Duration(p.rand.Float64()*float64(p.link.Jitter))
	if p.rand.Float64() < p.link.Loss {
		delay += p.link.RTT
	}
	p.events = append(p.events, queued{p.stage.now + delay, bytes.Clone(payload)})
}

func (p *path) Close() {}

func (p *path) deliver(now time.Duration, datagram, event func([]byte)) {
	if p.stalled {
		return
	}
	for ; !p.severed && len(p.events) > 0 && p.events[0].arrives <= now; p.events = p.events[1:] {
		event(p.events[0].payload)
	}
	for payload, ok := p.datagrams.Pop(now); ok; payload, ok = p.datagrams.Pop(now) {
		datagram(payload)
	}
}

func dropAll([]byte) []byte { return nil }
