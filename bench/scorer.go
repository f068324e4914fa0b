package bench

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// scorer compares what the clients drew with what the server decided. Agreement
// comes from what a client holds: its own verdict and the ack. The server's
// evidence serves only to measure the error in pose and origin.
type scorer struct {
	game *message.Game

	mu       sync.Mutex
	left     int // shots still to fire
	open     map[shotKey]firedShot
	lastShot time.Time
	agreed   int
	rewound  time.Duration
	report   HitregReport
}

type shotKey struct {
	shooter sim.BodyID
	shot    weapons.ShotID
}

// firedShot is a shot and the picture that it was fired into.
type firedShot struct {
	core.Shot
	bodies []history.Body
	errors sceneErrors
}

// pulledShot is a shot, and what its shooter says of it for the report.
type pulledShot struct {
	core.Shot
	edge   bool
	inPlay InPlay
}

func newScorer(game *message.Game, shots int) *scorer {
	return &scorer{game: game, left: shots, open: map[shotKey]firedShot{}}
}

// fire calls pull if a shot is still wanted, and records the shot that it fires.
func (s *scorer) fire(f *core.Frame, pull func() (shot pulledShot, fired bool)) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.left == 0 {
		return false
	}
	shot, fired := pull()
	if !fired {
		return false
	}
	s.left--
	s.lastShot = time.Now()
	s.open[shotKey{f.Self.ID, shot.ID}] = firedShot{Shot: shot.Shot, bodies: slices.Clone(f.Others)}
	s.report.Shots++
	s.report.EdgeShots += count(shot.edge)
	s.report.InPlay.add(shot.inPlay)
	s.report.PredictedHits += count(shot.Predicted.Result == weapons.Hit)
	return true
}

// judged takes in the server's evidence for a shot.
func (s *scorer) judged(v *verdict.Verdict) {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := shotKey{v.Shooter.Body, weapons.ShotID(v.Shot)}
	shot, ok := s.open[key]
	if !ok || v.Claim != nil || v.Refusal.Refused() {
		return
	}
	shot.errors = measureErrors(s.game, shot.Origin, shot.bodies, v)
	s.open[key] = shot
	s.report.noteErrors(shot.errors)
}

func (s *scorer) fell(message.Kill) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.report.Falls++
}

// settled takes in a shot whose ack has reached its client.
func (s *scorer) settled(shooter sim.BodyID, shot *core.Shot) {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := shotKey{shooter, shot.ID}
	picture, ok := s.open[key]
	if !ok {
		return
	}
	delete(s.open, key)
	switch {
	case s.agree(picture, shot.Ack.Impact):
		s.agreed++
	case picture.errors.unsent == unsentBehindWall:
		s.report.Unsent++
	default:
		s.report.Causes.add(picture.explain(&shot.Ack))
	}
	if picture.deniedBy(&shot.Ack) {
		s.report.deny(picture.explain(&shot.Ack))
	}
	s.rewound += s.game.TickRate.Duration(shot.Ack.Rewind)
	s.report.Refused += count(shot.Ack.Result.Refused())
	s.report.Gone += count(shot.Ack.Result == weapons.Gone)
	s.report.Clamped += count(shot.Ack.Clamp != history.Unclamped)
}

// deniedBy reports whether the shot hit a body on screen, and an ack counts no hit on that body.
func (shot *firedShot) deniedBy(ack *message.FireAck) bool {
	seen := shot.Predicted
	return seen.Result == weapons.Hit && (ack.Result != weapons.Hit || ack.Target != seen.Target)
}

// explain returns the cause of a disagreement with an ack.
func (shot *firedShot) explain(ack *message.FireAck) string {
	switch {
	case ack.Result == weapons.Gone:
		return causeGone
	case ack.Entity != shot.Predicted.Entity:
		return shot.errors.explain(ack, causeEntity)
	}
	return shot.errors.explain(ack, causeOther)
}

func (s *scorer) agree(shot firedShot, server weapons.Impact) bool {
	seen := shot.Predicted
	if seen.Result != weapons.Hit {
		return (server.Result == weapons.Miss || server.Result == weapons.Wall) && server.Entity == seen.Entity
	}
	if server.Result != weapons.Hit || server.Target != seen.Target {
		return false
	}
	target := shot.bodies[slices.IndexFunc(shot.bodies, func(b history.Body) bool { return b.ID == seen.Target })]
	hitboxes := s.game.Kinds[target.Kind].Shape.Hitboxes
	return hitboxes[server.Hitbox].Part == hitboxes[seen.Hitbox].Part
}

func (s *scorer) progress() progress {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lastShot.IsZero() {
		s.lastShot = time.Now()
	}
	return progress{left: s.left, open: len(s.open), quiet: time.Since(s.lastShot)}
}

// stopShooting tells every client to stop shooting.
func (s *scorer) stopShooting() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.left = 0
}

func (s *scorer) settledCount() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.report.Shots - len(s.open)
}

func (s *scorer) result() HitregReport {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.report
	r.Unacked = len(s.open)
	r.Causes = maps.Clone(r.Causes)
	r.DeniedCauses = maps.Clone(r.DeniedCauses)
	for _, shot := range s.open {
		r.Causes.add(causeUnacked)
		if shot.Predicted.Result == weapons.Hit {
			r.deny(causeUnacked)
		}
	}
	r.DeniedPercent = 100 * float64(r.Denied) / float64(max(r.PredictedHits, 1))
	r.Disagreements = r.Shots - r.Unsent - s.agreed
	r.Agreement = float64(s.agreed) / float64(max(r.Shots-r.Unsent, 1))
	r.RewindMean = 1000 * s.rewound.Seconds() / float64(max(r.Shots-r.Unacked-r.Refused, 1))
	return r
}

func count(yes bool) int {
	if yes {
		return 1
	}
	return 0
}
