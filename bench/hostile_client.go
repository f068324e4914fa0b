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
	name, ending string
	seated       bool // it first joins with a ticket of its own
	neverReads   bool // it reads nothing until it has been dropped
	// act is called every rogueStep.
	act func(r *hostileClient)
}

var vices = []misbehaviour{
	{name: "flood", ending: "flooding", seated: true, act: (*hostileClient).flood},
	{name: "silence", ending: "no_hello", act: func(*hostileClient) {}},
	{name: "stall", ending: "timeout", seated: true, act: func(r *hostileClient) { r.socket.dead.Store(true) }},
	{name: "never read", ending: "backlog", seated: true, neverReads: true, act: (*hostileClient).requestEchoes},
	{name: "garbage", ending: "bad_event", seated: true, act: (*hostileClient).sendGarbage},
	{name: "replay", ending: "bad_ticket", act: (*hostileClient).replayTicket},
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
func (r *hostileClient) run(ctx context.Context, v *misbehaviour) (ending string, err error) {
	socket, err := r.server.socket()
	if err != nil {
		return "", err
	}
	r.socket = &faultySocket{PacketConn: socket}
	// It has no failover, which would keep up what it means to neglect.
	r.session, err = transport.Dial(ctx, r.server.url(hostileRoom), transport.DialConfig{CertHashes: r.server.Status().CertHashes, Conn: r.socket})
	if err != nil {
		return "", err
	}
	defer func() {
		r.session.Close()
		<-r.session.Done()
	}()
	if v.seated {
		ticket, err := r.server.ticket(hostileRoom, r.player)
		if err != nil {
			return "", err
		}
		r.hello(ticket)
		if !waitFor(ctx, dropTimeout, func() bool { return r.hasSeat(ctx) }) {
			return "never seated, " + r.poll(), nil
		}
	}
	for ; ending == ""; r.steps++ {
		if ctx.Err() != nil || r.steps > int(dropTimeout/hostileStep) {
			return "never dropped", ctx.Err()
		}
		v.act(r)
		time.Sleep(hostileStep)
		if !v.neverReads || r.released() {
			ending = r.poll()
		}
	}
	if !waitFor(ctx, dropTimeout, func() bool { return !r.hasSeat(ctx) }) {
		ending += ", and kept its seat"
	}
	return ending, nil
}

func (r *hostileClient) hasSeat(ctx context.Context) (seated bool) {
	_ = r.server.Do(ctx, hostileRoom, func(rm *room.Room) { // the honest report a room that has closed
		if id := rm.FindPlayer(r.player); id != sim.Nobody {
			seated = true
			r.latest = rm.Now()
			r.life = rm.Status(id).Life
		}
	})
	return seated
}

func (r *hostileClient) released() bool {
	select {
	case <-r.session.Done():
		return true
	default:
		return false
	}
}

// poll reads what has arrived, and returns why the session has ended, if it has.
func (r *hostileClient) poll() (ending string) {
	err := r.session.Poll(func(ch transport.Channel, payload []byte) {
		if ch == transport.Event {
			event, _ := wire.ParseEvent(payload, r.latest)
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
func (r *hostileClient) send(ch transport.Channel, payload []byte) { _ = r.session.Send(ch, payload) }

func (r *hostileClient) event(e message.Event) { r.send(transport.Event, wire.AppendEvent(nil, e)) }

func (r *hostileClient) hello(ticket string) {
	r.event(&message.Hello{Version: wire.Version, Features: message.WithTicket, Ticket: ticket})
}

func (r *hostileClient) replayTicket() {
	if r.steps == 0 {
		r.hello(r.usedTicket)
	}
}

// flood sends 3,200 sound messages a second. Its speech comes in bursts, which the room
// relays to everyone.
func (r *hostileClient) flood() {
	for range 8 {
		r.shot++
		if r.steps%50 < 25 {
			r.send(transport.Datagram, wire.AppendVoice(nil, message.Voice{Seq: uint16(r.shot), Data: r.noise(128)}))
		} else {
			r.send(transport.Datagram, r.upd())
		}
		r.event(&message.Fire{Shot: r.shot, Life: r.life, Round: 1, Seq: r.seq()})
		r.event(&message.Claim{Shot: r.shot, Direct: true})
		r.event(&message.Custom{Name: "flood"})
	}
}

// requestEchoes has the room echo as much as it will, so that the backlog fills in seconds.
func (r *hostileClient) requestEchoes() {
	if r.steps%4 == 0 {
		r.event(&message.Custom{Name: "echo", Data: strings.Repeat("x", message.MaxCustomData)})
	}
}

// sendGarbage sends noise and damaged inputs for two seconds, and then an event that is cut short.
func (r *hostileClient) sendGarbage() {
	damaged := r.upd()
	damaged[1+r.rand.IntN(len(damaged)-1)] ^= 1 << r.rand.IntN(8)
	r.send(transport.Datagram, damaged)
	r.send(transport.Datagram, r.noise(r.rand.IntN(transport.MaxDatagram)))
	if r.steps == int(2*time.Second/hostileStep) {
		whole := wire.AppendEvent(nil, &message.Fire{})
		r.send(transport.Event, whole[:1+r.rand.IntN(len(whole)/2)])
	}
}

// upd returns as many inputs as a datagram may hold, for about now.
func (r *hostileClient) upd() []byte {
	inputs := make([]wire.Input, wire.MaxUpdInputs)
	for i := range inputs {
		inputs[i].Shots = r.shot
	}
	return wire.AppendUpd(nil, &wire.Upd{Life: r.life, Round: 1, First: r.seq(), Inputs: inputs})
}

func (r *hostileClient) seq() message.Seq { return message.Seq(r.steps*2/3 + 4) }

func (r *hostileClient) noise(size int) []byte {
	noise := make([]byte, size)
	for i := range noise {
		noise[i] = byte(r.rand.Uint32())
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
