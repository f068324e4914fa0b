package bench

import (
	"math/rand/v2"
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// inputLead is how many ticks before it is needed a scripted player's input arrives.
const inputLead = 2

// binaryPlayer sends what a client does at a round trip of scriptedRTT: every input and shot of the
// last round trip again, and the acknowledgement of a snapshot that is as old.
type binaryPlayer struct {
	id, partner sim.BodyID
	graph       *nav.Graph
	random      *rand.Rand
	snapshots   *wire.Snapshots
	newest      *wire.Snapshot
	newestFull  sim.Tick
	batches     batchAcker

	walks     bool
	waypoints []geom.Vec3
	route     nav.Route
	buttons   sim.Buttons
	aimError  geom.Vec3 // of its aim from its partner's chest, which wanders

	upd      wire.Upd
	shot     weapons.ShotID
	nextShot sim.Time
}

func newBinaryPlayer(r *room.Room, id, partner sim.BodyID, graph *nav.Graph, random *rand.Rand) *binaryPlayer {
	batches := batchAcker{game: r.Game(), parts: len(r.Level().Parts())}
	return &binaryPlayer{id: id, partner: partner, graph: graph, random: random, snapshots: wire.NewSnapshots(), batches: batches}
}

func (b *binaryPlayer) sendHello(s *tickInput) {
	s.sendEvent(b.id, wire.AppendEvent(nil, &message.Hello{Version: wire.Version}))
	s.sendEvent(b.id, wire.AppendEvent(nil, &message.Custom{Name: "ready"}))
}

func (b *binaryPlayer) receive(datagram []byte) {
	if batch, ok := wire.BatchOf(datagram); ok {
		b.batches.receive(batch)
		return
	}
	part, err := b.snapshots.Parse(datagram)
	if err == nil && part.Entities != nil {
		b.batches.receive(part.Entities)
	}
	if err == nil && part.Whole {
		b.newest = b.snapshots.Whole(part.Snapshot.Tick)
		if b.newest.Detail.Full {
			b.newestFull = b.newest.Tick
		}
	}
}

func (b *binaryPlayer) begin(r *room.Room, waypoints [][]geom.Vec3) {
	b.waypoints = waypoints[b.id]
	b.walks = walks(r, b.id)
	b.nextShot = (r.Now() + 2*inputLead).Time() + sim.Time(b.random.Int64N(int64(r.Rate().Time(shotEvery))))
}

func (b *binaryPlayer) act(r *room.Room, s *tickInput) {
	game := r.Game()
	self := &b.newest.Self
	tick := r.Now() + 1 + inputLead
	seq := self.Seq + message.Seq(tick-b.newest.Tick)
	trip := game.TickRate.Ticks(scriptedRTT)
	if b.upd.Life != self.Life || b.upd.Round != self.Round {
		b.upd = wire.Upd{Life: self.Life, Round: self.Round}
	}
	held := func(t sim.Tick) bool { return b.snapshots.Whole(t) != nil }
	view := history.ViewAt(tick.Time()-game.TickRate.Time(scriptedRewind), b.newest.Tick, game.MaxSpan(), held)
	if b.share(view.From) != nil {
		view.Far = game.FarTiming().FarViewAt(view, b.newestFull, b.hasFull)
	}
	target := b.partnerAsDrawn(game, view)
	body := r.Body(b.id)
	aim := b.aimAt(game, body, target)

	b.upd.Shots = slices.DeleteFunc(b.upd.Shots, func(f message.Fire) bool { return sim.Tick(seq-f.Seq) >= trip })
	var claim *message.Claim
	if b.nextShot < tick.Time() {
		b.fire(r, seq, aim, view)
		if r.Judge() != message.ServerJudge && target != nil && b.random.IntN(2) == 0 {
			claim = &message.Claim{Shot: b.shot, Target: target.ID, Life: target.Life, Pos: target.Pose.Pos, Direct: true}
		}
	}

	input := message.Input{Input: b.move(r, body, aim), Shots: b.shot, View: view}
	b.upd.Inputs = b.upd.Inputs[max(len(b.upd.Inputs)-int(trip)+1, 0):] // those of the last round trip
	b.upd.Inputs = append(b.upd.Inputs, input)
	b.upd.First = seq + 1 - message.Seq(len(b.upd.Inputs))
	// Frames and ticks wait for each other, so clients on one link have baselines of several ages.
	b.upd.Ack = (r.Now() + 1 - trip - sim.Tick(b.id%3)) / game.PublishEvery * game.PublishEvery
	b.upd.Ack = b.baseline(game, b.upd.Ack)
	b.upd.Batches = b.batches.ackUpTo(r.Now() + 1 - trip)
	s.sendDatagram(b.id, wire.AppendUpd(nil, &b.upd))
	if claim != nil {
		s.sendEvent(b.id, wire.AppendEvent(nil, claim))
	}
}

// share returns nil unless it has a paced snapshot of a tick.
func (b *binaryPlayer) share(tick sim.Tick) *history.Share {
	if s := b.snapshots.Whole(tick); s != nil && s.Detail.Paced {
		return new(s.Share())
	}
	return nil
}

func (b *binaryPlayer) hasFull(tick sim.Tick) bool {
	s := b.snapshots.Whole(tick)
	return s != nil && s.Detail.Full
}

// baseline returns the snapshot that a client acknowledges whose newest is of a tick.
func (b *binaryPlayer) baseline(game *message.Game, newest sim.Tick) sim.Tick {
	for tick := newest; b.share(tick) != nil; tick -= game.PublishEvery {
		if b.hasFull(tick) {
			return tick
		}
	}
	return newest
}

// aimAt lets the error of its aim wander on, and returns an aim at a target, which may be nil.
func (b *binaryPlayer) aimAt(game *message.Game, body sim.Body, target *history.Body) geom.Aim {
	noise := geom.Vec3{X: b.random.NormFloat64(), Y: b.random.NormFloat64(), Z: b.random.NormFloat64()}
	b.aimError = b.aimError.Scale(0.95).AddScaled(noise, 0.06)
	if target == nil {
		return body.Aim
	}
	eye := game.Kinds[b.newest.Self.Kind].Shape.EyeOf(body).AddScaled(body.Vel, inputLead/float64(game.TickRate))
	chest := game.Kinds[target.Kind].Shape.Chest(target.Pose)
	return geom.AimAlong(chest.Add(b.aimError).Sub(eye))
}

// fire adds the shot that is due to its upd.
func (b *binaryPlayer) fire(r *room.Room, seq message.Seq, aim geom.Aim, view history.View) {
	b.shot++
	b.upd.Shots = append(b.upd.Shots, message.Fire{
		Shot:   b.shot,
		Life:   b.upd.Life,
		Round:  b.upd.Round,
		Seq:    seq,
		Moment: sim.Fraction(b.nextShot),
		Sight:  weapons.Sight{Aim: aim},
		View:   view,
		Claims: r.Judge() != message.ServerJudge,
	})
	b.nextShot += r.Rate().Time(shotEvery) + 1
}

// partnerAsDrawn returns its partner as it draws it, or nil.
func (b *binaryPlayer) partnerAsDrawn(game *message.Game, view history.View) *history.Body {
	mix := game.FarTiming().MixOf(view, b.share)
	partnerAlone := func(tick sim.Tick) *history.Frame {
		frame := b.snapshots.Whole(tick).Frame
		frame.Present = frame.Present.And(sim.SetOf(b.partner))
		return &frame
	}
	bodies := mix.Blend(nil, game.Precision, view, partnerAlone)
	return (&ballistics.Scene{Bodies: bodies}).Body(b.partner)
}

// move goes from one waypoint to another, and on some of the ways sprints, crouches or jumps.
func (b *binaryPlayer) move(r *room.Room, body sim.Body, aim geom.Aim) sim.Input {
	if !b.walks {
		return sim.Input{Forward: sim.FullAxis, Aim: aim}
	}
	now := r.Rate().Duration(r.Now().Time())
	for try := 0; b.route.Done() && try < 4; try++ {
		b.route.Plan(now, b.graph, body.Pos, b.waypoints[b.random.IntN(len(b.waypoints))])
		b.buttons = []sim.Buttons{0, 0, 0, sim.Sprint, sim.Crouch, sim.Jump}[b.random.IntN(6)]
	}
	dir, jump := b.route.Steer(now, body.Pos)
	in := r.Game().Physics.Run(dir, aim)
	in.Buttons = b.buttons
	b.buttons &^= sim.Jump
	if jump {
		in.Buttons |= sim.Jump
	}
	return in
}

// batchAcker acknowledges batches of entities, which the room would otherwise send again and again.
type batchAcker struct {
	game    *message.Game
	parts   int
	unacked []wire.Batch
	ack     wire.BatchAck
}

func (a *batchAcker) receive(payload []byte) {
	var batch wire.Batch
	if wire.ParseEntities(&batch, payload, a.game, a.parts) == nil {
		a.unacked = append(a.unacked, batch)
	}
}

// ackUpTo returns the ack for the batches up to a tick, or none if those all have had one.
func (a *batchAcker) ackUpTo(tick sim.Tick) (ack wire.BatchAck) {
	for len(a.unacked) > 0 && a.unacked[0].Tick <= tick {
		a.ack.Add(a.unacked[0].Number)
		a.unacked = a.unacked[1:]
		ack = a.ack
	}
	return ack
}
