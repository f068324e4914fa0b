package scenario

import (
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

// withEachTrigger runs a scenario with a request for each shot, and with the held button.
func withEachTrigger(t *testing.T, scenario func(s *simulation, pull func(a *client, down bool)), changes ...func(*room.Config)) {
	t.Parallel()
	for name, pull := range map[string]func(*client, bool){
		"requests": func(a *client, down bool) { a.Trigger = down },
		"held": func(a *client, down bool) {
			a.Buttons &^= sim.Fire
			if down {
				a.Buttons |= sim.Fire
			}
		},
	} {
		t.Run(name, func(t *testing.T) { play(t, func(s *simulation) { scenario(s, pull) }, changes...) })
	}
}

func TestFiringStopsWhateverBecomesOfTheRelease(t *testing.T) {
	withEachTrigger(t, func(s *simulation, pull func(*client, bool)) {
		a, _ := s.duel()
		var old [][]byte
		for _, fate := range []struct {
			name   string
			extra  int // shots that the held button may fire meanwhile
			happen func()
		}{
			{"sent with a turn under the threshold", 0, func() { a.Aim.Yaw += geom.Degrees(0.1) }},
			{"lost", 1, func() { a.up.filter = dropAll; s.run(60 * ms) }},
			{"lost with all that follows", 3, func() { a.up.filter = dropAll; s.run(time.Second) }},
			{"late", 2, func() { a.up.stalled = true; s.run(200 * ms) }},
			{"followed by copies of the press", 0, func() {
				s.run(300 * ms)
				for _, datagram := range old {
					a.conn.Datagram(datagram)
				}
			}},
		} {
			before := len(s.shotsOf(a))
			old = nil
			a.up.filter = func(datagram []byte) []byte { old = append(old, datagram); return datagram }
			pull(a, true)
			s.run(950 * ms)
			pull(a, false)
			a.up.filter = nil
			fate.happen()
			a.up.filter = nil
			a.up.stalled = false
			s.run(2 * time.Second)
			shots := len(s.shotsOf(a)) - before
			s.expect(shots >= 9 && shots <= 10+fate.extra, "release %s: %d shots in a pull worth 10", fate.name, shots)
		}
	}, immortal, withSendPolicy)
}

func TestASilentClientStopsAndStaysHittable(t *testing.T) {
	withEachTrigger(t, func(s *simulation, pull func(*client, bool)) {
		a, b := s.duel()
		b.Right = sim.FullAxis
		pull(b, true)
		s.run(time.Second)
		b.asleep = true

		const inFlight, braking = 250 * ms, 300 * ms // inputs already sent run first
		s.run(inFlight + s.cfg.Game.InputTimeout)
		shots := len(s.shotsOf(b))
		s.run(braking)
		rest := s.Body(b.ID).Pos
		s.run(2 * time.Second)
		s.expect(shots >= 10 && len(s.shotsOf(b)) == shots, "%d shots at the timeout, %d later", shots, len(s.shotsOf(b)))
		s.expect(rest.Y > 5 && s.Body(b.ID).Pos == rest, "was at %v, and then %v", rest, s.Body(b.ID).Pos)
		a.checkHit(b, head)
	}, immortal)
}

func TestOneClickIsOneShotThroughAStall(t *testing.T) {
	if testing.Short() {
		t.Skip("a long run on one goroutine")
	}
	withEachTrigger(t, func(s *simulation, pull func(*client, bool)) {
		a, _ := s.duel()
		s.run(15 * time.Second) // the input buffer starts deep
		clicks := 0
		for _, lossy := range []bool{false, true} {
			for _, lead := range []time.Duration{0, tick, 3 * tick} { // of the stall, before the click
				var withheld [][]byte
				a.up.filter = func(datagram []byte) []byte { withheld = append(withheld, datagram); return nil }
				s.run(lead)
				pull(a, true)
				s.run(a.frameTime)
				pull(a, false)
				s.run(5*tick - lead - a.frameTime)
				a.up.filter = nil
				if !lossy {
					for _, datagram := range withheld {
						a.up.SendDatagram(datagram)
					}
				}
				s.run(36 * time.Second) // until the input buffer has forgotten the stall
				clicks++
				s.expect(len(s.verdicts) == clicks && len(s.shotsOf(a)) == clicks && len(a.Settled) == clicks,
					"%d clicks: %d verdicts, %d shots, %d acks", clicks, len(s.verdicts), len(s.shotsOf(a)), len(a.Settled))
			}
		}
		s.expect(!s.clean() || s.Refusals()[refusal.LateInput] > 0, "no stall outlasted the input buffer")
	}, immortal)
}

func TestAShotThatArrivesLateTwiceAndByBothChannelsCountsOnce(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		a.Right = sim.FullAxis
		s.run(500 * ms)
		var request *message.Fire
		a.tamper(func(u *wire.Upd) bool { // newer movement goes ahead of the shot
			if len(u.Shots) > 0 {
				request = &u.Shots[0]
			}
			u.Shots = nil
			return true
		})
		settled := a.fireAlong(a.aimAt(b, head))
		s.run(s.link.RTT/2 + 150*ms)
		s.expect(len(s.verdicts) == 0, "the shot was not held back")
		for range 2 {
			a.conn.Datagram(wire.AppendUpd(nil, &wire.Upd{Shots: []message.Fire{*request}}))
			a.conn.Event(wire.AppendEvent(nil, request))
			s.run(3 * tick)
		}
		shot := settled()
		s.run(time.Second)
		s.expect(shot.Ack.Result == weapons.Hit && shot.Ack.Hitbox == head, "got %+v", shot.Ack)
		s.expect(shot.Ack.Origin.Dist(shot.Origin) < 1e-5, "fired from %v, judged from %v", shot.Origin, shot.Ack.Origin)
		s.expect(len(s.verdicts) == 1 && len(a.Settled) == 1 && a.Frame.Arms.Rounds() == 29, "%d verdicts, %d acks, %d rounds left", len(s.verdicts), len(a.Settled), a.Frame.Arms.Rounds())
	})
}

