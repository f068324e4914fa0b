package core

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// Beam is a beam that is on. It follows its shooter's aim from frame to frame, between its shots too.
type Beam struct {
	Shooter  sim.BodyID
	Weapon   uint8
	From, To geom.Vec3
	Result   weapons.Result // what it ends on in this frame: Miss, Wall or Hit
	Target   sim.BodyID     // Nobody unless that is a body
	Normal   geom.Vec3      // at To; zero for a Miss
	// Unseen says that its shooter is withheld. From is then where it comes into sight, and it moves only as the server says.
	Unseen bool
}

// unseenBeamTime is for how long one word of a withheld shooter's beam is drawn, besides its weapon's interval.
const unseenBeamTime = 150 * time.Millisecond

// unseenBeam is the part that is in sight of a withheld shooter's beam.
type unseenBeam struct {
	Beam
	until sim.Time // on the client's clock
}

// beamTimeout is how long a beam stays on with no word of it, as when its shooter has been hidden.
const beamTimeout = 2*message.BeamReminder + 500*time.Millisecond

// beamTable has when each body's beam is on.
type beamTable struct {
	told [sim.MaxBodies]beamSpan // by the server
	own  beamSpan                // by the client's own shots
	used bool

	unseen []unseenBeam // at most one of each shooter
}

type beamSpan struct {
	weapon      uint8
	from, until sim.Time
}

func (s *beamSpan) shows(body *history.Body, at sim.Time) bool {
	return at >= s.from && at < s.until && body.Alive() && body.Weapon == s.weapon
}

func (c *Client) handleBeam(e *message.Beam) {
	if e.Shooter >= sim.MaxBodies {
		return
	}
	c.beams.used = true
	span := &c.beams.told[e.Shooter]
	switch {
	case !e.On:
		span.until = e.Time
		return
	case span.weapon != e.Weapon || span.until < e.Time:
		*span = beamSpan{weapon: e.Weapon, from: e.Time}
	}
	span.until = e.Time + c.game.TickRate.Time(beamTimeout)
}

func (c *Client) handleUnseenBeam(e *message.Fired) {
	if len(e.Bullets) == 0 {
		return
	}
	c.beams.used = true
	c.beams.unseen = slices.DeleteFunc(c.beams.unseen, func(b unseenBeam) bool { return b.Shooter == e.Shooter })
	c.beams.unseen = append(c.beams.unseen, unseenBeam{
		Beam:  Beam{Shooter: e.Shooter, Weapon: e.Weapon, From: e.Origin, To: e.Origin.Add(e.Bullets[0]), Target: sim.Nobody, Unseen: true},
		until: c.clock.now + c.game.TickRate.Time(unseenBeamTime+c.game.Weapons[e.Weapon].Interval),
	})
}

// drawUnseenBeams appends the beams of the shooters that are not in the frame.
func (c *Client) drawUnseenBeams(dst []Beam) []Beam {
	c.beams.unseen = slices.DeleteFunc(c.beams.unseen, func(b unseenBeam) bool { return b.until < c.clock.now })
	for i := range c.beams.unseen {
		beam := &c.beams.unseen[i].Beam
		if !slices.ContainsFunc(dst, func(b Beam) bool { return b.Shooter == beam.Shooter }) {
			dst = append(dst, *beam)
		}
	}
	return dst
}

// holdBeam follows a shot of the weapon in hand. If that is a beam, it is on until its next shot is overdue.
func (c *Client) holdBeam(weapon uint8) {
	if gun := c.self.gun(); gun.Spec.Beam {
		c.beams.used = true
		c.beams.own = beamSpan{weapon: weapon, until: gun.Due() + gun.Grace()}
	}
}

// drawBeams appends the beams that are on. The client's own is at its clock and along look, and the others' are at its view.
func (c *Client) drawBeams(dst []Beam, look geom.Aim) []Beam {
	if !c.beams.used {
		return dst
	}
	f := &c.frame
	// The server fires for a held button, and the client then has only its word.
	byButton := c.beams.own.until < c.beams.told[f.Self.ID].from && c.beams.told[f.Self.ID].shows(&f.Self, c.clock.now)
	if byButton || c.beams.own.shows(&f.Self, c.clock.now) {
		_, line := c.shotLine(look)
		line.Aim = ballistics.WithRecoil(line, f.Recoil)
		dst = append(dst, c.traceBeam(&f.Self, line, &c.scene))
	}
	return c.drawUnseenBeams(c.drawOthersBeams(dst))
}

func (c *Client) drawOthersBeams(dst []Beam) []Beam {
	f := &c.frame
	for i := range f.Others {
		if body := &f.Others[i]; c.beams.told[body.ID].shows(body, f.View.Time()) {
			dst = c.drawToldBeam(dst, body, f.View.Time(), c.sceneWithSelf(c.drawnProps()))
		}
	}
	return dst
}

// drawToldBeam appends a body's beam along its aim, if the server has said that it is on at a time.
func (c *Client) drawToldBeam(dst []Beam, body *history.Body, at sim.Time, scene *ballistics.Scene) []Beam {
	if !c.beams.told[body.ID].shows(body, at) {
		return dst
	}
	eye := c.game.Kinds[body.Kind].Shape.EyeIn(&body.Pose)
	line := c.tracer.Line(&c.game.Weapons[body.Weapon], c.game.Physics.Perspective, eye, weapons.Sight{Aim: body.Pose.Aim}, scene, body.ID)
	return append(dst, c.traceBeam(body, line, scene))
}

func (c *Client) traceBeam(shooter *history.Body, line weapons.Line, scene *ballistics.Scene) Beam {
	ray := geom.Ray{Origin: line.Origin, Dir: line.Aim.Dir()}
	outcome := c.tracer.Resolve(ballistics.Shot{Weapon: &c.game.Weapons[shooter.Weapon], Shooter: shooter.ID, Ray: ray}, scene)
	end := &outcome.Segments[len(outcome.Segments)-1]
	return Beam{
		Shooter: shooter.ID,
		Weapon:  shooter.Weapon,
		From:    line.Origin,
		To:      end.Point,
		Result:  end.Result,
		Target:  end.Target,
		Normal:  end.Normal,
	}
}
