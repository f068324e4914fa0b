package room

import (
	"fmt"

	"github.com/hindsight/hindsight/transport/message"
)

// Options are what one room has in place of its game's settings. They outlast a change of level and a reload.
type Options struct {
	Capacity int    // or 0 for the game's
	Fill     *int   // or nil for the game's
	Params   Params // some of those that the game declares
}

// own is what a room keeps, whatever game it plays.
type own struct {
	name         string
	options      Options
	setParams    Params // by the rules
	standingBots int
}

// With returns c with options applied, or why they do not suit its game. A parameter may be given as text, as
// "30" for a number. A capacity below the game's fill lowers that too.
func (c Config) With(options Options) (Config, error) {
	given, err := c.Params.convert(options.Params)
	if err != nil {
		return c, err
	}
	c.Params = c.Params.overlaid(given)
	c.Applied.Params = c.Applied.Params.merged(given)
	if options.Capacity != 0 {
		c.Capacity = options.Capacity
		c.Fill = min(c.Fill, max(c.Capacity, 0))
		c.Applied.Capacity = options.Capacity
	}
	if options.Fill != nil {
		c.Fill = *options.Fill
		c.Applied.Fill = new(c.Fill)
	}
	return c, c.checkSeats()
}

// Seats returns how many players c's rooms take: the Capacity, or else all that the dialect can.
func (c *Config) Seats() int {
	if c.Capacity != 0 {
		return c.Capacity
	}
	return c.maxCapacity()
}

func (c *Config) maxCapacity() int {
	if c.Legacy != nil {
		return 2 * c.Legacy.TeamSize
	}
	return MaxPlayers
}

func (c *Config) checkSeats() error {
	wrong := func(field any, format string, args ...any) error {
		return &message.FieldError{Field: field, Problem: fmt.Sprintf(format, args...)}
	}
	switch {
	case c.Capacity < 0 || c.Capacity > c.maxCapacity():
		return wrong(&c.Capacity, "the capacity is %d, and must be from 1 to %d", c.Capacity, c.maxCapacity())
	case c.Fill < 0 || c.Fill > c.Seats():
		return wrong(&c.Fill, "bots fill the room up to %d, which must be from 0 to its capacity of %d", c.Fill, c.Seats())
	}
	if err := c.Params.Check(); err != nil {
		return wrong(&c.Params, "%v", err)
	}
	return nil
}
