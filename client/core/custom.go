package core

import (
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// Send sends a game's own event to its rules. The server drops those past 32 a
// second, and those that come before its welcome has left.
func (c *Client) Send(name, data string) error {
	e := message.Custom{Name: name, Data: data}
	if err := e.Check(); err != nil {
		return err
	}
	c.peer.SendEvent(wire.AppendEvent(nil, &e))
	return nil
}

// State returns the value of a key of the room's state, or nothing.
func (c *Client) State(key string) string { return c.state[key] }

func (c *Client) setState(e *message.State) {
	_, known := c.state[e.Key]
	if e.Value == "" {
		delete(c.state, e.Key)
	} else if known || len(c.state) < message.MaxStateKeys {
		c.state[e.Key] = e.Value
	}
}
