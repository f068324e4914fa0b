package wire

import (
	"math"
	"math/rand/v2"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// testingT is what *testing.T and *rapid.T have in common.
type testingT interface {
	Helper()
	Fatalf(format string, args ...any)
}

func equal(t testingT, want, got any) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.EquateNaNs()); diff != "" {
		t.Fatalf("-want +got:\n%s", diff)
	}
}

// clocks draws a receiver's tick, often one close to a wrap of its low 16 bits.
var clocks = rapid.Custom(func(t *rapid.T) sim.Tick {
	lap := rapid.Int64Range(1, 1<<31).Draw(t, "lap") << 16
	return sim.Tick(lap + rapid.OneOf(rapid.Int64Range(-40, 40), rapid.Int64Range(0, 1<<16)).Draw(t, "offset"))
})

// tickNear draws a tick that its low 16 bits identify to a receiver at now.
func tickNear(t *rapid.T, now sim.Tick) sim.Tick {
	return now + sim.Tick(rapid.Int16().Draw(t, "ticks from now"))
}

func drawView(t *rapid.T, now sim.Tick) history.View {
	from := tickNear(t, now)
	return history.View{From: from, To: from + sim.Tick(rapid.Byte().Draw(t, "span")), Fraction: sim.Fraction(rapid.Byte().Draw(t, "fraction"))}
}

func drawFire(t *rapid.T, now sim.Tick) message.Fire {
	fire := rapid.Make[message.Fire]().Draw(t, "fire")
	fire.View = drawView(t, now)
	fire.Camera = geom.Vec3{}
	fire.Distance = 0
	fire.Delay = sim.Time(rapid.Uint16().Draw(t, "delay"))
	if rapid.Bool().Draw(t, "camera") {
		fire.Camera = drawPoint(t)
		fire.Distance = float64(rapid.Float32Min(0.5).Draw(t, "distance"))
	}
	fire.Eye = geom.Vec3{}
	if rapid.Bool().Draw(t, "eye") {
		fire.Eye = drawPoint(t)
	}
	return fire
}

func drawPoint(t *rapid.T) geom.Vec3 {
	single := func() float64 { return float64(rapid.Float32().Draw(t, "single")) }
	return geom.Vec3{X: single(), Y: single(), Z: single()}
}

// fireSize is the length of a request without a camera or an eye.
const fireSize = 24

// generator makes snapshots, which have too many numbers to draw one by one.
type generator struct{ *rand.Rand }

func newGenerator(seed uint64) generator { return generator{rand.New(rand.NewPCG(seed, 0))} }

// mutate changes one number in three: a little, wholly, or to an extreme.
func (d generator) mutate(numbers []int32) {
	for i, n := range numbers {
		changes := [...]int32{n + d.Int32N(9) - 4, n + d.Int32N(4000) - 2000, int32(d.Uint32()), math.MinInt32, math.MaxInt32, 0}
		if d.IntN(3) == 0 {
			numbers[i] = changes[d.IntN(len(changes))]
		}
	}
}

func (d generator) byte() uint8 { return uint8(d.Uint32()) }

func (d generator) status() sim.Status {
	return sim.Status{Kind: d.byte(), Stint: sim.Stint{Life: sim.Life(d.byte()), Teleports: d.byte()}, Health: int(int32(d.Uint32()))}
}

