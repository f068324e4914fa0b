package scenario

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

// tryJoin connects a client, and returns once it is welcomed or turned away.
func (s *simulation) tryJoin(cfg core.Config, rtt time.Duration) (*client, message.GoodbyeReason, bool) {
	conditions := s.link
	conditions.RTT = rtt
	a := s.connect(conditions, cfg)
	a.mayFail = true
	s.until("an answer", func() bool { return a.Welcome() != nil || a.Err() != nil })
	if goodbye, refused := errors.AsType[*core.GoodbyeError](a.Err()); refused {
		return a, goodbye.Reason, false
	}
	a.ID = a.Welcome().You
	return a, 0, true
}

func TestTheGameNameAndThePingGate(t *testing.T) {
	play(t, func(s *simulation) {
		for name, c := range map[string]struct {
			cfg  core.Config
			rtt  time.Duration
			ok   bool
			want message.GoodbyeReason
		}{
			"the right game":    {core.Config{Game: "deathmatch"}, 79 * ms, true, 0},
			"another game":      {core.Config{Game: "chess"}, 20 * ms, false, message.WrongGame},
			"at the limit":      {core.Config{}, 80 * ms, false, message.PingTooHigh},
			"a distant watcher": {core.Config{Spectator: true}, 300 * ms, true, 0},
		} {
			seats := s.Everyone()
			_, reason, ok := s.tryJoin(c.cfg, c.rtt-s.link.Jitter)
			s.expect(ok == c.ok && reason == c.want && (s.Everyone() == seats) != ok, "%s: welcomed %v, reason %v", name, ok, reason)
		}
	}, func(c *room.Config) { c.MaxPing = 80 * ms })
}

func TestASpectatorSeesAllAndTouchesNothing(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		watcher, _, _ := s.tryJoin(core.Config{Spectator: true}, s.link.RTT)
		s.Spawn(watcher.ID)
		watcher.Trigger = true
		watcher.Buttons = sim.Fire
		watcher.Forward = sim.FullAxis
		s.run(time.Second)
		a.checkHit(b, head)
		s.run(time.Second)
		listed, _ := a.Client.Player(watcher.ID)
		s.expect(listed.Spectator && !s.Players().Has(watcher.ID) && a.Sees(watcher.ID) == nil && len(s.verdicts) == 1, "listed as %+v", listed)
		s.expect(watcher.Sees(b.ID).Health == 45 && len(received[*message.Fired](watcher)) == 1, "it sees %+v", watcher.Sees(b.ID))
	})
}

func TestFriendlyFireAndTheLedger(t *testing.T) {
	t.Parallel()
	for _, friendlyFire := range []bool{false, true} {
		t.Run(fmt.Sprint(friendlyFire), func(t *testing.T) {
			play(t, func(s *simulation) {
				a, b := s.duel()
				s.SetTeam(a.ID, 1)
				s.SetTeam(b.ID, 1)
				ack := a.fireAlong(a.aimAt(b, head))().Ack
				s.expect(ack.Fatal == friendlyFire && (friendlyFire || ack.Result == weapons.Spared), "got %+v", ack)

				a.Event(wire.AppendEvent(nil, &message.Kill{Killer: a.ID, Victim: a.ID, Scored: true})) // the client miscounts
				s.run(4 * time.Second)
				me, _ := a.Client.Player(a.ID)
				ally, _ := a.Client.Player(b.ID)
				s.expect(me.Kills == 0 && me.Deaths == 0 && ally.Team == 1 && ally.Deaths == 0, "the ledger has %+v and %+v", me, ally)
			}, func(c *room.Config) {
				c.FriendlyFire = friendlyFire
				c.Game.Weapons[0].Damage = 100
			})
		})
	}
}

func TestRulesSeeAGamesOwnButtons(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		a.Buttons = sim.GameButton << 7
		s.until("the button is down", func() bool { return s.Input(a.ID).Buttons == a.Buttons })
		s.expect(s.Input(b.ID).Buttons == 0, "the other has %+v", s.Input(b.ID))
	})
}

// armour halves damage to the torso, and answers custom events.
type armour struct{ room.BaseRules }

func (armour) Damage(_ *room.Room, d room.Damage) int {
	if d.Part == "torso" && d.Weapon == "rifle" {
		return d.Amount / 2
	}
	return d.Amount
}

func (armour) Event(r *room.Room, player sim.BodyID, name, data string) {
	if err := errors.Join(r.Send(sim.SetOf(player), "echo", data), r.SetState(name, data)); err != nil {
		panic(err)
	}
}

