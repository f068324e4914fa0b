package scenario

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/client/bot"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/weapons"
)

// botClient is a client that a bot's brain plays, so that matches end. It also switches
// and reloads at random, which a bot would not.
type botClient struct {
	*client
	name  string // shared with the client whose seat it resumes
	graph *nav.Graph
	rand  *rand.Rand

	since, until sim.Tick // of the first and the last snapshot for it

	brain    *bot.Brain // made once the game is known
	slot     uint8
	decideAt time.Duration
}

func (c *botClient) play() {
	now := c.simulation.now
	game := &c.Welcome().Game
	if c.brain == nil {
		c.brain = bot.NewBrain(game, bot.Config{Level: c.simulation.cfg.Level, Graph: c.graph, Seed: c.rand.Uint64()})
	}
	c.Controls = c.brain.Think(now, c.Frame)
	c.Slot = c.slot
	if now < c.decideAt {
		return
	}
	c.decideAt = now + 50*ms

	ready := slices.Contains(strings.Fields(c.State("ready")), fmt.Sprint(c.Frame.Self.ID))
	if c.State("phase") == "lobby" && !ready {
		c.simulation.must(c.Send("ready", ""))
	}
	if c.rand.IntN(60) == 0 {
		held := slices.DeleteFunc(slices.Clone(c.Frame.Arms.Weapons[:]), func(w uint8) bool { return w == weapons.EmptySlot })
		c.slot = uint8(c.rand.IntN(max(len(held), 1)))
	}
	if c.rand.IntN(150) == 0 {
		c.Buttons |= sim.Reload
	}
}
