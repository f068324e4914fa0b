package gameplay

import (
	"maps"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/link"
)

var token = sim.EntityKind{
	Name: "token",
	Box:  box(-0.2, -0.2, 0, 0.2, 0.2, 0.4),
	Fields: []sim.Field{
		{Name: "open", Max: 1000},
		{Name: "team", Max: 1000, SeenBy: sim.SeenByTeam},
		{Name: "owner", Max: 1000, SeenBy: sim.SeenByOwner},
		{Name: "server", Max: 1000, SeenBy: sim.SeenByNobody},
	},
}

func tokenYard() *yard {
	y := newYard()
	y.Game.Entities = []sim.EntityKind{token}
	y.Game.PlayerFields = token.Fields
	return y
}

// tokenState is what everyone should know of a token.
type tokenState struct {
	pos    geom.Vec3
	active bool
	open   int
}

func expectSameTokens(t *testing.T, s *playtest.Session, p *playtest.Player) {
	t.Helper()
	want := map[sim.EntityID]tokenState{}
	s.Do(func(r *room.Room) {
		for e := range r.Entities("") {
			want[e.ID] = tokenState{e.Pos, e.Active, r.Field(e.ID, "open").Int()}
		}
	})
	got := map[sim.EntityID]tokenState{}
	for _, e := range p.Frame.Entities {
		got[e.ID] = tokenState{e.Pos, !e.Inactive, e.Field("open").Int()}
	}
	if len(want) == 0 || !maps.Equal(got, want) {
		t.Errorf("player %d has %d entities and the server %d, and they differ", p.ID, len(got), len(want))
	}
}

func fill(r *room.Room, count int) {
	for i := range count {
		id, _ := r.Create("token", v(float64(i%64)*3-96, float64(i/64)*3-96, 0))
		r.SetField(id, "open", i%1000)
	}
}

// churn makes a few changes of every sort.
func churn(r *room.Room, random *rand.Rand) {
	for e := range r.Entities("") {
		place := v(random.Float64()*50, random.Float64()*50, 0)
		switch random.IntN(40) {
		case 0:
			r.RemoveEntity(e.ID)
			r.Create("token", place)
		case 1:
			r.MoveTo(e.ID, place, time.Duration(random.IntN(500))*time.Millisecond)
		case 2:
			r.SetField(e.ID, "open", random.IntN(1000))
		case 3:
			r.SetActive(e.ID, !e.Active)
		case 4:
			r.SetField(e.ID, "owner", random.IntN(1000))
		}
	}
}

func TestEveryClientEndsWithTheServersEntities(t *testing.T) {
	playtest.Test(t, tokenYard().config(t), func(t *testing.T, s *playtest.Session) {
		s.Link = link.Conditions{RTT: 150 * time.Millisecond, Jitter: 40 * time.Millisecond, Loss: 0.15, Duplicate: 0.05, Seed: 1}
		random := rand.New(rand.NewPCG(1, 2))
		players := []*playtest.Player{s.Join()}
		s.Do(func(r *room.Room) { fill(r, 300) })
		for i := range 100 {
			s.Do(func(r *room.Room) { churn(r, random) })
			s.Run(30 * time.Millisecond)
			if i == 50 {
				players = append(players, s.Join())
			}
		}
		s.Run(2 * time.Second)
		players = append(players, s.JoinAs(playtest.MainRoom, core.Config{Spectator: true}))
		s.Run(time.Second)
		for _, p := range players {
			expectSameTokens(t, s, p)
		}
	})
}

func TestALateJoinerGetsAFullRoom(t *testing.T) {
	playtest.Test(t, tokenYard().config(t), func(t *testing.T, s *playtest.Session) {
		s.Do(func(r *room.Room) {
			fill(r, sim.MaxEntities)
			if _, err := r.Create("token", geom.Vec3{}); err == nil {
				t.Error("a full room took another")
			}
		})
		p := s.Join()
		joined := time.Now()
		s.Until("it has them all", func() bool { return len(p.Frame.Entities) == sim.MaxEntities })
		if took := time.Since(joined); took > time.Second {
			t.Errorf("that took %v", took)
		}
		expectSameTokens(t, s, p)
	})
}

func TestEntitiesAtRestAddNoBytes(t *testing.T) {
	var sizes []float64
	for _, count := range []int{0, 1000} {
		tokenYard().play(t, 1, func(t *testing.T, s *playtest.Session, players ...*playtest.Player) {
			p := players[0]
			s.Do(func(r *room.Room) { fill(r, count) })
			s.Run(3 * time.Second)
			before := p.Stats().SyncBytes
			s.Run(2 * time.Second)
			after := p.Stats().SyncBytes
			sizes = append(sizes, (after.Sum-before.Sum)/float64(after.Count-before.Count))
			if len(p.Frame.Entities) != count || p.Frame.EntitiesChanged {
				t.Errorf("the frame has %d of %d; changed: %v", len(p.Frame.Entities), count, p.Frame.EntitiesChanged)
			}
		})
	}
	if sizes[1] > sizes[0]+0.1 {
		t.Errorf("a snapshot has %.2f bytes without them and with them", sizes)
	}
}

