package native

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/internal/match"
	"github.com/hindsight/hindsight/server/internal/seats"
	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/weapontest"
)

type nowhere struct{}

func (nowhere) SendDatagram([]byte) bool { return true }
func (nowhere) SendEvent([]byte)         {}
func (nowhere) Close()                   {}

// idleRules are never asked for a spawn or about damage.
type idleRules struct{ match.Rules }

func (idleRules) Join(sim.BodyID) {}

func smallGame() *message.Game {
	return &message.Game{
		TickRate: 64, PublishEvery: 1, Precision: sim.Precision{PosSteps: 256, AimBits: 12, FacingBits: 8}, InputTimeout: time.Second,
		Kinds:   []sim.Kind{{Health: 100, Mover: sim.DefaultWalker().Spec(), Shape: sim.Humanoid()}},
		Weapons: []weapons.Spec{weapontest.Rifle()}, Loadouts: []weapons.Loadout{{Weapons: []uint8{0}}},
	}
}

func newDialect(t *testing.T) *Dialect { return dialectOf(t, smallGame()) }

// openSeats lets everybody in.
type openSeats struct{}

func (openSeats) Capacity() int                { return match.MaxPlayers }
func (openSeats) Bots() (fill, standing int)   { return 0, 0 }
func (openSeats) Teams() seats.Teams           { return seats.Teams{} }
func (openSeats) Admit(seats.Candidate) string { return "" }

func dialectOf(t *testing.T, game *message.Game) *Dialect {
	var d *Dialect
	listen := func(event match.Event) {
		if d != nil {
			d.Send(event)
		}
	}
	m, err := match.New(match.Config{Game: game, Level: level.Arena(), Rules: idleRules{}, Listen: listen, History: MinHistory})
	if err != nil {
		t.Fatal(err)
	}
	table := seats.New(m, seats.Config{Policy: openSeats{}, Refused: func(*seats.Conn, refusal.Reason) {}})
	d = New(m, table, 0, 32_000, 0)
	table.Dialect = d
	return d
}

func (d *Dialect) joined() *client {
	c := &client{Dialect: d, conn: d.seats.Connect(nowhere{})}
	c.join(&message.Hello{})
	return c
}

func TestSkippingKnownInputsChangesNothing(t *testing.T) {
	const memory = 128 // ticks for which an input is kept

	d := newDialect(t)
	m := d.match
	quick, plain := d.joined(), d.joined()
	chance := rand.New(rand.NewPCG(1, 2))
	skipped := 0
	lead := 0
	for step := range 4000 {
		switch {
		case step%900 == 0:
			for id := range m.Players().All() {
				if err := m.SpawnAs(id, match.Placement{Spawn: m.Level().Spawns()[0]}); err != nil {
					t.Fatal(err)
				}
			}
		case step%700 == 0:
			m.NextRound()
		case step%40 == 0: // near each bound on an input's tick
			lead = []int{2, 2, -8, -memory, int(message.MaxInputLead)}[chance.IntN(5)]
		}
		u := &wire.Upd{Life: m.World.Status(0).Life - sim.Life(chance.IntN(20)/19), Round: m.Round(), Inputs: make([]message.Input, chance.IntN(10))}
		u.First = message.Seq(int(m.Now()-m.Player(0).Born) + lead - chance.IntN(12))
		for i := range u.Inputs {
			u.Inputs[i].Forward = int8(chance.Int())
		}
		skipped += min(quick.knownInputs(u.Life, u.Round, u.First), len(u.Inputs))
		quick.Datagram(wire.AppendUpd(nil, u))
		if err := wire.ParseUpd(u, wire.AppendUpd(nil, u), m.Now(), nil); err != nil {
			t.Fatal(err)
		}
		plain.receiveUpd(plain.conn.Seat(), u)

		for tick := m.Now() - memory - 12; tick < m.Now()+message.MaxInputLead+12; tick++ {
			got, want := m.Player(0).Inputs.Arrival(tick), m.Player(1).Inputs.Arrival(tick)
			if (got == nil) != (want == nil) || got != nil && *got != *want {
				t.Fatalf("step %d: the input for tick %d is %+v, want %+v", step, tick, got, want)
			}
		}
		if quick.conn.Refusals() != plain.conn.Refusals() {
			t.Fatalf("step %d: the refusals are %v, want %v", step, quick.conn.Refusals(), plain.conn.Refusals())
		}
		if chance.IntN(3) > 0 {
			m.BeginTick()
			m.Move()
		}
	}
	if skipped < 1000 {
		t.Errorf("only %d inputs were skipped", skipped)
	}
}
