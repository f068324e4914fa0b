package scenario

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/legacybot"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
)

// legacySimulation is a simulation of a legacy game, whose clients are bots of that dialect. It starts under the judge server.
type legacySimulation struct {
	*simulation
	rules *modes.Elimination
	bots  []*legacyClient // those in the room
	joins int
	lost  sim.Tick // the ticks of a freeze that the room has not been told of
}

func newLegacySimulation(t testing.TB, name string, changes ...func(*room.Config, *modes.Elimination)) *legacySimulation {
	s := &legacySimulation{}
	s.simulation = newSimulation(t, link.Conditions{}, func(c *room.Config) {
		cfg, err := game.Load(game.Options{Game: name, Judge: new(message.ServerJudge)})
		if err != nil {
			t.Fatal(err)
		}
		s.rules = cfg.Rules().(*modes.Elimination)
		s.rules.Countdown = 500 * ms
		cfg.Rules = func() room.Rules { return s.rules }
		cfg.Hooks = c.Hooks
		cfg.MaxPing = 0
		for _, change := range changes {
			change(&cfg, s.rules)
		}
		*c = cfg
	})
	return s
}

// legacyMessage is a message of the dialect, as JSON has it.
type legacyMessage map[string]any

func (m legacyMessage) number(key string) float64 {
	n, _ := m[key].(float64)
	return n
}

// legacyClient is a bot on a simulation's links.
type legacyClient struct {
	legacybot.Bot
	simulation *legacySimulation
	id         string
	conn       *room.Conn
	up, down   *oneWayLink

	joined, frameTime, nextFrame time.Duration
	armed, asleep                bool

	sending func(m legacyMessage) // may change each message as it leaves
	told    func(m legacyMessage) // sees each message as the server sends it
}

// join adds a bot that has said hello. Of cfg it takes only how the bot draws.
func (s *legacySimulation) join(conditions link.Conditions, cfg legacybot.Config, frameTime time.Duration) *legacyClient {
	s.joins++
	a := &legacyClient{
		simulation: s,
		id:         fmt.Sprint("bot", s.joins),
		up:         newOneWayLink(s.simulation, conditions, uint64(2*s.joins)),
		down:       newOneWayLink(s.simulation, conditions, uint64(2*s.joins+1)),
		joined:     s.now,
		frameTime:  frameTime,
		nextFrame:  s.now,
	}
	a.conn = s.Connect(legacyPeer{a})
	a.measure()
	cfg.Game = &s.cfg.Game
	cfg.Legacy = s.cfg.Legacy
	cfg.Sides = [2]legacybot.Side{legacybot.Side(s.rules.Sides[0]), legacybot.Side(s.rules.Sides[1])}
	cfg.Level = s.cfg.Level
	cfg.ID = a.id
	cfg.Seed = s.seed<<8 + uint64(s.joins)
	a.Bot = legacybot.New(a, cfg)
	s.bots = append(s.bots, a)
	return a
}

// measure gives the room what QUIC would measure on the link.
func (a *legacyClient) measure() {
	conditions := a.up.link
	a.conn.Measure(conditions.RTT+conditions.Jitter, conditions.Jitter/3)
	a.conn.MeasureLoss(conditions.Loss)
}

func (a *legacyClient) setLink(conditions link.Conditions) {
	a.up.setLink(conditions)
	a.down.setLink(conditions)
	a.measure()
}

func (a *legacyClient) parse(payload []byte) (m legacyMessage) {
	a.simulation.must(json.Unmarshal(payload, &m))
	return m
}

func (a *legacyClient) encode(m legacyMessage) []byte {
	payload, err := json.Marshal(m)
	a.simulation.must(err)
	return payload
}

func (a *legacyClient) Send(ch transport.Channel, payload []byte) error {
	if a.sending != nil {
		m := a.parse(payload)
		a.sending(m)
		payload = a.encode(m)
	}
	if ch == transport.Event {
		a.up.SendEvent(payload)
	} else {
		a.up.SendDatagram(payload)
	}
	return nil
}

func (a *legacyClient) Poll(deliver func(transport.Channel, []byte)) error {
	datagram := func(payload []byte) { deliver(transport.Datagram, payload) }
	a.down.deliver(a.simulation.now, datagram, func(payload []byte) { deliver(transport.Event, payload) })
	return nil
}

// legacyPeer is a client as the room sends to it.
type legacyPeer struct{ client *legacyClient }

func (p legacyPeer) SendDatagram(payload []byte) bool {
	p.show(payload)
	return p.client.down.SendDatagram(payload)
}

func (p legacyPeer) SendEvent(payload []byte) {
	p.show(payload)
	p.client.down.SendEvent(payload)
}

func (legacyPeer) Close() {}

func (p legacyPeer) show(payload []byte) {
	if p.client.told != nil {
		p.client.told(p.client.parse(payload))
	}
}

// run lets time pass: each tick and each client's frame happens when it is due.
func (s *legacySimulation) run(d time.Duration) {
	for end := s.now + d; s.now < end; {
		nextTick := s.Rate().Duration((s.ticks + 1).Time())
		s.now = min(nextTick, end, s.now+4*ms)
		for _, a := range s.bots {
			s.now = min(s.now, a.nextFrame)
		}
		for _, a := range s.bots {
			a.advance(nextTick)
		}
		if s.now == nextTick {
			s.tick()
		}
	}
}

// advance delivers what has reached the server, and plays a frame if one is due.
func (a *legacyClient) advance(nextTick time.Duration) {
	s := a.simulation
	if !s.frozen && s.lost > 0 {
		s.Stall(s.lost)
		s.lost = 0
	}
	if !s.frozen {
		a.conn.Waited(nextTick - s.now)
		a.up.deliver(s.now, a.conn.Datagram, a.conn.Event)
	}
	if a.nextFrame > s.now {
		return
	}
	a.nextFrame += a.frameTime
	if !a.asleep {
		s.must(a.Frame(s.now-a.joined, a.armed))
	}
}

func (s *legacySimulation) tick() {
	s.ticks++
	if s.frozen {
		s.lost++
		return
	}
	s.Tick()
}
