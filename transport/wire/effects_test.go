package wire

import (
	"errors"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// Bodies of effectScene, by what its receiver has of them.
const (
	nearBody sim.BodyID = iota + 1
	farBody
	withheldBody
	npcBody sim.BodyID = 130
)

// How far the points of a tracer may be from the true ones: half the diagonal of a step.
const (
	maxOriginError = 0.11
	maxEndError    = 0.055
)

func effectsGame() *message.Game {
	return &message.Game{
		Precision: sim.Precision{PosSteps: 256, AimBits: 12, FacingBits: 8},
		Kinds:     []sim.Kind{{Shape: sim.Shape{Eye: sim.Heights{Standing: 1.625, Crouched: 1}}}},
		Weapons:   []weapons.Spec{{}, {Pellets: 10}, {Projectile: weapons.Projectile{Speed: 30}}},
	}
}

// effectScene is both ends of a link, with a full snapshot and a later one that leaves a far body out.
type effectScene struct {
	game           *message.Game
	full, snapshot *Snapshot
	writer         *EffectWriter
	to             EffectReceiver
	snapshots      *Snapshots
	reader         EffectReader
}

func newEffectScene() *effectScene {
	s := &effectScene{game: effectsGame(), snapshots: NewSnapshots()}
	s.writer = NewEffectWriter(s.game)
	at := func(tick sim.Tick) *Snapshot {
		snapshot := &Snapshot{Frame: history.Frame{Tick: tick, Samples: make([]history.Sample, sim.MaxBodies)}}
		snapshot.Present = sim.SetOf(nearBody, farBody, npcBody)
		snapshot.Hidden = sim.SetOf(withheldBody)
		snapshot.Detail = history.Detail{Paced: true, Far: sim.SetOf(farBody)}
		for id := range snapshot.Present.Or(snapshot.Hidden).All() {
			sample := &snapshot.Samples[id]
			sample.Life = 3
			sample.Health = 78
			sample.Pose = sim.PackedPose{Pos: [3]int32{int32(id) * 900, int32(tick), 64}, Aim: [2]int32{300 * int32(id%7), -90}}
		}
		return snapshot
	}
	s.full = at(1000)
	s.full.Detail.Full = true
	s.to.LastFull = s.full.Frame
	s.snapshot = at(1003)
	s.snapshot.Present.Put(farBody, false)
	return s
}

func (s *effectScene) hold(events ...message.Event) {
	s.writer.Reset()
	for _, event := range events {
		s.writer.Add(sim.SetOf(s.to.Seat), event)
	}
}

// alone returns a datagram that has only some events.
func (s *effectScene) alone(events ...message.Event) []byte {
	s.hold(events...)
	datagram, _ := s.writer.AppendDatagram(nil, s.snapshot, &s.to, 1, 0)
	return datagram
}

// datagrams returns the snapshot with as many of some events as fit it, and then the datagrams of the rest.
func (s *effectScene) datagrams(events ...message.Event) (datagrams [][]byte) {
	s.hold(events...)
	sync, next := s.writer.AppendSection(split(s.snapshot, nil, nil)[0], s.snapshot, &s.to)
	datagrams = append(datagrams, sync)
	for next < len(events) {
		var datagram []byte
		datagram, next = s.writer.AppendDatagram(nil, s.snapshot, &s.to, len(datagrams), next)
		datagrams = append(datagrams, datagram)
	}
	return datagrams
}

func (s *effectScene) receive(t testingT, datagrams ...[]byte) (events []message.Event) {
	t.Helper()
	for _, datagram := range datagrams {
		var err error
		if IsEffects(datagram) {
			err = s.reader.AddDatagram(datagram, s.snapshots)
		} else {
			var part Part
			part, err = s.snapshots.Parse(datagram)
			s.reader.AddPart(part)
		}
		if err == nil || errors.Is(err, ErrStale) {
			events, err = s.reader.Take(events, s.snapshots, s.game)
		}
		if err != nil {
			t.Fatalf("%x: %v", datagram, err)
		}
	}
	return events
}

// tracerOf returns a shot of the rifle from about a body's eye, and about along its aim.
func (s *effectScene) tracerOf(body sim.BodyID, shot weapons.ShotID) *message.Fired {
	pose := s.snapshot.Pose(body, s.game.Precision)
	return &message.Fired{
		Time:    s.snapshot.Tick.Time() - 100,
		ShotRef: message.ShotRef{Shooter: body, Shot: shot},
		Origin:  pose.Pos.Add(geom.Vec3{X: 0.08, Z: 1.63}),
		Bullets: []geom.Vec3{pose.Aim.Dir().Scale(15).Up(0.07)},
	}
}

func (s *effectScene) drawEffect(t *rapid.T) message.Event {
	body := rapid.SampledFrom([]sim.BodyID{nearBody, farBody, withheldBody, npcBody}).Draw(t, "body")
	doer := rapid.SampledFrom([]sim.BodyID{nearBody, farBody, sim.Nobody}).Draw(t, "doer")
	tick := s.snapshot.Tick - sim.Tick(rapid.IntRange(0, 12).Draw(t, "ticks ago"))
	weapon := message.WeaponIndex(rapid.IntRange(-1, 2).Draw(t, "weapon"))
	amount := rapid.IntRange(1, weapons.Fatal-1)
	point := rapid.Custom(func(t *rapid.T) geom.Vec3 {
		metres := rapid.Float64Range(-50_000, 50_000)
		return geom.Vec3{X: metres.Draw(t, "x"), Y: metres.Draw(t, "y"), Z: metres.Draw(t, "z")}
	})
	switch rapid.IntRange(0, 3).Draw(t, "kind") {
	case 0:
		return &message.Fired{
			Time:    tick.Time() - sim.Time(rapid.IntRange(1, 256).Draw(t, "moment")),
			ShotRef: message.ShotRef{Shooter: body, Shot: weapons.ShotID(rapid.Uint16().Draw(t, "shot")), Held: rapid.Bool().Draw(t, "held")},
			Weapon:  rapid.Uint8Max(1).Draw(t, "gun"),
			Origin:  point.Draw(t, "origin"),
			First:   rapid.Uint8Max(weapons.MaxPellets-1).Draw(t, "first"),
			Bullets: rapid.SliceOfN(point, 1, weapons.MaxPellets).Draw(t, "bullets"),
			Unseen:  rapid.Bool().Draw(t, "unseen"),
		}
	case 1:
		return &message.Hit{
			Tick: tick, Attacker: doer, Victim: body, Life: sim.Life(rapid.Byte().Draw(t, "life")), Hitbox: rapid.Byte().Draw(t, "hitbox"),
			Damage: amount.Draw(t, "damage"), Absorbed: amount.Draw(t, "absorbed") - 1, Health: amount.Draw(t, "health"), Weapon: weapon,
		}
	case 2:
		cell := func(size float64) float64 { return size * (float64(rapid.Int16().Draw(t, "cell")) + 0.5) }
		what := message.SoundKind(rapid.Byte().Draw(t, "what"))
		return &message.Sound{Tick: tick, What: what, Weapon: weapon, Place: geom.Vec3{X: cell(8), Y: cell(8), Z: cell(4)}}
	}
	return &message.Heal{Tick: tick, Healer: doer, Target: body, Amount: amount.Draw(t, "amount"), Weapon: weapon}
}

// sameEffects wants all fields exact, but the time and the points of a tracer.
func sameEffects(t testingT, want, got []message.Event) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d effects of %d", len(got), len(want))
	}
	for i := range want {
		sent, isTracer := want[i].(*message.Fired)
		read, ok := got[i].(*message.Fired)
		if !isTracer || !ok || len(read.Bullets) != len(sent.Bullets) {
			equal(t, want[i], got[i])
			continue
		}
		near := read.Origin.Dist(sent.Origin) <= maxOriginError && read.Time <= sent.Time && sent.Time-read.Time < timeStep
		for k, way := range sent.Bullets {
			near = near && read.Origin.Add(read.Bullets[k]).Dist(sent.Origin.Add(way)) <= maxEndError
		}
		if !near || read.ShotRef != sent.ShotRef || read.Weapon != sent.Weapon || read.First != sent.First || read.Unseen != sent.Unseen {
			t.Fatalf("%+v was read as %+v", sent, read)
		}
	}
}

func TestEffectsAreReadAsTheyWereWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newEffectScene()
		deliver(t, s.snapshots, s.full, nil, nil)
		events := rapid.SliceOfN(rapid.Custom(s.drawEffect), 0, 4).Draw(t, "effects")
		datagrams := s.datagrams(events...)
		for _, datagram := range datagrams {
			if len(datagram) > maxDatagram {
				t.Fatalf("a datagram has %d bytes", len(datagram))
			}
		}
		sameEffects(t, events, s.receive(t, datagrams...))
	})
}

func TestAUsualTracerAndItsHitTakeEightBytes(t *testing.T) {
	s := newEffectScene()
	s.to.shots[nearBody] = sentShots{last: 40, confirmed: 40, hasConfirmed: true}
	hit := &message.Hit{Tick: s.snapshot.Tick, Attacker: nearBody, Victim: nearBody, Life: 3, Hitbox: 1, Damage: 22, Health: 78}
	s.snapshot.Detail = history.Detail{}
	part, err := s.snapshots.Parse(s.datagrams(s.tracerOf(nearBody, 41), hit)[0])
	if err != nil || len(part.Effects) > 8 {
		t.Errorf("they take %d bytes: %v", len(part.Effects), err)
	}
}

func TestEffectsComeOnceHoweverTheirDatagramsAreOrderedOrRepeated(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newEffectScene()
		deliver(t, s.snapshots, s.full, nil, nil)
		var events []message.Event
		for i := range 380 {
			events = append(events, s.tracerOf(nearBody, weapons.ShotID(3*i)))
		}
		datagrams := s.datagrams(events...)
		if len(datagrams) < 3 {
			t.Fatalf("they fit %d datagrams", len(datagrams))
		}
		got := s.receive(t, rapid.Permutation(slices.Concat(datagrams, datagrams)).Draw(t, "order")...)
		slices.SortFunc(got, func(a, b message.Event) int { return int(a.(*message.Fired).Shot) - int(b.(*message.Fired).Shot) })
		sameEffects(t, events, got)
	})
}

