package wire

import (
	"cmp"
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
)

// eventTypes returns the first byte of each event that has a message.
func eventTypes() (kinds []byte) {
	for kind := range byte(255) {
		if newEvent(kind) != nil {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// drawEvent fills every field of an event by reflection, so that a field which
// the codec forgets fails the round trip.
func drawEvent(t *rapid.T, kind byte, now sim.Tick) message.Event {
	e := newEvent(kind)
	fill(t, reflect.ValueOf(e).Elem())
	switch e := e.(type) {
	case *message.Hello:
		e.Version = Version
		if e.Features&message.WithResume == 0 {
			e.Resume = ""
		}
		if e.Features&message.WithTicket == 0 {
			e.Ticket = ""
		}
		if e.Features&message.WithSeat == 0 {
			e.Seat = ""
		}
		if e.Features&message.WithLevel == 0 {
			clear(e.Level[:])
		}
	case *message.Welcome:
		e.Version = Version
		for i := range e.Game.Kinds {
			shape := &e.Game.Kinds[i].Shape
			shape.LeanReach = cmp.Or(shape.LeanReach, 1) // so that it has the stances that were drawn
		}
		if e.Features&message.WithResume == 0 {
			e.Token = ""
			e.Grace = 0
			e.Resumed = false
		}
	case *message.Fire:
		*e = drawFire(t, now)
	case *message.FireAck:
		e.Origin = drawPoint(t)
		e.Distance = drawPoint(t).X
	case *message.Claim:
		e.Pos = drawPoint(t)
		e.Distance = drawPoint(t).X
		e.Lost = drawPoint(t).X
	case *message.EntityHit:
		e.Point = drawPoint(t)
	case *message.Sound:
		e.Place = drawPoint(t)
	case *message.Landed:
		e.Point = drawPoint(t)
	case *message.Evidence:
		e.Gap = drawPoint(t).X
		for _, pose := range []*sim.Pose{&e.Rewound, &e.Present} {
			q, rest := drawPoint(t), drawPoint(t)
			pose.Pos = drawPoint(t)
			pose.Facing = geom.Quat{X: q.X, Y: q.Y, Z: q.Z, W: rest.X}
			pose.Crouch = rest.Y
			pose.Prone = rest.Z
			pose.Lean = drawPoint(t).X
		}
	case *message.Explanation:
		e.Way = geom.Segment{A: drawPoint(t), B: drawPoint(t)}
		for i := range e.Segments {
			s := &e.Segments[i]
			s.Way = geom.Segment{A: drawPoint(t), B: drawPoint(t)}
			s.Exit = drawPoint(t)
			s.Thickness = drawPoint(t).X
			s.Left = drawPoint(t).X
		}
	case *message.Fired:
		e.Origin = drawPoint(t)
		for i := range e.Bullets {
			e.Bullets[i] = drawPoint(t)
		}
	}
	return e
}

// fill draws any value that the wire can carry: an int or int64 is never negative.
func fill(t *rapid.T, v reflect.Value) {
	switch name := v.Type().String(); v.Kind() {
	case reflect.Struct:
		for _, field := range v.Fields() {
			fill(t, field)
		}
	case reflect.Pointer:
		if rapid.Bool().Draw(t, name) {
			v.Set(reflect.New(v.Type().Elem()))
			fill(t, v.Elem())
		}
	case reflect.Slice:
		n := rapid.IntRange(0, 2).Draw(t, name)
		v.Set(reflect.MakeSlice(v.Type(), n, n))
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			fill(t, v.Index(i))
		}
	case reflect.Int, reflect.Int64:
		v.SetInt(rapid.Int64Min(0).Draw(t, name))
	case reflect.Int16: // a weapon
		v.SetInt(rapid.Int64Range(int64(message.UnknownWeapon), 254).Draw(t, name))
	case reflect.Int32:
		v.SetInt(int64(rapid.Int32().Draw(t, name)))
	case reflect.Float64:
		v.SetFloat(rapid.Float64().Draw(t, name))
	case reflect.Float32:
		v.SetFloat(float64(rapid.Float32().Draw(t, name)))
	case reflect.String:
		v.SetString(rapid.String().Draw(t, name))
	case reflect.Bool:
		v.SetBool(rapid.Bool().Draw(t, name))
	default:
		bits := v.Type().Bits()
		if v.Type() == reflect.TypeFor[sim.EntityID]() {
			bits = sim.EntityIDBits
		}
		v.SetUint(rapid.Uint64Max(1<<bits-1).Draw(t, name))
	}
}

// everyEvent checks a property of each type of event.
func everyEvent(t *testing.T, property func(t *rapid.T, e message.Event, now sim.Tick)) {
	for _, kind := range eventTypes() {
		t.Run(nameOf(newEvent(kind)), rapid.MakeCheck(func(t *rapid.T) {
			now := clocks.Draw(t, "now")
			property(t, drawEvent(t, kind, now), now)
		}))
	}
}

func parseEvent(t testingT, payload []byte, now sim.Tick) message.Event {
	t.Helper()
	e, err := ParseEvent(payload, now)
	if err != nil {
		t.Fatalf("%x: %v", payload, err)
	}
	return e
}

func TestEventsRoundTripAndIgnoreTrailingBytes(t *testing.T) {
	everyEvent(t, func(t *rapid.T, e message.Event, now sim.Tick) {
		payload := AppendEvent([]byte("before"), e)[len("before"):]
		payload = append(payload, rapid.SliceOfN(rapid.Byte(), 0, 3).Draw(t, "trailing")...)
		got := parseEvent(t, payload, now)
		clear(payload) // a parser never keeps its input
		equal(t, e, got)
	})
}

func TestAnEventCutShortIsMalformed(t *testing.T) {
	everyEvent(t, func(t *rapid.T, e message.Event, now sim.Tick) {
		payload := AppendEvent(nil, e)
		for size := range payload {
			if got, err := ParseEvent(payload[:size], now); got != nil || !errors.Is(err, ErrMalformed) {
				t.Fatalf("at %d of %d bytes: got %+v, %v", size, len(payload), got, err)
			}
		}
	})
}

func TestOnlyTheVersionOfAnotherVersionIsRead(t *testing.T) {
	equal(t, &message.Hello{Version: 1}, parseEvent(t, []byte{typeHello, 0, 1, 0xff}, 0))
	equal(t, &message.Welcome{Version: 0x100}, parseEvent(t, []byte{typeWelcome, 1, 0}, 0))
}

func TestEventRefuses(t *testing.T) {
	for name, c := range map[string]struct {
		payload []byte
		want    error
	}{
		"type 0":                 {[]byte{0}, ErrUnknown},
		"a later type":           {[]byte{0x7a, 1, 2}, ErrUnknown},
		"JSON":                   {[]byte(`{"type":"hello"}`), ErrUnknown},
		"text that is not UTF-8": {[]byte{typeGoodbye, 0, 1, 0xff}, ErrMalformed},
		"a number of 2^63":       {AppendEvent(nil, &message.Kill{Tick: math.MinInt64}), ErrMalformed},
		"a number of 11 bytes":   {slices.Concat([]byte{typeKill}, slices.Repeat([]byte{0x80}, 10), []byte{0, 1, 2}), ErrMalformed},
		"weapon 255":             {AppendEvent(nil, &message.Kill{Weapon: 255}), ErrMalformed},
		"an entity of 25 bits":   {AppendEvent(nil, &message.Pickup{Entity: 1 << sim.EntityIDBits}), ErrMalformed},
		"a negative duration":    {AppendEvent(nil, &message.Welcome{Version: Version, RTT: -time.Second}), ErrMalformed},
	} {
		if _, err := ParseEvent(c.payload, 0); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

// Release 1 sends and reads these bytes. They must mean the same in every version.
func TestAClientOfRelease1CanReadWhyItIsRefused(t *testing.T) {
	hello := parseEvent(t, []byte("\x01\x00\x01\x00\x00\x00\x00\x03Ada\x00\x00"), 0).(*message.Hello)
	goodbye := AppendEvent(nil, &message.Goodbye{Reason: message.WrongVersion, Text: VersionMismatch(Version, hello.Version)})
	const text = "the server speaks protocol 2, and this client 1: upgrade the client to the server's release of Hindsight"
	equal(t, append([]byte{3, 1, byte(len(text))}, text...), goodbye)
	if !strings.Contains(loadDoc(t), text) {
		t.Error("the document does not quote it")
	}
}
