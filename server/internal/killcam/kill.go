package killcam

import (
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/wire"
)

// Kill is what must be taken down in the moment of a kill. The rest of its killcam can be made some ticks later.
type Kill struct {
	wire.Killcam          // with no frames, moments or shots yet, and with every body in its fatal moment
	born         sim.Tick // the killer's life
	// catchUp is set if the victim was tested at a later moment than the killer saw, as by a projectile.
	catchUp bool
	// victimDelay is how long before the fatal view the victim was tested, as a far body.
	victimDelay sim.Time
}

// Note takes down a kill. It returns nil if that has no killcam.
func (r *Recorder) Note(e *match.Fatal) *Kill {
	m := r.match
	rec := e.Record
	firedInEarlierLife := rec != nil && rec.Fired < (e.KillerBorn-1).Time()
	if firedInEarlierLife || e.Victim.Relevance.Hidden.Has(e.Killer.ID) {
		return nil
	}
	k := &Kill{born: e.KillerBorn, victimDelay: e.View.Time() - e.Seen}
	k.Killcam = wire.Killcam{
		Tick:   m.Now(),
		Killer: e.Killer.ID,
		Victim: e.Victim.Body,
		Life:   m.World.Status(e.Victim.Body).Life,
		Weapon: e.Weapon,
		Name:   e.KillerName,
	}

	killer := e.Killer
	eyeOf := func(b *history.Body) geom.Vec3 { return m.Game.Kinds[b.Kind].Shape.EyeIn(&b.Pose) }
	fatal := &k.Fatal
	*fatal = wire.FatalMoment{Time: m.Now().Time(), View: e.View, Eye: eyeOf(&killer), Camera: eyeOf(&killer), Aim: killer.Pose.Aim}
	k.catchUp = !e.Hitscan
	if e.Hitscan {
		// A client draws its own body a tick behind its clock.
		fatal.Time = min(rec.Fired-sim.OneTick, fatal.Time)
		if then := findBody(m.History.Rewind(nil, m.History.ViewAt(fatal.Time, m.Game.MaxSpan())), killer.ID); then != nil {
			if then.Stint == killer.Stint {
				killer = *then
			}
		}
		killer.Pose.Aim = rec.Aim
		fatal.Aim = rec.Aim
		fatal.Riding = rec.Riding
		fatal.Camera = rec.Camera
		fatal.Eye = rec.Camera
		if m.Game.Physics.Perspective == sim.ThirdPerson && rec.Camera.Dist(eyeOf(&killer)) > nearEye {
			fatal.Eye = eyeOf(&killer)
		}
	}
	fatal.Bodies = slices.DeleteFunc(e.Bodies, func(b history.Body) bool { return b.ID == killer.ID })
	fatal.Bodies = append(fatal.Bodies, killer)
	r.explain(k, e)
	return k
}

// nearEye is within how many metres of a published eye a shot's camera is that eye itself, and not the end of a boom.
const nearEye = 0.2

func findBody(bodies []history.Body, id sim.BodyID) *history.Body {
	if i := slices.IndexFunc(bodies, func(b history.Body) bool { return b.ID == id }); i >= 0 {
		return &bodies[i]
	}
	return nil
}