func TestRulesChangeDamageAndKeepStateForLateJoiners(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		a.checkHit(b, torso)
		s.expect(s.Status(b.ID).Health == 89, "%d health is left", s.Status(b.ID).Health)
		s.Heal(b.ID, 500)
		s.expect(s.Status(b.ID).Health == 100, "healed to %d", s.Status(b.ID).Health)

		s.must(errors.Join(a.Send("flag", "red\x00\xff"), a.Send("gone", "soon"), a.Send("gone", "")))
		s.run(time.Second)
		late := s.join(at(5, 5), 0)
		s.run(time.Second)
		for _, c := range []*client{a, b, late} {
			s.expect(c.State("flag") == "red\x00\xff" && c.State("gone") == "", "client %d has %q and %q", c.ID, c.State("flag"), c.State("gone"))
		}
		s.expect(len(received[*message.Custom](a)) == 3 && len(received[*message.Custom](b)) == 0, "the echoes went astray")

		for range 100 {
			s.must(b.Send("flood", "x"))
		}
		s.run(900 * ms)
		s.expect(len(received[*message.Custom](b)) == 32 && b.conn.Refusals()[refusal.OverLimit] == 68, "%d of a flood got through", len(received[*message.Custom](b)))
		s.expect(a.Send("", "") != nil && a.Send("big", strings.Repeat("x", 1025)) != nil, "an event out of bounds was sent")
		for i := 0; s.SetState(fmt.Sprint(i), "x") == nil; i++ {
			s.expect(i < 62, "the state has no bound")
		}
	}, func(c *room.Config) { c.Rules = func() room.Rules { return armour{} } })
}

// alwaysFatal makes every wound fatal.
type alwaysFatal struct{ room.BaseRules }

func (alwaysFatal) Damage(*room.Room, room.Damage) int { return weapons.Fatal }

func TestFatalDamageFromTheRulesIsTheVictimsHealth(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		ack := a.fireAlong(a.aimAt(b, torso))().Ack
		hits := received[*message.Hit](a)
		s.expect(ack.Fatal && ack.Damage == 73, "got %+v", ack)
		s.expect(len(hits) == 1 && hits[0].Damage == 73 && hits[0].Health == 0, "the hits are %+v", hits)
	}, func(c *room.Config) {
		c.Rules = func() room.Rules { return alwaysFatal{} }
		c.Game.Kinds[0].Health = 73
	})
}

func TestVoiceIsRelayedInOrderAndSkipsGaps(t *testing.T) {
	play(t, func(s *simulation) {
		a, ally := s.duel()
		enemy := s.join(at(5, 5), 0)
		watcher, _, _ := s.tryJoin(core.Config{Spectator: true}, s.link.RTT)
		s.SetTeam(a.ID, 1)
		s.SetTeam(ally.ID, 1)
		heard := map[*client][]byte{}
		latest := time.Duration(0)
		start := s.now
		for _, c := range s.clients {
			c.EachFrame = func() {
				for _, voice := range c.Frame.Voice {
					s.expect(voice.From == a.ID, "heard %d", voice.From)
					heard[c] = append(heard[c], voice.Data[0])
					latest = max(latest, s.now-start-time.Duration(voice.Data[0])*20*ms)
				}
			}
		}
		var overtaken []byte
		a.up.filter = func(datagram []byte) []byte {
			if wire.IsVoice(datagram) {
				switch n := datagram[len(datagram)-1]; n % 10 {
				case 3: // arrives after the next
					overtaken = datagram
					return nil
				case 5:
					a.up.datagrams.Push(s.now, overtaken)
				case 8:
					return nil
				}
			}
			return datagram
		}
		for i := range 200 {
			s.must(errors.Join(a.Speak([]byte{byte(i)}), watcher.Speak([]byte{0})))
			s.run(20 * ms)
		}
		s.run(time.Second)
		got := heard[ally]
		s.expect(slices.IsSorted(got) && len(slices.Compact(slices.Clone(got))) == len(got), "heard %v", got)
		s.expect(len(got) == 180 || !s.clean() && len(got) > 145, "heard %d of 180 frames", len(got))
		s.expect(latest < s.link.RTT+2*s.link.Jitter+80*ms+60*ms, "a frame took %v", latest)
		s.expect(len(heard[enemy])+len(heard[a]) == 0 && len(heard[watcher]) > 145, "the enemy heard %d frames, the spectator %d", len(heard[enemy]), len(heard[watcher]))

		for range 40 {
			s.must(enemy.Speak(make([]byte, message.MaxVoice)))
		}
		watcher.EachFrame = nil
		s.run(time.Second)
		s.expect(enemy.conn.Refusals()[refusal.OverLimit] > 15 && enemy.Speak(make([]byte, message.MaxVoice+1)) != nil, "speech has no bound")
	}, func(c *room.Config) { c.TeamVoice = true })
}

func TestALateFrameOfSpeechDoesNotMuteTheNextOwnerOfAnID(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		s.leave(b)
		s.until("it has left", func() bool { return len(received[*message.Left](a)) == 1 })
		a.Datagram(s.now, wire.AppendVoice(nil, message.Voice{From: b.ID, Seq: 301, Data: []byte{1}}))
		s.run(time.Second)

		next := s.join(at(20, 0), 180)
		heard := 0
		s.run(time.Second)
		a.EachFrame = func() { heard += len(a.Frame.Voice) }
		for range 50 {
			s.must(next.Speak([]byte{2}))
			s.run(20 * ms)
		}
		s.run(time.Second)
		s.expect(next.ID == b.ID && (heard == 50 || !s.clean() && heard > 35), "heard %d of the 50 frames of body %d", heard, next.ID)
	})
}

func TestTheNextOwnerOfAnIDIsNotHidden(t *testing.T) {
	play(t, func(s *simulation) {
		a, b := s.duel()
		s.Hide(b.ID, a.ID, true)
		s.leave(b)
		next := s.join(at(20, 0), 180)
		s.run(time.Second)
		s.expect(next.ID == b.ID && a.Sees(next.ID) != nil, "body %d is not drawn", next.ID)
	})
}
