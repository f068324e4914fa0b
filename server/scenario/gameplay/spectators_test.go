package gameplay

import (
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// newRooms returns a yard with sight on and three rooms, 40 m apart along Y, with thick walls between them.
func newRooms() *yard {
	y := newYard()
	y.Sight = room.SightOn
	y.addBlock(box(-200, 19, 0, 200, 21, 30))
	y.addBlock(box(-200, 59, 0, 200, 61, 30))
	return y
}

func inRoom(n int) geom.Vec3 { return v(0, 40*float64(n), 0) }

func spectate(s *playtest.Session) *playtest.Player {
	return s.JoinAs(playtest.MainRoom, core.Config{Spectator: true})
}

// spread runs a test with a player in each room.
func (y *yard) spread(t *testing.T, test func(t *testing.T, s *playtest.Session, p ...*playtest.Player)) {
	t.Helper()
	y.play(t, 3, func(t *testing.T, s *playtest.Session, p ...*playtest.Player) {
		for n := range p {
			s.Do(func(r *room.Room) { r.Teleport(p[n].ID, inRoom(n)) })
		}
		s.Run(2 * time.Second)
		test(t, s, p...)
	})
}

func expectView(t *testing.T, p *playtest.Player, following sim.BodyID, drawn ...sim.BodyID) {
	t.Helper()
	var ids []sim.BodyID
	for _, body := range p.Frame.Others {
		ids = append(ids, body.ID)
	}
	if p.Frame.Following != following || !slices.Equal(ids, drawn) {
		t.Errorf("client %d follows %d and draws %v, want %d and %v", p.ID, p.Frame.Following, ids, following, drawn)
	}
}

// shotsSeen returns the shooters of the whole shots that a client has been sent.
func shotsSeen(p *playtest.Player) (shooters []sim.BodyID) {
	for _, fired := range playtest.Got[*message.Fired](p) {
		if !fired.Unseen {
			shooters = append(shooters, fired.Shooter)
		}
	}
	return shooters
}

func TestASpectatorSeesAndHearsWhatThePlayerThatItFollowsDoes(t *testing.T) {
	newRooms().spread(t, func(t *testing.T, s *playtest.Session, p ...*playtest.Player) {
		watching := spectate(s)
		p[0].Aim = geom.AimAlong(v(1, 1, 0.2))
		s.Run(500 * time.Millisecond)
		expectView(t, watching, 0, 0)
		if f := watching.Frame; f.Eye.Dist(p[0].Frame.Eye) > 0.01 || f.Camera != f.Eye || f.Look.Apart(p[0].Aim).Degrees() > 0.2 {
			t.Errorf("it looks from %v along %v", f.Eye, f.Look)
		}

		for _, shooter := range p {
			shooter.ShootAt(shooter.Frame.Eye.Add(v(5, 0, -1)))
		}
		s.Run(500 * time.Millisecond)
		heard, want := playtest.Got[*message.Sound](watching), playtest.Got[*message.Sound](p[0])
		if !slices.Equal(shotsSeen(watching), []sim.BodyID{0}) || len(want) == 0 || !reflect.DeepEqual(heard, want) {
			t.Errorf("it has seen the shots of %v and heard %v, and its player %v", shotsSeen(watching), heard, want)
		}

		s.Do(func(r *room.Room) { r.Teleport(2, v(9, 0, 0)) })
		s.Run(500 * time.Millisecond)
		expectView(t, watching, 0, 0, 2)
		s.Do(func(r *room.Room) { r.Hide(2, 0, true) })
		s.Run(500 * time.Millisecond)
		expectView(t, watching, 0, 0)

		watching.Follow(1)
		s.Run(time.Second)
		expectView(t, watching, 1, 1)
		watching.Follow(sim.Nobody)
		watching.Follow(watching.ID)
		watching.Follow(200)
		s.Run(3 * time.Second)
		expectView(t, watching, 1, 1)
		p[1].Close()
		s.Run(time.Second)
		expectView(t, watching, 0, 0)
		s.Do(func(r *room.Room) { r.Hide(2, 0, false) })
		s.Run(500 * time.Millisecond)
		expectView(t, watching, 0, 0, 2)
	})
}

func TestASpectatorHearsOnlyTheTeamThatItFollows(t *testing.T) {
	y := newRooms()
	y.TeamVoice = true
	y.spread(t, func(t *testing.T, s *playtest.Session, p ...*playtest.Player) {
		s.Do(func(r *room.Room) {
			for id, team := range []sim.Team{1, 2, 1} {
				r.SetTeam(sim.BodyID(id), team)
			}
		})
		watching := spectate(s)
		var heard sim.BodySet
		watching.EachFrame = func() {
			for _, voice := range watching.Frame.Voice {
				heard.Put(voice.From, true)
			}
		}
		expectToHear := func(speakers ...sim.BodyID) {
			t.Helper()
			s.Run(3 * time.Second)
			heard = sim.BodySet{}
			for _, speaker := range p {
				must(t, speaker.Speak([]byte{1}))
			}
			s.Run(500 * time.Millisecond)
			if heard != sim.SetOf(speakers...) {
				t.Errorf("it heard %v, want %v", slices.Collect(heard.All()), speakers)
			}
		}
		expectToHear(0, 2)
		watching.Follow(1)
		expectToHear(1)
		s.Do(func(r *room.Room) { r.ShowAll(watching.ID, true) })
		expectToHear(0, 1, 2)
	})
}

func TestASpectatorCannotScanTheMap(t *testing.T) {
	newRooms().spread(t, func(t *testing.T, s *playtest.Session, _ ...*playtest.Player) {
		watching := spectate(s)
		switches, last := 0, watching.Frame.Following
		watching.EachFrame = func() {
			watching.Follow((watching.Frame.Following + 1) % 3)
			if watching.Frame.Following != last {
				switches++
				last = watching.Frame.Following
			}
			if len(watching.Frame.Others) > 1 {
				t.Fatalf("it draws %+v", watching.Frame.Others)
			}
		}
		s.Run(9 * time.Second)
		if switches != 4 {
			t.Errorf("it switched %d times in 9 s", switches)
		}

		// Wishes that come too soon add up.
		watching.EachFrame = nil
		s.Run(4 * time.Second)
		from := watching.Frame.Following
		watching.FollowPrevious()
		s.Run(300 * time.Millisecond)
		expectView(t, watching, (from+2)%3, (from+2)%3)
		watching.FollowNext()
		watching.FollowNext()
		s.Run(2500 * time.Millisecond)
		expectView(t, watching, (from+1)%3, (from+1)%3)
	})
}

func TestASpectatorLeavesAPlayerWhoStaysDead(t *testing.T) {
	newRooms().spread(t, func(t *testing.T, s *playtest.Session, _ ...*playtest.Player) {
		watching := spectate(s)
		s.Do(func(r *room.Room) { r.Damage(sim.Nobody, 0, 1000) })
		s.Run(5 * time.Second)
		expectView(t, watching, 0, 0)
		s.Run(2 * time.Second)
		expectView(t, watching, 1, 1)
	})
}

func TestASpectatorWithATeamFollowsOnlyThat(t *testing.T) {
	r, err := room.New(newRooms().config(t))
	must(t, err)
	for id := range sim.BodyID(3) {
		joinSilently(r, message.Hello{})
		must(t, r.Teleport(id, inRoom(int(id))))
	}
	coach := &snapshotPeer{}
	conn := r.Connect(coach)
	conn.Guard(func(room.Applicant) (room.Pass, *message.Goodbye) {
		return room.Pass{ID: "coach", Team: 2, Spectator: true}, nil
	})
	conn.Event(wire.AppendEvent(nil, &message.Hello{Version: wire.Version}))
	expect := func(following sim.BodyID, sent ...sim.BodyID) {
		t.Helper()
		runTicks(r, 3*time.Second)
		if got := r.Following(r.FindPlayer("coach")); got != following || coach.present != sim.SetOf(sent...) {
			t.Errorf("it follows %d and is sent %v, want %d and %v", got, coach.present, following, sent)
		}
	}
	expect(sim.Nobody)
	r.SetTeam(2, 2)
	expect(2, 2)
	conn.Event(wire.AppendEvent(nil, &message.Follow{Player: 0}))
	expect(2, 2)
	conn.Event(wire.AppendEvent(nil, &message.Follow{Step: message.FollowNext}))
	expect(2, 2)
	r.SetTeam(2, 1)
	expect(sim.Nobody)
}

// snapshotPeer keeps which bodies its last snapshot had.
type snapshotPeer struct {
	silentPeer
	present sim.BodySet
}

func (p *snapshotPeer) SendDatagram(payload []byte) bool {
	if part, err := wire.NewSnapshots().Parse(payload); err == nil { // it acknowledges none, so each stands alone
		p.present = part.Snapshot.Present
	}
	return true
}

func TestADeadPlayerFollowsALivingTeammate(t *testing.T) {
	newRooms().spread(t, func(t *testing.T, s *playtest.Session, p ...*playtest.Player) {
		var enemy sim.BodyID
		s.Do(func(r *room.Room) {
			r.SetTeam(0, 1)
			r.SetTeam(1, 1)
			enemy, _ = r.Add(2, room.Placement{Spawn: level.Spawn{Pos: v(9, 40, 0)}})
		})
		p[0].Follow(1) // while it lives
		s.Run(2 * time.Second)
		expectView(t, p[0], sim.Nobody, 1)
		s.Do(func(r *room.Room) { r.Damage(sim.Nobody, 0, 1000) })
		p[0].Follow(2)
		s.Run(time.Second)
		expectView(t, p[0], sim.Nobody, 1)
		p[0].FollowNext()
		s.Run(time.Second)
		expectView(t, p[0], 1, 1, enemy)
		if p[0].Frame.Eye.Dist(p[1].Frame.Eye) > 0.01 {
			t.Errorf("it looks from %v", p[0].Frame.Eye)
		}
		s.Do(func(r *room.Room) { r.SpawnAs(0, room.Placement{}) })
		s.Run(2 * time.Second)
		expectView(t, p[0], sim.Nobody, 1)
	})
}

func TestSpectatorsSeeEverybodyWhereThatIsAllowed(t *testing.T) {
	for name, allow := range map[string]func(*yard){
		"sight off":    func(y *yard) { y.Sight = room.SightOff },
		"live":         func(y *yard) { y.Spectators = room.SpectatorsLive },
		"by the rules": nil,
	} {
		t.Run(name, func(t *testing.T) {
			y := newRooms()
			if allow != nil {
				allow(y)
			}
			y.spread(t, func(t *testing.T, s *playtest.Session, p ...*playtest.Player) {
				caster := spectate(s)
				s.Do(func(r *room.Room) { r.ShowAll(caster.ID, allow == nil || r.Culls()) })
				caster.Follow(sim.Nobody)
				s.Run(500 * time.Millisecond)
				expectView(t, caster, sim.Nobody, 0, 1, 2)
				for id := range sim.BodyID(3) {
					caster.FollowNext()
					p[id].ShootAt(p[id].Frame.Eye.Add(v(5, 0, -1)))
					s.Run(100 * time.Millisecond)
					expectView(t, caster, id, 0, 1, 2)
				}
				if got := shotsSeen(caster); !slices.Equal(got, []sim.BodyID{0, 1, 2}) {
					t.Errorf("it has seen the shots of %v", got)
				}
				if allow == nil {
					s.Do(func(r *room.Room) { r.ShowAll(caster.ID, false) })
					s.Run(500 * time.Millisecond)
					expectView(t, caster, 2, 2)
				}
			})
		})
	}
}

func TestADelayedSpectatorGetsEverythingLate(t *testing.T) {
	const delay = 3 * time.Second

	y := newRooms()
	y.Spectators = room.SpectatorsDelayed
	y.SpectatorDelay = delay
	y.addDoor(t, 50, entity.Door{Travel: v(0, 0, 3), Move: 100 * time.Millisecond})
	y.spread(t, func(t *testing.T, s *playtest.Session, p ...*playtest.Player) {
		s.Run(delay)
		s.Link = poorLink
		early := spectate(s)
		s.Do(func(r *room.Room) {
			must(t, r.SetState("score", "1"))
			must(t, r.Send(r.Everyone(), "news", ""))
			must(t, r.Send(r.Players(), "secret", ""))
			r.OpenDoor(first(r, "door").ID)
			r.Teleport(1, v(9, 40, 0))
			r.Damage(0, 2, 1000)
		})
		began := time.Now()
		p[1].ShootAt(v(20, 40, 0))
		p[0].Close()
		late := spectate(s)

		describe := func(w *playtest.Player) string {
			_, seated := w.Player(0)
			return fmt.Sprintf("%v %d %v %v %v %d %d", seated, len(w.Frame.Others), w.Sees(1).Pose.Pos.X, seen(w, "door").Pos.Z, w.State("score") == "1",
				len(playtest.Got[*message.Kill](w)), shotsSeen(w))
		}
		expect := func(want string) {
			t.Helper()
			for _, w := range []*playtest.Player{early, late} {
				if got := describe(w); got != want {
					t.Errorf("after %v spectator %d has %s, want %s", time.Since(began), w.ID, got, want)
				}
			}
		}
		s.Run(delay - time.Since(began))
		expect("true 3 0 0 false 0 []")
		s.Run(time.Second)
		expect("false 2 9 3 true 1 [1]")
		customs := playtest.Got[*message.Custom](early)
		if len(customs) != 1 || customs[0].Name != "news" || early.Frame.Delay != delay {
			t.Errorf("it has had %v, and is late by %v", customs, early.Frame.Delay)
		}

		// One of them is let in on the present.
		s.Do(func(r *room.Room) {
			must(t, r.SetState("score", ""))
			r.CloseDoor(first(r, "door").ID)
			r.Teleport(1, v(5, 40, 0))
			r.ShowAll(early.ID, true)
		})
		s.Run(time.Second)
		if got := describe(early); got != "false 2 5 0 false 1 [1]" || early.Frame.Delay != 0 || describe(late) != "false 2 9 3 true 1 [1]" {
			t.Errorf("the one who is live has %s, and the other %s", got, describe(late))
		}
	})
}

func TestADelayedSpectatorWaitsForAYoungRoom(t *testing.T) {
	y := newRooms()
	y.Spectators = room.SpectatorsDelayed
	y.SpectatorDelay = 5 * time.Second
	y.Game.PublishEvery = 2
	began := time.Duration(0)
	y.play(t, 1, func(t *testing.T, s *playtest.Session, p ...*playtest.Player) {
		p[0].Input = forward
		watching := spectate(s)
		s.Do(func(r *room.Room) { began = r.Rate().Duration(r.Now().Time()) })
		s.Run(4 * time.Second)
		before := watching.Sees(0).Pose.Pos.X
		s.Run(time.Second)
		if moved := watching.Sees(0).Pose.Pos.X - before; began < 5*time.Second || moved < 3 || watching.Stats().Missed > 0 {
			t.Errorf("its first frame came after %v; its player moves %v m a second, and it has %+v", began, moved, watching.Stats())
		}
	})
}

func TestADelayLineThatOverflowsStillEndsWithTheRightEntities(t *testing.T) {
	const tokens = 200

	y := newYard()
	y.Spectators = room.SpectatorsDelayed
	y.SpectatorDelay = time.Second
	for range tokens {
		y.place(sim.EntityKind{Name: "token"}, entity.Placement{})
	}
	y.play(t, 1, func(t *testing.T, s *playtest.Session, p ...*playtest.Player) {
		watching := spectate(s)
		heard := 0
		watching.EachFrame = func() { heard += len(watching.Frame.Voice) }
		const steps = 60 // which make twice the changes that it has room for
		for step := range steps {
			s.Do(func(r *room.Room) {
				for e := range r.Entities("token") {
					r.Place(e.ID, v(float64(step+1), 0, 0))
				}
			})
			_ = p[0].Speak([]byte{1})
			s.Run(16 * time.Millisecond)
			if x := seen(watching, "token").Pos.X; x != 0 {
				t.Fatalf("after %d steps a token is at %v already", step, x)
			}
		}
		s.Run(3 * time.Second)
		entities := watching.Frame.Entities
		if len(entities) != tokens || slices.ContainsFunc(entities, func(e core.Entity) bool { return e.Pos.X != steps }) || heard > 0 {
			t.Errorf("it has %d tokens, the last at %v, and has heard %d frames", len(entities), entities[len(entities)-1].Pos, heard)
		}
	})
}
