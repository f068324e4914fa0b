package scenario

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/ballistics"
)

// plasma keeps 100 projectiles in the air for each shooter.
func plasma(w *weapons.Spec) {
	w.Interval = 50 * ms
	w.Projectile = weapons.Projectile{Speed: 40, Lifetime: 5 * time.Second}
}

func TestALargeRoomCanFireAndALatecomerSeesItAll(t *testing.T) {
	if testing.Short() {
		t.Skip("it has one goroutine")
	}
	t.Parallel()
	const shooters = 63 // the cost grows with their square
	s := newSimulation(t, link.Conditions{RTT: 40 * ms}, immortal, gun(plasma))
	for i := range shooters {
		a := s.connect(s.link, core.Config{OwnProjectilesOnly: i > 0})
		s.until("the welcome", func() bool { return a.Welcome() != nil })
		a.ID = a.Welcome().You
		a.frameTime = time.Second / 30
		a.spawn(at(float64(i%8*5), float64(i/8*5)), float64(40*i))
		a.Aim.Pitch = geom.Degrees(10)
		a.EachFrame = func() { a.Events = nil }
	}
	s.run(time.Second)
	for _, a := range s.clients {
		a.Trigger = true
	}
	s.run(5500 * ms)

	late := s.connect(s.link, core.Config{Spectator: true})
	most := 0
	s.eachTick = func() { most = max(most, len(late.down.events)) }
	s.run(2 * time.Second)
	first := len(s.clients[0].Frame.Projectiles)
	second := len(s.clients[1].Frame.Projectiles)
	s.expect(first > 97*shooters && math.Abs(float64(len(late.Frame.Projectiles)-first)) < 100, "one client draws %d, and the latecomer %d", first, len(late.Frame.Projectiles))
	s.expect(second >= 99 && second <= 103, "a client that wants only its own draws %d", second)
	s.expect(most < 500, "%d events were on their way to the latecomer at once", most)
	for _, a := range s.clients[:shooters] {
		s.expect(len(a.Settled) > 140, "%d shots have their acks", len(a.Settled))
		for _, shot := range a.Settled {
			s.expect(shot.Ack.Result == weapons.Launched, "a shot got %v", shot.Ack.Result)
		}
	}
}

func TestAShooterWithTooManyProjectilesIsRefusedAndNobodyElse(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		a.Aim = aim(0, 45)
		a.Trigger = true
		s.run(8 * time.Second)
		a.Trigger = false
		s.run(time.Second)
		last := a.Settled[len(a.Settled)-1].Ack
		s.expect(len(s.shotsOf(a)) == 0 && last.Result == weapons.Crowded, "%d shots have ended, and the last got %v", len(s.shotsOf(a)), last.Result)
		s.expect(len(a.Frame.Projectiles) == weapons.MaxInFlight && len(b.Frame.Projectiles) == weapons.MaxInFlight, "%d and %d are drawn", len(a.Frame.Projectiles), len(b.Frame.Projectiles))
		s.expect(b.fireAlong(aim(0, 45))().Ack.Result == weapons.Launched, "another player's shot was refused")

		s.leave(a)
		heir := s.join(at(0, 0), 0)
		s.run(2 * time.Second)
		s.expect(heir.ID == a.ID && heir.fireAlong(aim(0, 45))().Ack.Result == weapons.Launched, "the next owner of the id was refused")

		s.NextRound()
		s.run(time.Second)
		s.expect(len(b.Frame.Projectiles) == 0, "%d outlived the round", len(b.Frame.Projectiles))
		cut := s.shotsOf(a)
		s.expect(len(cut) == weapons.MaxInFlight/32+1 && cut[0].Bullets[31].Met == weapons.Launched, "%d shots ended with the round", len(cut))
	}, immortal, gun(func(w *weapons.Spec) {
		w.Pellets = 32
		w.Projectile = weapons.Projectile{Speed: 5, Lifetime: time.Minute}
	}))
}

// The room measures a miss only when a claim asks for it. Here every step is measured against every body.
func TestTheShadowJudgeMeasuresAMissAsEveryStepWould(t *testing.T) {
	t.Parallel()
	s := newSimulation(t, link.Conditions{RTT: 100 * ms}, immortal, judgedBy(message.ShadowJudge), gun(func(w *weapons.Spec) {
		w.Projectile = weapons.Projectile{Speed: 30, Lifetime: 1210 * ms}
	}))
	chance := rand.New(rand.NewPCG(7, 8))
	a := s.join(at(0, 0), 0)
	for range 20 {
		npc, _ := s.Add(sim.NoTeam, room.Placement{Spawn: level.Spawn{Pos: at(60*chance.Float64()-10, 30*chance.Float64()-15)}})
		s.Drive(npc, sim.Input{Forward: sim.FullAxis / 2, Aim: aim(360*chance.Float64(), 0)})
	}
	positions := map[sim.Tick]map[sim.BodyID]sim.Pose{}
	s.eachTick = func() {
		positions[s.Now()] = map[sim.BodyID]sim.Pose{}
		for id := range s.Alive().All() {
			positions[s.Now()][id] = s.Body(id).Pose()
		}
	}
	s.run(2 * time.Second)
	shot := a.fireAlong(aim(0, 3))()
	s.run(2 * time.Second)
	for id := range s.Alive().Without(s.Players()).All() {
		a.conn.Event(wire.AppendEvent(nil, &message.Claim{Shot: shot.ID, Target: id, Life: s.Status(id).Life, Pos: s.Body(id).Pos, Splash: 1}))
	}
	s.run(time.Second)

	fired, _ := s.onlyShot(a)
	tracer := ballistics.NewTracer(s.Level(), s.Game().Kinds)
	projectile := &s.Game().Weapons[0].Projectile
	reach := s.Game().Kinds[0].Shape.Reach()
	claims := s.claimsOf(a)
	s.expect(len(claims) == 20, "got %d claims", len(claims))
	for _, v := range claims {
		want := math.Inf(1)
		for from := ballistics.Launch(projectile, fired.Origin, fired.Bullets[0].Velocity, fired.Launched, s.Rate()); !from.Spent(); {
			to := ballistics.Step(projectile, from, s.Rate())
			now := from.Time.Tick() + 1
			pose := positions[now][v.Target.Body]
			way := geom.Segment{A: ballistics.RelativeStart(from, to, pose.Pos.Sub(positions[now-1][v.Target.Body].Pos)), B: to.Pos}
			if distance := way.Nearest(pose.Pos).Dist(pose.Pos); distance > 4*reach {
				want = min(want, distance-reach)
			} else {
				want = min(want, tracer.Gap(way, &history.Body{Pose: pose}))
			}
			from = to
		}
		s.expect(v.Claim.Opinion == verdict.Missed && math.Abs(v.Claim.Miss-want) < 1e-5, "it passed by %v m: %q", want, v.Sentence(s.Game()))
	}
}
