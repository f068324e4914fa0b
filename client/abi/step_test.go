package abi

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

func withCoins() room.Config {
	cfg := gametest.Deathmatch()
	cfg.Game.Entities = []sim.EntityKind{{Name: "coin", Fields: []sim.Field{{Name: "worth", Max: 1000}}}}
	cfg.Game.PlayerFields = []sim.Field{{Name: "gold", Max: 1000, SeenBy: sim.SeenByOwner}}
	return cfg
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Error(err)
	}
}

func createCoin(t *testing.T, r *room.Room, x int) sim.EntityID {
	id, err := r.Create("coin", geom.Vec3{X: float64(x) / 64})
	must(t, err)
	return id
}

func TestAHostThatFollowsTheStepsHasTheRoomsEntities(t *testing.T) {
	playtest.Test(t, withCoins(), func(t *testing.T, s *playtest.Session) {
		p := s.Join()
		var changes step
		host := map[sim.EntityID]core.Entity{}
		p.EachFrame = func() {
			changes.update(p.Client, p.Frame)
			for _, id := range p.Frame.RemovedEntities {
				delete(host, id)
			}
			for _, e := range changes.entities {
				host[e.ID] = *e
			}
			differs := func(e core.Entity) bool { return host[e.ID].Entity != e.Entity || host[e.ID].Pos != e.Pos }
			if len(host) != len(p.Frame.Entities) || slices.ContainsFunc(p.Frame.Entities, differs) {
				t.Fatalf("the host has %v, and the frame %v", host, p.Frame.Entities)
			}
		}

		random := rand.New(rand.NewPCG(1, 2))
		var coins []sim.EntityID
		for range 100 {
			s.Do(func(r *room.Room) {
				coins = append(coins, createCoin(t, r, random.IntN(1000)), createCoin(t, r, random.IntN(1000)))
				must(t, r.MoveTo(coins[random.IntN(len(coins))], geom.Vec3{Y: 5}, 200*time.Millisecond))
				must(t, r.SetField(coins[random.IntN(len(coins))], "worth", random.IntN(1000)))
				gone := random.IntN(len(coins))
				must(t, r.RemoveEntity(coins[gone]))
				coins = slices.Delete(coins, gone, gone+1)
			})
			s.Run(time.Duration(random.IntN(50)) * time.Millisecond)
		}
		s.Run(time.Second)
		s.Do(func(r *room.Room) {
			for _, id := range coins {
				want, _ := r.Entity(id)
				got := host[id]
				if got.ID != id || got.Pos != want.Pos || got.Field("worth").Int() != r.Field(id, "worth").Int() {
					t.Errorf("the host has %v, and the room %v", got, want)
				}
			}
		})
		if len(host) != len(coins) {
			t.Errorf("the host has %d entities, and the room %d", len(host), len(coins))
		}
	})
}

func TestEntitiesAtRestAddNothingToAStep(t *testing.T) {
	playtest.Test(t, withCoins(), func(t *testing.T, s *playtest.Session) {
		p := s.Join()
		var answer Numbers
		output := NewOutput(&answer, nil, nil)
		output.SetClient(p.Client)
		writeStep := func() {
			answer.Reset()
			output.Step(p.Frame)
		}
		s.Run(time.Second)
		writeStep()
		without := len(answer.Values)

		var carried sim.EntityID
		s.Do(func(r *room.Room) {
			for i := range sim.MaxEntities {
				carried = createCoin(t, r, i)
			}
		})
		s.Until("all have come", func() bool { return len(p.Frame.Entities) == sim.MaxEntities })
		s.Run(200 * time.Millisecond)
		writeStep()
		if len(answer.Values) != without {
			t.Errorf("a step has %d numbers, and without entities %d", len(answer.Values), without)
		}

		s.Do(func(r *room.Room) { must(t, r.Attach(carried, p.ID)) })
		s.Run(time.Second)
		p.Forward = sim.FullAxis
		s.Run(100 * time.Millisecond)
		if got := p.Frame.ChangedEntities; !slices.Equal(got, []sim.EntityID{carried}) {
			t.Errorf("with one carried, %d have changed", len(got))
		}
		if allocations := testing.AllocsPerRun(10, writeStep); allocations > 0 {
			t.Errorf("writing a step allocates %v times", allocations)
		}
	})
}

func TestAStepHasAPlayersFieldsOnceAndOnlyThoseSeen(t *testing.T) {
	playtest.Test(t, withCoins(), func(t *testing.T, s *playtest.Session) {
		owner := s.Join()
		other := s.Join()
		s.Run(time.Second)
		told := map[*playtest.Player][]string{}
		watch := func(p *playtest.Player) {
			p.EachFrame = func() {
				var changes step
				changes.update(p.Client, p.Frame)
				for i := range changes.players {
					var j JSON
					playerFieldsType.write(&writer{Encoder: &j, game: &p.Welcome().Game}, &changes.players[i])
					told[p] = append(told[p], string(j.Encoded))
				}
			}
		}
		watch(owner)
		watch(other)
		s.Do(func(r *room.Room) { must(t, r.SetPlayerField(owner.ID, "gold", 7)) })
		s.Run(time.Second)
		if want := []string{`{"id":0,"fields":{"kind":null,"values":[7]}}`}; !slices.Equal(told[owner], want) || len(told[other]) > 0 {
			t.Errorf("the owner is told %q, and another player %q", told[owner], told[other])
		}
	})
}