func TestALostFullSnapshotCostsOnlyTheEffectsOfFarBodies(t *testing.T) {
	s := newEffectScene()
	hitBy := func(attacker, victim sim.BodyID) *message.Hit {
		return &message.Hit{Tick: s.snapshot.Tick, Attacker: attacker, Victim: victim, Life: 3, Damage: 22, Health: 56}
	}
	kept := []message.Event{s.tracerOf(nearBody, 1), hitBy(nearBody, npcBody)}
	got := s.receive(t, s.datagrams(s.tracerOf(farBody, 1), hitBy(farBody, nearBody), kept[0], hitBy(nearBody, farBody), kept[1])...)
	sameEffects(t, kept, got)
}

func TestAShotNumberIsRightWhateverIsLostOrOvertaken(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newEffectScene()
		s.snapshot.Detail = history.Detail{}
		shot := weapons.ShotID(65_500)
		numbers := map[sim.Tick]weapons.ShotID{}
		var late [][]byte
		check := func(datagram []byte) int {
			events := s.receive(t, datagram)
			for _, event := range events {
				if e := event.(*message.Fired); e.Shot != numbers[e.Time.Tick()+1] {
					t.Fatalf("shot %d is read as %d", numbers[e.Time.Tick()+1], e.Shot)
				}
			}
			return len(events)
		}
		for range 12 {
			fate := rapid.SampledFrom([]string{"acknowledged", "acknowledged", "read", "lost", "late"}).Draw(t, "fate")
			shot += rapid.SampledFrom([]weapons.ShotID{0, 0, 0, 0, 6, 20, 65_533}).Draw(t, "gap")
			for range rapid.IntRange(1, 10).Draw(t, "run") {
				shot++
				s.snapshot.Tick++
				numbers[s.snapshot.Tick] = shot
				datagram := s.datagrams(s.tracerOf(nearBody, shot))[0]
				switch fate {
				case "late":
					late = append(late, datagram)
				case "acknowledged", "read":
					if check(datagram) != 1 {
						t.Fatalf("shot %d came in order, and is not shown", shot)
					}
				}
				if fate == "acknowledged" {
					s.to.Acknowledge(s.snapshot.Tick)
				}
			}
			for ; fate != "late" && len(late) > 0; late = late[1:] {
				check(late[0])
			}
		}
	})
}

func TestShotNumbersAreShortOnceOneIsAcknowledged(t *testing.T) {
	const interval, roundTrip = 6, 10 // ticks
	var shots sentShots
	var acks acknowledged
	whole := 0
	for tick := sim.Tick(100); tick < 100+200*interval; tick++ {
		acks.add(tick - roundTrip)
		if tick%interval == 0 {
			var number bitString
			number, shots = shots.next(weapons.ShotID(tick/interval), tick, &acks)
			whole += number.size / 16
		}
	}
	if whole != 2 {
		t.Errorf("%d of 200 numbers are sent whole, and 2 are within the first round trip", whole)
	}
}

