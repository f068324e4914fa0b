package core

import (
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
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
	Look   geom.Aim  // along which the camera looks

	// Following is the player whose Eye, Camera, Look, Sights and Zoom the frame has, or sim.Nobody if they are the client's own.
	Following sim.BodyID
	// Delay is how long ago the frame's match was played, for a spectator who sees all of it late.
	Delay   time.Duration
	Killcam Killcam

	// Arms is predicted, and Confirmed is the same as the server last reported it.
	Arms, Confirmed weapons.ArmsState
	Recoil          geom.Aim // that the next shot would have
	Armour          int      // as the server last reported it

	// Spread is half the width of the cone that the next shot's bullets will fall in, and Cone is what makes that.
	Spread geom.Angle
	Cone   weapons.Cone
	Sights float64 // how far they are up, from 0 to 1
	Zoom   float64 // by which they magnify now; 1 while they are down

	View        history.View
	Others      []history.Body // as they were at View
	Covers      []geom.Box     // likewise, except the one that Self rides
	Entities    []Entity       // likewise, by the slots of their ids; the caller must not change them
	Projectiles []Projectile
	Beams       []Beam

	// How the entities differ from the last frame's.
	EntitiesChanged     bool           // false if they do not
	ChangedEntities     []sim.EntityID // those that are new, have moved, or differ in any other way
	RemovedEntities     []sim.EntityID
	ChangedPlayerFields sim.BodySet

	// What has happened since the last frame.
	Events  []message.Event // from the server, except what Settled says of own shots
	Fired   []Shot          // play their effects now
	Settled []Shot          // their acks have come
	// Ended has the client's own projectiles that are no longer drawn, except those that it claims for. One
	// that ends before its ack is listed again if the server has launched it otherwise, as with spread.
	Ended []ProjectileEnd
	// Impacts has what anyone's projectiles have gone through, bounced off or seemed to end on. A hitscan shot has its own.
	Impacts []Impact
	Voice   []message.Voice // each speaker's in order
}

// draw fills in the frame. elapsed is the time since the last one.
func (c *Client) draw(local sim.Time, elapsed time.Duration, look geom.Aim) {
	f := &c.frame
	f.Ready = true
	c.drawOthers(local, elapsed)
	c.drawSelf(elapsed)
	c.drawProps()
	c.drawEntities()
	f.Look = sim.LegalAim(look)
	f.Camera = c.camera(f.Look)
	c.drawFollowed()
	f.Projectiles = c.drawProjectiles(f.Projectiles[:0])
	f.Beams = c.drawBeams(f.Beams[:0], look)
}

// drawOthers moves the view on, and interpolates the other bodies at it. Shots are traced
// against these poses, which the server can rebuild, and not against the smoothed ones.
func (c *Client) drawOthers(local sim.Time, elapsed time.Duration) {
	f := &c.frame
	before := f.View.Time()
	f.View = c.interp.view(local)
	if c.interp.has(f.View.From) && c.interp.has(f.View.To) {
		c.scene.Bodies = c.interp.bodiesIn(c.scene.Bodies[:0], f.View)
	}
	f.Others = append(f.Others[:0], c.scene.Bodies...)
	c.smoothOthers(elapsed, f.View.Time()-before)
}

// drawSelf draws the predicted body and its arms at the client's clock.
func (c *Client) drawSelf(elapsed time.Duration) {
	f := &c.frame
	p := &c.self
	p.offset = c.ownSmoothing().ease(p.offset, elapsed)
	f.Self, f.Eye = p.draw(c.clock.now, f.View.Time())
	f.Self.ID = c.welcome.You
	f.Self.Health = c.health()
	f.Body = p.steps.Get(p.predicted).body
	f.Arms = p.arms.State(p.predicted)
	f.Confirmed = p.state.Arms
	f.Armour = p.state.Armour
	f.Recoil = p.gun().Recoil(p.drawnAt())
	c.drawAiming()
}

// drawProps places the cover and the entities. A prop that encloses the player is drawn, but does not stop its shots.
func (c *Client) drawProps() {
	f := &c.frame
	c.scene.SetAsSeen(c.props, f.View, f.Body.Riding, c.self.drawnAt()-sim.OneTick)
	f.Covers = append(f.Covers[:0], c.scene.Covers...)
	shape := &c.game.Kinds[f.Self.Kind].Shape
	c.scene.Except = c.game.Physics.Enclosing(c.entities.table, c.game.TickRate, c.self.predicted, shape, f.Body.Pos, f.Body.Lowered())
}

// drawnProps returns the props of the last frame, with those that enclose the player.
func (c *Client) drawnProps() ballistics.Props {
	props := c.scene.Props
	props.Except = sim.PropSet{}
	return props
}

// health is the client's own, by the latest of snapshots and events.
func (c *Client) health() int {
	if me := &c.roster.players[c.welcome.You]; me.Life == c.self.state.Life {
		return min(me.Health, c.self.state.Health)
	}
	return c.self.state.Health
}

// sceneWithSelf returns the bodies of the last frame as a scene, with the client's own, which a blast can hurt.
func (c *Client) sceneWithSelf(props ballistics.Props) *ballistics.Scene {
	c.targets.Bodies = append(c.targets.Bodies[:0], c.scene.Bodies...)
	c.targets.Bodies = append(c.targets.Bodies, c.frame.Self)
	c.targets.Props = props
	c.tracer.Index(&c.targets)
	return &c.targets
}

// Scene returns what the last frame's shots are traced in. It is valid until the client
// next steps or receives anything, and the caller must not change it.
func (c *Client) Scene() *ballistics.Scene { return &c.scene }

// Newest returns a body as the latest snapshot has it, which is not where it is drawn.
func (c *Client) Newest(id sim.BodyID) (body history.Body, ok bool) {
	if c.self.confirmed != 0 && id == c.welcome.You {
		state := &c.self.state
		own := state.Body.Unpack()
		looks := history.Looks{
			Status:    state.Status,
			Team:      state.Team,
			Weapon:    state.Arms.Weapons[state.Arms.Slot],
			States:    own.Effects.States(),
			Grounded:  own.Grounded,
			Reloading: state.Arms.ReloadLeft > 0,
		}
		return history.Body{ID: id, Looks: looks, Pose: own.Pose()}, true
	}
	s := c.snapshots.Whole(c.interp.newest)
	if s != nil && s.Detail.Far.Has(id) {
		s = c.snapshots.Whole(c.interp.newestFull)
	}
	if s == nil || !s.Present.Has(id) {
		return body, false
	}
	return history.Body{ID: id, Looks: s.Samples[id].Looks, Pose: s.Pose(id, c.game.Precision)}, true
}
