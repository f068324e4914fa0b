package digest

import (
	"bytes"
	"cmp"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport/message"
)

// connection is a client and its link. It is the room's peer.
type connection struct {
	run      *run
	name     string
	conn     *room.Conn
	up, down pipe
	client   client // or nil
	closed   bool   // by the room
}

// client is the far end of a connection.
type client interface {
	datagram(payload []byte)
	event(payload []byte)
	frame()
}

// pipe is one way of a link. It loses, repeats and reorders datagrams, and delays events.
type pipe struct {
	rand              *rand.Rand
	delay, jitter     time.Duration
	loss              float64
	stalledUntil      time.Duration // nothing is delivered, and nothing lost
	downUntil         time.Duration // datagrams are lost
	congestedUntil    time.Duration // half of the datagrams are refused
	datagrams, events []packet
}

type packet struct {
	arrives time.Duration
	payload []byte
}

func (p *pipe) arrival(now time.Duration) time.Duration {
	return now + p.delay + time.Duration(p.rand.Int64N(int64(p.jitter)+1))
}

func (p *pipe) sendDatagram(now time.Duration, payload []byte) bool {
	if now < p.congestedUntil && p.rand.IntN(2) == 0 {
		return false
	}
	copies := 1
	switch {
	case now < p.downUntil || p.rand.Float64() < p.loss:
		copies = 0
	case p.rand.Float64() < p.loss:
		copies = 2
	}
	for range copies {
		p.datagrams = append(p.datagrams, packet{p.arrival(now), bytes.Clone(payload)})
	}
	slices.SortStableFunc(p.datagrams, func(a, b packet) int { return cmp.Compare(a.arrives, b.arrives) })
	return true
}

func (p *pipe) sendEvent(now time.Duration, payload []byte) {
	arrives := p.arrival(now)
	if p.rand.Float64() < p.loss {
		arrives += 2 * p.delay
	}
	p.events = append(p.events, packet{arrives, bytes.Clone(payload)})
}

func (p *pipe) deliver(now time.Duration, datagram func([]byte), event func(packet)) {
	if now < p.stalledUntil {
		return
	}
	for ; len(p.events) > 0 && p.events[0].arrives <= now; p.events = p.events[1:] {
		event(p.events[0])
	}
	for ; len(p.datagrams) > 0 && p.datagrams[0].arrives <= now; p.datagrams = p.datagrams[1:] {
		datagram(p.datagrams[0].payload)
	}
}

// connect opens a connection whose streams have a name.
func (r *run) connect(name string, rtt time.Duration) *connection {
	c := &connection{run: r, name: name}
	c.up.rand = r.newRand()
	c.down.rand = r.newRand()
	c.conn = r.room.Connect(c)
	c.setLink(rtt)
	r.connections = append(r.connections, c)
	return c
}

func (c *connection) setLink(rtt time.Duration) {
	jitter := upTo(c.run.rand, rtt/4+1)
	loss := pick(c.run.rand, 0, 0.02, 0.1)
	for _, p := range []*pipe{&c.up, &c.down} {
		p.delay = rtt / 2
		p.jitter = jitter
		p.loss = loss
	}
	c.conn.Measure(rtt+jitter, jitter/3)
}

func (c *connection) SendDatagram(payload []byte) bool {
	c.run.out.add(c.name+"-datagrams", payload)
	return c.down.sendDatagram(c.run.now, payload)
}

func (c *connection) SendEvent(payload []byte) {
	c.run.out.add(c.name+"-events", payload)
	c.down.sendEvent(c.run.now, payload)
}

func (c *connection) Close() {
	c.run.out.add(c.name+"-events", "close")
	c.closed = true
}

// toServer passes on what has arrived from the client.
func (c *connection) toServer() {
	now := c.run.now
	c.up.deliver(now, c.conn.Datagram, func(p packet) {
		c.conn.Waited(now - p.arrives)
		c.conn.Event(p.payload)
	})
}

// toClient passes on what has arrived from the server, and has the client draw a frame.
func (c *connection) toClient() {
	if c.client == nil {
		return
	}
	c.down.deliver(c.run.now, c.client.datagram, func(p packet) { c.client.event(p.payload) })
	c.client.frame()
}

// guard admits by ticket: see tickets.
func guard(r *run) func(room.Applicant) (room.Pass, *message.Goodbye) {
	asked := 0
	return func(a room.Applicant) (room.Pass, *message.Goodbye) {
		r.out.add("guard", a)
		asked++
		switch a.Ticket {
		case "bad":
			return room.Pass{}, &message.Goodbye{Reason: message.BadTicket, Text: "bad"}
		case "banned":
			return room.Pass{}, &message.Goodbye{Reason: message.Banned, Text: "banned"}
		case "closed":
			return room.Pass{}, &message.Goodbye{Reason: message.RoomClosed, Text: "closed"}
		case "slow":
			return room.Pass{Undecided: asked < 20}, nil
		case "watcher":
			return room.Pass{ID: a.Ticket, Spectator: true}, nil
		case "red":
			return room.Pass{ID: a.Ticket, Name: "Red", Team: 1}, nil
		case "fresh":
			return room.Pass{ID: a.Ticket, IgnoreToken: true}, nil
		}
		return room.Pass{}, nil
	}
}

var tickets = []string{"", "", "bad", "banned", "closed", "slow", "slow", "watcher", "red", "red", "fresh"}
