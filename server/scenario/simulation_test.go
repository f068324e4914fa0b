package scenario

import (
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/weapontest"
)

const (
	ms   = time.Millisecond
	tick = time.Second / 64

	longestWait = 5 * time.Second
)

// simulation is a room, its clients and the time. Its level is a bare floor, its gun
// has no spread, and nobody spawns unless the test says so.
type simulation struct {
	testing.TB
	*room.Room
	cfg  room.Config
	link link.Conditions
	seed uint64 // of the fate of packets

	now      time.Duration
	ticks    sim.Tick
	clients  []*client
	verdicts []verdict.Verdict
	eachTick func()
	frozen   bool // the server's machine has stopped, and its ticks are lost
}

// links are those that a scenario is played on.
func links() map[string]link.Conditions {
	return map[string]link.Conditions{
		"clean": {RTT: 100 * ms},
		"rough": {RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.05, Duplicate: 0.05},
	}
}

// play runs a scenario on each link, with changes to the room's configuration.
func play(t *testing.T, scenario func(s *simulation), changes ...func(*room.Config)) {
	t.Helper()
	t.Parallel()
	for name, conditions := range links() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			scenario(newSimulation(t, conditions, changes...))
		})
	}
}

func newSimulation(t testing.TB, conditions link.Conditions, changes ...func(*room.Config)) *simulation {
	s := &simulation{TB: t, cfg: gametest.Deathmatch(), link: conditions}
	s.cfg.Game.Weapons = []weapons.Spec{weapontest.Rifle()}
	s.cfg.Game.Loadouts = []weapons.Loadout{{Weapons: []uint8{0}}}
	floor, err := level.New([]geom.Triangle{{A: at(-9000, -9000), B: at(9000, -9000), C: at(0, 9000)}}, nil)
	s.must(err)
	s.cfg.Level = floor
	s.cfg.Game.Weapons[0].Spread = 0
	s.cfg.Rules = func() room.Rules { return room.BaseRules{} }
	s.cfg.Hooks.Judged = func(v *verdict.Verdict) {
		var kept verdict.Verdict
		kept.Set(v)
		s.verdicts = append(s.verdicts, kept)
	}
	for _, change := range changes {
		change(&s.cfg)
	}
	s.Room, err = room.New(s.cfg)
	s.must(err)
	return s
}

// Changes to the room.
func immortal(c *room.Config) {
	c.Game.Kinds[0].Health = 1_000_000
	c.Game.Weapons[0].Magazine = 1_000_000
	c.Game.Weapons[0].Damage = 1
}

func withSendPolicy(c *room.Config) {
	c.Game.Send = message.SendPolicy{AimThreshold: geom.Degrees(0.5), MinInterval: time.Second / 30, MaxSilence: 100 * ms}
}

func unchanged(*room.Config) {}

// duel puts two players 20 m apart on the X axis, facing each other, and lets
// their clocks settle.
func (s *simulation) duel() (a, b *client) {
	a, b = s.join(at(0, 0), 0), s.join(at(20, 0), 180)
	s.run(2 * time.Second)
	return a, b
}

// run lets time pass: each tick and each client's frame happens when it is due.
func (s *simulation) run(d time.Duration) {
	for end := s.now + d; ; {
		next := s.Rate().Duration((s.ticks + 1).Time())
		due := (*client)(nil)
		for _, a := range s.clients {
			if a.nextFrame < next {
				next = a.nextFrame
				due = a
			}
		}
		if next > end {
			s.now = end
			return
		}
		s.now = next
		if due != nil {
			due.drawFrame()
			continue
		}
		s.ticks++
		if s.frozen {
			continue
		}
		for _, a := range s.clients {
			a.up.deliver(s.now, a.conn.Datagram, a.conn.Event)
		}
		s.Tick()
		if s.eachTick != nil {
			s.eachTick()
		}
	}
}

// until runs until done, which must come within longestWait.
func (s *simulation) until(what string, done func() bool) {
	s.Helper()
	for deadline := s.now + longestWait; !done(); s.run(ms) {
		if s.now > deadline {
			s.Fatalf("still waiting until %s", what)
		}
	}
}

// shotsOf returns the server's verdicts on the shots that a player really fired.
func (s *simulation) shotsOf(a *client) []verdict.Verdict {
	return slices.DeleteFunc(slices.Clone(s.verdicts), func(v verdict.Verdict) bool {
		return v.Shooter.Body != a.ID || v.Claim != nil || v.Refusal.Refused()
	})
}

func (s *simulation) clean() bool { return s.link.Loss == 0 }

func (s *simulation) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *simulation) expect(ok bool, format string, args ...any) {
	if !ok {
		s.Helper()
		s.Fatalf(format, args...)
	}
}

func at(x, y float64) geom.Vec3 { return geom.Vec3{X: x, Y: y} }

func aim(yaw, pitch float64) geom.Aim {
	return geom.Aim{Yaw: geom.Degrees(yaw), Pitch: geom.Degrees(pitch)}
}

// withoutSight has every body sent, for a test whose players aim at what they cannot see.
func withoutSight(c *room.Config) { c.Sight = room.SightOff }