// next returns a later snapshot, in which any of the first bodies ids may have
// moved, gone, been hidden, or been used again.
func (d generator) next(last *Snapshot, tick sim.Tick, bodies int) *Snapshot {
	s := *last
	s.Tick = tick
	s.Samples = make([]history.Sample, sim.MaxBodies)
	copy(s.Samples, last.Samples)
	for id := range sim.BodyID(bodies) {
		fate := d.IntN(10)
		sample := &s.Samples[id]
		if fate < 2 {
			continue
		}
		s.Present.Put(id, fate > 3)
		s.Hidden.Put(id, fate == 3)
		pose := &sample.Pose
		stance := []int32{pose.Crouch, pose.Prone, pose.Lean}
		for _, numbers := range [][]int32{pose.Pos[:], pose.Aim[:], pose.Facing[:], stance} {
			d.mutate(numbers)
		}
		pose.Crouch = stance[0]
		pose.Prone = stance[1]
		pose.Lean = stance[2]
		sample.Animation = d.nextAnimation(sample.Animation, tick)
		if fate > 7 {
			sample.Looks = history.Looks{Status: d.status(), Team: sim.Team(d.byte()), Weapon: d.byte(), Grounded: d.IntN(2) == 0, Reloading: d.IntN(2) == 0}
			sample.States = sim.StateSet(d.Uint32())
		}
	}

	s.Self.Seq += message.Seq(tick - last.Tick)
	if d.IntN(3) == 0 {
		s.Self = Self{
			Round: sim.Round(d.byte()), Seq: message.Seq(d.Uint32()), Status: d.status(), Team: sim.Team(d.byte()),
			Arms:  weapons.ArmsState{Loadout: d.byte(), Slot: d.byte(), ReloadLeft: sim.Tick(d.Int32()), DrawLeft: sim.Tick(d.Int32())},
			Ahead: int8(d.byte()), Margin: int8(d.byte()),
			Body:   sim.PackedBody{Crouch: int32(d.Uint32()), Grounded: d.IntN(2) == 0, Riding: sim.PropID(d.Uint32())},
			Armour: int(d.Int32()),
		}
	}
	if slot := d.IntN(2 * weapons.MaxSlots); slot < weapons.MaxSlots {
		s.Self.Arms.Ammo[slot] = weapons.Ammo{Rounds: int(d.Int32()), Reserve: int(d.Int32())}
		s.Self.Arms.Weapons[slot] = [...]uint8{weapons.EmptySlot, 0, d.byte()}[d.IntN(3)]
	}
	body := &s.Self.Body
	body.Prone = d.Int32N(65)
	body.Lean = d.Int32N(129) - 64
	body.Animation = d.nextAnimation(body.Animation.Published(last.Tick), tick).AsOf(tick)
	d.changeEffects(&body.Effects)
	for _, numbers := range [][]int32{body.Pos[:], body.Vel[:], body.Aim[:], body.Facing[:], body.Own[:]} {
		d.mutate(numbers)
	}
	return &s
}

// changeEffects leaves effects as they are, ends them all, or changes some.
func (d generator) changeEffects(e *sim.Effects) {
	word := func() uint16 { return uint16(d.Uint32()) }
	switch state := d.IntN(sim.MaxStates); d.IntN(4) {
	case 0:
		*e = sim.Effects{}
	case 1:
		e.Left[state] = word()
		e.Cooldown[state] = word()
		e.AirUses[state] = d.byte()
		e.Buttons = sim.Buttons(word())
	case 2:
		e.SlowLeft = word()
		e.Slow = word()
		e.StunLeft = word()
		e.Imposed = d.byte()
	}
}

// content is all that a snapshot means, in a form that == compares.
type content struct {
	Tick            sim.Tick
	Self            Self
	Present, Hidden sim.BodySet
	Detail          history.Detail
	Samples         [sim.MaxBodies]history.Sample
}

func contentOf(s *Snapshot) content {
	c := content{Tick: s.Tick, Self: s.Self, Present: s.Present, Hidden: s.Hidden, Detail: s.Detail}
	for id := range s.Present.All() {
		c.Samples[id] = s.Samples[id]
	}
	return c
}

func sameSnapshot(t testingT, want, got *Snapshot) {
	t.Helper()
	if got == nil {
		t.Fatalf("the snapshot of tick %d is not whole", want.Tick)
	} else if contentOf(want) != contentOf(got) {
		equal(t, contentOf(want), contentOf(got))
	}
}

// split returns the datagrams of a snapshot.
func split(s, base, prior *Snapshot) (parts [][]byte) {
	var sw SyncWriter
	for first := 0; first < sim.MaxBodies; {
		var part []byte
		part, first = sw.Append(nil, s, base, prior, first)
		parts = append(parts, part)
	}
	return parts
}

// deliver parses every part of a snapshot and checks what they add up to.
func deliver(t testingT, to *Snapshots, s, base, prior *Snapshot) {
	t.Helper()
	for _, part := range split(s, base, prior) {
		if _, err := to.Parse(part); err != nil {
			t.Fatalf("tick %d: %v", s.Tick, err)
		}
	}
	sameSnapshot(t, s, to.Whole(s.Tick))
}

// laterSections are sections that this version does not have: an empty one,
// and one whose length takes two bytes.
var laterSections = append([]byte{9, 0, 200, 0x80, 0x01}, make([]byte, 128)...)
