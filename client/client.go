// Package client is the Go client: package core, joined to a session and to the
// real clock. Look a room up with [Find], join it with [Room.Join], and call
// [Client.Step] once a frame.
package client

import (
	"fmt"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/transport"
)

// Client is a connection to a room. It belongs to one goroutine.
type Client struct {
	*core.Client
	// Levels is where the client gets the level from when its room changes to another. It starts as the
	// session, if that is a LevelSource. Without one such a change is an error of Step.
	Levels LevelSource

	fetch   *levelFetch // or nil
	session transport.Session
	start   time.Time
}

// Join says hello on a session, which the client then owns.
func Join(session transport.Session, cfg core.Config) (*Client, error) {
	state, err := core.New(cfg, peer{session})
	if err != nil {
		session.Close()
		return nil, err
	}
	levels, _ := session.(LevelSource)
	return &Client{Client: state, Levels: levels, session: session, start: time.Now()}, nil
}

// Step takes in what has arrived, runs the ticks that are due, and returns the
// frame to draw. It never blocks. An error means that the connection is over; it
// is a [*core.GoodbyeError] if the server gave a reason.
func (c *Client) Step(controls core.Controls) (*core.Frame, error) {
	now := time.Since(c.start)
	lost := c.session.Poll(func(ch transport.Channel, payload []byte) {
		if ch == transport.Datagram {
			c.Datagram(now, payload)
		} else {
			c.Event(payload)
		}
	})
	var noLevel error
	if c.Err() == nil {
		noLevel = c.fetchLevel()
	}
	frame := c.Client.Step(now, controls)
	switch {
	case c.Err() != nil:
		return frame, c.explain(c.Err())
	case lost != nil:
		return frame, c.explain(fmt.Errorf("the connection ended: %w", lost))
	}
	return frame, noLevel
}

// Close leaves the room, and returns once the session is released. If the connection
// was already lost, a seat that the room holds for resuming stays held.
func (c *Client) Close() {
	c.stopFetch()
	c.Leave()
	c.session.Close()
	<-c.session.Done()
}

// peer can ignore errors: one that ends the session comes back from Poll.
type peer struct{ session transport.Session }

func (p peer) SendDatagram(payload []byte) bool {
	return p.session.Send(transport.Datagram, payload) == nil
}

func (p peer) SendEvent(payload []byte) { _ = p.session.Send(transport.Event, payload) }
