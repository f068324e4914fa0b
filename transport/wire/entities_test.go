package wire

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/message"
)

// maxParts is the most parts of a level that an entity can name.
const maxParts = math.MaxUint16

func fieldsOf(game *message.Game, e *sim.Entity) []sim.Field {
	if e.Removed {
		return nil
	}
	return game.FieldsOf(e.Kind)
}

// writeBatch returns a writer that has all of a batch.
func writeBatch(t testingT, b *Batch, game *message.Game) *BatchWriter {
	t.Helper()
	w := &BatchWriter{}
	w.Begin(b.Number, b.Tick, 0)
	for _, e := range b.Entities {
		if !w.Add(&e.Entity, fieldsOf(game, &e.Entity), e.Access) {
			t.Fatalf("entity %d does not fit", e.ID)
		}
	}
	return w
}

func parseBatch(t testingT, payload []byte, game *message.Game) *Batch {
	t.Helper()
	b := &Batch{Entities: make([]ReceivedEntity, 2)} // neither of which may survive
	if err := ParseEntities(b, payload, game, maxParts); err != nil {
		t.Fatalf("%x: %v", payload, err)
	}
	return b
}

var fieldLists = rapid.SliceOfN(rapid.Custom(func(t *rapid.T) sim.Field {
	f := sim.Field{
		Type:   sim.FieldType(rapid.IntRange(0, int(sim.EntityField)).Draw(t, "type")),
		SeenBy: sim.Audience(rapid.IntRange(0, int(sim.SeenByNobody)).Draw(t, "seen by")),
	}
	switch f.Type {
	case sim.IntegerField:
		least := rapid.Int32Min(-math.MaxInt32).Draw(t, "min")
		f.Min = float64(least)
		f.Max = float64(rapid.Int32Min(least).Draw(t, "max"))
	case sim.ChoiceField:
		f.Choices = make([]string, rapid.IntRange(1, 255).Draw(t, "choices"))
	}
	return f
}), 0, sim.MaxFields)

func drawGame(t *rapid.T) *message.Game {
	game := &message.Game{PlayerFields: fieldLists.Draw(t, "player's fields")}
	for range rapid.IntRange(1, 3).Draw(t, "kinds") {
		game.Entities = append(game.Entities, sim.EntityKind{Fields: fieldLists.Draw(t, "fields")})
	}
	return game
}

var bodyIDs = rapid.Map(rapid.IntRange(-1, sim.MaxBodies-1), func(id int) sim.BodyID { return sim.BodyID(id) })

func drawValue(t *rapid.T, f *sim.Field) int32 {
	switch f.Type {
	case sim.IntegerField:
		return rapid.Int32Range(int32(f.Min), int32(f.Max)).Draw(t, "integer")
	case sim.FlagField:
		return rapid.Int32Range(0, 1).Draw(t, "flag")
	case sim.ChoiceField:
		return rapid.Int32Range(0, int32(len(f.Choices)-1)).Draw(t, "choice")
	case sim.BodyField:
		return int32(bodyIDs.Draw(t, "body"))
	case sim.EntityField:
		return rapid.Int32Range(0, 1<<sim.EntityIDBits-1).Draw(t, "entity")
	default:
		return rapid.Int32().Draw(t, "the bits of a number")
	}
}

func drawPath(t *rapid.T, tick sim.Tick) sim.Path {
	position := func() geom.Vec3 { return sim.UnpackPosition(rapid.Make[[3]int32]().Draw(t, "position")) }
	if rapid.Bool().Draw(t, "rests") {
		return sim.RestingAt(position())
	}
	path := sim.Path{
		From:  position(),
		To:    position(),
		Start: tick + sim.Tick(rapid.IntRange(-60_000, 100).Draw(t, "start")),
		Ticks: sim.Tick(rapid.IntRange(1, 500_000).Draw(t, "ticks")),
	}
	if rapid.Bool().Draw(t, "returns") {
		path.Return = path.Start + sim.Tick(rapid.IntRange(0, 1_000_000).Draw(t, "return"))
	}
	return path
}

// drawEntity draws any state that a room can have, with all its fields, and a receiver's access to it.
func drawEntity(t *rapid.T, game *message.Game, tick sim.Tick) (e ReceivedEntity) {
	slot := rapid.IntRange(sim.FirstEntitySlot, sim.EntitySlots-1).Draw(t, "slot")
	kind := uint8(rapid.IntRange(-1, len(game.Entities)-1).Draw(t, "kind"))
	if kind == sim.PlayerKind {
		slot %= sim.MaxBodies
	}
	e.ID = sim.NextEntityID(slot, sim.EntityID(rapid.IntRange(0, 1<<sim.EntityIDBits-1).Draw(t, "last id")))
	e.Since = tick - sim.Tick(rapid.IntRange(0, 60_000).Draw(t, "age"))
	e.Removed = rapid.IntRange(0, 4).Draw(t, "removed") == 4
	if e.Removed {
		return e
	}
	e.Kind = kind
	e.Team = sim.Team(rapid.Byte().Draw(t, "team"))
	e.Owner = bodyIDs.Draw(t, "owner")
	e.Carrier = bodyIDs.Draw(t, "carrier")
	e.Inactive = rapid.Bool().Draw(t, "inactive")
	e.Path = drawPath(t, tick)
	e.Yaw = geom.Angle(rapid.Int32().Draw(t, "yaw")).Round(sim.EntityYawBits)
	e.Part = rapid.Uint16().Draw(t, "part")
	e.Health = rapid.IntRange(0, 1_000_000).Draw(t, "health")
	e.Access = sim.Audience(rapid.IntRange(0, int(sim.SeenByOwner)).Draw(t, "access"))
	for i, f := range game.FieldsOf(kind) {
		e.Fields[i] = drawValue(t, &f)
	}
	return e
}

