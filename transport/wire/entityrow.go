package wire

import (
	"math/bits"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
)

// entityRow is an entity's state apart from its id, its kind and its fields. It is written
// as its changes from all zeros, so what an entity does not use takes no bits.
type entityRow [16]int32

var entityLayout = layout{rare: 3, orders: []int{
	16, 16, 13,
	14, 5, 0, 0, 3, 3, 4,
	13, 13, 13, 5, 5, 7,
}}

const (
	yawBits = sim.EntityYawBits
	// ageOrder is the Golomb order of the ticks since an entity changed.
	ageOrder = 3
	// farTicks stands for any longer time. Something that long ago has ended, and nothing lasts so long.
	farTicks = 1 << 29
)

func ticksFrom(tick, to sim.Tick) int32 { return int32(min(max(to-tick, -farTicks), farTicks)) }

func (r *entityRow) set(e *sim.Entity, tick sim.Tick) {
	from := sim.PackPosition(e.Path.From)
	to := sim.PackPosition(e.Path.To)
	*(*[3]int32)(r[0:]) = from
	r[3] = int32(e.Yaw >> (32 - yawBits))
	r[4] = int32(e.Health)
	r[5] = bit(e.Inactive)
	r[6] = int32(e.Team)
	r[7] = int32(e.Owner + 1) // Nobody is 0
	r[8] = int32(e.Carrier + 1)
	r[9] = int32(e.Part)
	if e.Path.Ticks == 0 {
		return
	}
	for axis := range from {
		r[10+axis] = to[axis] - from[axis]
	}
	r[13] = ticksFrom(tick, e.Path.Start)
	r[14] = int32(e.Path.Ticks)
	if e.Path.Return != 0 {
		r[15] = max(ticksFrom(e.Path.Start, e.Path.Return), 0) + 1 // 0 is for no return
	}
}

func (r *entityRow) get(e *sim.Entity, tick sim.Tick) {
	e.Path.From = sim.UnpackPosition([3]int32(r[0:]))
	e.Path.To = e.Path.From
	e.Yaw = geom.Angle(r[3] << (32 - yawBits))
	e.Health = int(r[4])
	e.Inactive = r[5] != 0
	e.Team = sim.Team(r[6])
	e.Owner = sim.BodyID(r[7]) - 1
	e.Carrier = sim.BodyID(r[8]) - 1
	e.Part = uint16(r[9])
	if r[14] <= 0 {
		return
	}
	e.Path.To = sim.UnpackPosition([3]int32{r[0] + r[10], r[1] + r[11], r[2] + r[12]})
	e.Path.Start = tick + sim.Tick(r[13])
	e.Path.Ticks = sim.Tick(r[14])
	if r[15] > 0 {
		e.Path.Return = e.Path.Start + sim.Tick(r[15]) - 1
	}
}

// valid reports whether the row names only bodies that can exist, and one of some parts.
func (r *entityRow) valid(parts int) bool {
	return uint32(r[7]) <= sim.MaxBodies && uint32(r[8]) <= sim.MaxBodies && uint32(r[9]) <= uint32(parts)
}

func writeEntity(w *bitWriter, e *sim.Entity, fields []sim.Field, access sim.Audience, tick sim.Tick) {
	w.write(uint64(e.ID), sim.EntityIDBits)
	w.golomb(uint32(max(ticksFrom(e.Since, tick), 0)), ageOrder)
	w.flag(e.Removed)
	if e.Removed {
		return
	}
	w.golomb(uint32(e.Kind+1), 2) // a player's is 0
	var row, zeros entityRow
	row.set(e, tick)
	entityLayout.write(w, row[:], zeros[:])
	w.write(uint64(access), 2)
	for i := range fields {
		if f := &fields[i]; f.SeenBy <= access {
			least, size := fieldCode(f)
			w.write(uint64(uint32(e.Fields[i]-least))%(1<<size), size)
		}
	}
}

func (e *ReceivedEntity) read(r *bitReader, game *message.Game, tick sim.Tick, parts int) (ok bool) {
	e.ID = sim.EntityID(r.read(sim.EntityIDBits))
	e.Since = tick - sim.Tick(r.golomb(ageOrder))
	e.Removed = r.flag()
	slot := e.ID.Slot()
	if slot >= sim.EntitySlots || e.ID == sim.NoEntity || e.Since < 0 {
		return false
	}
	if e.Removed {
		return true
	}
	kind := r.golomb(2)
	if kind > uint32(len(game.Entities)) || (kind == 0) != (slot < sim.FirstEntitySlot) {
		return false
	}
	e.Kind = uint8(kind) - 1
	var row entityRow
	entityLayout.read(r, row[:])
	row.get(&e.Entity, tick)
	e.Access = sim.Audience(r.read(2))
	if !row.valid(parts) || e.Access == sim.SeenByNobody {
		return false
	}
	fields := game.FieldsOf(e.Kind)
	for i := range fields {
		if f := &fields[i]; f.SeenBy <= e.Access {
			least, size := fieldCode(f)
			e.Fields[i] = least + int32(r.read(size))
			if !fieldHolds(f, e.Fields[i]) {
				return false
			}
		}
	}
	return true
}

// fieldHolds reports whether a field can have a value that its bits can.
func fieldHolds(f *sim.Field, value int32) bool {
	switch f.Type {
	case sim.IntegerField:
		return float64(value) >= f.Min && float64(value) <= f.Max
	case sim.ChoiceField:
		return int(value) < len(f.Choices)
	case sim.BodyField:
		return value < sim.MaxBodies || value == int32(sim.Nobody)
	default:
		return true
	}
}

// fieldCode returns how a field is written: less its least value, in as many bits as its range needs.
func fieldCode(f *sim.Field) (least int32, size int) {
	switch f.Type {
	case sim.IntegerField:
		return int32(f.Min), bits.Len32(uint32(f.Max-f.Min) | 1)
	case sim.FlagField:
		return 0, 1
	case sim.ChoiceField:
		return 0, bits.Len32(uint32(len(f.Choices)-1) | 1)
	case sim.BodyField:
		return 0, 8
	case sim.EntityField:
		return 0, sim.EntityIDBits
	default:
		return 0, 32
	}
}
