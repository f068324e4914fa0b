package gameplay

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/message"
)

// story returns the shots, hits and kills of a client's next frames, while it runs for a time.
func (r *tappedRoom) story(c *tappedClient, d time.Duration) (told []string) {
	for range r.Rate().Ticks(d) {
		r.step()
		for _, event := range c.frame.Events {
			switch e := event.(type) {
			case *message.Fired:
				told = append(told, fmt.Sprint("shot ", e.Shot))
			case *message.Hit:
				told = append(told, fmt.Sprint("health ", e.Health))
			case *message.Kill:
				told = append(told, "kill")
			}
		}
	}
	return told
}

// duel returns a room in which the second client holds its trigger on the third, while the first looks on.
func duel(t *testing.T, publishEvery sim.Tick) *tappedRoom {
	a := newArmoury(t, "interval = '30ms'\ndamage = 30\nmagazine = 4\nreload = '10s'\n")
	a.Game.PublishEvery = publishEvery
	r := a.tap(t, v(0, -9, 0), v(0, 0, 0), v(10, 0, 0))
	shooter := r.clients[1]
	shooter.Aim = geom.AimAlong(v(10, 0, 1.2).Sub(shooter.frame.Eye))
	r.run(200 * time.Millisecond)
	shooter.Trigger = true
	return r
}

var wholeDuel = []string{"shot 1", "health 70", "shot 2", "health 40", "shot 3", "health 10", "shot 4", "health 0", "kill"}

func TestAnOnlookerIsToldOfAFightInOrderAtAnyPublishRate(t *testing.T) {
	t.Parallel()
	for publishEvery := sim.Tick(1); publishEvery <= 6; publishEvery++ {
		r := duel(t, publishEvery)
		if told := r.story(r.clients[0], time.Second); !slices.Equal(told, wholeDuel) {
			t.Errorf("with a snapshot every %d ticks: %q", publishEvery, told)
		}
	}
}

// The onlooker takes no step while the fight lasts, and then gets all its events before its datagrams, each of those twice.
func TestEffectsThatTheStreamHasOvertakenAreOrderedByTheirTicks(t *testing.T) {
	t.Parallel()
	r := duel(t, 1)
	onlooker := r.clients[0]
	r.clients = r.clients[1:]
	r.run(400 * time.Millisecond)
	events := slices.DeleteFunc(slices.Clone(onlooker.down), func(p packet) bool { return !p.event })
	datagrams := slices.DeleteFunc(onlooker.down, func(p packet) bool { return p.event })
	slices.Reverse(datagrams)
	onlooker.down = slices.Concat(events, datagrams, datagrams)
	r.clients = append(r.clients, onlooker)
	if told := r.story(onlooker, time.Second); !slices.Equal(told, wholeDuel) {
		t.Errorf("it was told %q", told)
	}
}

func TestNoHitIsToldAfterItsVictimsDeath(t *testing.T) {
	t.Parallel()
	r := duel(t, 1)
	onlooker := r.clients[0]
	r.clients = r.clients[1:]
	r.run(400 * time.Millisecond)
	late := slices.DeleteFunc(slices.Clone(onlooker.down), func(p packet) bool { return p.event })
	onlooker.down = slices.DeleteFunc(onlooker.down, func(p packet) bool { return !p.event })
	r.clients = append(r.clients, onlooker)
	first := r.story(onlooker, time.Millisecond)
	onlooker.down = late
	told := slices.Concat(first, r.story(onlooker, time.Second))
	if want := []string{"shot 4", "health 0", "kill", "shot 1", "shot 2", "shot 3"}; !slices.Equal(told, want) {
		t.Errorf("it was told %q", told)
	}
}

func TestAttackerAndVictimHearOfEveryHitWithNoDatagrams(t *testing.T) {
	t.Parallel()
	r := duel(t, 1)
	for range 32 {
		r.step()
	}
	for i, want := range []int{1, 4, 4} { // an onlooker needs only the fatal one
		hits := 0
		for _, event := range r.clients[i].reliable {
			if _, ok := event.(*message.Hit); ok {
				hits++
			}
		}
		if hits != want {
			t.Errorf("client %d got %d hits on its stream, want %d", i, hits, want)
		}
	}
}

func TestAVolleyBeyondADatagramLosesNoSnapshotOrEntity(t *testing.T) {
	t.Parallel()
	for _, volley := range []struct{ shooters, least, most int }{{12, 12, 12}, {60, 20, 59}} {
		a := newArmoury(t, "interval = '10s'\ndamage = 1\npellets = 32\nspread = 10\n")
		a.Game.Entities = append(a.Game.Entities, sim.EntityKind{Name: "bag"})
		r := a.tap(t, v(0, 0, 0))
		viewer := r.clients[0]
		var npcs []sim.BodyID
		for i := range volley.shooters {
			npc, _ := r.Add(sim.NoTeam, room.Placement{Spawn: level.Spawn{Pos: v(20, float64(2*i), 0)}})
			npcs = append(npcs, npc)
		}
		r.run(time.Second)
		for _, npc := range npcs {
			r.Drive(npc, sim.Input{Buttons: sim.Fire})
		}
		r.Create("bag", v(0, 5, 0))
		shots := len(r.story(viewer, time.Second))
		if stats := viewer.Stats(); shots < volley.least || shots > volley.most || stats.Lost+stats.Skipped > 0 || viewer.entity("bag") == nil {
			t.Errorf("of %d shots it saw %d, with %+v", volley.shooters, shots, stats)
		}
		if largest := slices.MaxFunc(viewer.got[1:], func(a, b []byte) int { return len(a) - len(b) }); len(largest) > transport.MaxDatagram {
			t.Errorf("a message has %d bytes", len(largest))
		}
	}
}

// Shots are lost or refused for longer than their short numbers can count.
func TestAnOnlookerRecoversFromDatagramsThatNeverCame(t *testing.T) {
	t.Parallel()
	for _, fate := range []datagramFate{lost, refusedByLink} {
		a := newArmoury(t, "interval = '50ms'\ndamage = 1\nmagazine = 60\nreload = '10s'\n")
		r := a.tap(t, v(0, -9, 0), v(0, 0, 0), v(10, 0, 0))
		onlooker := r.clients[0]
		shooter := r.clients[1]
		victim := r.clients[2]
		shooter.Aim = geom.AimAlong(v(10, 0, 1.2).Sub(shooter.frame.Eye))
		r.run(200 * time.Millisecond)
		shooter.Trigger = true
		told := r.story(onlooker, 300*time.Millisecond)
		onlooker.fate = fate
		r.run(600 * time.Millisecond)
		onlooker.fate = delivered
		told = append(told, r.story(onlooker, 3*time.Second)...)

		if len(told) < 2*40 || len(told) > 2*50 {
			t.Fatalf("%s: it was told %q", fate, told)
		}
		for pair := range slices.Chunk(told, 2) {
			var shot int
			if _, err := fmt.Sscanf(pair[0], "shot %d", &shot); err != nil || pair[1] != fmt.Sprint("health ", 100-shot) {
				t.Errorf("%s: it was told %q", fate, pair)
			}
		}
		if player, _ := onlooker.Player(victim.id); player.Health != 40 {
			t.Errorf("%s: it has the victim's health as %d, want 40", fate, player.Health)
		}
	}
}
