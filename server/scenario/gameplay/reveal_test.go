package gameplay

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

func TestWhoIsSentFromBehindAWall(t *testing.T) {
	y := newYard()
	y.Sight = room.SightOn
	y.addBlock(box(10, -100, 0, 11, 100, 20))
	y.play(t, 2, func(t *testing.T, s *playtest.Session, p ...*playtest.Player) {
		var npc sim.BodyID
		expect := func(when string, first, second bool, change func(r *room.Room)) {
			t.Helper()
			s.Do(change)
			s.Run(300 * time.Millisecond)
			if got := [2]bool{p[0].Sees(npc) != nil, p[1].Sees(npc) != nil}; got != [2]bool{first, second} {
				t.Errorf("%s, the two players have it: %v", when, got)
			}
		}
		expect("as an enemy", false, false, func(r *room.Room) {
			npc, _ = r.Add(sim.NoTeam, room.Placement{})
			_ = r.Teleport(npc, v(20, 0, 0))
		})
		expect("revealed to one", true, false, func(r *room.Room) { r.Reveal(npc, p[0].ID, true) })
		expect("revealed to all", true, true, func(r *room.Room) { r.Reveal(npc, room.Everyone, true) })
		expect("hidden from one", true, false, func(r *room.Room) { r.Hide(npc, p[1].ID, true) })
		expect("as a new body with its id", false, false, func(r *room.Room) {
			r.Remove(npc)
			npc, _ = r.Add(sim.NoTeam, room.Placement{})
			_ = r.Teleport(npc, v(20, 0, 0))
		})
		expect("as a teammate of one", false, true, func(r *room.Room) {
			r.SetTeam(npc, 1)
			r.SetTeam(p[1].ID, 1)
		})
	})
}

func TestABodyCanBeHiddenFromEveryone(t *testing.T) {
	t.Parallel()
	r := newArmoury(t, gunKeys).tap(t, v(0, 0, 0), v(5, 0, 0))
	r.Hide(1, room.Everyone, true)
	early, late := r.clients[0], r.join(v(0, 5, 0))
	r.run(time.Second)
	if early.sees(1) || late.sees(1) || !late.sees(0) || !r.clients[1].sees(0) {
		t.Errorf("the early client has it: %v, and the late one: %v", early.sees(1), late.sees(1))
	}
	r.Hide(1, room.Everyone, false)
	last := r.join(v(0, -5, 0))
	r.run(time.Second)
	if !early.sees(1) || !late.sees(1) || !last.sees(1) {
		t.Error("it is not shown again")
	}
}

func TestAShotJustAfterATeleportDoesNotTellWhereTo(t *testing.T) {
	t.Parallel()
	r := walledYard(t, gunKeys).tap(t, v(0, 0, 0))
	npc, _ := r.Add(sim.NoTeam, room.Placement{Spawn: level.Spawn{Pos: v(5, 5, 0)}})
	r.run(2 * time.Second)
	must(t, r.Teleport(npc, v(30, 0, 0)))
	r.Drive(npc, sim.Input{Buttons: sim.Fire})
	r.step()
	if fired := heard[*message.Fired](r.clients[0]); len(fired) != 0 || len(sounds(r.clients[0], message.ShotSound)) != 1 {
		t.Errorf("the viewer got %d tracers, and not one sound", len(fired))
	}
}

func TestANewcomerDoesNotSeeFromWhereItsSeatsLastPlayerStood(t *testing.T) {
	t.Parallel()
	r := walledYard(t, gunKeys).tap(t, v(20, 0, 0), v(30, 0, 0))
	leaver, enemy := r.clients[0], r.clients[1]
	leaver.conn.Event(wire.AppendEvent(nil, &message.Goodbye{}))
	r.clients = r.clients[1:]

	newcomer := r.connect("")
	for range 20 {
		r.step()
		if newcomer.sees(enemy.id) {
			t.Fatal("the newcomer, who has no body, is sent the enemy")
		}
	}
	if newcomer.id != leaver.id {
		t.Errorf("the newcomer has seat %d, and not the leaver's", newcomer.id)
	}
}
