package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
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

// actor is a player: a client core, what it is pressing, and what it has seen.
type actor struct {
	*core.Client
	core.Controls
	stage    *stage
	id       sim.BodyID
	conn     *room.Conn
	up, down *path

	frameTime, nextFrame time.Duration
	unevenness           func() time.Duration // added to each frame's time
	asleep               bool                 // draws no frames, and what arrives is lost
	mayFail              bool
	eachFrame            func()
	eachSync             func(datagram []byte)

	drawn   *core.Frame
	fired   int
	settled []core.Shot
	events  []message.Event
}

// join adds a player on the stage's link and spawns it.
func (s *stage) join(pos geom.Vec3, yaw float64) *actor { return s.joinOver(s.link, pos, yaw) }

func (s *stage) joinOver(conditions link.Conditions, pos geom.Vec3, yaw float64) *actor {
	a := s.admit(conditions)
	a.spawn(pos, yaw)
	return a
}

// admit adds a client that has been welcomed.
func (s *stage) admit(conditions link.Conditions) *actor {
	a := s.connect(conditions, core.Config{})
	s.until("the welcome", func() bool { return a.Welcome() != nil })
	a.id = a.Welcome().You
	return a
}

func (s *stage) leave(a *actor) {
	a.conn.Close()
	s.actors = slices.DeleteFunc(s.actors, func(other *actor) bool { return other == a })
}

// connect adds a client that has said hello.
func (s *stage) connect(conditions link.Conditions, cfg core.Config) *actor {
	n := len(s.actors)
	a := &actor{
		stage: s, up: newPath(s, conditions, uint64(2*n)), down: newPath(s, conditions, uint64(2*n+1)),
		frameTime: time.Second / time.Duration([]int{60, 90, 50}[n%3]), nextFrame: s.now, drawn: &core.Frame{},
	}
	a.conn = s.Connect(a.down)
	a.measure()
	var err error
	cfg.Name = cmp.Or(cfg.Name, fmt.Sprint("actor ", n))
	cfg.Level = s.cfg.Level
	cfg.Movers = s.cfg.Movers
	a.Client, err = core.New(cfg, a.up)
	s.must(err)
	s.actors = append(s.actors, a)
	return a
}

// measure gives the room what QUIC would measure on the link.
func (a *actor) measure() { a.conn.Measure(a.up.link.RTT+a.up.link.Jitter, a.jitter()) }

// reroute changes the link both ways.
func (a *actor) reroute(conditions link.Conditions) {
	a.up.reroute(conditions)
	a.down.reroute(conditions)
	a.measure()
}

// jitter is the mean deviation of a round trip.
func (a *actor) jitter() time.Duration { return a.up.link.Jitter / 3 }

func (a *actor) spawn(pos geom.Vec3, yaw float64) {
	a.Aim = aim(yaw, 0)
	a.stage.SpawnAs(a.id, room.Placement{Spawn: level.Spawn{Pos: pos, Yaw: a.Aim.Yaw}})
}

func (a *actor) frame() {
	now := a.stage.now
	a.nextFrame += a.frameTime
	if a.unevenness != nil {
		a.nextFrame += a.unevenness()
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
	a.drawn = a.Step(now, a.Controls)
	if err := a.Err(); err != nil && !a.mayFail {
		a.stage.Fatal(err)
	}
	a.fired += len(a.drawn.Fired)
	a.settled = append(a.settled, a.drawn.Settled...)
	a.events = append(a.events, a.drawn.Events...)
	if a.eachFrame != nil && a.drawn.Ready {
		a.eachFrame()
	}
}

// sees returns another player's body in the last frame, or nil.
func (a *actor) sees(other *actor) *history.Body {
	if i := slices.IndexFunc(a.drawn.Others, func(b history.Body) bool { return b.ID == other.id }); i >= 0 {
		return &a.drawn.Others[i]
	}
	return nil
}

// hitbox returns one of another player's hitboxes as drawn.
func (a *actor) hitbox(other *actor, index int) geom.Capsule {
	return a.stage.cfg.Game.Kinds[0].Shape.Place(nil, a.sees(other).Pose)[index]
}

// aimAt returns the aim from the camera to the middle of a drawn hitbox.
func (a *actor) aimAt(other *actor, index int) geom.Aim {
	box := a.hitbox(other, index)
	return geom.AimAlong(box.A.Lerp(box.B, 0.5).Sub(a.drawn.Eye))
}

// shoot fires one shot now, and returns a function that waits for its ack.
func (a *actor) shoot(toward geom.Aim) (settled func() core.Shot) {
	a.stage.Helper()
	shot, ok := a.Fire(toward)
	a.stage.expect(ok, "the gun did not fire")
	from := len(a.settled)
	return func() (found core.Shot) {
		a.stage.Helper()
		a.stage.until("the shot is acked", func() bool {
			i := slices.IndexFunc(a.settled[from:], func(s core.Shot) bool { return s.ID == shot.ID && !s.Ack.Held })
			if i >= 0 {
				found = a.settled[from+i]
			}
			return i >= 0
		})
		return found
	}
}

// hits checks that a shot at another player's hitbox, as drawn, hurts that hitbox.
func (a *actor) hits(other *actor, index int) {
	a.stage.Helper()
	ack := a.shoot(a.aimAt(other, index))().Ack
	a.stage.expect(ack.Result == weapons.Hit && ack.Target == other.id && int(ack.Hitbox) == index && ack.Clamp == history.Unclamped,
		"a shot at hitbox %d of body %d got %+v", index, other.id, ack)
}

// tamper changes each upd on its way out, as a cheat would. Returning false drops it.
func (a *actor) tamper(change func(u *wire.Upd) bool) {
	a.up.filter = func(datagram []byte) []byte {
		var u wire.Upd
		a.stage.must(wire.ParseUpd(&u, datagram, a.stage.Now(), nil))
		if !change(&u) {
			return nil
		}
		return wire.AppendUpd(nil, &u)
	}
}

// converged checks that a player who stands still is drawn where the server has it.
func (a *actor) converged() {
	a.stage.Helper()
	drawn := a.drawn.Self.Pose.Pos
	truth := a.stage.Body(a.id).Pos
	a.stage.expect(drawn == truth && a.drawn.Body.Pos == truth, "drawn at %v, and the server has %v", drawn, truth)
}
