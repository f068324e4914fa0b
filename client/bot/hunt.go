package bot

import (
	"math"
	"slices"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
)

// This file has where a bot goes when it has no goal. A room need not send it the enemies behind walls,
// so it goes by where it last drew each, and by what it hears.

const (
	forgetAfter = 8 * time.Second
	sameClue    = 4 // metres within which two places are one
)

// clue is a place where an enemy lately was.
type clue struct {
	enemy sim.BodyID // Nobody for a sound
	pos   geom.Vec3
	at    time.Duration
}

// clues is what a bot knows of the enemies that it does not draw.
type clues []clue

// observe takes in a frame.
func (c *clues) observe(now time.Duration, f *core.Frame) {
	for i := range f.Others {
		switch other := &f.Others[i]; {
		case other.Team.Allied(f.Self.Team):
		case other.Alive():
			c.put(clue{other.ID, other.Pose.Pos, now})
		default:
			c.forget(other.ID)
		}
	}
	for _, event := range f.Events {
		switch e := event.(type) {
		case *message.Sound:
			if e.What != message.BlastSound { // which is where a shot ended, and not where it came from
				c.put(clue{sim.Nobody, e.Place, now})
			}
		case *message.Kill:
			c.forget(e.Victim)
		}
	}
}

// put replaces the clue of the same enemy, or of a sound from the same place.
func (c *clues) put(fresh clue) {
	for i, old := range *c {
		if old.enemy == fresh.enemy && (old.enemy != sim.Nobody || old.pos.Dist(fresh.pos) < sameClue) {
			(*c)[i] = fresh
			return
		}
	}
	*c = append(*c, fresh)
}

func (c *clues) forget(enemy sim.BodyID) {
	*c = slices.DeleteFunc(*c, func(old clue) bool { return old.enemy == enemy })
}

// prune forgets the clues that are old, or that a bot at pos has come to.
func (c *clues) prune(now time.Duration, pos geom.Vec3) {
	*c = slices.DeleteFunc(*c, func(old clue) bool { return now-old.at > forgetAfter || old.pos.Dist(pos) < sameClue })
}

// take removes and returns the most promising clue: a near one, and a fresh one. It leaves those of this frame's own bodies.
func (c *clues) take(now time.Duration, pos geom.Vec3) (best clue, ok bool) {
	const drift = 4 // metres a second by which an enemy is taken to get further away

	least := math.Inf(1)
	for _, candidate := range *c {
		drawn := candidate.enemy != sim.Nobody && candidate.at == now
		if cost := candidate.pos.Dist(pos) + drift*(now-candidate.at).Seconds(); cost < least && !drawn {
			least = cost
			best = candidate
			ok = true
		}
	}
	*c = slices.DeleteFunc(*c, func(old clue) bool { return ok && old == best })
	return best, ok
}

// hunt looks for an enemy while none is in sight. hidden is one that is drawn all the same, or nil.
// A clue ends a patrol, but not the way to another clue.
func (b *Brain) hunt(now time.Duration, f *core.Frame, hidden *history.Body) {
	pos := f.Self.Pose.Pos
	if b.patrols || b.route.Done() {
		if best, ok := b.clues.take(now, pos); ok && b.planToClue(now, pos, best) {
			return
		}
	}
	if b.route.Done() && hidden != nil && b.rand.IntN(2) == 0 {
		b.patrols = false
		b.route.Plan(now, b.graph, pos, hidden.Pose.Pos)
		return
	}
	b.patrol(now, f)
}

// planToClue reports whether there is a way to a clue.
func (b *Brain) planToClue(now time.Duration, pos geom.Vec3, to clue) bool {
	const tries = 300

	place := to.pos
	if to.enemy == sim.Nobody { // a sound's place is coarse, and may be in a wall or in the air
		place = b.graph.Place(b.rand.Uint64())
		for range tries {
			if other := b.graph.Place(b.rand.Uint64()); other.Dist(to.pos) < place.Dist(to.pos) {
				place = other
			}
		}
	}
	b.patrols = false
	b.route.Plan(now, b.graph, pos, place)
	return !b.route.Done()
}

// patrol plans a route to anywhere once the last is done.
func (b *Brain) patrol(now time.Duration, f *core.Frame) {
	if !b.route.Done() {
		return
	}
	b.patrols = true
	pos := f.Self.Pose.Pos
	b.route.Plan(now, b.graph, pos, b.graph.Place(b.rand.Uint64()))
	if b.route.Done() { // it is on an island, or in a pit
		b.route.Plan(now, b.graph, pos, b.graph.PlaceNear(pos, b.rand.Uint64()))
	}
}
