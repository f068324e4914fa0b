package core

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// Follow asks to see what a player sees, or with [sim.Nobody] to stop. A spectator may follow any player, or
// those of its team if it has one, and a dead player a living teammate. [Frame.Following] changes once the
// server agrees. Where that changes what is sent, it agrees at most every two seconds, to the latest wish.
func (c *Client) Follow(player sim.BodyID) { c.askToFollow(&message.Follow{Player: player}) }

// FollowNext is Follow for the next player whom the client may follow, by id.
func (c *Client) FollowNext() {
	c.askToFollow(&message.Follow{Player: sim.Nobody, Step: message.FollowNext})
}

// FollowPrevious is FollowNext the other way round.
func (c *Client) FollowPrevious() {
	c.askToFollow(&message.Follow{Player: sim.Nobody, Step: message.FollowPrevious})
}

func (c *Client) askToFollow(wish *message.Follow) {
	if c.welcome != nil && c.err == nil {
		c.peer.SendEvent(wire.AppendEvent(nil, wish))
	}
}

// handleFollowing takes in what the server shows the client.
func (c *Client) handleFollowing(e *message.Following) {
	c.following = *e
	c.frame.Delay = c.game.TickRate.Duration(e.Delay.Time())
}

// drawFollowed moves the frame's eye and camera to the player whom the client follows. While that one is not
// drawn, as just after a switch or before its first spawn, they stay where they last were.
func (c *Client) drawFollowed() {
	f := &c.frame
	f.Following = c.following.Player
	if f.Following == sim.Nobody || f.Self.Alive() {
		f.Following = sim.Nobody
		c.followed = viewpoint{eye: f.Eye, camera: f.Camera, look: f.Look, zoom: 1}
		return
	}
	for i := range f.Others {
		if f.Others[i].ID == f.Following {
			c.followed = c.viewpointOf(&f.Others[i])
		}
	}
	f.setViewpoint(c.followed)
}

// viewpoint is where somebody looks from, and how.
type viewpoint struct {
	eye, camera  geom.Vec3
	look         geom.Aim
	sights, zoom float64
}

func (f *Frame) setViewpoint(v viewpoint) {
	f.Eye = v.eye
	f.Camera = v.camera
	f.Look = v.look
	f.Sights = v.sights
	f.Zoom = v.zoom
}

// viewpointOf returns that of a body which the client does not drive, among the props of the frame.
func (c *Client) viewpointOf(body *history.Body) viewpoint {
	kind := &c.game.Kinds[body.Kind]
	pose := &body.Pose
	v := viewpoint{look: pose.Aim}
	axis := pose.Pos.Up(kind.Shape.Eye.At(pose.Lowered()))
	v.eye = c.self.env.ClearEye(&kind.Shape, axis, kind.Shape.EyeIn(pose), c.frame.View.Time(), 0)
	v.camera = c.cameraFrom(v.eye, v.look)
	if c.Aims(body) {
		v.sights = 1
	}
	v.zoom = kind.Zoom(&c.game.Weapons[body.Weapon].Sights, v.sights)
	return v
}
