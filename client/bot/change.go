package bot

import (
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/transport/message"
)

// brainMaker gives a bot a new brain for each game that its room changes to.
type brainMaker struct {
	cfg     Config
	welcome *message.Welcome // to the game that brain is for
	brain   *Brain           // nil while the level's graph is being built
	graph   chan *nav.Graph
}

// current returns the brain for a client's game, or nil if that is not ready. It never blocks:
// a graph can take seconds to build, and the bot must keep its connection alive.
func (m *brainMaker) current(c *core.Client) *Brain {
	if c.Welcome() != m.welcome {
		m.welcome = c.Welcome()
		m.brain = nil
		building := m.startGraph(c)
		if building {
			return nil // even if it is done already, so that play in virtual time repeats exactly
		}
	}
	if m.brain != nil {
		return m.brain
	}
	select {
	case graph := <-m.graph:
		cfg := m.cfg
		cfg.Level = c.Level()
		cfg.Graph = graph
		m.brain = NewBrain(&m.welcome.Game, cfg)
	default:
	}
	return m.brain
}

// startGraph reports whether the graph will come from another goroutine.
func (m *brainMaker) startGraph(c *core.Client) (building bool) {
	built := make(chan *nav.Graph, 1)
	m.graph = built
	first := m.cfg.Graph
	played := c.Level()
	if played.Hash() == m.cfg.Level.Hash() {
		built <- first
		return false
	}
	go func() { built <- first.ForLevel(played) }()
	return true
}
