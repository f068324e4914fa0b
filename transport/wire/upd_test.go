package wire

import (
	"errors"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

func drawUpd(t *rapid.T, now sim.Tick) *Upd {
	u := &Upd{
		Life: sim.Life(rapid.Byte().Draw(t, "life")), Round: sim.Round(rapid.Byte().Draw(t, "round")),
		First: message.Seq(rapid.Uint16().Draw(t, "first")),
	}
	if rapid.Bool().Draw(t, "acks") {
		u.Ack = tickNear(t, now)
	}
	if rapid.Bool().Draw(t, "acks batches") {
		u.Batches = BatchAck{Latest: rapid.Uint16().Draw(t, "latest"), Received: rapid.Uint64Min(1).Draw(t, "received")}
	}
	var in message.Input
	for i := range rapid.IntRange(0, MaxUpdInputs).Draw(t, "inputs") {
		if i == 0 || rapid.Bool().Draw(t, "changes") {
			in = message.Input{Input: rapid.Make[sim.Input]().Draw(t, "input"), Shots: weapons.ShotID(rapid.Uint16().Draw(t, "shots")), View: drawView(t, now)}
			in.Aim = in.Aim.Round(sim.AimBits)
		}
		u.Inputs = append(u.Inputs, in)
	}
	for range rapid.IntRange(0, MaxUpdShots).Draw(t, "shots") {
		u.Shots = append(u.Shots, drawFire(t, now))
	}
	return u
}

func parseUpd(t testingT, datagram []byte, now sim.Tick) *Upd {
	t.Helper()
	u := &Upd{Ack: 1, Batches: BatchAck{Received: 1}, Inputs: make([]message.Input, 2), Shots: make([]message.Fire, 2)} // none of which may survive
	if err := ParseUpd(u, datagram, now, nil); err != nil {
		t.Fatalf("%x: %v", datagram, err)
	}
	return u
}

func TestUpdRoundTrips(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		now := clocks.Draw(t, "now")
		u := drawUpd(t, now)
		equal(t, u, parseUpd(t, AppendUpd([]byte("before"), u)[len("before"):], now))
	})
}

func TestKnownInputsAreLeftOutAndNothingElseChanges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		now := clocks.Draw(t, "now")
		u := drawUpd(t, now)
		known := rapid.IntRange(0, 40).Draw(t, "known")
		got := &Upd{}
		err := ParseUpd(got, AppendUpd(nil, u), now, func(life sim.Life, round sim.Round, first message.Seq) int {
			equal(t, []any{u.Life, u.Round, u.First}, []any{life, round, first})
			return known
		})
		if err != nil {
			t.Fatal(err)
		}
		known = min(known, len(u.Inputs))
		u.First += message.Seq(known)
		u.Inputs = u.Inputs[known:]
		equal(t, u, got)
	})
}

func TestUpdTicksCrossTheWrap(t *testing.T) {
	u := &Upd{First: 65534, Ack: 1 << 16} // an ack whose low bits are 0 is still an ack
	for tick := sim.Tick(65533); tick < 65538; tick++ {
		u.Inputs = append(u.Inputs, message.Input{View: history.View{From: tick, To: tick + 2}})
	}
	for _, now := range []sim.Tick{65530, 65536, 65545} {
		equal(t, u, parseUpd(t, AppendUpd(nil, u), now))
	}
}

func TestAnInputsAimIsRoundedAndAShotsIsNot(t *testing.T) {
	aim := geom.Aim{Yaw: math.MaxInt32, Pitch: 0x17fff}
	u := &Upd{Inputs: []message.Input{{Input: sim.Input{Aim: aim}}}, Shots: []message.Fire{{Sight: weapons.Sight{Aim: aim}}}}
	got := parseUpd(t, AppendUpd(nil, u), 0)
	equal(t, geom.Aim{Yaw: math.MinInt32, Pitch: 0x10000}, got.Inputs[0].Aim)
	equal(t, aim, got.Shots[0].Aim)
}

