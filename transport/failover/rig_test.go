package failover

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/transport"
)

const tick = time.Second / 64

// ways is a set of the ways through a connection.
type ways uint8

const (
	eventsUp ways = 1 << iota
	eventsDown
	datagramsUp
	datagramsDown
	allWays = eventsUp | eventsDown | datagramsUp | datagramsDown
)

// A route is one transport to the rig's server. Its faults hold for all its connections.
type route struct {
	rig     *rig
	takes   time.Duration // to open
	err     error
	stalled ways
	conns   []*faultyConn
}

// A faultyConn is a client's end of a pipe. Where it has stalled, events wait and datagrams are lost.
type faultyConn struct {
	transport.Session
	route    *route
	up, down [][]byte
	written  [][]byte // every event that it was given
	closed   bool
}

func (r *route) dial(ctx context.Context) (transport.Session, error) {
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(r.takes):
	}
	if r.err != nil {
		return nil, r.err
	}
	r.rig.mu.Lock()
	defer r.rig.mu.Unlock()
	client, server := transport.Pipe()
	conn := &faultyConn{Session: client, route: r}
	r.conns = append(r.conns, conn)
	r.rig.arrivals = append(r.rig.arrivals, r.rig.server.Accept(server))
	return conn, nil
}

func (r *route) stall(w ways) {
	r.rig.mu.Lock()
	defer r.rig.mu.Unlock()
	r.stalled = w
}

func (r *route) flows(w ways) bool {
	r.rig.mu.Lock()
	defer r.rig.mu.Unlock()
	return r.stalled&w == 0
}

func (c *faultyConn) Send(ch transport.Channel, payload []byte) error {
	if ch == transport.Event {
		c.up = append(c.up, bytes.Clone(payload))
		c.written = append(c.written, bytes.Clone(payload))
		c.flush()
	} else if c.route.flows(datagramsUp) {
		return c.Session.Send(ch, payload)
	}
	return nil
}

func (c *faultyConn) flush() {
	for ; len(c.up) > 0 && c.route.flows(eventsUp); c.up = c.up[1:] {
		_ = c.Session.Send(transport.Event, c.up[0])
	}
}

func (c *faultyConn) Poll(deliver func(transport.Channel, []byte)) error {
	c.flush()
	err := c.Session.Poll(func(ch transport.Channel, payload []byte) {
		if ch == transport.Event {
			c.down = append(c.down, bytes.Clone(payload))
		} else if c.route.flows(datagramsDown) {
			deliver(ch, payload)
		}
	})
	if !c.route.flows(eventsDown) {
		return nil
	}
	for ; len(c.down) > 0; c.down = c.down[1:] {
		deliver(transport.Event, c.down[0])
	}
	return err
}

func (c *faultyConn) Close() {
	c.closed = true
	c.Session.Close()
}

// An end sends numbered events, and keeps those that it gets.
type end struct {
	transport.Session
	sent      int
	events    []string
	datagrams int
	err       error
}

func (e *end) receive(ch transport.Channel, payload []byte) {
	if ch == transport.Event {
		e.events = append(e.events, string(bytes.TrimSpace(payload)))
	} else {
		e.datagrams++
	}
}

func (e *end) talk(size int) {
	_ = e.Send(transport.Event, fmt.Appendf(nil, "%*d", size, e.sent))
	_ = e.Send(transport.Datagram, []byte("state"))
	e.sent++
}

// A rig is a server that is polled every tick, and two routes to it. It runs in a synctest bubble.
type rig struct {
	t        *testing.T
	udp, tcp route
	server   Server

	mu       sync.Mutex
	arrivals []transport.Session

	accepted  []*end
	client    *end
	quiet     bool // neither end sends anything of its own
	stopped   bool // the server is not polled
	eventSize int  // from the server
}

func newRig(t *testing.T) *rig {
	r := &rig{t: t}
	r.udp.rig = r
	r.tcp.rig = r
	t.Cleanup(func() {
		if r.client != nil {
			r.client.Close()
			<-r.client.Done()
		}
		synctest.Wait()
		r.tickServer()
		for _, e := range r.accepted {
			<-e.Done()
		}
		r.server.movable.Range(func(any, any) bool {
			t.Error("the server keeps a session that has ended")
			return false
		})
	})
	return r
}

// join dials while the server ticks, and then says hello.
func (r *rig) join(dialers ...Dialer) error {
	var session transport.Session
	result := make(chan error, 1)
	go func() {
		var err error
		session, err = Dial(r.t.Context(), dialers...)
		result <- err
	}()
	for len(result) == 0 {
		r.run(tick)
	}
	err := <-result
	if err == nil {
		r.client = &end{Session: session}
		r.client.talk(0)
	}
	return err
}

// playing returns a rig whose client has played over UDP for a while.
func playing(t *testing.T) *rig {
	r := newRig(t)
	if err := r.join(r.udp.dial, r.tcp.dial); err != nil {
		t.Fatal(err)
	}
	r.run(3 * time.Second)
	return r
}

func (r *rig) run(d time.Duration) {
	for range d / tick {
		time.Sleep(tick)
		synctest.Wait()
		if !r.stopped {
			r.tickServer()
		}
		if r.client != nil && r.client.err == nil {
			r.client.err = r.client.Poll(r.client.receive)
			if !r.quiet {
				r.client.talk(0)
			}
		}
	}
}

func (r *rig) tickServer() {
	r.mu.Lock()
	for _, session := range r.arrivals {
		r.accepted = append(r.accepted, &end{Session: session})
	}
	r.arrivals = nil
	r.mu.Unlock()
	for _, e := range r.accepted {
		if e.err == nil {
			e.err = e.Poll(e.receive)
		}
		if e.err == nil && len(e.events) > 0 && !r.quiet {
			e.talk(r.eventSize)
		}
	}
}

// seated returns the server's end of the only session that has got events.
func (r *rig) seated() *end {
	r.t.Helper()
	ends := slices.DeleteFunc(slices.Clone(r.accepted), func(e *end) bool { return len(e.events) == 0 })
	if len(ends) != 1 {
		r.t.Fatalf("%d of the server's sessions have got events", len(ends))
	}
	return ends[0]
}

// wantPlay checks that both channels flow over a route, that no other connection is open,
// and that each event so far has come once and in order.
func (r *rig) wantPlay(over *route) {
	r.t.Helper()
	r.quiet = false
	r.run(2 * tick)
	server := r.seated()
	server.datagrams = 0
	r.client.datagrams = 0
	r.run(8 * tick)
	r.quiet = true
	r.run(4 * tick)
	r.quiet = false
	for name, pair := range map[string][2]*end{"client": {r.client, server}, "server": {server, r.client}} {
		got, from := pair[0], pair[1]
		if got.err != nil || got.datagrams < 8 || len(got.events) != from.sent {
			r.t.Fatalf("the %s has %d datagrams, %d of %d events, and the error %v", name, got.datagrams, len(got.events), from.sent, got.err)
		}
		for i, event := range got.events {
			if event != fmt.Sprint(i) {
				r.t.Fatalf("the %s's event %d is %q", name, i, event)
			}
		}
	}
	open := slices.DeleteFunc(slices.Concat(r.udp.conns, r.tcp.conns), func(c *faultyConn) bool { return c.closed })
	if len(open) != 1 || open[0].route != over {
		r.t.Fatalf("%d connections are open, or the wrong one", len(open))
	}
}
