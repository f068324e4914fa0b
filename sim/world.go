package sim

import (
	"fmt"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// World is every body in a room. It belongs to one goroutine.
type World struct {
	env    *Env
	kinds  []Kind
	movers []Mover // of each kind
	store  store
}

// Status is what a body is, apart from how it moves.
type Status struct {
	Kind uint8 // index into the game's kinds
	Stint
	Health int
}

// Alive reports whether the body has health left.
func (s Status) Alive() bool { return s.Health > 0 }

// NewWorld returns a world with no bodies yet.
func NewWorld(env *Env, kinds []Kind, movers Movers) (*World, error) {
	w := &World{env: env, kinds: kinds, store: newStore()}
	for _, kind := range kinds {
		mover, err := movers.New(kind.Mover)
		if err != nil {
			return nil, fmt.Errorf("body %q: %w", kind.Name, err)
		}
		w.movers = append(w.movers, mover)
	}
	return w, nil
}

// Present returns the bodies that have spawned and not been removed, dead or alive.
func (w *World) Present() BodySet { return w.store.presentSet() }

// Alive returns the living bodies.
func (w *World) Alive() BodySet { return w.store.aliveSet() }

// Status returns the status of a body. One that is not present has no health.
func (w *World) Status(id BodyID) Status { return w.store.status(id) }

// Body returns the state of a body.
func (w *World) Body(id BodyID) Body { return w.store.body(id) }

// Spawn starts the next life of a body, at rest and in full health.
func (w *World) Spawn(id BodyID, kind uint8, at level.Spawn) {
	stint := w.Status(id).Stint
	stint.Life++
	w.store.setStatus(id, Status{Kind: kind, Stint: stint, Health: w.kinds[kind].Health})
	body := Body{Pos: at.Pos, Facing: geom.Euler{Yaw: at.Yaw}, Aim: geom.Aim{Yaw: at.Yaw}}
	w.store.setBody(id, body.Pack().Unpack())
}

// Teleport moves a present body to pos and starts a new stint. It keeps its speed.
func (w *World) Teleport(id BodyID, pos geom.Vec3) {
	status, body := w.Status(id), w.Body(id)
	status.Teleports++
	body.Pos, body.Grounded = pos, false
	w.store.setStatus(id, status)
	w.store.setBody(id, body.Pack().Unpack())
}

// Hurt takes health from a present body and returns what it has left.
func (w *World) Hurt(id BodyID, damage int) int {
	status := w.Status(id)
	status.Health = max(status.Health-damage, 0)
	w.store.setStatus(id, status)
	return status.Health
}

// Remove takes a body out of the world.
func (w *World) Remove(id BodyID) { w.store.remove(id) }

// Step moves a body by one tick and returns its new state.
func (w *World) Step(id BodyID, in Input) Body {
	body := w.env.Step(w.movers[w.Status(id).Kind], w.Body(id), in)
	w.store.setBody(id, body)
	return body
}
