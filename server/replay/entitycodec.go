package replay

import (
	"math"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
)

// entity codes one state of an entity. When it reads, it checks all but Part against the game.
func (c *codec) entity(e *sim.Entity, guess sim.Tick, game *message.Game) {
	c.entityID(&e.ID)
	delta(c, &e.Since, guess)
	c.require(e.Since >= 0 && e.Since <= maxTick)
	moves := e.Path.Ticks != 0
	c.flags(&e.Removed, &e.Inactive, &moves)
	if e.Removed {
		return
	}

	uint8Value(c, &e.Kind)
	if e.ID.Slot() < sim.FirstEntitySlot {
		c.require(e.Kind == sim.PlayerKind)
	} else {
		c.require(int(e.Kind) < len(game.Entities))
	}
	if c.failed {
		return
	}
	uint8Value(c, &e.Team)
	c.bodyOrNobody(&e.Owner)
	c.bodyOrNobody(&e.Carrier)
	c.path(&e.Path, moves, e.Since)
	delta(c, &e.Yaw, 0)
	upTo(c, &e.Part, math.MaxUint16)
	upTo(c, &e.Health, math.MaxInt32)
	fields := game.FieldsOf(e.Kind)
	for i := range fields {
		delta(c, &e.Fields[i], 0)
		number := fields[i].Value(e.Fields[i]).Float()
		c.require(!math.IsNaN(number) && !math.IsInf(number, 0))
	}
}

func (c *codec) entityID(id *sim.EntityID) {
	upTo(c, id, 1<<sim.EntityIDBits-1)
	c.require(*id != sim.NoEntity && id.Slot() < sim.EntitySlots)
}

// bodyOrNobody codes an id plus 1, which wraps to 0 for Nobody.
func (c *codec) bodyOrNobody(id *sim.BodyID) {
	n := *id + 1
	upTo(c, &n, sim.MaxBodies)
	if c.reading {
		*id = n - 1
	}
}

func (c *codec) path(p *sim.Path, moves bool, since sim.Tick) {
	c.position(&p.From, geom.Vec3{})
	if !moves {
		if c.reading {
			p.To = p.From
		}
		return
	}
	c.position(&p.To, p.From)
	delta(c, &p.Start, since)
	upTo(c, &p.Ticks, maxTick)
	upTo(c, &p.Return, maxTick)
	c.require(p.Ticks > 0 && p.Start >= -maxTick && p.Start <= maxTick)
}

// position codes a point that is in whole steps.
func (c *codec) position(pos *geom.Vec3, guess geom.Vec3) {
	steps := sim.PackPosition(*pos)
	for axis, guessed := range sim.PackPosition(guess) {
		delta(c, &steps[axis], guessed)
	}
	if c.reading {
		*pos = sim.UnpackPosition(steps)
	}
}
