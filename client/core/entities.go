package core

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/wire"
)

// entityMemory is for how long an entity's state is kept after the next begins. It covers any view.
const entityMemory = 2 * wire.MaxBaselineAge

// Entity is an entity as a frame shows it.
type Entity struct {
	sim.Entity
	KindName string
	// Pos and Heading are where to draw it. Those of a carried one follow its carrier as that is drawn.
	Pos     geom.Vec3
	Heading geom.Angle
	// Box is the least one around its shape, before that is turned and placed.
	Box geom.Box
	// Hidden says that its carrier is not shown, so that it has no place.
	Hidden bool

	fields []sim.Field
	access sim.Audience
}

// Field returns the value of a field. It is not [sim.Value.Known] if the entity has no such field, or this client may not see it.
func (e *Entity) Field(name string) sim.Value { return e.FieldAt(sim.FieldIndex(e.fields, name)) }

// FieldAt is Field by the index among the fields of the entity's kind.
func (e *Entity) FieldAt(i int) sim.Value {
	if i < 0 || i >= len(e.fields) || e.fields[i].SeenBy > e.access {
		return sim.Value{}
	}
	return e.fields[i].Value(e.Fields[i])
}

// entityReceiver keeps what the server has said of the entities.
type entityReceiver struct {
	table *sim.Entities // nil in a game that has none
	slots []receivedSlot

	batch  wire.Batch // scratch space
	ack    wire.BatchAck
	ackDue bool

	list           *entityList // nil like table
	changedPlayers sim.BodySet // whose fields have changed since the last frame
}

// receivedSlot is about the newest state of a slot.
type receivedSlot struct {
	tick   sim.Tick // of the batch that had it
	access sim.Audience
}

// handleEntities takes in a batch of entities.
func (c *Client) handleEntities(payload []byte) {
	r := &c.entities
	if r.table == nil || wire.ParseEntities(&r.batch, payload, c.game, len(c.cfg.Level.Parts())) != nil {
		c.stats.Skipped++
		return
	}
	r.ack.Add(r.batch.Number)
	r.ackDue = true
	for i := range r.batch.Entities {
		if r.put(&r.batch.Entities[i], r.batch.Tick) {
			c.self.outdated = true
		}
	}
}

// put keeps a state from the batch of a tick, and reports whether the client's own body could have met the change.
func (r *entityReceiver) put(e *wire.ReceivedEntity, tick sim.Tick) (solid bool) {
	slot := e.ID.Slot()
	if missing := slot + 1 - len(r.slots); missing > 0 {
		r.slots = append(r.slots, make([]receivedSlot, missing)...)
	}
	known := &r.slots[slot]
	latest := r.table.Latest(slot)
	// A field that not everyone sees changes with no new Since, so only the batch's tick orders those.
	sameSince := latest != nil && latest.Since == e.Since
	if sameSince && tick < known.tick {
		return false
	}
	repeat := sameSince && *latest == e.Entity && known.access == e.Access
	if tick >= known.tick {
		*known = receivedSlot{tick: tick, access: e.Access}
	}
	if repeat {
		return false
	}
	r.table.Put(&e.Entity)
	if slot >= sim.FirstEntitySlot {
		r.list.unsettle(&e.Entity)
	} else if slot < sim.MaxBodies {
		r.changedPlayers.Put(sim.BodyID(slot), true)
	}
	return r.table.Blocks(slot, level.Bodies|level.Shots)
}

// takeAck returns the ack for the next upd, which has one only after a batch has come.
// If that upd is lost, the server sends the batch's entities again.
func (r *entityReceiver) takeAck() wire.BatchAck {
	if !r.ackDue {
		return wire.BatchAck{}
	}
	r.ackDue = false
	return r.ack
}

func (c *Client) entityOf(state *sim.Entity) Entity {
	e := Entity{Entity: *state, fields: c.game.FieldsOf(state.Kind), access: c.entities.slots[state.ID.Slot()].access}
	if state.Kind != sim.PlayerKind {
		e.KindName = c.game.Entities[state.Kind].Name
		e.Box = c.game.Entities[state.Kind].Box
	}
	if state.Part != 0 {
		e.Box = c.cfg.Level.Parts()[state.Part-1].Mesh.Bounds()
	}
	return e
}

// PlayerFields returns a player's fields as the server last sent them, in an Entity that has no place.
// ok is false if there is no such player, or the game gives players no fields.
func (c *Client) PlayerFields(player sim.BodyID) (fields Entity, ok bool) {
	if c.entities.table == nil {
		return fields, false
	}
	state := c.entities.table.Latest(int(player))
	if state == nil || state.Removed {
		return fields, false
	}
	return c.entityOf(state), true
}

// PlayerField returns one of those by its name.
func (c *Client) PlayerField(player sim.BodyID, name string) sim.Value {
	fields, _ := c.PlayerFields(player)
	return fields.Field(name)
}