func TestAnEffectIsCodedOnceForEachAnchor(t *testing.T) {
	s := newEffectScene()
	tracer := s.tracerOf(farBody, 1)
	near := *s.snapshot
	near.Present.Put(farBody, true)
	var buf []byte
	allocs := testing.AllocsPerRun(10, func() {
		s.hold(tracer)
		for range 10 {
			buf, _ = s.writer.AppendSection(buf[:0], s.snapshot, &s.to)
			buf, _ = s.writer.AppendSection(buf[:0], &near, &s.to)
		}
	})
	if allocs != 0 || len(s.writer.codes) != 2 {
		t.Errorf("20 lists took %d codes and %v allocations", len(s.writer.codes), allocs)
	}
}

func TestAListCarriesNoLastingState(t *testing.T) {
	for _, event := range []message.Event{&message.Kill{}, &message.Beam{On: true}, &message.Fired{Weapon: 2}, &message.Hit{Health: 0}} {
		s := newEffectScene()
		s.snapshot.Detail = history.Detail{}
		part, _ := s.snapshots.Parse(s.datagrams(s.tracerOf(nearBody, 1), event)[0])
		s.reader.AddPart(part)
		events, err := s.reader.Take(nil, s.snapshots, s.game)
		if len(events) > 0 || !errors.Is(err, ErrMalformed) || IsEffect(s.game, event) {
			t.Errorf("a list with %T gave %d events and %v", event, len(events), err)
		}
	}
}

// BenchmarkEffects codes a tick of a room of 64, with 10 shots and 5 hits that all can see.
func BenchmarkEffects(b *testing.B) {
	s := newEffectScene()
	s.snapshot.Detail = history.Detail{}
	tracer := s.tracerOf(nearBody, 0)
	hit := &message.Hit{Tick: s.snapshot.Tick, Attacker: nearBody, Victim: npcBody, Life: 3, Damage: 22, Health: 78}
	events := slices.Repeat([]message.Event{tracer, tracer, hit}, 5)
	var buf []byte
	for b.Loop() {
		s.hold(events...)
		for range 64 {
			buf, _ = s.writer.AppendSection(buf[:0], s.snapshot, &s.to)
		}
	}
}

func FuzzEffects(f *testing.F) {
	s := newEffectScene()
	seeds := []message.Event{s.tracerOf(farBody, 9), s.tracerOf(withheldBody, 9), &message.Hit{Health: 1}, &message.Sound{}, &message.Heal{}}
	for _, event := range seeds {
		f.Add(s.alone(event)[1:])
	}
	deliver(f, s.snapshots, s.full, nil, nil)
	deliver(f, s.snapshots, s.snapshot, nil, nil)
	f.Fuzz(func(t *testing.T, payload []byte) {
		var reader EffectReader
		if refused(t, reader.AddDatagram(append([]byte{typeEffects}, payload...), s.snapshots)) {
			return
		}
		events, err := reader.Take(nil, s.snapshots, s.game)
		if refused(t, err) && len(events) > 0 || len(events) > len(payload) {
			t.Fatalf("%d bytes gave %d events and %v", len(payload), len(events), err)
		}
		for _, event := range events {
			if !IsEffect(s.game, event) {
				t.Fatalf("%+v is no effect", event)
			}
		}
	})
}

// checkEffectsVector checks a datagram of effects, which go with the snapshot that is its baseline.
func checkEffectsVector(t *testing.T, all vectors, v vector, encodes func(...[]byte)) {
	var value struct {
		Effects []struct {
			Fired *message.Fired
			Hit   *message.Hit
			Sound *message.Sound
		}
	}
	decode(t, v.Value, &value)
	s := &effectScene{game: effectsGame(), snapshot: all.named(t, v.Baseline).snapshot(t), snapshots: NewSnapshots()}
	s.writer = NewEffectWriter(s.game)
	var events []message.Event
	for _, e := range value.Effects {
		switch {
		case e.Fired != nil:
			events = append(events, e.Fired)
		case e.Hit != nil:
			events = append(events, e.Hit)
		default:
			events = append(events, e.Sound)
		}
	}
	encodes(s.alone(events...))
	deliver(t, s.snapshots, s.snapshot, nil, nil)
	equal(t, events, s.receive(t, v.payloads(t)...))
}
