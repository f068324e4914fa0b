package bench

import (
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/weapons"
)

// InPlay counts the shots that each of a game's features had a part in, as their shooters drew them.
type InPlay struct {
	Entity   int `json:"entity"`   // ended on one
	Moving   int `json:"moving"`   // met an entity that was moving, or passed where it moves
	Glass    int `json:"glass"`    // ended on a surface that does not block sight
	Launched int `json:"launched"` // by or at a body that was on a jump pad within the last second
	State    int `json:"state"`    // by or at a body in a state, such as a dash
}

func (p *InPlay) add(other InPlay) {
	p.Entity += other.Entity
	p.Moving += other.Moving
	p.Glass += other.Glass
	p.Launched += other.Launched
	p.State += other.State
}

// featureWatcher tells from one client's frames what is in play.
type featureWatcher struct {
	level       *level.Level
	flyingUntil [sim.MaxBodies]time.Duration
	touched     []int
}

// watch notes who is on a jump pad.
func (w *featureWatcher) watch(now time.Duration, f *core.Frame) {
	w.watchBody(now, &f.Self)
	for i := range f.Others {
		w.watchBody(now, &f.Others[i])
	}
}

func (w *featureWatcher) watchBody(now time.Duration, body *history.Body) {
	const rise = 0.25 // metres, by which it may have left the pad between two frames

	w.touched = w.level.AppendTouched(w.touched[:0], geom.Upright(body.Pose.Pos.Up(-rise), 0.35, 1))
	for _, i := range w.touched {
		if w.level.Volumes()[i].Launch != (geom.Vec3{}) {
			w.flyingUntil[body.ID] = now + time.Second
		}
	}
}

// inPlay returns the counts of one shot.
func (w *featureWatcher) inPlay(now time.Duration, f *core.Frame, shot *core.Shot, target *history.Body) InPlay {
	const beyond = 0.01 // metres past the end of the shot

	seen := &shot.Predicted
	ray := geom.Ray{Origin: shot.Origin, Dir: shot.Aim.Dir()}
	_, opaque := w.level.For(level.Sight).Cast(ray, seen.Distance+beyond)
	_, solid := w.level.For(level.Shots).Cast(ray, seen.Distance+beyond)
	return InPlay{
		Entity:   count(seen.Entity != sim.NoEntity),
		Moving:   count(passesMovingEntity(f, ray, seen.Distance+beyond)),
		Glass:    count(seen.Result == weapons.Wall && solid && !opaque),
		Launched: count(now < max(w.flyingUntil[f.Self.ID], w.flyingUntil[target.ID])),
		State:    count(f.Self.States|target.States != 0),
	}
}

// passesMovingEntity reports whether a ray enters the box around the whole path of an entity that is moving.
func passesMovingEntity(f *core.Frame, ray geom.Ray, reach float64) bool {
	for i := range f.Entities {
		e := &f.Entities[i]
		if !e.Path.Moving(f.View.From) {
			continue
		}
		box := turned(e.Box, e.Heading)
		end := box.Shift(e.Path.To)
		swept := box.Shift(e.Path.From).With(end.Min).With(end.Max)
		if distance, crosses := ray.Box(swept); crosses && distance <= reach {
			return true
		}
	}
	return false
}
