package room

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
)

const (
	// maxEndedStints is how many a room remembers. One more pushes out the oldest.
	maxEndedStints = 1024
	// courseWindow is over how long a body's course is measured. Reported poses come in jumps.
	courseWindow = 200 * time.Millisecond
)

// stintLog has the stints that ended while a projectile that is still in the air may have
// been on its way. A game without projectiles keeps none.
type stintLog struct {
	ended []verdict.EndedStint // oldest first
	span  sim.Tick             // for which each is kept
}

func newStintLog(game *message.Game) stintLog {
	var longest time.Duration
	for i := range game.Weapons {
		if spec := &game.Weapons[i]; !spec.Hitscan() {
			longest = max(longest, spec.Projectile.Lifetime)
		}
	}
	if longest == 0 {
		return stintLog{}
	}
	return stintLog{
		ended: make([]verdict.EndedStint, 0, 16),
		span:  game.TickRate.Ticks(longest+game.MaxRewind+time.Second) + game.MaxSpan(),
	}
}

// endStint notes that a body, if it lives, is about to stop being where it is.
func (r *Room) endStint(id sim.BodyID, cause verdict.Cause) {
	log := &r.stints
	if log.span == 0 || !r.world.Alive().Has(id) {
		return
	}
	stale := max(len(log.ended)+1-maxEndedStints, 0)
	for stale < len(log.ended) && log.ended[stale].Time < (r.now-log.span).Time() {
		stale++
	}
	u := r.units[id]
	body := r.world.Body(id)
	log.ended = append(slices.Delete(log.ended, 0, stale), verdict.EndedStint{
		StintEnd: verdict.StintEnd{Cause: cause, Time: r.now.Time()},
		Player:   r.who(id, r.now.Time()),
		Body:     history.Body{ID: id, Looks: r.looks(u, body), Pose: body.Pose()},
		Moved:    r.course(u),
	})
}

// endRoundForProjectiles notes where the living are as the projectiles in the air are cut short.
func (r *Room) endRoundForProjectiles() {
	if len(r.flights.flying) == 0 {
		return
	}
	for id := range r.world.Alive().All() {
		if r.units[id].born < r.now { // or else it is already that of the next round
			r.endStint(id, verdict.RoundEnded)
		}
	}
}

// course returns how far a body has lately moved in a tick.
func (r *Room) course(u *unit) geom.Vec3 {
	stint := r.world.Status(u.id).Stint
	latest := u.stances.Get(r.now)
	for ticks := r.Rate().Ticks(courseWindow); latest != nil && ticks > 0; ticks-- {
		if then := u.stances.Get(r.now - ticks); then != nil && then.stint == stint {
			return latest.eye.Sub(then.eye).Scale(1 / float64(ticks))
		}
	}
	return geom.Vec3{}
}

// find returns the end of a stint, or nil.
func (l *stintLog) find(id sim.BodyID, stint sim.Stint) *verdict.EndedStint {
	for i := range slices.Backward(l.ended) {
		if end := &l.ended[i]; end.Body.ID == id && end.Body.Stint == stint && end.Cause != verdict.RoundEnded {
			return end
		}
	}
	return nil
}

// endNear returns how a body's stint has ended since a moment, if that was near a point:
// within a distance, and what the body covers in as long as a client can lag.
func (r *Room) endNear(id sim.BodyID, since sim.Time, point geom.Vec3, distance float64) verdict.StintEnd {
	lag := float64(r.Rate().Ticks(r.cfg.Game.MaxRewind))
	for i := range slices.Backward(r.stints.ended) {
		end := &r.stints.ended[i]
		if end.Body.ID != id || end.Time < since || end.Cause == verdict.RoundEnded {
			continue
		}
		if end.Body.Pose.Pos.Dist(point) <= distance+r.reach[end.Body.Kind]+float64(lag*end.Moved.Len()) {
			return end.StintEnd
		}
	}
	return verdict.StintEnd{}
}
