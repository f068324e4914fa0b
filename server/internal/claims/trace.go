package claims

import (
	"cmp"
	"math"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// This file measures by how far a shadowed shot passed the body that its client claims.
//
// The way that counts for a miss runs through bodies, and ends only at scenery. A
// bullet that grazed one body here may have passed it on its shooter's screen, and
// gone on to another. A projectile that flies on for that alone is called a ghost.
//
// Any body may be claimed, long after a projectile has passed it. To measure every step
// against every body would cost projectiles × bodies, so the judge logs each tick's scene
// once, and flies a projectile again past the one body of a claim that it cannot confirm.

// trace is how far the server has got with a shot that it only shadows.
type trace struct {
	flying int // bullets
	ghosts int
	ended  sim.Tick // when the last bullet landed; 0 until then, and once the unclaimed hits are counted

	flights []loggedFlight // of each projectile
	gaps    []bodyGap      // by body, in the scenes that are not logged
}

// loggedFlight is what it takes to fly a projectile again through the logged scenes.
type loggedFlight struct {
	start     ballistics.Bullet
	past      *SceneLog
	pastUntil sim.Time // its steps up to this were in past, and the rest in the present
	liveFrom  sim.Tick // the first tick in whose present it stepped; 0 until then
	until     sim.Time // the end of its last logged step
	lastShare float64  // of that step, before it met scenery
}

// bodyGap is the least by which a shot has passed a body in one life.
type bodyGap struct {
	metres float32
	life   sim.Life
}

// noGap is the gap to a body that was not there.
func noGap() float32 { return float32(math.Inf(1)) }

// Step is one step of a projectile, before it is resolved.
type Step struct {
	Bullet   uint8
	From, To *ballistics.Bullet
	Scene    *ballistics.Scene
	Live     bool // Scene is the present, and not a rewound one
}

// NoteFired notes how many bullets the server is about to trace or launch.
func (s *Shot) NoteFired(bullets int) { s.trace.flying = bullets }

// NoteRay notes how near a hitscan bullet passes every body of its scene.
func (s *Shot) NoteRay(ray geom.Ray, scene *ballistics.Scene) {
	if !s.shadowed() {
		return
	}
	reach := s.judge.cfg.Match.Tracer().ReachThroughWalls(s.spec, ray, s.spec.Range, scene)
	piece := geom.Segment{A: ray.Origin, B: ray.At(reach)}
	for i := range scene.Bodies {
		s.noteGap(piece, &scene.Bodies[i])
	}
}

// NoteLaunch notes the start of the next projectile, whose rewound scenes go into past.
func (s *Shot) NoteLaunch(start ballistics.Bullet, past *SceneLog) {
	if s.shadowed() {
		s.trace.flights = append(s.trace.flights, loggedFlight{start: start, past: past, pastUntil: start.Time, until: start.Time})
	}
}

// NoteStep notes a step of a projectile, and returns the scene to resolve it in. follow says
// that if the projectile ends in a body there, it should fly on as a ghost.
func (s *Shot) NoteStep(step Step) (tested *ballistics.Scene, follow bool) {
	if !s.shadowed() || s.spec.Projectile.Bounces {
		return s.extrapolateClaimed(step, 1), false
	}
	j := s.judge
	from, to := step.From, step.To
	share := 1.0
	if length := from.Pos.Dist(to.Pos); length > 0 {
		ray := geom.Ray{Origin: from.Pos, Dir: to.Pos.Sub(from.Pos).Unit()}
		share = j.cfg.Match.Tracer().ReachThroughWalls(s.spec, ray, length, step.Scene) / length
	}
	tested = s.extrapolateClaimed(step, share)

	flight := &s.trace.flights[step.Bullet]
	switch {
	case step.Live:
		j.logScene(&j.liveLog, j.now(), step.Scene)
		flight.liveFrom = cmp.Or(flight.liveFrom, j.now())
		flight.until = to.Time
		flight.lastShare = share
	case to.Time == to.Time.Tick().Time():
		j.logScene(flight.past, to.Time.Tick(), step.Scene)
		flight.pastUntil = to.Time
		flight.until = to.Time
		flight.lastShare = share
	default: // its lifetime ends between two ticks, in a scene of its own
		for i := range step.Scene.Bodies {
			s.noteGap(relativePiece(from, to, share, step.Scene.Moved[i]), &step.Scene.Bodies[i])
		}
	}
	return tested, share == 1 && !to.Spent()
}

// NoteEnd notes where a projectile has ended in a scene. Of one that bounces, only that point measures a miss.
func (s *Shot) NoteEnd(point geom.Vec3, scene *ballistics.Scene) {
	if !s.shadowed() || !s.spec.Projectile.Bounces {
		return
	}
	for i := range scene.Bodies {
		s.noteGap(geom.Segment{A: point, B: point}, &scene.Bodies[i])
	}
}

// StartGhost notes that a projectile which is about to land flies on as a ghost.
func (s *Shot) StartGhost() { s.trace.ghosts++ }

// EndGhost notes that a ghost has met scenery, or the end of its lifetime.
func (s *Shot) EndGhost() {
	s.trace.ghosts--
	s.compareClaims()
}

// noteGap notes how near a piece of a bullet's way came to a body in a scene that is not logged.
func (s *Shot) noteGap(piece geom.Segment, body *history.Body) {
	t := &s.trace
	if t.gaps == nil {
		t.gaps = make([]bodyGap, 0, s.judge.cfg.World.Present().End())
	}
	for len(t.gaps) <= int(body.ID) {
		t.gaps = append(t.gaps, bodyGap{metres: noGap()})
	}
	if gap := &t.gaps[body.ID]; body.Alive() {
		*gap = bodyGap{metres: s.judge.nearer(gap.metres, piece, body), life: body.Life}
	}
}

// loggedGap returns the least by which the shot has passed a body in a life.
func (s *Shot) loggedGap(id sim.BodyID, life sim.Life) float32 {
	gap := noGap()
	if gaps := s.trace.gaps; int(id) < len(gaps) && gaps[id].life == life {
		gap = gaps[id].metres
	}
	for i := range s.trace.flights {
		flight := &s.trace.flights[i]
		for from, to := range ballistics.Flight(&s.spec.Projectile, flight.start, s.judge.rate(), flight.until) {
			share := 1.0
			if to.Time == flight.until {
				share = flight.lastShare
			}
			if body, ok := s.judge.loggedBody(flight, to.Time, id); ok && body.Life == life {
				gap = s.judge.nearer(gap, relativePiece(&from, &to, share, body.moved), &body.Body)
			}
		}
	}
	return gap
}

// nearer returns by how far a piece of a bullet's way passes a body, or else a gap that is less.
func (j *Judge) nearer(gap float32, piece geom.Segment, body *history.Body) float32 {
	centre := body.Pose.Pos
	reach := j.reach[body.Kind]
	// The hitboxes are worth placing only where the bullet is nearest, and for a near miss.
	switch distance := piece.Nearest(centre).Dist(centre); {
	case distance > 4*reach:
		return min(gap, float32(distance-reach))
	case distance-reach < float64(gap):
		return min(gap, float32(j.cfg.Match.Tracer().Gap(piece, body)))
	}
	return gap
}

// relativePiece returns a share of a step, in the frame of motion of a body that moves so far in a tick.
func relativePiece(from, to *ballistics.Bullet, share float64, moved geom.Vec3) geom.Segment {
	start := ballistics.RelativeStart(*from, *to, moved)
	return geom.Segment{A: start, B: start.Lerp(to.Pos, share)}
}
