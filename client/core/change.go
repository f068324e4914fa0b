package core

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// This file follows a room to another game or level. From a [message.Change] in a frame's events until the
// [message.Welcome] in a later one's, frames are not ready, and the client still describes the old game.

// change is a change of game that the server has yet to welcome the client to.
type change struct {
	*message.Change // nil while there is none
	answered        bool
	offered         *level.Level // by the client's owner
}

// Changing reports whether the room has another game or level, which the client has yet to be welcomed to.
func (c *Client) Changing() bool { return c.change.Change != nil }

// NeededLevel returns the hash of a level that the client waits for. Its owner fetches that, and calls [Client.SetLevel].
func (c *Client) NeededLevel() (hash level.Hash, needed bool) {
	if !c.Changing() || c.err != nil || c.levelOf(c.change.Level) != nil {
		return level.Hash{}, false
	}
	return c.change.Level, true
}

// SetLevel gives the client the level of [Client.NeededLevel]. Another does no harm: the room may have changed again meanwhile.
func (c *Client) SetLevel(l *level.Level) {
	if hash, needed := c.NeededLevel(); needed && l.Hash() == hash {
		c.change.offered = l
	}
}

// Level returns the level of the latest welcome, or before the first that of the Config.
func (c *Client) Level() *level.Level { return c.cfg.Level }

// levelOf returns the level with a hash, if the client has it.
func (c *Client) levelOf(hash level.Hash) *level.Level {
	for _, l := range [...]*level.Level{c.cfg.Level, c.change.offered} {
		if l != nil && l.Hash() == hash {
			return l
		}
	}
	return nil
}

// handleChange ends the match. Shots that have no ack yet get none.
func (c *Client) handleChange(e *message.Change) {
	c.change.Change = e
	c.change.answered = false
	c.shots.unacked = nil
	c.killcams = killcams{}
	c.frame = Frame{Following: sim.Nobody}
}

// answerChange tells the server once the client has the level. Only Step calls it, so a
// frame never has events of two games.
func (c *Client) answerChange() {
	if c.Changing() && !c.change.answered && c.err == nil && c.levelOf(c.change.Level) != nil {
		c.change.answered = true
		c.peer.SendEvent(wire.AppendEvent(nil, &message.Loaded{Number: c.change.Number}))
	}
}

// forgetMatch leaves the client as a new one that has the level of its change. What its owner
// has set stays, and so do its figures and speech.
func (c *Client) forgetMatch() {
	cfg := c.cfg
	cfg.Level = c.levelOf(c.change.Level)
	epoch := c.epoch
	if c.welcome != nil {
		epoch = epoch.Next()
	}
	for id := range c.smoothed.All() {
		c.smoothings[id] = bodySmoothing{Smoothing: c.smoothings[id].Smoothing}
	}
	*c = Client{
		cfg:        cfg,
		peer:       c.peer,
		epoch:      epoch,
		stats:      c.stats,
		voices:     c.voices,
		ownPolicy:  c.ownPolicy,
		smoothed:   c.smoothed,
		smoothings: c.smoothings,
		stepped:    c.stepped,
		pending:    c.pending,
	}
	c.open()
}

// sendDatagram sends one that has just been encoded, and reports whether it left.
func (c *Client) sendDatagram(payload []byte) bool {
	c.epoch.Stamp(payload)
	return c.peer.SendDatagram(payload)
}
