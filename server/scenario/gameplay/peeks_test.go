package gameplay

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/weapons"
)

// peek is a way for a player at the origin, who faces +X, to get sight of one at (20, 0, 0).
type peek struct {
	name   string
	build  func(t *testing.T, y *yard)
	before sim.Input // while it hides
	during sim.Input
}

// corner is a wall across the way whose end is some metres to the peeker's left.
func corner(left float64) func(*testing.T, *yard) {
	return func(_ *testing.T, y *yard) { y.addBlock(box(1, -30, 0, 1.3, left, 12)) }
}

func parapet(height float64) func(*testing.T, *yard) {
	return func(_ *testing.T, y *yard) { y.addBlock(box(0.6, -30, 0, 0.9, 30, height)) }
}

func peeks() []peek {
	left := sim.Input{Right: -sim.FullAxis}
	return []peek{
		{name: "corner", build: corner(5), during: left},
		{name: "corner from close by", build: corner(0.8), during: left},
		{name: "jump", build: parapet(2.3), during: sim.Input{Buttons: sim.Jump}},
		{name: "crouch", build: parapet(1.4), before: sim.Input{Buttons: sim.Crouch}},
		{name: "prone", build: parapet(0.9), before: sim.Input{Buttons: sim.Prone}},
		{name: "lean", build: corner(0.25), during: sim.Input{Buttons: sim.LeanLeft}},
		{name: "dash", build: corner(2.5), during: sim.Input{Right: -sim.FullAxis, Buttons: dashButton}},
		{name: "under a shutter", during: sim.Input{Buttons: sim.Prone}, build: func(_ *testing.T, y *yard) {
			y.addBlock(box(1, -30, 0.5, 1.2, 30, 12))
		}},
		{name: "slit", during: left, build: func(_ *testing.T, y *yard) {
			y.addBlock(box(1, -30, 0, 1.05, 0.7, 12))
			y.addBlock(box(1, 0.9, 0, 1.05, 30, 12))
		}},
		{name: "pad", during: left, build: func(t *testing.T, y *yard) {
			parapet(4)(t, y)
			y.addVolume(box(-1, 1, 0, 0.5, 2, 0.3), level.Volume{Name: "pad", Launch: v(0, 0, 15)})
		}},
		{name: "door", during: forward, build: func(t *testing.T, y *yard) {
			y.addBlock(box(4.9, -30, 0, 5.1, -2, 12))
			y.addBlock(box(4.9, 2, 0, 5.1, 30, 12))
			y.addBlock(box(4.9, -2, 3, 5.1, 2, 12))
			y.addDoor(t, 5, entity.Door{Travel: v(0, 0, 3), Move: 150 * time.Millisecond, Wait: time.Minute, Near: true})
		}},
		{name: "third person", during: left, build: func(t *testing.T, y *yard) {
			corner(9)(t, y)
			y.Game.Physics.Perspective = sim.ThirdPerson
			y.Game.Camera = weapons.Camera{Boom: v(-3, 0.9, 0.3), MaxBack: 4, MaxSide: 1}
		}},
	}
}

func TestNoPeekIsLateForEitherPlayer(t *testing.T) {
	ctf, err := game.Load(game.Options{Game: "ctf"})
	if err != nil {
		t.Fatal(err)
	}
	for _, peek := range peeks() {
		for _, rtt := range []time.Duration{50 * time.Millisecond, 150 * time.Millisecond, 220 * time.Millisecond} {
			t.Run(fmt.Sprint(peek.name, " at ", rtt), func(t *testing.T) {
				y := newYard()
				y.Sight = room.SightOn
				y.Game.Kinds = ctf.Game.Kinds // which lean, dash and lie prone
				y.Game.Buttons = ctf.Game.Buttons
				y.Game.Loadouts = ctf.Game.Loadouts
				y.Game.Weapons = ctf.Game.Weapons
				peek.build(t, y)
				playPeek(t, y, &peek, rtt)
			})
		}
	}
}

