package room_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

// chaos is rules that do anything at any time, even in the middle of a shot.
type chaos struct {
	room.BaseRules
	*rand.Rand
	round sim.Round
	born  [sim.MaxBodies]sim.Tick
}

func (c *chaos) Kill(r *room.Room, _ message.Kill) { c.meddle(r) }

func (c *chaos) Tick(r *room.Room) {
	if c.IntN(4) == 0 {
		c.meddle(r)
	}
}

func (c *chaos) meddle(r *room.Room) {
	anyone := func() sim.BodyID { return sim.BodyID(c.IntN(5) + c.IntN(3)/2*room.MaxPlayers) }
	id := anyone()
	spot := geom.Vec3{X: c.Float64() * 4, Y: 6 + c.Float64()*2}
	switch c.IntN(20) {
	case 0:
		r.Add(sim.Team(c.IntN(3)), room.Placement{Spawn: level.Spawn{Pos: spot}})
	case 1, 2:
		r.Remove(id)
	case 3:
		r.Teleport(id, spot)
	case 4:
		r.Hide(anyone(), id, c.IntN(2) == 0)
	case 5:
		r.Damage(anyone(), id, 60)
	case 6:
		r.SetTeam(id, sim.Team(c.IntN(3)))
	case 7, 8:
		r.Drive(id, c.input())
	case 9:
		if c.IntN(10) == 0 {
			r.NextRound()
			c.round++
		}
	default:
		if !r.Alive().Has(id) {
			r.SpawnAs(id, room.Placement{Spawn: level.Spawn{Pos: spot}})
			c.born[id] = r.Now()
		}
	}
}

func (c *chaos) input() sim.Input {
	return sim.Input{Forward: int8(c.Int()), Aim: geom.Aim{Yaw: geom.Angle(c.Uint32())}, Buttons: sim.Buttons(c.IntN(32)), Slot: uint8(c.IntN(40) / 36 * c.IntN(9))}
}

// upd is well formed, and mostly nearly right.
func (c *chaos) upd(r *room.Room, id sim.BodyID, last weapons.ShotID) *wire.Upd {
	around := func() sim.Tick {
		return r.Now() + sim.Tick([]int{c.IntN(4), c.IntN(4), c.IntN(30) - 20, c.IntN(400) - 200}[c.IntN(4)])
	}
	view := func() history.View {
		from := around() - 5
		return history.View{From: from, To: from + sim.Tick(c.IntN(12)), Fraction: sim.Fraction(c.Int())}
	}
	u := &wire.Upd{Life: r.Status(id).Life, Round: c.round, Ack: around(), First: message.Seq(around() - c.born[id])}
	for range c.IntN(4) {
		u.Inputs = append(u.Inputs, message.Input{Input: c.input(), Shots: last + weapons.ShotID(c.IntN(9)), View: view()})
	}
	in := c.input()
	u.Shots = []message.Fire{{
		Shot: last, Life: u.Life, Round: u.Round, Seq: message.Seq(around() - c.born[id]), Moment: sim.Fraction(c.Int()), Slot: in.Slot, View: view(),
		Sight: weapons.Sight{Aim: in.Aim, Camera: r.Body(id).Pos.Up(1 + c.Float64()), Distance: float64(c.IntN(3) * c.IntN(9))},
	}}
	return u
}

func TestEveryRequestGetsOneAckWhateverHappens(t *testing.T) {
	if testing.Short() {
		t.Skip("a long run on one goroutine")
	}
	results := map[weapons.Result]int{}
	for seed := range uint64(12) {
		c := &chaos{Rand: rand.New(rand.NewPCG(seed, 0)), round: 1}
		cfg := gametest.Deathmatch()
		g := &cfg.Game
		g.TickRate = []sim.Rate{20, 30, 64, 128}[seed%4]
		g.PublishEvery = sim.Tick(1 + seed/6)
		g.Physics = sim.Physics{Perspective: sim.Perspective(seed % 3), Solid: true}
		g.Camera = weapons.Camera{MaxBack: 3, MaxSide: 1}
		if seed%2 == 1 {
			g.Weapons[0].Projectile = weapons.Projectile{Speed: 40, Lifetime: time.Second, Compensated: seed > 4}
			g.Weapons[0].Pellets = 2
			g.Weapons[0].Splash = weapons.Splash{Radius: 3, Damage: 40}
		}
		cfg.Trades = seed%5 < 2
		cfg.Rules = func() room.Rules { return c }
		r := newRoom(t, cfg)

		peers := []*peer{join(r, ""), join(r, ""), join(r, ""), join(r, "")}
		sent := make([]weapons.ShotID, 4)
		for range 1500 {
			i := c.IntN(len(peers))
			if c.IntN(500) == 0 {
				peers[i].Close()
				peers[i] = join(r, "")
				sent[i] = 0
				c.born[i] = r.Now()
			}
			sent[i]++
			u := c.upd(r, sim.BodyID(i), sent[i])
			peers[i].Datagram(wire.AppendUpd(nil, u))
			peers[i].Event(wire.AppendEvent(nil, &u.Shots[0]))
			r.Tick()
		}
		for range 2 * message.MaxInputLead {
			r.Tick()
		}
		for i, p := range peers {
			acks := make([]int, sent[i]+1)
			for _, ack := range eventsOf[*message.FireAck](p) {
				results[ack.Result]++
				if !ack.Held {
					acks[ack.Shot]++
				}
			}
			for shot, count := range acks[1:] {
				if count != 1 {
					t.Fatalf("seed %d: shot %d of player %d got %d acks", seed, shot+1, i, count)
				}
			}
		}
	}
	if results[weapons.Hit] == 0 || results[weapons.Launched] == 0 || len(results) < 11 {
		t.Errorf("too tame: %v", results)
	}
}
