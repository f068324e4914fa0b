package gameplay

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// bagYard is a walledYard with two kinds of entity that do nothing.
func bagYard(t *testing.T) *armoury {
	a := walledYard(t, gunKeys)
	a.Game.Entities = append(a.Game.Entities, sim.EntityKind{Name: "bag"}, sim.EntityKind{Name: "mine"})
	return a
}

func (r *tappedRoom) carryBag(c *tappedClient) sim.EntityID {
	id, _ := r.Create("bag", geom.Vec3{})
	must(r.t, r.Attach(id, c.id))
	r.run(200 * time.Millisecond)
	return id
}

// layMine gives a client a new entity at its feet.
func (r *tappedRoom) layMine(c *tappedClient) {
	id, _ := r.Create("mine", r.Body(c.id).Pos)
	must(r.t, r.SetOwner(id, c.id))
}

func TestNoEntityPlacesAWithheldBody(t *testing.T) {
	t.Parallel()
	for name, play := range map[string]func(r *tappedRoom, enemy *tappedClient) (viewer *tappedClient){
		"one that the rules move off its carrier": func(r *tappedRoom, enemy *tappedClient) *tappedClient {
			must(r.t, r.MoveTo(r.carryBag(enemy), v(100, 100, 0), 5*time.Second))
			return r.clients[0]
		},
		"a dropped one, to a newcomer": func(r *tappedRoom, enemy *tappedClient) *tappedClient {
			must(r.t, r.Detach(r.carryBag(enemy)))
			r.step()
			return r.join(v(0, 5, 0))
		},
		"an owned one, to a newcomer": func(r *tappedRoom, enemy *tappedClient) *tappedClient {
			r.layMine(enemy)
			r.step()
			return r.join(v(0, 5, 0))
		},
	} {
		t.Run(name, func(t *testing.T) {
			var viewers []*tappedClient
			for _, pos := range []geom.Vec3{v(30, 0, 0), v(50, 40, 0)} {
				r := bagYard(t).tap(t, v(0, 0, 0), pos)
				viewers = append(viewers, play(r, r.clients[1]))
				r.run(time.Second)
			}
			expectSameBytes(t, viewers...)
		})
	}
}

// collector is rules that remove whatever is touched.
type collector struct{ room.BaseRules }

func (collector) Touch(r *room.Room, _ sim.BodyID, id sim.EntityID) { _ = r.RemoveEntity(id) }

func TestWhatTheRulesRemoveAtATouchIsWithheldLikeAPickup(t *testing.T) {
	t.Parallel()
	a := walledYard(t, gunKeys)
	a.place(sim.EntityKind{Name: "coin", Reach: 0.5}, entity.Placement{Pos: v(24, 0, 0)})
	r := a.tapWith(t, collector{}, v(0, 0, 0), v(20, 0, 0), v(0, 5, 0))
	viewer, enemy := r.clients[0], r.clients[1]
	owner := r.clients[2]
	must(t, r.SetOwner(first(r.Room, "coin").ID, owner.id))
	enemy.Input = forward
	r.run(2 * time.Second)
	if viewer.entity("coin") == nil || enemy.entity("coin") != nil || owner.entity("coin") != nil {
		t.Fatalf("the viewer has %+v, the taker %+v, and the owner %+v", viewer.frame.Entities, enemy.frame.Entities, owner.frame.Entities)
	}
	must(t, r.Teleport(viewer.id, v(15, 40, 0)))
	r.run(300 * time.Millisecond)
	if viewer.entity("coin") != nil {
		t.Error("with its place in sight, the viewer still has it")
	}
}

func TestWhatRidesADoorDoesNotTellThatItHasOpened(t *testing.T) {
	t.Parallel()
	a := bagYard(t)
	a.addDoor(t, 30, entity.Door{Travel: v(0, 0, 3), Move: 200 * time.Millisecond, Near: true})
	r := a.tap(t, v(0, 0, 0), v(20, 0, 0))
	viewer, enemy := r.clients[0], r.clients[1]
	bag, _ := r.Create("bag", v(30, 0, 3))
	must(t, r.AttachToEntity(bag, first(r.Room, "door").ID))
	enemy.Input = forward
	r.run(3 * time.Second)
	if viewer.entity("bag").Pos.Z != 3 || enemy.entity("bag").Pos.Z != 6 {
		t.Errorf("the viewer has %+v, and the enemy %+v", viewer.entity("bag"), enemy.entity("bag"))
	}
}

