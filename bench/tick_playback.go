package bench

import (
	"cmp"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/wire"
)

// playback is a room that an input log is being played to.
type playback struct {
	*room.Room
	conns []*room.Conn
	peers []playerPeer
	out   sentTotals
}

// start returns a fresh room that has been through the log's warm-up.
func (t *inputLog) start(hooks room.Hooks) (*playback, error) {
	cfg := t.cfg
	cfg.Hooks = hooks
	r, err := room.New(cfg)
	if err != nil {
		return nil, err
	}
	p := &playback{Room: r, peers: make([]playerPeer, t.players)}
	for i := range p.peers {
		p.peers[i].out = &p.out
		p.conns = append(p.conns, r.Connect(&p.peers[i]))
		p.conns[i].Measure(scriptedRTT, 0)
	}
	for i := range t.warmUpSteps {
		p.deliver(&t.steps[i])
		p.Tick()
	}
	return p, nil
}

func (p *playback) deliver(s *tickInput) {
	for id, pos := range s.teleports {
		p.Teleport(sim.BodyID(id), pos)
	}
	for _, m := range s.messages {
		if m.event {
			p.conns[m.player].Event(m.payload)
		} else {
			p.conns[m.player].Datagram(m.payload)
		}
	}
}

// messageCount counts messages and their bytes.
type messageCount struct{ count, bytes int }

func (t *messageCount) add(payload []byte) {
	t.count++
	t.bytes += len(payload)
}

func (t *messageCount) mean() float64 { return float64(t.bytes) / float64(cmp.Or(t.count, 1)) }

// sentTotals is what a room has sent to all its players.
type sentTotals struct {
	datagrams, events messageCount
	effectDatagrams   int // those of datagrams that have effects alone
}

// playerPeer is one player's end of its connection.
type playerPeer struct {
	out     *sentTotals
	receive func(datagram []byte) // or nil
}

func (e *playerPeer) SendDatagram(payload []byte) bool {
	e.out.datagrams.add(payload)
	e.out.effectDatagrams += count(wire.IsEffects(payload))
	if e.receive != nil {
		e.receive(payload)
	}
	return true
}

func (e *playerPeer) SendEvent(payload []byte) { e.out.events.add(payload) }

func (e *playerPeer) Close() {}
