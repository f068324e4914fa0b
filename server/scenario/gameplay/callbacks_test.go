package gameplay

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
)

// erratic is rules that make a random call from every callback, most often about what that callback names.
type erratic struct {
	room.BaseRules
	t       *testing.T
	random  *rand.Rand
	depth   int
	stopped bool
	visits  map[string]bool
	heard   map[string]int
}

func (e *erratic) place() geom.Vec3 { return v(e.random.Float64()*6-3, e.random.Float64()*6-3, 0) }

func (e *erratic) anyEntity(r *room.Room) sim.EntityID {
	all := append(slices.Collect(r.Entities("")), room.Entity{})
	return all[e.random.IntN(len(all))].ID
}

func (e *erratic) anyBody() sim.BodyID { return []sim.BodyID{0, 1, 128, 129, 130}[e.random.IntN(5)] }

func (e *erratic) act(r *room.Room, callback string, body sim.BodyID, id sim.EntityID) {
	e.heard[callback]++
	if e.stopped || e.depth > 3 {
		return
	}
	e.depth++
	defer func() { e.depth-- }()
	if body == sim.Nobody || e.random.IntN(4) == 0 {
		body = e.anyBody()
	}
	if id == sim.NoEntity || e.random.IntN(4) == 0 {
		id = e.anyEntity(r)
	}
	start := room.Placement{Spawn: level.Spawn{Pos: e.place()}}
	calls := []func(){
		func() { r.Remove(body) },
		func() { r.SpawnAs(body, start) },
		func() { r.SpawnAs(e.anyBody(), start) },
		func() { r.Teleport(body, start.Pos) },
		func() { r.Damage(e.anyBody(), body, 1000) },
		func() { r.Push(body, start.Pos.Up(2)) },
		func() { r.Stun(body, 100*time.Millisecond) },
		func() { r.StartState(body, "dash", 0) },
		func() { r.Give(body, r.Game().Weapons[e.random.IntN(3)].Name) },
		func() { r.Take(body, r.Game().Weapons[e.random.IntN(3)].Name) },
		func() { r.Hide(body, e.anyBody(), e.random.IntN(2) == 0) },
		func() { r.SetTeam(body, sim.Team(e.random.IntN(3))) },
		func() { r.Create([]string{"token", "crate", "kit"}[e.random.IntN(3)], start.Pos) },
		func() { r.RemoveEntity(id) },
		func() { r.RestoreEntities() },
		func() { r.MoveTo(id, start.Pos, time.Duration(e.random.IntN(2))*time.Second) },
		func() { r.Attach(id, body) },
		func() { r.AttachToEntity(id, e.anyEntity(r)) },
		func() { r.Detach(id) },
		func() { r.SetActive(id, e.random.IntN(2) == 0) },
		func() { r.SetOwner(id, body) },
		func() { r.SetField(id, "open", e.random.IntN(1000)) },
		func() { r.DamageEntity(body, id, 1000) },
		func() { r.CloseDoor(id) },
	}
	calls[e.random.IntN(len(calls))]()
	if r.Status(66).Life == 0 && e.random.IntN(4) == 0 {
		r.Add(sim.NoTeam, start)
	}
}

func (e *erratic) Join(r *room.Room, player sim.BodyID)  { r.Spawn(player) }
func (e *erratic) Leave(r *room.Room, player sim.BodyID) { e.act(r, "Leave", player, sim.NoEntity) }
func (e *erratic) Kill(r *room.Room, kill message.Kill)  { e.act(r, "Kill", kill.Victim, sim.NoEntity) }

func (e *erratic) Tick(r *room.Room) {
	e.act(r, "Tick", sim.Nobody, sim.NoEntity)
	for carried := range r.Entities("") {
		if carried.Carrier != sim.Nobody && !r.Alive().Has(carried.Carrier) {
			e.t.Errorf("%+v has no living carrier", carried)
		}
	}
}

func (e *erratic) visit(r *room.Room, body sim.BodyID, volume string, inside bool) {
	key := fmt.Sprint(body, volume)
	if e.visits[key] == inside {
		e.t.Errorf("tick %d: body %d is told twice that its being in %s is %v", r.Now(), body, volume, inside)
	}
	e.visits[key] = inside
}

func (e *erratic) Enter(r *room.Room, body sim.BodyID, volume level.Volume) {
	e.visit(r, body, volume.Name, true)
	e.act(r, "Enter", body, sim.NoEntity)
}

func (e *erratic) Exit(r *room.Room, body sim.BodyID, volume level.Volume) {
	e.visit(r, body, volume.Name, false)
	e.act(r, "Exit", body, sim.NoEntity)
}

func (e *erratic) Touch(r *room.Room, body sim.BodyID, id sim.EntityID) {
	if touched, _ := r.Entity(id); touched.Pos.Dist(r.Body(body).Pos) > 5 || !touched.Active || !r.Alive().Has(body) {
		e.t.Errorf("body %d at %v touches %+v", body, r.Body(body).Pos, touched)
	}
	e.act(r, "Touch", body, id)
}

func (e *erratic) Pickup(r *room.Room, body sim.BodyID, id sim.EntityID) bool {
	e.act(r, "Pickup", body, id)
	return true
}

func (e *erratic) Drop(r *room.Room, id sim.EntityID, carrier sim.BodyID) {
	e.act(r, "Drop", carrier, id)
}

func (e *erratic) Break(r *room.Room, id sim.EntityID, attacker sim.BodyID) {
	e.act(r, "Break", attacker, id)
}

func TestRulesMayCallAnythingFromAnyCallback(t *testing.T) {
	for seed := range uint64(6) {
		rules := &erratic{t: t, random: rand.New(rand.NewPCG(seed, 0)), visits: map[string]bool{}, heard: map[string]int{}}
		y := tokenYard()
		y.Game.PublishEvery = sim.Tick(seed%3 + 1)
		y.Game.Weapons[launcher].Splash.Push = 5
		y.Rules = func() room.Rules { return rules }
		y.addState(dash)
		y.addVolume(box(-3, -3, 0, 0, 3, 2), level.Volume{Name: "west", Damage: 40})
		y.addVolume(box(-3, -3, 0, 3, 0, 2), level.Volume{Name: "south"})
		y.addDoor(t, 2, entity.Door{Travel: v(0, 0, 3), Move: time.Second, Wait: time.Second, Volumes: []int{1}})
		y.addPickup("kit", v(1, 1, 0), entity.Gift{Overheal: 1, Speed: 1.1, SpeedFor: time.Second}, 100*time.Millisecond)
		y.place(crate, entity.Placement{Pos: v(0, 2, 0)})
		y.play(t, 2, func(t *testing.T, s *playtest.Session, players ...*playtest.Player) {
			for i := range 20 {
				for _, p := range players {
					p.Input = sim.Input{Forward: sim.FullAxis, Slot: uint8(i / 7), Aim: geom.AimAlong(p.Frame.Body.Pos.Scale(-1).Up(-0.5))}
					p.Trigger = true
				}
				s.Run(500 * time.Millisecond)
			}
			players[1].Close()
			players[0].Trigger = false
			s.Run(time.Second)
			s.Do(func(r *room.Room) {
				rules.stopped = true
				for id := range sim.BodyID(sim.MaxBodies) {
					r.Remove(id)
				}
			})
			s.Run(5 * time.Second)
			expectSameTokens(t, s, players[0])
		})
		for _, callback := range []string{"Kill", "Enter", "Exit", "Touch", "Pickup", "Drop", "Break"} {
			if rules.heard[callback] == 0 {
				t.Errorf("seed %d never came to %s", seed, callback)
			}
		}
	}
}