func TestAFieldIsSentOnlyToItsAudience(t *testing.T) {
	tokenYard().play(t, 3, func(t *testing.T, s *playtest.Session, players ...*playtest.Player) {
		owner, mate := players[0], players[1]
		enemy := players[2]
		spectator := s.JoinAs(playtest.MainRoom, core.Config{Spectator: true})
		s.Do(func(r *room.Room) {
			r.SetTeam(owner.ID, 1)
			r.SetTeam(mate.ID, 1)
			r.SetTeam(enemy.ID, 2)
			id, _ := r.Create("token", geom.Vec3{})
			r.SetOwner(id, owner.ID)
			r.SetEntityTeam(id, 1)
			for _, field := range token.Fields {
				r.SetField(id, field.Name, 7)
				r.SetPlayerField(owner.ID, field.Name, 7)
			}
		})
		expect := func(p *playtest.Player, visible int) {
			t.Helper()
			fields, _ := p.PlayerFields(owner.ID)
			var want sim.FieldValues
			for i := range visible {
				want[i] = 7
			}
			for _, e := range []*core.Entity{seen(p, "token"), &fields} {
				if e.Fields != want || !e.FieldAt(visible-1).Known() || e.FieldAt(visible).Known() {
					t.Errorf("player %d was sent %v, want %v", p.ID, e.Fields, want)
				}
			}
		}
		s.Run(time.Second)
		expect(owner, 3)
		expect(mate, 2)
		expect(enemy, 1)
		expect(spectator, 1)

		s.Do(func(r *room.Room) {
			r.SetTeam(mate.ID, 2)
			r.SetTeam(enemy.ID, 1)
		})
		s.Run(time.Second)
		expect(mate, 1)
		expect(enemy, 2)
	})
}

func TestTheNextPlayerWithAnIDInheritsNothing(t *testing.T) {
	tokenYard().play(t, 2, func(t *testing.T, s *playtest.Session, players ...*playtest.Player) {
		leaver := players[0]
		s.Do(func(r *room.Room) {
			id, _ := r.Create("token", geom.Vec3{})
			r.SetOwner(id, leaver.ID)
			r.SetField(id, "owner", 7)
			r.SetPlayerField(leaver.ID, "open", 7)
		})
		leaver.Close()
		s.Run(5 * time.Second)
		next := s.Join()
		s.Run(time.Second)
		if next.ID != leaver.ID {
			t.Fatalf("the ids are %d and %d", leaver.ID, next.ID)
		}
		if e := seen(next, "token"); e.Owner != sim.Nobody || e.Field("owner").Known() {
			t.Errorf("it has %+v", e)
		}
		if field := players[1].PlayerField(next.ID, "open"); !field.Known() || field.Int() != 0 {
			t.Errorf("its field starts as %v", field.Int())
		}
	})
}

func TestACarriedEntityIsDrawnOnItsCarrierAndFallsWhenThatDies(t *testing.T) {
	y := tokenYard()
	y.play(t, 2, func(t *testing.T, s *playtest.Session, players ...*playtest.Player) {
		carrier, other := players[0], players[1]
		s.Do(func(r *room.Room) {
			id, _ := r.Create("token", geom.Vec3{})
			r.AttachAt(id, carrier.ID, v(0, 0, 2))
		})
		carrier.Input = forward
		s.Run(time.Second)
		got, want := seen(carrier, "token").Pos, carrier.Frame.Self.Pose.Pos.Up(2)
		if got.Dist(want) > 1e-9 {
			t.Errorf("its carrier draws it at %v, want %v", got, want)
		}
		got, want = seen(other, "token").Pos, other.Sees(carrier.ID).Pose.Pos.Up(2)
		if got.Dist(want) > 1e-9 {
			t.Errorf("the other draws it at %v, want %v", got, want)
		}
		s.Do(func(r *room.Room) {
			r.Teleport(carrier.ID, v(20, 0, 9))
			r.Damage(sim.Nobody, carrier.ID, 1000)
		})
		s.Run(2 * time.Second)
		if e := seen(other, "token"); e.Pos != v(20, 0, 0) || e.Carrier != sim.Nobody {
			t.Errorf("it ends as %+v", e)
		}
	})
	y.rules.expect(t, "0 drops token", "0 dies")
}
