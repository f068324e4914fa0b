package core

import (
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// Frame is what to draw. It is valid until the next Step.
type Frame struct {
	// Ready is false until there are snapshots to draw, and then only Events and
	// Voice are set.
	Ready bool

	Self   history.Body // predicted; its health is the latest known
	Body   sim.Body     // Self after its newest tick, with the velocity and the mover's own state
	Eye    geom.Vec3
	Camera geom.Vec3 // the eye, but in third person the end of the boom

	// Arms is predicted, and Confirmed is the server's latest word on the same.
	Arms, Confirmed weapons.ArmsState
	Recoil          geom.Aim // that the next shot would have

	View        history.View
	Others      []history.Body // as they were at View
	Covers      []geom.Box     // likewise, but for the one that Self rides
	Projectiles []Projectile

	// What has happened since the last frame.
	Events  []message.Event // from the server, but for what Settled has of own shots
	Fired   []Shot          // play their effects now
	Settled []Shot          // their acks have come
	Voice   []message.Voice // each speaker's in order
}

func (c *Client) draw(local sim.Time, elapsed time.Duration, look geom.Aim) {
	f, p := &c.frame, &c.self
	before := f.View.Time()
	f.Ready = true
	f.View = c.interp.view(local)
	if from, to := c.snapshots.Whole(f.View.From), c.snapshots.Whole(f.View.To); from != nil && to != nil {
		c.scene.Bodies = history.Blend(c.scene.Bodies[:0], c.game.Precision, &from.Frame, &to.Frame, f.View.Fraction)
	}
	f.Others = append(f.Others[:0], c.scene.Bodies...)
	c.smoothOthers(elapsed, f.View.Time()-before)

	p.offset = c.ownSmoothing().ease(p.offset, elapsed)
	f.Self, f.Eye = p.draw(c.clock.now)
	f.Self.ID = c.welcome.You
	f.Self.Health = c.health()
	f.Body = p.steps.Get(p.predicted).body
	now := p.drawnAt()
	f.Arms, f.Confirmed, f.Recoil = p.arms.State(p.predicted), p.state.Arms, p.gun().Recoil(now)

	f.Covers = c.game.Physics.CoversAt(f.Covers[:0], c.game.TickRate, f.View.Time(), f.Body.Riding, now-sim.OneTick)
	c.scene.Covers = append(c.scene.Covers[:0], f.Covers...)
	shape := &c.game.Kinds[f.Self.Kind].Shape
	c.game.Physics.Enclosing(c.game.TickRate, p.predicted, shape, f.Body.Pos, f.Body.Crouch).Clear(c.scene.Covers)
	f.Camera, f.Projectiles = c.camera(sim.LegalAim(look)), c.drawProjectiles(f.Projectiles[:0])
}

// health is the client's own, by the latest of snapshots and events.
func (c *Client) health() int {
	if me := &c.roster.players[c.welcome.You]; me.Life == c.self.state.Life {
		return min(me.Health, c.self.state.Health)
	}
	return c.self.state.Health
}

// maxPendingEvents is how many events wait for a Step. After that the oldest half is
// dropped; the roster and the bodies have taken them in all the same.
const maxPendingEvents = 4096

// pendingEvents collects what the next frame reports.
type pendingEvents struct {
	events         []message.Event
	fired, settled []Shot
	voice          []message.Voice
}

func appendPending[T any](list *[]T, item T) {
	if len(*list) == maxPendingEvents {
		*list = append((*list)[:0], (*list)[maxPendingEvents/2:]...)
	}
	*list = append(*list, item)
}

func (n *pendingEvents) moveTo(f *Frame) {
	f.Events, n.events = n.events, f.Events[:0]
	f.Fired, n.fired = n.fired, f.Fired[:0]
	f.Settled, n.settled = n.settled, f.Settled[:0]
	f.Voice, n.voice = n.voice, f.Voice[:0]
}
