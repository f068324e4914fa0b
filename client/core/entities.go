package core

import (
	"slices"
	"sort"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// entityMemory is for how long an entity's state is kept after the next begins. It covers any view.
const entityMemory = 2 * wire.MaxBaselineAge

// killcamEntityMemory is added for a client that plays killcams: one starts that far back, and takes as long again.
const killcamEntityMemory = 2*message.MaxKillcam + time.Second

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
	table  *sim.Entities     // nil in a game that has none
	memory sim.Tick          // for which a state is kept after the next begins
	slots  [][]receivedState // about the states that the table has, in the same order

	batch  wire.Batch // scratch space
	ack    wire.BatchAck
	ackDue bool

	list           *entityList // nil like table
	changedPlayers sim.BodySet // whose fields have changed since the last frame
}

// receivedState is how a state came.
type receivedState struct {
	since  sim.Tick
	tick   sim.Tick // of the latest batch that had it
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
		r.slots = append(r.slots, make([][]receivedState, missing)...)
	}
	received := receivedState{since: e.Since, tick: tick, access: e.Access}
	if i, known := r.find(&e.Entity); known {
		// A field that not everyone sees changes with no new Since, so only the batch's tick orders those.
		before := r.slots[slot][i]
		if tick < before.tick {
			return false
		}
		r.slots[slot][i] = received
		if before.access == e.Access && r.has(&e.Entity) {
			return false
		}
	} else {
		r.slots[slot] = forgetOutdated(slices.Insert(r.slots[slot], i, received), r.memory)
	}
	r.table.Put(&e.Entity)
	if slot >= sim.FirstEntitySlot {
		r.list.unsettle(&e.Entity)
	} else if slot < sim.MaxBodies {
		r.changedPlayers.Put(sim.BodyID(slot), true)
	}
	return r.table.Blocks(slot, level.Bodies|level.Shots)
}

// find returns where a state is among those of its slot, or else where it belongs.
func (r *entityReceiver) find(e *sim.Entity) (i int, known bool) {
	states := r.slots[e.ID.Slot()]
	i = sort.Search(len(states), func(i int) bool { return states[i].since >= e.Since })
	return i, i < len(states) && states[i].since == e.Since
}

// has reports whether putting a state in the table would change nothing.
func (r *entityReceiver) has(e *sim.Entity) bool {
	kept := r.table.At(e.ID.Slot(), e.Since)
	if kept == nil {
		return e.Removed
	}
	return *kept == *e
}

// forgetOutdated drops the states that the table need not keep.
func forgetOutdated(states []receivedState, memory sim.Tick) []receivedState {
	horizon := states[len(states)-1].since - memory
	outdated := 0
	for outdated+1 < len(states) && states[outdated+1].since <= horizon {
		outdated++
	}
	return slices.Delete(states, 0, outdated)
}

// accessTo returns the access with which one of the table's states came.
func (r *entityReceiver) accessTo(state *sim.Entity) sim.Audience {
	i, _ := r.find(state)
	return r.slots[state.ID.Slot()][i].access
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
	e := Entity{Entity: *state, fields: c.game.FieldsOf(state.Kind), access: c.entities.accessTo(state)}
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
