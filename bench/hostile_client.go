package bench

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"strings"
	"sync/atomic"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

// A misbehaviour is a way to misbehave, and how the server should end it.
type misbehaviour struct {
	name       string
	ending     string // that the server should give it
	seated     bool   // it first joins with a ticket of its own
	neverReads bool   // it reads nothing until it has been dropped
	// act is called every hostileStep.
	act func(c *hostileClient)
}

func misbehaviours() []misbehaviour {
	return []misbehaviour{
		{name: "flood", ending: "flooding", seated: true, act: (*hostileClient).flood},
		{name: "silence", ending: "no_hello", act: func(*hostileClient) {}},
		{name: "stall", ending: "timeout", seated: true, act: func(c *hostileClient) { c.socket.dead.Store(true) }},
		{name: "never read", ending: "backlog", seated: true, neverReads: true, act: (*hostileClient).requestEchoes},
		{name: "garbage", ending: "bad_event", seated: true, act: (*hostileClient).sendGarbage},
		{name: "replay", ending: "bad_ticket", act: (*hostileClient).replayTicket},
	}
}

const (
	hostileStep = 10 * time.Millisecond
	// dropTimeout is how long a hostile client may last before the server has failed to drop it.
	dropTimeout = 30 * time.Second
)

// hostileClient is one connection of a client that misbehaves.
type hostileClient struct {
	server     *testServer
	player     string
	usedTicket string // a ticket that has been used
	rand       *rand.Rand

	socket  *faultySocket
	session transport.Session
	steps   int
	shot    weapons.ShotID
	latest  sim.Tick // of the room, when it was seated
	life    sim.Life
}

// run misbehaves until the server ends that, and returns how it did.
func (c *hostileClient) run(ctx context.Context, m *misbehaviour) (ending string, err error) {
	socket, err := c.server.socket()
	if err != nil {
		return "", err
	}
	c.socket = &faultySocket{PacketConn: socket}
	// It has no failover, which would keep up what it means to neglect.
	cfg := transport.DialConfig{CertHashes: c.server.Status().CertHashes, Conn: c.socket}
	c.session, err = transport.Dial(ctx, c.server.url(hostileRoom), cfg)
	if err != nil {
		return "", err
	}
	defer func() {
		c.session.Close()
		<-c.session.Done()
	}()
	if m.seated {
		ticket, err := c.server.ticket(hostileRoom, c.player)
		if err != nil {
			return "", err
		}
		c.hello(ticket)
		if !waitFor(ctx, dropTimeout, func() bool { return c.hasSeat(ctx) }) {
			return "never seated, " + c.poll(), nil
		}
	}
	for ; ending == ""; c.steps++ {
		if ctx.Err() != nil || c.steps > int(dropTimeout/hostileStep) {
			return "never dropped", ctx.Err()
		}
		m.act(c)
		time.Sleep(hostileStep)
		if !m.neverReads || c.released() {
			ending = c.poll()
		}
	}
	if !waitFor(ctx, dropTimeout, func() bool { return !c.hasSeat(ctx) }) {
		ending += ", and kept its seat"
	}
	return ending, nil
}

func (c *hostileClient) hasSeat(ctx context.Context) (seated bool) {
	_ = c.server.Do(ctx, hostileRoom, func(rm *room.Room) { // the honest clients report a room that has closed
		if id := rm.FindPlayer(c.player); id != sim.Nobody {
			seated = true
			c.latest = rm.Now()
			c.life = rm.Status(id).Life
		}
	})
	return seated
}

func (c *hostileClient) released() bool {
	select {
	case <-c.session.Done():
		return true
	default:
		return false
	}
}

// poll reads what has arrived, and returns why the session has ended, if it has.
func (c *hostileClient) poll() (ending string) {
	err := c.session.Poll(func(ch transport.Channel, payload []byte) {
		if ch == transport.Event {
			event, _ := wire.ParseEvent(payload, c.latest)
			if goodbye, ok := event.(*message.Goodbye); ok {
				ending = goodbye.Reason.String()
			}
		}
	})
	switch {
	case ending != "" || err == nil:
		return ending
	case errors.Is(err, transport.ErrBacklog):
		return "backlog"
	case errors.Is(err, transport.ErrTimeout):
		return "timeout"
	}
	return fmt.Sprint(err)
}

// send can ignore an error: a datagram may be refused, and the end of the session comes back from Poll.
func (c *hostileClient) send(ch transport.Channel, payload []byte) { _ = c.session.Send(ch, payload) }

func (c *hostileClient) event(e message.Event) { c.send(transport.Event, wire.AppendEvent(nil, e)) }

func (c *hostileClient) hello(ticket string) {
	c.event(&message.Hello{Version: wire.Version, Features: message.WithTicket, Ticket: ticket})
}

func (c *hostileClient) replayTicket() {
	if c.steps == 0 {
		c.hello(c.usedTicket)
	}
}

// flood sends 3,200 sound messages a second. Its speech comes in bursts, which the room
// relays to everyone.
func (c *hostileClient) flood() {
	for range 8 {
		c.shot++
		if c.steps%50 < 25 {
			c.send(transport.Datagram, wire.AppendVoice(nil, message.Voice{Seq: uint16(c.shot), Data: c.noise(128)}))
		} else {
			c.send(transport.Datagram, c.upd())
		}
		c.event(&message.Fire{Shot: c.shot, Life: c.life, Round: 1, Seq: c.seq()})
		c.event(&message.Claim{Shot: c.shot, Direct: true})
		c.event(&message.Custom{Name: "flood"})
	}
}

// requestEchoes has the room echo as much as it will, so that the backlog fills in seconds.
func (c *hostileClient) requestEchoes() {
	if c.steps%4 == 0 {
		c.event(&message.Custom{Name: "echo", Data: strings.Repeat("x", message.MaxCustomData)})
	}
}

// sendGarbage sends noise and damaged inputs for two seconds, and then an event that is cut short.
func (c *hostileClient) sendGarbage() {
	damaged := c.upd()
	damaged[1+c.rand.IntN(len(damaged)-1)] ^= 1 << c.rand.IntN(8)
	c.send(transport.Datagram, damaged)
	c.send(transport.Datagram, c.noise(c.rand.IntN(transport.MaxDatagram)))
	if c.steps == int(2*time.Second/hostileStep) {
		whole := wire.AppendEvent(nil, &message.Fire{})
		c.send(transport.Event, whole[:1+c.rand.IntN(len(whole)/2)])
	}
}

// upd returns as many inputs as a datagram may hold, for about now.
func (c *hostileClient) upd() []byte {
	inputs := make([]message.Input, wire.MaxUpdInputs)
	for i := range inputs {
		inputs[i].Shots = c.shot
	}
	return wire.AppendUpd(nil, &wire.Upd{Life: c.life, Round: 1, First: c.seq(), Inputs: inputs})
}

func (c *hostileClient) seq() message.Seq { return message.Seq(c.steps*2/3 + 4) }

func (c *hostileClient) noise(size int) []byte {
	noise := make([]byte, size)
	for i := range noise {
		noise[i] = byte(c.rand.Uint32())
	}
	return noise
}

// faultySocket can go dead, as that of a machine which has hung.
type faultySocket struct {
	net.PacketConn
	dead atomic.Bool
}

func (s *faultySocket) WriteTo(b []byte, addr net.Addr) (int, error) {
	if s.dead.Load() {
		return len(b), nil
	}
	return s.PacketConn.WriteTo(b, addr)
}
