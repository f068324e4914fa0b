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

// inputLead is how many ticks before it is needed a sparrer's input arrives.
const inputLead = 2

// binarySparrer sends what a client does at a tape's round trip: every input and shot of the
// last round trip again, and the acknowledgement of a snapshot that is as old.
type binarySparrer struct {
	id, partner sim.BodyID
	graph       *nav.Graph
	chance      *rand.Rand
	snapshots   *wire.Snapshots
	newest      *wire.Snapshot

	walks   bool
	haunts  []geom.Vec3
	route   nav.Route
	buttons sim.Buttons
	stray   geom.Vec3 // of its aim from its partner's chest, which wanders

	upd      wire.Upd
	shot     weapons.ShotID
	nextShot sim.Time
}

func newBinarySparrer(id, partner sim.BodyID, graph *nav.Graph, chance *rand.Rand) *binarySparrer {
	return &binarySparrer{id: id, partner: partner, graph: graph, chance: chance, snapshots: wire.NewSnapshots()}
}

func (b *binarySparrer) greet(s *step) {
	s.send(b.id, true, wire.AppendEvent(nil, &message.Hello{Version: wire.Version}))
	s.send(b.id, true, wire.AppendEvent(nil, &message.Custom{Name: "ready"}))
}

func (b *binarySparrer) hear(datagram []byte) {
	if part, err := b.snapshots.Parse(datagram); err == nil && part.Whole {
		b.newest = b.snapshots.Whole(part.Snapshot.Tick)
	}
}

func (b *binarySparrer) begin(r *room.Room, haunts [][]geom.Vec3) {
	b.haunts = haunts[b.id]
	b.walks = walks(r, b.id)
	b.nextShot = (r.Now() + 2*inputLead).Time() + sim.Time(b.chance.Int64N(int64(r.Rate().Time(shotEvery))))
}

func (b *binarySparrer) act(r *room.Room, s *step) {
	game := r.Game()
	self := &b.newest.Self
	tick := r.Now() + 1 + inputLead
	seq := self.Seq + message.Seq(tick-b.newest.Tick)
	trip := game.TickRate.Ticks(tapeRTT)
	if b.upd.Life != self.Life || b.upd.Round != self.Round {
		b.upd = wire.Upd{Life: self.Life, Round: self.Round}
	}
	view := history.ViewAt(tick.Time()-game.TickRate.Time(tapeRewind), b.newest.Tick, game.MaxSpan(), func(t sim.Tick) bool { return b.snapshots.Whole(t) != nil })
	target := b.seen(game, view)
	body := r.Body(b.id)
	b.stray = b.stray.Scale(0.95).AddScaled(geom.Vec3{X: b.chance.NormFloat64(), Y: b.chance.NormFloat64(), Z: b.chance.NormFloat64()}, 0.06)
	aim := body.Aim
	if target != nil {
		shape := &game.Kinds[target.Kind].Shape
		eye := game.Kinds[self.Kind].Shape.EyeOf(body).AddScaled(body.Vel, inputLead/float64(game.TickRate))
		aim = geom.AimAlong(shape.Chest(target.Pose).Add(b.stray).Sub(eye))
	}

	b.upd.Shots = slices.DeleteFunc(b.upd.Shots, func(f message.Fire) bool { return sim.Tick(seq-f.Seq) >= trip })
	if b.nextShot < tick.Time() {
		b.shot++
		fire := message.Fire{
			Shot: b.shot, Life: self.Life, Round: self.Round, Seq: seq, Moment: sim.Fraction(b.nextShot),
			Sight: weapons.Sight{Aim: aim}, View: view, Claims: r.Judge() != message.ServerJudge,
		}
		b.upd.Shots, b.nextShot = append(b.upd.Shots, fire), b.nextShot+game.TickRate.Time(shotEvery)+1
		if fire.Claims && target != nil && b.chance.IntN(2) == 0 {
			defer s.send(b.id, true, wire.AppendEvent(nil, &message.Claim{Shot: b.shot, Target: target.ID, Life: target.Life, Pos: target.Pose.Pos, Direct: true}))
		}
	}
	b.upd.Inputs = append(b.upd.Inputs[max(len(b.upd.Inputs)-int(trip)+1, 0):], wire.Input{Input: b.run(r, body, aim), Shots: b.shot, View: view})
	b.upd.First = seq + 1 - message.Seq(len(b.upd.Inputs))
	// Frames and ticks wait for each other, so clients on one link have baselines of several ages.
	b.upd.Ack = (r.Now() + 1 - trip - sim.Tick(b.id%3)) / game.PublishEvery * game.PublishEvery
	s.send(b.id, false, wire.AppendUpd(nil, &b.upd))
}

// seen returns its partner as it draws it, or nil.
func (b *binarySparrer) seen(game *message.Game, view history.View) *history.Body {
	bodies := history.Blend(nil, game.Precision, &b.snapshots.Whole(view.From).Frame, &b.snapshots.Whole(view.To).Frame, view.Fraction)
	return (&ballistics.Scene{Bodies: bodies}).Body(b.partner)
}

// run goes from one haunt to another, and on some of the ways sprints, crouches or jumps.
func (b *binarySparrer) run(r *room.Room, body sim.Body, aim geom.Aim) sim.Input {
	if !b.walks {
		return sim.Input{Forward: sim.FullAxis, Aim: aim}
	}
	now := r.Rate().Duration(r.Now().Time())
	for try := 0; b.route.Done() && try < 4; try++ {
		b.route.Plan(now, b.graph, body.Pos, b.haunts[b.chance.IntN(len(b.haunts))])
		b.buttons = []sim.Buttons{0, 0, 0, sim.Sprint, sim.Crouch, sim.Jump}[b.chance.IntN(6)]
	}
	dir, jump := b.route.Steer(now, body.Pos)
	in := r.Game().Physics.Run(dir, aim)
	in.Buttons = b.buttons
	b.buttons = b.buttons &^ sim.Jump
	if jump {
		in.Buttons |= sim.Jump
	}
	return in
}