func TestAmmoIsPredictedThroughReloads(t *testing.T) {
	play(t, func(s *simulation) {
		a, _ := s.duel()
		a.Aim = aim(90, 0)
		a.Trigger = true
		s.run(5500 * ms) // a magazine, its reload, and 11 more
		a.Trigger = false
		a.Buttons = sim.Reload
		s.run(100 * ms)
		s.expect(a.Frame.Self.Reloading && a.Frame.Arms.Rounds() == 30+30-a.fired, "%d shots left %d rounds", a.fired, a.Frame.Arms.Rounds())
		a.Buttons = 0
		s.run(2 * time.Second)
		s.expect(a.fired >= 40 && a.fired <= 42 && len(s.shotsOf(a)) == a.fired && a.Frame.Arms.Rounds() == 30,
			"%d shots, %d accepted, %d rounds", a.fired, len(s.shotsOf(a)), a.Frame.Arms.Rounds())
	})
}

func TestPartsScaleDamageAndTheLastHitKills(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		for _, c := range []struct{ hitbox, health int }{{torso, 78}, {leftLeg, 61}, {head, 6}, {leftArm, 0}} {
			a.checkHit(b, c.hitbox)
			ack := a.Settled[len(a.Settled)-1].Ack
			s.expect(s.Status(b.ID).Health == c.health && ack.Fatal == (c.health == 0), "hitbox %d left %d health: %+v", c.hitbox, s.Status(b.ID).Health, ack)
		}
		s.run(time.Second)
		killer, _ := b.Client.Player(a.ID)
		victim, _ := a.Client.Player(b.ID)
		s.expect(killer.Kills == 1 && victim.Deaths == 1 && !a.Sees(b.ID).Alive(), "the killer is %+v, the victim %+v", killer, victim)
		_, fired := b.Fire(b.Aim)
		s.expect(!fired, "a dead player fired")
	})
}

func TestABurstGetsBackInStepAfterAShotIsLost(t *testing.T) {
	play(t, func(s *simulation) {
		a, _ := s.duel()
		a.frameTime = time.Second / 47
		a.EachFrame = func() { a.Fire(a.Aim) } // each shot is a little after it was due
		a.tamper(func(u *wire.Upd) bool {
			u.Shots = slices.DeleteFunc(u.Shots, func(f message.Fire) bool { return f.Shot%50 == 7 })
			return true
		})
		s.run(time.Minute)
		lost := a.fired/50 + 1
		refused := len(s.verdicts) - len(s.shotsOf(a))
		s.expect(refused > 0 && refused <= 2*lost, "%d lost shots cost %d more", lost, refused)
	}, immortal)
}