// extremeUpd swings every field of every input from one extreme to the other.
func extremeUpd(inputs int) *Upd {
	u := &Upd{First: 100, Shots: slices.Repeat([]message.Fire{{Sight: weapons.Sight{Distance: 1}}}, MaxUpdShots)}
	for i := range sim.Tick(inputs) {
		in := message.Input{
			Input: sim.Input{Forward: -128, Right: -128, Up: -128, Aim: geom.Aim{Yaw: math.MinInt32, Pitch: math.MinInt32}},
			View:  history.View{From: i, To: i},
		}
		if i%2 == 0 {
			in = message.Input{
				Input: sim.Input{Forward: 127, Right: 127, Up: 127, Aim: geom.Aim{Yaw: 0x7fff0000, Pitch: 0x7fff0000}, Buttons: 0xffff, Slot: 0xff},
				Shots: 0xffff, View: history.View{From: i - 1, To: i + 254, Fraction: 255},
			}
		}
		u.Inputs = append(u.Inputs, in)
	}
	return u
}

func TestAnUpdThatWouldNotFitLeavesOutItsOldestInputs(t *testing.T) {
	for name, c := range map[string]struct {
		upd  *Upd
		kept int
	}{
		"too many": {&Upd{First: 65530, Inputs: make([]message.Input, 40)}, MaxUpdInputs},
		"too wild": {extremeUpd(MaxUpdInputs), 22},
	} {
		datagram := AppendUpd(nil, c.upd)
		if len(datagram) > transport.MaxDatagram {
			t.Errorf("%s: the upd has %d bytes", name, len(datagram))
		}
		want := *c.upd
		skipped := len(c.upd.Inputs) - c.kept
		want.First += message.Seq(skipped)
		want.Inputs = want.Inputs[skipped:]
		equal(t, &want, parseUpd(t, datagram, 0))
	}
}

func TestAnUpdCutShortIsMalformedExceptBetweenSections(t *testing.T) {
	const section = 2 + fireSize
	upds := rapid.Custom(func(t *rapid.T) *Upd { return drawUpd(t, 0) })
	for seed := range 12 {
		u := upds.Example(seed)
		for i := range u.Shots {
			u.Shots[i].Distance = 0
			u.Shots[i].Eye = geom.Vec3{}
			u.Shots[i].Bloom = 0
		}
		u.Batches = BatchAck{}
		datagram := AppendUpd(nil, u)
		got := &Upd{}
		for size := range datagram {
			want := ErrMalformed
			missing := len(datagram) - size
			if missing%section == 0 && missing/section <= len(u.Shots) {
				want = nil
			}
			if err := ParseUpd(got, datagram[:size], 0, nil); !errors.Is(err, want) {
				t.Fatalf("at %d of %d bytes: got %v, want %v", size, len(datagram), err, want)
			}
		}
	}
}

func TestUpdSkipsWhatALaterVersionAdds(t *testing.T) {
	u := extremeUpd(2)
	u.Shots = []message.Fire{{Shot: 7, Seq: 101}}
	datagram := AppendUpd(nil, u)
	body := datagram[:len(datagram)-2-fireSize]
	shot := datagram[len(datagram)-fireSize:]
	longer := slices.Concat(body, laterSections, []byte{sectionShot, fireSize + 4}, shot, []byte{0, 0, 9, 9}, laterSections)
	equal(t, u, parseUpd(t, longer, 0))
}

func TestUpdRefuses(t *testing.T) {
	empty := AppendUpd(nil, &Upd{})
	for name, c := range map[string]struct {
		datagram []byte
		want     error
	}{
		"a sync":              {[]byte{typeSync}, ErrUnknown},
		"a later type":        {[]byte{99, 1, 2}, ErrUnknown},
		"an input too few":    {slices.Concat(empty[:updHeader-1], []byte{3, 1, 0}), ErrMalformed},
		"a shot too many":     {AppendUpd(nil, &Upd{Shots: make([]message.Fire, MaxUpdShots+1)}), ErrMalformed},
		"a short shot":        {slices.Concat(empty, []byte{sectionShot, fireSize - 1}, make([]byte, fireSize-1)), ErrMalformed},
		"a short batch ack":   {slices.Concat(empty, []byte{sectionBatchAck, 9}, make([]byte, 9)), ErrMalformed},
		"a section of 2^63 B": {slices.Concat(empty, []byte{9}, slices.Repeat([]byte{0x80}, 9), []byte{1}), ErrMalformed},
	} {
		if err := ParseUpd(&Upd{}, c.datagram, 0, nil); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}
