package bench

import (
	"time"

	"github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

const (
	// An enemy that is out of sight for less than this has not left it, so one behind railings is a single first sight.
	shortestAbsence = 250 * time.Millisecond
	// longHidden is how long an enemy must be out of sight, before a snapshot and after it, to be worth withholding.
	longHidden = time.Second
)

// sightViewer compares each frame of one client with what its camera could see.
type sightViewer struct {
	client    *client.Client
	published *publishedFrames
	score     *sightScore
	tap       *snapshotTap
	frameTime time.Duration

	rays    sightRays
	enemies [sim.MaxBodies]watchedEnemy
	stint   sim.Stint // of its own body in the last frame
	bodies  []history.Body
}

// watchedEnemy is what a viewer has seen of one body.
type watchedEnemy struct {
	memory rayMemory
	hidden bool     // in the last frame it was a living enemy of a living viewer, and out of sight
	since  sim.Time // the view from which that has been so

	inSight  bool // lately
	counted  bool // that sight is one of the run's
	spawn    bool // and began as the viewer spawned
	appeared time.Time
	lastSeen time.Time
	late     LateSight
}

func newSightViewer(c *client.Client, run *sightRun, tap *snapshotTap, frameTime time.Duration) *sightViewer {
	return &sightViewer{
		client:    c,
		published: &run.published,
		score:     run.score,
		tap:       tap,
		frameTime: frameTime,
		rays:      sightRays{level: run.game.Level.For(level.Sight)},
	}
}

func (v *sightViewer) game() *message.Game { return &v.client.Welcome().Game }

// judge takes in a frame that is ready.
func (v *sightViewer) judge(f *core.Frame) {
	game := v.game()
	v.judgeSnapshots(f.View.Time())
	spawned := f.Self.Stint != v.stint
	v.stint = f.Self.Stint
	if spawned {
		v.finish()
	}

	v.bodies = v.published.appendAt(v.bodies[:0], game.Precision, f.View)
	var drawn, hidden sim.BodySet
	for i := range f.Others {
		drawn.Put(f.Others[i].ID, true)
	}
	v.rays.setScene(f.Camera, f.Covers, v.client.Scene().Entities)
	for i := range v.bodies {
		body := &v.bodies[i]
		if !f.Self.Alive() || !body.Alive() || body.ID == f.Self.ID || body.Team.Allied(f.Self.Team) {
			continue
		}
		if own := v.client.Scene().Body(body.ID); own != nil {
			body = own // a far body is drawn further in the past
		}
		enemy := &v.enemies[body.ID]
		seen, visible := v.rays.look(&game.Kinds[body.Kind].Shape, &body.Pose, &enemy.memory)
		if !visible {
			hidden.Put(body.ID, true)
			continue
		}
		v.noteSight(f, enemy, seen, spawned)
		if !drawn.Has(body.ID) {
			v.noteMissing(f, enemy, body, seen)
		}
	}
	for id := range v.enemies {
		enemy := &v.enemies[id]
		if !enemy.hidden {
			enemy.since = f.View.Time()
		}
		enemy.hidden = hidden.Has(sim.BodyID(id))
	}
}

// judgeSnapshots scores the snapshots of which the second after has now been drawn.
func (v *sightViewer) judgeSnapshots(view sim.Time) {
	margin := v.game().TickRate.Time(longHidden)
	for len(v.tap.received) > 0 && v.tap.received[0].tick.Time()+margin < view {
		snapshot := v.tap.received[0]
		v.tap.received = v.tap.received[1:]
		var hidden sim.BodySet
		for id := range v.enemies {
			if enemy := &v.enemies[id]; enemy.hidden && enemy.since <= snapshot.tick.Time()-margin {
				hidden.Put(sim.BodyID(id), true)
			}
		}
		v.score.addHidden(hidden.Len(), hidden.Without(snapshot.bodies).Len())
	}
}

// noteSight notes that an enemy is in sight in this frame.
func (v *sightViewer) noteSight(f *core.Frame, enemy *watchedEnemy, seen sightedPoint, spawned bool) {
	now := time.Now()
	if !enemy.inSight || now.Sub(enemy.lastSeen) > shortestAbsence {
		v.endSight(enemy)
		way := seen.point.Sub(f.Camera)
		uncovered := passesMovingEntity(f, geom.Ray{Origin: f.Camera, Dir: way.Unit()}, way.Len())
		enemy.inSight = true
		enemy.counted = v.score.begin(spawned, &f.Self, uncovered)
		enemy.spawn = spawned
		enemy.appeared = now
	}
	enemy.lastSeen = now
}

// noteMissing notes that this frame lacks an enemy that is in sight.
func (v *sightViewer) noteMissing(f *core.Frame, enemy *watchedEnemy, body *history.Body, seen sightedPoint) {
	if enemy.late.Late == 0 {
		enemy.late = v.describe(f, body, seen)
		enemy.late.Spawn = enemy.spawn
		enemy.late.After = millis(time.Since(enemy.appeared))
	}
	enemy.late.Late += millis(v.frameTime)
}

func (v *sightViewer) endSight(enemy *watchedEnemy) {
	if enemy.counted && enemy.late.Late > 0 {
		v.score.addLate(enemy.late)
	}
	enemy.inSight = false
	enemy.late = LateSight{}
}

// finish ends every sight.
func (v *sightViewer) finish() {
	for id := range v.enemies {
		v.endSight(&v.enemies[id])
	}
}

// describe returns the circumstances of a frame that lacks an enemy.
func (v *sightViewer) describe(f *core.Frame, enemy *history.Body, seen sightedPoint) LateSight {
	game := v.game()
	shape := &game.Kinds[enemy.Kind].Shape
	late := LateSight{
		Tick:    f.View.From,
		Viewer:  SightedBody{ID: f.Self.ID, Pos: f.Self.Pose.Pos, Vel: f.Body.Vel, Doing: doingOf(game, &f.Self)},
		Enemy:   SightedBody{ID: enemy.ID, Pos: enemy.Pose.Pos, Doing: doingOf(game, enemy)},
		Camera:  f.Camera,
		Part:    shape.Hitboxes[seen.hitbox].Part,
		Point:   seen.point,
		Exposed: 100 * v.rays.exposure(shape, &enemy.Pose),
	}
	at := func(tick sim.Tick, id sim.BodyID) *history.Body {
		scene := ballistics.Scene{Bodies: v.published.appendAt(nil, game.Precision, history.View{From: tick, To: tick})}
		return scene.Body(id)
	}
	if self := at(late.Tick, f.Self.ID); self != nil {
		late.Lead = f.Camera.Sub(game.Kinds[self.Kind].Shape.EyeIn(&self.Pose))
	}
	before, after := at(late.Tick-game.PublishEvery, enemy.ID), at(late.Tick, enemy.ID)
	if before == nil || after == nil || before.Stint != after.Stint {
		late.Enemy.Doing = append(late.Enemy.Doing, "just placed")
		return late
	}
	late.Enemy.Vel = after.Pose.Pos.Sub(before.Pose.Pos).Scale(float64(game.TickRate) / float64(game.PublishEvery))
	return late
}

// doingOf names a body's stance and its states.
func doingOf(game *message.Game, body *history.Body) (words []string) {
	add := func(word string, applies bool) {
		if applies {
			words = append(words, word)
		}
	}
	add("airborne", !body.Grounded)
	add("crouched", isCrouched(&body.Pose))
	add("prone", isProne(&body.Pose))
	add("leaning", isLeaning(&body.Pose))
	for i, state := range game.Kinds[body.Kind].States {
		add(state.Name, body.States.Has(i))
	}
	return words
}

func millis(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
