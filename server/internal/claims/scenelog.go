package claims

import (
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// SceneLog has the bodies of each tick for as long as a claim can be about it.
// The zero value is empty, and takes no memory until a shadowed projectile flies.
type SceneLog struct {
	scenes history.Ring[ballistics.Scene] // their bodies are in the order of their ids
}

// movingBody is a body as a projectile's step to a moment was tested against it.
type movingBody struct {
	history.Body
	moved   geom.Vec3
	sweptBy geom.Vec3
	time    sim.Time
}

// logScene keeps the scene of a tick, unless the log has it.
func (j *Judge) logScene(log *SceneLog, tick sim.Tick, scene *ballistics.Scene) {
	if log.scenes.Span() == 0 {
		log.scenes = history.NewRing[ballistics.Scene](j.cfg.Stints.Span() + j.memory)
	}
	if log.scenes.Get(tick) != nil {
		return
	}
	kept := log.scenes.Put(tick)
	kept.Bodies = append(kept.Bodies[:0], scene.Bodies...)
	kept.Moved = append(kept.Moved[:0], scene.Moved...)
	kept.SweptBy = append(kept.SweptBy[:0], scene.SweptBy...)
}

// loggedBody returns a living body as the step of a flight to a moment met it.
func (j *Judge) loggedBody(flight *loggedFlight, at sim.Time, id sim.BodyID) (body movingBody, ok bool) {
	log := &j.liveLog
	tick := max((at + sim.OneTick - 1).Tick(), flight.liveFrom)
	if at <= flight.pastUntil {
		log = flight.past
		tick = at.Tick()
	}
	kept := log.scenes.Get(tick)
	if kept == nil {
		return body, false
	}
	i, found := slices.BinarySearchFunc(kept.Bodies, id, func(b history.Body, id sim.BodyID) int { return int(b.ID) - int(id) })
	if !found || !kept.Bodies[i].Alive() {
		return body, false
	}
	moved, sweptBy := kept.Motion(i)
	return movingBody{Body: kept.Bodies[i], moved: moved, sweptBy: sweptBy, time: tick.Time()}, true
}
