package gameplay

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
)

// meddler is a journal that also acts when it hears of a touch or an exit.
type meddler struct {
	*journal
	onTouch func(r *room.Room, body sim.BodyID, id sim.EntityID)
	onExit  func(r *room.Room, body sim.BodyID)
}

func (m meddler) Touch(r *room.Room, body sim.BodyID, id sim.EntityID) {
	m.journal.Touch(r, body, id)
	m.onTouch(r, body, id)
}

func (m meddler) Exit(r *room.Room, body sim.BodyID, volume level.Volume) {
	m.journal.Exit(r, body, volume)
	m.onExit(r, body)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// twoAtAFlag returns a room in which the bodies 128 and 129 have just reached a flag together.
func twoAtAFlag(t *testing.T, onTouch func(r *room.Room, body sim.BodyID, id sim.EntityID)) (*room.Room, *journal) {
	t.Helper()
	y := newYard()
	y.place(sim.EntityKind{Name: "flag", Reach: 1}, entity.Placement{Pos: v(10, 0, 0)})
	y.Rules = func() room.Rules { return meddler{journal: y.rules, onTouch: onTouch} }
	r, nearer := y.bare(t)
	must(t, r.Teleport(nearer, v(9.5, 0, 0)))
	r.Add(sim.NoTeam, room.Placement{Spawn: level.Spawn{Pos: v(11, 0, 0)}})
	r.Tick()
	return r, y.rules
}

func TestAnEntityThatATouchSendsAwayIsOutOfTheNextBodysReach(t *testing.T) {
	_, rules := twoAtAFlag(t, func(r *room.Room, _ sim.BodyID, flag sim.EntityID) {
		must(t, r.Place(flag, v(100, 0, 0)))
	})
	rules.expect(t, "128 touches flag")
}

func TestAnEntityThatIsMovedWithinReachIsTouchedOnce(t *testing.T) {
	r, rules := twoAtAFlag(t, func(r *room.Room, body sim.BodyID, flag sim.EntityID) {
		must(t, r.Place(flag, v(10, 0, 0.1*float64(body-room.MaxPlayers+1))))
	})
	runTicks(r, time.Second)
	rules.expect(t, "128 touches flag", "129 touches flag")
}

func TestAnEntityThatIsDroppedAtOnceIsTouchedByTheBodyThatCameSecond(t *testing.T) {
	r, rules := twoAtAFlag(t, func(r *room.Room, body sim.BodyID, flag sim.EntityID) {
		must(t, r.Attach(flag, body))
	})
	must(t, r.Teleport(128, v(10.2, 0, 0)))
	r.Damage(sim.Nobody, room.MaxPlayers, 1000)
	runTicks(r, time.Second)
	rules.expect(t, "128 touches flag", "128 drops flag", "128 dies", "129 touches flag")
}

func TestABodyThatExitSendsAwayEntersNothingWhereItWas(t *testing.T) {
	y := newYard()
	y.addVolume(box(-1, -1, 0, 1, 1, 2), level.Volume{Name: "arena"})
	y.addVolume(box(9, -1, 0, 11, 1, 2), level.Volume{Name: "lava", Damage: level.Fatal})
	rescue := func(r *room.Room, body sim.BodyID) { must(t, r.Teleport(body, v(0, 50, 0))) }
	y.Rules = func() room.Rules { return meddler{journal: y.rules, onExit: rescue} }
	r, npc := y.bare(t)
	must(t, r.Teleport(npc, v(10, 0, 0)))
	runTicks(r, time.Second)
	y.rules.expect(t, "128 enters arena", "128 exits arena")
}

func TestAFastBodyTouchesWhatItPassesWithinATick(t *testing.T) {
	for start := 0.0; start < 2; start += 0.25 {
		y := newYard()
		y.Game.TickRate = 30
		y.addVolume(box(6, -5, 0, 6.02, 5, 30), level.Volume{Name: "finish"})
		y.place(sim.EntityKind{Name: "beam", Box: box(0, -5, 0, 0.02, 5, 30), Reach: 0.01}, entity.Placement{Pos: v(12, 0, 0)})
		r, npc := y.bare(t)
		must(t, r.Teleport(npc, v(start, 0, 0)))
		must(t, r.Push(npc, v(60, 0, 8)))
		runTicks(r, time.Second)
		y.rules.expect(t, "128 enters finish", "128 exits finish", "128 touches beam")
	}
}

func TestARemovedDoorIsNotMistakenForALaterEntity(t *testing.T) {
	y := newYard()
	y.addVolume(box(-1, -1, 0, 1, 1, 2), level.Volume{Name: "switch"})
	y.addDoor(t, 10, entity.Door{Travel: v(0, 0, 3), Move: time.Second, Volumes: []int{0}})
	y.Game.Entities = append(y.Game.Entities, sim.EntityKind{Name: "spark"})
	r, _ := y.bare(t)
	door := first(r, "door").ID
	for last := door; ; {
		must(t, r.RemoveEntity(last))
		last, _ = r.Create("spark", v(0, 0, 0))
		if last == door { // the ids of its slot have come round
			break
		}
	}
	r.Tick()
	must(t, r.RestoreEntities())
	if first(r, "spark").ID == sim.NoEntity || first(r, "door").ID == sim.NoEntity {
		t.Error("restoring did not leave a spark and a door")
	}
}

func TestAnEntityIsMovingAsSoonAsItIsSentOff(t *testing.T) {
	y := newYard()
	y.place(sim.EntityKind{Name: "cart"}, entity.Placement{})
	r, _ := y.bare(t)
	must(t, r.MoveTo(first(r, "cart").ID, v(10, 0, 0), time.Second))
	if !first(r, "cart").Moving {
		t.Error("it is not moving")
	}
}
