// Package world stores every body in a room. It stands apart from
// package sim so that a client, which has one body, does not carry its indexes.
package world

import (
	"fmt"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// World is every body in a room. It belongs to one goroutine.
type World struct {
	env    *sim.Env
	kinds  []sim.Kind
	movers []sim.Mover // of each kind
	store  store
}

// New returns a world with no bodies yet.
func New(env *sim.Env, kinds []sim.Kind, movers sim.Movers) (*World, error) {
	w := &World{env: env, kinds: kinds, store: newStore()}
	for _, kind := range kinds {
		mover, err := movers.ForKind(&kind)
		if err != nil {
			return nil, fmt.Errorf("body %q: %w", kind.Name, err)
		}
		w.movers = append(w.movers, mover)
	}
	return w, nil
}

// Present returns the bodies that have spawned and not been removed, dead or alive.
func (w *World) Present() sim.BodySet { return w.store.presentSet() }

// Alive returns the living bodies.
func (w *World) Alive() sim.BodySet { return w.store.aliveSet() }

// Status returns the status of a body. One that is not present has no health.
func (w *World) Status(id sim.BodyID) sim.Status { return w.store.status(id) }

// Body returns the state of a body.
func (w *World) Body(id sim.BodyID) sim.Body { return w.store.body(id) }

// Spawn starts the next life of a body, in full health.
func (w *World) Spawn(id sim.BodyID, kind uint8, at level.Spawn, vel geom.Vec3) {
	stint := w.Status(id).Stint
	stint.Life++
	w.store.setStatus(id, sim.Status{Kind: kind, Stint: stint, Health: w.kinds[kind].Health})
	body := sim.Body{Pos: at.Pos, Vel: vel, Facing: geom.Euler{Yaw: at.Yaw}, Aim: geom.Aim{Yaw: at.Yaw}}
	w.store.setBody(id, body.Pack().Unpack())
}

// Teleport moves a present body to pos and starts a new stint. It keeps its speed.
func (w *World) Teleport(id sim.BodyID, pos geom.Vec3) {
	status := w.Status(id)
	body := w.Body(id)
	status.Teleports++
	body.Pos = pos
	body.Grounded = false
	body.Riding = 0
	w.store.setStatus(id, status)
	w.store.setBody(id, body.Pack().Unpack())
}

// Hurt takes health from a present body and returns what it has left.
func (w *World) Hurt(id sim.BodyID, damage int) int {
	status := w.Status(id)
	status.Health = max(status.Health-damage, 0)
	w.store.setStatus(id, status)
	return status.Health
}

// SetHealth sets the health of a living body, to 1 or more.
func (w *World) SetHealth(id sim.BodyID, health int) {
	status := w.Status(id)
	status.Health = health
	w.store.setStatus(id, status)
}

// Effects returns the effects of a body, without copying the rest. The caller must not change them.
func (w *World) Effects(id sim.BodyID) *sim.Effects { return w.store.effectsOf(id) }

// Remove takes a body out of the world.
func (w *World) Remove(id sim.BodyID) { w.store.remove(id) }

// Step moves a body by one tick. If its mover's result is refused, the body stays as it was.
func (w *World) Step(id sim.BodyID, in sim.Input) error {
	w.env.Self = id
	kind := w.Status(id).Kind
	body, err := w.env.CheckedStep(w.movers[kind], w.Body(id), in)
	if err != nil {
		return fmt.Errorf("the mover %q cannot move body %d: %w", w.kinds[kind].Mover.Name, id, err)
	}
	w.store.setBody(id, body)
	return nil
}

// Try returns where a tick would take a body from some state, and changes nothing.
func (w *World) Try(id sim.BodyID, from sim.Body, in sim.Input) sim.Body {
	w.env.Self = id
	return w.env.Step(w.movers[w.Status(id).Kind], from, in)
}

// Put sets the state of a present body that something other than a mover has moved.
func (w *World) Put(id sim.BodyID, body sim.Body) { w.store.setBody(id, body.Pack().Unpack()) }