func TestALiftThatAnUnseenBodyHasStartedIsDrawnWhereItComesIntoSight(t *testing.T) {
	t.Parallel()
	a := newArmoury(t, gunKeys)
	a.addBlock(box(10, -200, 0, 11, 200, 8))
	a.addDoor(t, 30, entity.Door{Travel: v(0, 0, 40), Move: time.Second, Near: true})
	r := a.tap(t, v(0, 0, 0), v(20, 0, 0))
	r.clients[1].Input = forward
	r.run(4 * time.Second)
	if lift := r.clients[0].entity("door"); lift.Pos.Z != 40 || r.clients[0].sees(1) {
		t.Errorf("the viewer has %+v", lift)
	}
}

func TestAWithheldEntityLeavesNoEarlierOneInItsSlot(t *testing.T) {
	t.Parallel()
	r := bagYard(t).tap(t, v(0, 0, 0), v(30, 0, 0))
	viewer, enemy := r.clients[0], r.clients[1]
	bag, _ := r.Create("bag", v(2, 0, 0))
	r.run(200 * time.Millisecond)
	must(t, r.RemoveEntity(bag))
	r.layMine(enemy)
	r.run(200 * time.Millisecond)
	if len(viewer.frame.Entities) != 0 || enemy.entity("mine") == nil {
		t.Errorf("the viewer has %+v, and the enemy %+v", viewer.frame.Entities, enemy.frame.Entities)
	}

	r.run(time.Second)
	if next, _ := r.Create("bag", v(2, 0, 0)); next.Slot() != bag.Slot() {
		t.Errorf("a second later slot %d is taken, and not %d", next.Slot(), bag.Slot())
	}
}

func TestABodyComesIntoSightWithoutWhatItHasDropped(t *testing.T) {
	t.Parallel()
	r := bagYard(t).tap(t, v(0, 0, 0), v(30, 0, 0))
	viewer, enemy := r.clients[0], r.clients[1]
	must(t, r.Detach(r.carryBag(enemy)))
	r.run(200 * time.Millisecond)
	if bag := viewer.entity("bag"); bag.Carrier != enemy.id {
		t.Fatalf("the viewer has %+v", bag)
	}
	must(t, r.SpawnAs(enemy.id, room.Placement{Spawn: level.Spawn{Pos: v(5, 0, 0)}}))
	r.run(200 * time.Millisecond)
	if bag := viewer.entity("bag"); bag.Carrier != sim.Nobody {
		t.Errorf("with its carrier in sight, the viewer has %+v", bag)
	}
}

func TestWhatIsDroppedAndCarriedAgainInOneTickIsPublic(t *testing.T) {
	t.Parallel()
	r := bagYard(t).tap(t, v(0, 0, 0), v(30, 0, 0), v(5, 0, 0))
	bag := r.carryBag(r.clients[1])
	must(t, r.Detach(bag))
	must(t, r.Attach(bag, r.clients[2].id))
	r.run(200 * time.Millisecond)
	if got := r.clients[0].entity("bag"); got.Carrier != r.clients[2].id {
		t.Errorf("the viewer has %+v", got)
	}
}

func TestAPlayerWhoJoinsATeamGetsItsWithheldEntities(t *testing.T) {
	t.Parallel()
	r := bagYard(t).tap(t, v(0, 0, 0), v(30, 0, 0))
	r.layMine(r.clients[1])
	must(t, r.SetEntityTeam(first(r.Room, "mine").ID, 1))
	for _, team := range []sim.Team{2, 1} {
		r.SetTeam(0, team)
		r.run(200 * time.Millisecond)
		if has := r.clients[0].entity("mine") != nil; has != (team == 1) {
			t.Errorf("on team %d the viewer has it: %v", team, has)
		}
	}
}

func TestAClientThatResumesGetsOnlyTheDropsThatItHad(t *testing.T) {
	t.Parallel()
	a := bagYard(t)
	a.Resume = time.Minute
	r := a.tap(t, v(0, 0, 0), v(30, 0, 0), v(60, 0, 0))
	blind, dropper := r.clients[0], r.clients[1]
	witness := r.clients[2]
	must(t, r.Detach(r.carryBag(dropper)))
	r.step()
	must(t, r.Teleport(witness.id, v(-30, 0, 0)))
	r.run(time.Second)
	blind, witness = r.resume(blind), r.resume(witness)
	r.run(time.Second)
	if blind.id != 0 || blind.entity("bag") != nil || witness.entity("bag") == nil {
		t.Errorf("seat %d has %+v, and the witness %+v", blind.id, blind.frame.Entities, witness.frame.Entities)
	}
}