func playPeek(t *testing.T, y *yard, peek *peek, rtt time.Duration) {
	truth := &publishedBodies{frames: map[sim.Tick]*history.Frame{}}
	y.Hooks.Published = truth.add
	cfg := y.config(t)
	playtest.Test(t, cfg, func(t *testing.T, s *playtest.Session) {
		s.Link.RTT = rtt
		peeker, holder := s.Join(), s.Join()
		peeker.Input = peek.before
		s.Do(func(r *room.Room) { _ = r.Teleport(holder.ID, v(20, 0, 0)) })
		s.Run(2 * time.Second)

		var inSight, missing [2]int // frames
		players := [2]*playtest.Player{peeker, holder}
		for i, p := range players {
			other := players[1-i].ID
			p.EachFrame = func() {
				if truth.inSight(&cfg, p, other) {
					inSight[i]++
					if p.Sees(other) == nil {
						missing[i]++
					}
				}
			}
		}
		s.Run(100 * time.Millisecond)
		if inSight[0] > 0 {
			t.Fatal("the peeker has sight before it peeks")
		}
		if peek.name == "corner" && (peeker.Sees(holder.ID) != nil || holder.Sees(peeker.ID) != nil) {
			t.Error("players 5 m from a corner are sent to each other")
		}
		peeker.Input = peek.during
		s.Run(2 * time.Second)
		if inSight[0] == 0 || inSight[1] == 0 {
			t.Errorf("the peeker had sight in %d frames, and the other in %d", inSight[0], inSight[1])
		}
		if missing != [2]int{} {
			t.Errorf("an enemy in sight was missing from %d of the peeker's frames, and %d of the other's", missing[0], missing[1])
		}
	})
}

func TestAnEnemyIsInTheFirstFrameAfterATeleportOrASpawn(t *testing.T) {
	for name, place := range map[string]func(r *room.Room, id sim.BodyID){
		"teleport": func(r *room.Room, id sim.BodyID) { _ = r.Teleport(id, v(10, 0, 0)) },
		"spawn": func(r *room.Room, id sim.BodyID) {
			_ = r.SpawnAs(id, room.Placement{Spawn: level.Spawn{Pos: v(10, 0, 0)}})
		},
	} {
		t.Run(name, func(t *testing.T) {
			y := newYard()
			y.Sight = room.SightOn
			corner(30)(t, y)
			playtest.Test(t, y.config(t), func(t *testing.T, s *playtest.Session) {
				s.Link.RTT = 100 * time.Millisecond
				mover, enemy := s.Join(), s.Join()
				s.Do(func(r *room.Room) { _ = r.Teleport(enemy.ID, v(20, 0, 0)) })
				s.Run(2 * time.Second)
				if mover.Sees(enemy.ID) != nil {
					t.Fatal("the enemy is sent through the wall")
				}
				s.Do(func(r *room.Room) { place(r, mover.ID) })
				s.Until("it has moved", func() bool { return mover.Frame.Camera.X > 5 })
				if mover.Sees(enemy.ID) == nil {
					t.Fatal("its first frame in the new place lacks the enemy")
				}
				for range 3 {
					if ack := mover.Shoot(enemy.ID, "legs").Ack; ack.Clamp != history.Unclamped || ack.Result.Refused() {
						t.Errorf("a shot soon after got %+v", ack)
					}
				}
			})
		})
	}
}

// publishedBodies has every frame of a room, with nobody withheld.
type publishedBodies struct {
	mu     sync.Mutex
	frames map[sim.Tick]*history.Frame
}

func (b *publishedBodies) add(f *history.Frame) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.frames[f.Tick] = &history.Frame{Tick: f.Tick, Present: f.Present, Samples: slices.Clone(f.Samples)}
}

// inSight reports whether a ray from the camera of a player's latest frame reaches a body where it would be drawn.
func (b *publishedBodies) inSight(cfg *room.Config, p *playtest.Player, id sim.BodyID) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	view := p.Frame.View
	bodies := history.Blend(nil, cfg.Game.Precision, b.frames[view.From], b.frames[view.To], view.Fraction)
	body := bodies[slices.IndexFunc(bodies, func(b history.Body) bool { return b.ID == id })]
	for _, hitbox := range cfg.Game.Kinds[body.Kind].Shape.Place(nil, body.Pose) {
		for _, end := range [...]geom.Vec3{hitbox.A, hitbox.B} {
			for _, side := range [...]geom.Vec3{{Y: 1}, {Y: -1}, {Z: 1}, {Z: -1}} {
				if reaches(cfg.Level, p, end.AddScaled(side, hitbox.Radius)) {
					return true
				}
			}
		}
	}
	return false
}

func reaches(l *level.Level, p *playtest.Player, point geom.Vec3) bool {
	ray := geom.Ray{Origin: p.Frame.Camera, Dir: point.Sub(p.Frame.Camera).Unit()}
	reach := point.Dist(ray.Origin)
	_, blocked := l.For(level.Sight).Cast(ray, reach)
	for _, prop := range p.Scene().Entities.AppendAlong(nil, ray, reach, level.Sight) {
		_, met := prop.Cast(ray, reach)
		blocked = blocked || met
	}
	return !blocked
}