// censored returns an entity with zeros in the fields that its receiver may not see.
func censored(e ReceivedEntity, game *message.Game) ReceivedEntity {
	for i, f := range fieldsOf(game, &e.Entity) {
		if f.SeenBy > e.Access {
			e.Fields[i] = 0
		}
	}
	return e
}

func TestABatchFillsWhatASyncLeavesOfADatagramAndRoundTrips(t *testing.T) {
	var w BatchWriter // used again, so that anything which it keeps shows
	rapid.Check(t, func(t *rapid.T) {
		game := drawGame(t)
		want := &Batch{Number: rapid.Uint16().Draw(t, "number"), Tick: clocks.Draw(t, "tick")}
		sync := split(running(want.Tick, rapid.IntRange(0, 50).Draw(t, "bodies")), nil, nil)[0]
		if !w.Begin(want.Number, want.Tick, len(sync)) {
			t.Skip("the sync leaves no room")
		}
		for {
			e := drawEntity(t, game, want.Tick)
			if !w.Add(&e.Entity, fieldsOf(game, &e.Entity), e.Access) {
				break
			}
			want.Entities = append(want.Entities, censored(e, game))
		}
		datagram := append(w.AppendSection(sync), laterSections...)
		size := len(datagram) - len(laterSections)
		if size > transport.MaxDatagram || size < transport.MaxDatagram-maxEntityBytes-sectionOverhead {
			t.Fatalf("a full datagram has %d bytes", size)
		}
		part, err := NewSnapshots().Parse(datagram)
		if err != nil {
			t.Fatal(err)
		}
		equal(t, want, parseBatch(t, part.Entities, game))
	})
}

func TestAFieldThatAReceiverMayNotSeeChangesNoByte(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		game := drawGame(t)
		encode := func(e ReceivedEntity) []byte {
			return writeBatch(t, &Batch{Tick: 1 << 16, Entities: []ReceivedEntity{e}}, game).AppendDatagram(nil)
		}
		e := drawEntity(t, game, 1<<16)
		whole := encode(e)
		without := encode(censored(e, game))
		if !bytes.Equal(whole, without) {
			t.Fatalf("%x with the secrets, and %x without", whole, without)
		}
	})
}

func TestABatchCutShortIsMalformedAndALongerOneIsNot(t *testing.T) {
	all := loadVectors(t)
	batch, game, w := all.batch(t, all.named(t, "entities-every-field"))
	payload, _ := BatchOf(w.AppendDatagram(nil))
	for size := range payload {
		if err := ParseEntities(&Batch{}, payload[:size], game, maxParts); !errors.Is(err, ErrMalformed) {
			t.Fatalf("at %d of %d bytes: got %v", size, len(payload), err)
		}
	}
	equal(t, batch, parseBatch(t, append(payload, 0xff, 0xff), game))
}

