package digest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
)

// meddlingRules do anything at any time, even in the middle of a shot.
type meddlingRules struct {
	room.BaseRules
	rand *rand.Rand
	out  *streams
}

func (m *meddlingRules) Join(r *room.Room, player sim.BodyID) { m.result(r.Spawn(player)) }

func (m *meddlingRules) Damage(_ *room.Room, damage room.Damage) int {
	return damage.Amount * pick(m.rand, 0, 1, 1, 1, 2)
}

func (m *meddlingRules) Kill(r *room.Room, _ message.Kill) {
	m.meddle(r)
	m.meddle(r)
}

func (m *meddlingRules) Event(r *room.Room, _ sim.BodyID, name, data string) {
	m.result(r.Send(r.Everyone(), name, data))
}

func (m *meddlingRules) Tick(r *room.Room) {
	if m.rand.IntN(int(r.Rate())) < 20 {
		m.meddle(r)
	}
}

func (m *meddlingRules) result(err error) { m.out.add("rules", "result", fmt.Sprint(err)) }

func (m *meddlingRules) anyone() sim.BodyID {
	return pick(m.rand, 0, 1, 2, 3, 4, sim.BodyID(room.MaxPlayers), sim.BodyID(room.MaxPlayers+1))
}

func (m *meddlingRules) meddle(r *room.Room) {
	id := m.anyone()
	place := room.Placement{Spawn: level.Spawn{Pos: geom.Vec3{X: around(m.rand, 7), Y: around(m.rand, 7), Z: 0.1}}}
	if m.rand.IntN(20) == 0 {
		place.Pos.X = math.NaN()
	}
	switch m.rand.IntN(30) {
	case 0:
		if !r.Alive().Has(room.MaxPlayers + 1) {
			r.Add(sim.Team(m.rand.IntN(3)), place)
		}
	case 1:
		r.Remove(id)
	case 2:
		if m.rand.IntN(4) == 0 {
			place.Pos = geom.Vec3{X: 2000, Z: -500}
		}
		m.result(r.Teleport(id, place.Pos))
	case 3, 4:
		r.Hide(m.anyone(), id, m.rand.IntN(3) == 0)
	case 5:
		r.Damage(pick(m.rand, m.anyone(), sim.Nobody), id, 60)
	case 6:
		r.SetTeam(id, sim.Team(m.rand.IntN(3)))
	case 7, 8, 9:
		r.Drive(id, anyInput(m.rand))
	case 10:
		r.Heal(id, 30)
		r.Refill(id)
	case 11, 12:
		m.result(r.SetState(pick(m.rand, "a", "b", ""), pick(m.rand, "", "1", "2", strings.Repeat("x", 5000))))
	case 13:
		m.result(r.Send(r.Alive(), pick(m.rand, "news", ""), pick(m.rand, "data", strings.Repeat("x", 70_000))))
	case 14:
		switch m.rand.IntN(5) {
		case 0:
			r.NextRound()
		case 1:
			r.EndMatch(r.Team(id), sim.Nobody)
			r.NextMatch()
		case 2:
			r.Kick(id, "by the rules")
		}
	default:
		if !r.Alive().Has(id) {
			m.result(r.SpawnAs(id, place))
		}
	}
}

func anyInput(rng *rand.Rand) sim.Input {
	return sim.Input{
		Forward: int8(rng.Int()),
		Aim:     geom.Aim{Yaw: geom.Angle(rng.Uint32())},
		Buttons: sim.Buttons(rng.IntN(32)),
		Slot:    pick[uint8](rng, 0, 0, 0, 1, 2, 7),
	}
}
