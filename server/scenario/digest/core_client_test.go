package digest

import (
	"math/rand/v2"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

// coreClient is a real client core whose player runs about and shoots at the nearest enemy.
type coreClient struct {
	*core.Client
	link     *connection
	rand     *rand.Rand
	forges   bool // it changes some of what it sends
	controls core.Controls
	holds    bool // the fire button, in place of the trigger
	upd      wire.Upd
}

func newCoreClient(link *connection, cfg core.Config, forges bool) *coreClient {
	r := link.run
	c := &coreClient{link: link, rand: r.newRand(), forges: forges}
	cfg.Level = r.cfg.Level
	cfg.Evidence = r.joined%2 == 0
	cfg.Resumable = c.rand.IntN(4) > 0
	cfg.OwnProjectilesOnly = true
	if r.joined > r.players && cfg.Resume == "" {
		cfg.Spectator = c.rand.IntN(5) == 0
		cfg.Resume = pick(c.rand, "", "", "", "no such token")
	}
	var err error
	c.Client, err = core.New(cfg, c)
	must(r.t, err)
	if cfg.Ticket == "slow" {
		_ = c.Send("early", "while the guard is undecided")
	}
	return c
}

func (c *coreClient) datagram(payload []byte) { c.Datagram(c.link.run.now, payload) }
func (c *coreClient) event(payload []byte)    { c.Event(payload) }

func (c *coreClient) SendDatagram(payload []byte) bool {
	r := c.link.run
	r.out.add(c.link.name+"-sent", "datagram", payload)
	if c.forges && c.rand.IntN(3) == 0 && wire.ParseUpd(&c.upd, payload, r.room.Now(), nil) == nil {
		c.forgeUpd(&c.upd)
		payload = wire.AppendUpd(nil, &c.upd)
		if c.rand.IntN(40) == 0 {
			payload = payload[:len(payload)/2]
		}
	}
	return c.link.up.sendDatagram(r.now, payload)
}

func (c *coreClient) SendEvent(payload []byte) {
	r := c.link.run
	r.out.add(c.link.name+"-sent", "event", payload)
	event, _ := wire.ParseEvent(payload, r.room.Now())
	if claim, ok := event.(*message.Claim); ok && c.forges {
		c.forgeClaim(claim)
		c.link.up.sendEvent(r.now, wire.AppendEvent(nil, claim))
	}
	c.link.up.sendEvent(r.now, payload)
}

func (c *coreClient) frame() {
	frame := c.Step(c.link.run.now, c.controls)
	if !frame.Ready || c.Err() != nil {
		return
	}
	if c.forges && c.link.run.floods {
		for range 8 {
			_ = c.Speak([]byte{0})
		}
	}
	game := &c.Welcome().Game
	if c.rand.IntN(int(game.TickRate)) < 3 {
		c.decide(frame)
	}
	enemy := nearestEnemy(frame)
	if enemy != nil {
		c.controls.Aim = geom.AimAlong(game.Kinds[enemy.Kind].Shape.Chest(enemy.Pose).Sub(frame.Camera))
		c.controls.Aim.Yaw += geom.Degrees(around(c.rand, 4))
		c.controls.Aim.Pitch += geom.Degrees(around(c.rand, 4))
	}
	fires := enemy != nil && c.rand.IntN(5) > 0
	c.controls.Trigger = fires && !c.holds
	c.controls.Buttons &^= sim.Fire
	if fires && c.holds {
		c.controls.Buttons |= sim.Fire
	}
}

// decide picks what the player does for the next moment.
func (c *coreClient) decide(frame *core.Frame) {
	controls := &c.controls
	controls.Forward = pick[int8](c.rand, 0, 0, sim.FullAxis, -sim.FullAxis)
	controls.Right = pick[int8](c.rand, 0, sim.FullAxis, -sim.FullAxis)
	controls.Buttons = pick(c.rand, 0, 0, 0, 0, 0, 0, sim.Jump, sim.Jump, sim.Crouch, sim.Crouch, sim.Sprint, sim.Reload)
	if c.Welcome().Game.Physics.Perspective == sim.ThirdPerson {
		controls.Boom = geom.Vec3{X: -2.5, Y: -0.6, Z: 0.3}
	}
	if c.rand.IntN(6) == 0 {
		controls.Slot = uint8(c.rand.IntN(len(c.Welcome().Game.Loadouts[frame.Arms.Loadout].Weapons)))
		c.holds = c.rand.IntN(4) == 0
	}
	repeats := 1
	if c.forges && c.rand.IntN(12) == 0 {
		repeats = 80
	}
	for range repeats {
		switch {
		case c.State("phase") == "lobby":
			_ = c.Send("ready", "")
		case c.rand.IntN(2) == 0:
			_ = c.Send("chat", "hello")
		default:
			_ = c.Speak(make([]byte, 400))
		}
	}
}

func nearestEnemy(frame *core.Frame) (enemy *history.Body) {
	for i := range frame.Others {
		other := &frame.Others[i]
		nearer := enemy == nil || other.Pose.Pos.Dist(frame.Eye) < enemy.Pose.Pos.Dist(frame.Eye)
		if nearer && other.Alive() && !other.Team.Allied(frame.Self.Team) {
			enemy = other
		}
	}
	return enemy
}

func (c *coreClient) forgeUpd(u *wire.Upd) {
	switch c.rand.IntN(16) {
	case 0:
		u.Ack += 200
	case 1:
		u.First += message.Seq(c.rand.IntN(300))
	case 2:
		u.Life++
	case 3:
		u.Shots = nil
	}
	for i := range u.Shots {
		c.forgeShot(&u.Shots[i])
		if c.rand.IntN(4) == 0 {
			c.link.up.sendEvent(c.link.run.now, wire.AppendEvent(nil, &u.Shots[i]))
		}
	}
}

func (c *coreClient) forgeShot(shot *message.Fire) {
	switch c.rand.IntN(12) {
	case 0, 1:
		shift := sim.Tick(c.rand.IntN(80) - 60)
		shot.View.From += shift
		shot.View.To += shift
	case 2:
		shot.View.From -= 20
	case 3:
		shot.Camera = shot.Camera.Up(around(c.rand, 9))
	case 4:
		shot.Aim.Yaw += geom.QuarterTurn
	case 5:
		shot.Seq += message.Seq(c.rand.IntN(200) - 100)
	case 6:
		shot.Slot = uint8(c.rand.IntN(8))
	case 7:
		shot.Claims = !shot.Claims
	case 8:
		shot.Shot += weapons.ShotID(1 + c.rand.IntN(3))
	case 9:
		shot.Round++
	}
}

func (c *coreClient) forgeClaim(claim *message.Claim) {
	switch c.rand.IntN(9) {
	case 0:
		claim.Shot += 50
	case 1:
		claim.Target = sim.BodyID(c.rand.IntN(6))
	case 2:
		claim.Life++
	case 3:
		claim.Pos = claim.Pos.Up(30)
	case 4:
		claim.Hitbox = uint8(c.rand.IntN(9))
	case 5:
		claim.Splash = 500
	case 6:
		claim.Bullet += uint8(c.rand.IntN(12))
	case 7:
		claim.Distance += 900
	}
}