func TestAnEntityThatTheRoomCannotHaveIsMalformed(t *testing.T) {
	const parts = 2
	fields := []sim.Field{
		{Type: sim.IntegerField, Min: -1, Max: 3},
		{Type: sim.ChoiceField, Choices: []string{"home", "carried", "dropped"}},
		{Type: sim.BodyField},
		{Type: sim.FlagField, SeenBy: sim.SeenByNobody},
	}
	game := &message.Game{Entities: []sim.EntityKind{{Fields: fields}}, PlayerFields: fields}
	parse := func(change func(*ReceivedEntity)) error {
		e := ReceivedEntity{Entity: sim.Entity{
			ID: sim.NextEntityID(sim.EntitySlots-1, 0), Owner: sim.MaxBodies - 1, Carrier: sim.MaxBodies - 1,
			Part: parts, Fields: sim.FieldValues{3, 2, sim.MaxBodies - 1},
		}}
		change(&e)
		var w BatchWriter
		w.Begin(0, 100, 0)
		w.Add(&e.Entity, fields, e.Access)
		return ParseEntities(&Batch{}, w.AppendDatagram(nil)[1:], game, parts)
	}
	equal(t, nil, parse(func(*ReceivedEntity) {}))
	for name, change := range map[string]func(*ReceivedEntity){
		"slot":             func(e *ReceivedEntity) { e.ID++ },
		"no id":            func(e *ReceivedEntity) { e.Entity = sim.Entity{Removed: true} },
		"before tick 0":    func(e *ReceivedEntity) { e.Since = -1 },
		"kind":             func(e *ReceivedEntity) { e.Kind++ },
		"a player's kind":  func(e *ReceivedEntity) { e.Kind = sim.PlayerKind },
		"a player's slot":  func(e *ReceivedEntity) { e.ID = sim.NextEntityID(0, 0) },
		"owner":            func(e *ReceivedEntity) { e.Owner++ },
		"carrier":          func(e *ReceivedEntity) { e.Carrier++ },
		"part":             func(e *ReceivedEntity) { e.Part++ },
		"integer":          func(e *ReceivedEntity) { e.Fields[0]++ },
		"choice":           func(e *ReceivedEntity) { e.Fields[1]++ },
		"body":             func(e *ReceivedEntity) { e.Fields[2]++ },
		"the server's own": func(e *ReceivedEntity) { e.Access = sim.SeenByNobody },
	} {
		if err := parse(change); !errors.Is(err, ErrMalformed) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// largestEntity returns a state at a tick in which every number takes the most bits that it can.
func largestEntity(tick sim.Tick) (*message.Game, sim.Entity) {
	kind := sim.EntityKind{Fields: slices.Repeat([]sim.Field{{Type: sim.NumberField}}, sim.MaxFields)}
	game := &message.Game{Entities: slices.Repeat([]sim.EntityKind{kind}, sim.PlayerKind)}
	far := sim.UnpackPosition([3]int32{math.MinInt32, math.MinInt32, math.MinInt32})
	return game, sim.Entity{
		ID: sim.NextEntityID(sim.EntitySlots-1, 0), Since: tick - farTicks, Kind: sim.PlayerKind - 1,
		Team: math.MaxUint8, Owner: sim.MaxBodies - 1, Carrier: sim.MaxBodies - 1, Inactive: true,
		Path: sim.Path{From: far, Start: tick - farTicks, Ticks: farTicks, Return: tick},
		Yaw:  math.MinInt32, Part: maxParts, Health: 1_000_000,
	}
}

func TestTheLargestEntityFitsAnyBatchThatHasBegun(t *testing.T) {
	const tick = 1 << 40
	game, e := largestEntity(tick)
	var w BatchWriter
	begun := 0
	for ; w.Begin(0, tick, begun); begun++ {
		if !w.Add(&e, game.FieldsOf(e.Kind), sim.SeenByOwner) {
			t.Fatalf("it does not fit after %d bytes", begun)
		}
		if size := len(w.AppendSection(make([]byte, begun))); size > transport.MaxDatagram {
			t.Fatalf("after %d bytes, the datagram has %d", begun, size)
		}
	}
	if begun < 800 {
		t.Errorf("no batch follows a sync of %d bytes", begun)
	}
}

func TestAMoveThatEndedLongAgoEndsInTheSamePlace(t *testing.T) {
	const tick = 1 << 40
	game := &message.Game{Entities: make([]sim.EntityKind, 1)}
	for _, back := range []sim.Tick{0, 5, 10, 200} {
		e := sim.Entity{ID: sim.NextEntityID(sim.FirstEntitySlot, 0), Since: 10, Path: sim.Path{To: geom.Vec3{Z: 3}, Start: 10, Ticks: 64, Return: back}}
		datagram := writeBatch(t, &Batch{Tick: tick, Entities: []ReceivedEntity{{Entity: e}}}, game).AppendDatagram(nil)
		got := parseBatch(t, datagram[1:], game).Entities[0]
		equal(t, e.Path.At(sim.Tick(tick).Time()), got.Path.At(sim.Tick(tick).Time()))
	}
}

func TestABatchAckHasExactlyTheLatest64ThatArrived(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var ack BatchAck
		arrived := map[int]bool{}
		latest := 0
		number := rapid.SampledFrom([]int{1 << 16, 2<<16 - 20, 3<<15 - 20}).Draw(t, "first")
		for _, step := range rapid.SliceOfN(rapid.IntRange(-70, 70), 1, 40).Draw(t, "steps") {
			number += step
			arrived[number] = true
			latest = max(latest, number)
			ack.Add(uint16(number))

			want := BatchAck{Latest: uint16(latest)}
			for n := range 64 {
				want.Received |= uint64(bit(arrived[latest-n])) << n
			}
			equal(t, want, ack)
		}
	})
}

func TestASpanHasItsIDsAndNoOthers(t *testing.T) {
	for end := range sim.BodyID(sim.MaxBodies + 1) {
		var want sim.BodySet
		for first := int(end) - 1; first >= 0; first-- {
			want.Put(sim.BodyID(first), true)
			if got := span(sim.BodyID(first), end); got != want {
				t.Fatalf("from %d to %d: got %x", first, end, got)
			}
		}
	}
}
