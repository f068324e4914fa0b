package gameplay

import (
	"math"
	"testing"
	"time"

	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
)

// glider is a game's own mover that wraps the walker.
type glider struct{}

func (glider) Step(b sim.Body, in sim.Input, env *sim.Env) sim.Body {
	b.Vel.Z = max(b.Vel.Z, -1)
	return env.Walk(b, in)
}

func TestAMoverThatWrapsTheWalkerKeepsItsSettingsSolidityAndStates(t *testing.T) {
	y := newYard()
	walker, _ := y.Game.Kinds[0].Walking()
	walker.Speed = 3
	y.Game.Physics.Solid = true
	y.Game.Kinds[0].Mover = sim.MoverSpec{Name: "glider"}
	y.Game.Kinds[0].Movement = walker.Spec().Numbers
	y.Movers = sim.Movers{"glider": func([]float64) (sim.Mover, error) { return glider{}, nil }}
	y.addState(dash)
	y.play(t, 2, func(t *testing.T, s *playtest.Session, players ...*playtest.Player) {
		p, other := players[0], players[1]
		s.Do(func(r *room.Room) { r.Teleport(p.ID, v(0, 0, 2)) })
		s.Run(time.Second)
		if z := p.Frame.Body.Pos.Z; z < 0.3 || z > 1.5 {
			t.Errorf("after a second's glide it is at %.2f m", z)
		}
		s.Run(time.Second)
		p.Input = forward
		s.Run(time.Second)
		if speed := p.Frame.Body.Vel.X; math.Abs(speed-3) > 0.01 {
			t.Errorf("it walks at %.2f m/s", speed)
		}
		course := watch(p)
		tap(s, p, dashButton)
		if course.fastest < 17 {
			t.Errorf("it dashes at %.1f m/s", course.fastest)
		}
		expectNoCorrection(t, s, p)

		start := p.Frame.Body.Pos
		s.Do(func(r *room.Room) { r.Teleport(other.ID, start.Add(v(2, 0, 0))) })
		p.Input = forward
		closest := math.Inf(1)
		for range 40 {
			s.Run(50 * time.Millisecond)
			s.Do(func(r *room.Room) { closest = min(closest, r.Body(p.ID).Pos.Dist(r.Body(other.ID).Pos)) })
		}
		if closest < 0.4 || closest > 1 {
			t.Errorf("walking into another, it came within %.2f m", closest)
		}
	})
}

func TestAJumpOffALadderIsNoDoubleJump(t *testing.T) {
	y := newYard()
	y.addState(doubleJump)
	y.addVolume(box(1, -1, 0, 1.5, 1, 10), level.Volume{Climb: 3})
	y.addBlock(box(1.5, -1, 0, 2, 1, 10))
	r, npc := y.bare(t)
	jump := func(in sim.Input) {
		in.Buttons = sim.Jump
		r.Drive(npc, in)
		r.Tick()
	}
	usedInAir := func() uint8 { return r.Body(npc).Effects.AirUses[0] }

	must(t, r.Teleport(npc, v(-0.5, 0, 3)))
	jump(forward)
	if usedInAir() != 1 {
		t.Fatal("it did not jump in the air")
	}
	runTicks(r, 1500*time.Millisecond)
	jump(sim.Input{})
	if vel := r.Body(npc).Vel; vel.X > -3 || usedInAir() != 0 {
		t.Errorf("it left the ladder at %v, with %d jumps in the air used", vel, usedInAir())
	}
}
