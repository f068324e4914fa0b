package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

// The hitboxes of sim.Humanoid.
const (
	head = iota
	torso
	leftArm
	_
	leftLeg
)

// client is a [playtest.Player] on a simulation's links. It belongs to no session, so it
// cannot use Shoot, WalkTo or Close.
type client struct {
	playtest.Player
	simulation *simulation
	conn       *room.Conn
	up, down   *oneWayLink

	frameTime, nextFrame time.Duration
	frameJitter          func() time.Duration // added to each frame's time
	asleep               bool                 // draws no frames, and what arrives is lost
	mayFail              bool
	eachSync             func(datagram []byte)

	fired int
}

// join adds a player on the simulation's link and spawns it.
func (s *simulation) join(pos geom.Vec3, yaw float64) *client { return s.joinOver(s.link, pos, yaw) }

func (s *simulation) joinOver(conditions link.Conditions, pos geom.Vec3, yaw float64) *client {
	a := s.joinUnspawned(conditions, core.Config{})
	a.spawn(pos, yaw)
	return a
}

// joinUnspawned adds a client that has been welcomed.
func (s *simulation) joinUnspawned(conditions link.Conditions, cfg core.Config) *client {
	a := s.connect(conditions, cfg)
	s.until("the welcome", func() bool { return a.Welcome() != nil })
	a.ID = a.Welcome().You
	return a
}

func (s *simulation) leave(a *client) {
	a.conn.Close()
	s.clients = slices.DeleteFunc(s.clients, func(other *client) bool { return other == a })
}

// connect adds a client that has said hello.
func (s *simulation) connect(conditions link.Conditions, cfg core.Config) *client {
	n := len(s.clients)
	a := &client{
		Player:     playtest.Player{Frame: &core.Frame{}},
		simulation: s,
		up:         newOneWayLink(s, conditions, uint64(2*n)),
		down:       newOneWayLink(s, conditions, uint64(2*n+1)),
		frameTime:  time.Second / time.Duration([]int{60, 90, 50}[n%3]),
		nextFrame:  s.now,
	}
	a.conn = s.Connect(a.down)
	a.measure()
	var err error
	cfg.Name = cmp.Or(cfg.Name, fmt.Sprint("client ", n))
	cfg.Level = s.cfg.Level
	cfg.Movers = s.cfg.Movers
	a.Client, err = core.New(cfg, a.up)
	s.must(err)
	s.clients = append(s.clients, a)
	return a
}

// measure gives the room what QUIC would measure on the link.
func (a *client) measure() { a.conn.Measure(a.up.link.RTT+a.up.link.Jitter, a.jitter()) }

// setLink changes the link both ways.
func (a *client) setLink(conditions link.Conditions) {
	a.up.setLink(conditions)
	a.down.setLink(conditions)
	a.measure()
}

// jitter is the mean deviation of a round trip.
func (a *client) jitter() time.Duration { return a.up.link.Jitter / 3 }

func (a *client) spawn(pos geom.Vec3, yaw float64) {
	a.Aim = aim(yaw, 0)
	a.simulation.SpawnAs(a.ID, room.Placement{Spawn: level.Spawn{Pos: pos, Yaw: a.Aim.Yaw}})
}

func (a *client) drawFrame() {
	now := a.simulation.now
	a.nextFrame += a.frameTime
	if a.frameJitter != nil {
		a.nextFrame += a.frameJitter()
	}
	a.down.deliver(now, func(datagram []byte) {
		if a.eachSync != nil {
			a.eachSync(datagram)
		}
		if !a.asleep {
			a.Datagram(now, datagram)
		}
	}, a.Event)
	if a.asleep {
		return
	}
	a.Frame = a.Step(now, a.Controls)
	if err := a.Err(); err != nil && !a.mayFail {
		a.simulation.Fatal(err)
	}
	a.fired += len(a.Frame.Fired)
	a.Settled = append(a.Settled, a.Frame.Settled...)
	a.Events = append(a.Events, a.Frame.Events...)
	if a.EachFrame != nil && a.Frame.Ready {
		a.EachFrame()
	}
}

// hitbox returns one of another player's hitboxes as drawn.
func (a *client) hitbox(other *client, index int) geom.Capsule {
	return a.simulation.cfg.Game.Kinds[0].Shape.Place(nil, a.Sees(other.ID).Pose)[index]
}

// aimAt returns the aim from the camera to the middle of a drawn hitbox.
func (a *client) aimAt(other *client, index int) geom.Aim {
	box := a.hitbox(other, index)
	return geom.AimAlong(box.A.Lerp(box.B, 0.5).Sub(a.Frame.Eye))
}

// fireAlong fires one shot now, and returns a function that waits for its ack.
func (a *client) fireAlong(toward geom.Aim) (settled func() core.Shot) {
	a.simulation.Helper()
	shot, ok := a.Fire(toward)
	a.simulation.expect(ok, "the gun did not fire")
	from := len(a.Settled)
	return func() (found core.Shot) {
		a.simulation.Helper()
		a.simulation.until("the shot is acked", func() bool {
			i := slices.IndexFunc(a.Settled[from:], func(s core.Shot) bool { return s.ID == shot.ID && !s.Ack.Held })
			if i >= 0 {
				found = a.Settled[from+i]
			}
			return i >= 0
		})
		return found
	}
}

// checkHit checks that a shot at another player's hitbox, as drawn, hurts that hitbox.
func (a *client) checkHit(other *client, index int) {
	a.simulation.Helper()
	ack := a.fireAlong(a.aimAt(other, index))().Ack
	a.simulation.expect(ack.Result == weapons.Hit && ack.Target == other.ID && int(ack.Hitbox) == index && ack.Clamp == history.Unclamped,
		"a shot at hitbox %d of body %d got %+v", index, other.ID, ack)
}

// tamper changes each upd on its way out, as a cheat would. Returning false drops it.
func (a *client) tamper(change func(u *wire.Upd) bool) {
	a.up.filter = func(datagram []byte) []byte {
		var u wire.Upd
		a.simulation.must(wire.ParseUpd(&u, datagram, a.simulation.Now(), nil))
		if !change(&u) {
			return nil
		}
		return wire.AppendUpd(nil, &u)
	}
}

// freezeView makes every input and shot from now on name the view of the latest frame.
func (a *client) freezeView() {
	frozen := a.Frame.View
	a.tamper(func(u *wire.Upd) bool {
		for i := range u.Inputs {
			u.Inputs[i].View = frozen
		}
		for i := range u.Shots {
			u.Shots[i].View = frozen
		}
		return true
	})
}

// checkConverged checks that a player who stands still is drawn where the server has it.
func (a *client) checkConverged() {
	a.simulation.Helper()
	drawn := a.Frame.Self.Pose.Pos
	truth := a.simulation.Body(a.ID).Pos
	a.simulation.expect(drawn == truth && a.Frame.Body.Pos == truth, "drawn at %v, and the server has %v", drawn, truth)
}

// received returns the events of one type that a client has had.
func received[E message.Event](a *client) []E { return playtest.Got[E](&a.Player) }
