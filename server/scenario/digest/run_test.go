package digest

import (
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/jsonwire"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

const ms = time.Millisecond

// run is a room and its clients on a virtual clock. Each client and each way of a
// link has a generator of its own, so that a difference in one spreads slowly.
type run struct {
	plan
	t     *testing.T
	cfg   room.Config
	rules room.Rules
	room  *room.Room
	out   *streams
	rand  *rand.Rand

	now         time.Duration
	connections []*connection
	joined      int
	shedUntil   time.Duration
}

func play(t *testing.T, p plan) *streams {
	r := &run{plan: p, t: t, rand: rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(p.name))), 0))}
	r.out = &streams{byName: map[string]*stream{}, now: func() sim.Tick { return r.room.Now() }}
	r.open()
	for range p.players {
		r.join("")
	}
	rate := r.room.Rate()
	ticks := rate.Ticks(p.length)
	for tick := range ticks {
		if p.switches && tick%(ticks/6) == ticks/6-1 {
			r.room.SetJudge((r.room.Judge() + 1) % 3)
		}
		if tick > rate.Ticks(time.Second) && r.rand.IntN(int(rate)/4) == 0 {
			r.fault()
		}
		if tick%sim.Tick(rate) == 0 {
			r.inspect()
		}
		if p.crowded && tick == ticks-rate.Ticks(time.Second) {
			r.fill()
		}
		r.runClients()
		r.runServer()
	}
	r.inspect()
	r.recap()
	r.out.add("queries", r.room.ClosingEvent())
	r.room.Close()
	if *dumpDir != "" {
		r.out.dump(t, filepath.Join(*dumpDir, p.name))
	}
	return r.out
}

func (r *run) open() {
	var err error
	r.cfg, err = game.Load(game.Options{Game: r.game, Judge: &r.judge})
	must(r.t, err)
	r.rules = r.cfg.Rules()
	shorten(r.rules)
	r.cfg.Resume = time.Second
	r.cfg.HelloTimeout = time.Second
	for _, change := range r.changes {
		change(r)
	}
	r.cfg.Rules = func() room.Rules { return recordedRules{r.rules, r.out} }
	r.cfg.Hooks = r.hooks()
	r.room, err = room.New(r.cfg)
	must(r.t, err)
	watcher := room.Hooks{
		Killed:     func(message.Kill) { r.out.add("hook-killed", "watcher") },
		Refused:    func(*room.Conn, refusal.Reason) { r.out.add("hook-refused", "watcher") },
		MatchBegan: func() { r.out.add("hook-match-began", "watcher") },
	}
	r.room.WatchUnder(new(sync.Mutex), func() { r.room.Watch(watcher) })
}

// runClients lets a tick's time pass, in which each client draws a frame.
func (r *run) runClients() {
	tick := r.room.Rate().Duration(sim.OneTick)
	end := r.now + tick
	r.now += upTo(r.rand, tick)
	for _, c := range r.connections {
		c.toClient()
	}
	r.now = end
}

func (r *run) runServer() {
	for _, c := range r.connections {
		c.toServer()
	}
	if shed := r.room.Shed(r.now < r.shedUntil); r.now < r.shedUntil {
		r.out.add("queries", "shed", shed)
	}
	r.room.Tick()
	r.connections = slices.DeleteFunc(r.connections, func(c *connection) bool {
		if c.closed {
			c.conn.Close()
		}
		return c.closed
	})
}

// join adds a client, which resumes the seat of a token if it has one.
func (r *run) join(token string) {
	name := fmt.Sprintf("conn%02d", r.joined)
	rtt := upTo(r.rand, 160*ms)
	ticket := ""
	if r.joined >= r.players {
		name = "conn-late" // there are many, so they share their streams
		ticket = pick(r.rand, tickets...)
	} else if r.cfg.MaxPing > 0 {
		rtt /= 4
	}
	c := r.connect(name, rtt)
	if ticket != "" {
		c.conn.Guard(guard(r))
	}
	forges := r.joined%4 == 3
	id := fmt.Sprint("player ", r.joined)
	r.joined++
	if r.cfg.Legacy != nil {
		c.client = newLegacyClient(c, id, ticket, forges)
	} else {
		c.client = newCoreClient(c, core.Config{Name: id, Ticket: ticket, Resume: token}, forges)
	}
}

// fill opens more connections than a room has seats, and then more than it keeps.
func (r *run) fill() {
	for i := range 3*room.MaxPlayers + 10 {
		c := r.connect("conn-crowd", 0)
		if i < room.MaxPlayers+2 {
			c.conn.Event(wire.AppendEvent(nil, &message.Hello{Version: wire.Version, Name: "same", Spectator: i%8 > 0}))
			c.down.downUntil = time.Hour
		}
	}
}

// fault makes one thing go wrong, or has the room's owner do something.
func (r *run) fault() {
	if len(r.connections) < r.players {
		r.join("")
		return
	}
	c := pick(r.rand, r.connections...)
	id, _ := c.conn.Player()
	way := pick(r.rand, &c.up, &c.down)
	until := r.now + upTo(r.rand, pick(r.rand, 150*ms, 500*ms, 1500*ms))
	switch r.rand.IntN(20) {
	case 0:
		way.stalledUntil = until
	case 1:
		way.downUntil = until
	case 2:
		way.congestedUntil = until
	case 3:
		c.setLink(upTo(r.rand, 300*ms))
		if r.rand.IntN(2) == 0 {
			c.conn.Relink()
		}
	case 4:
		r.shedUntil = until
	case 5:
		r.stall()
	case 6:
		r.recap()
	case 7, 8:
		if len(r.connections) < r.players+2 {
			r.join("")
		}
	case 9:
		r.disconnect(c)
	case 10:
		if r.rand.IntN(3) == 0 {
			r.room.Kick(id, "kicked")
		}
	case 11, 12:
		r.stranger()
	case 13:
		r.operate()
	default:
		r.gather(id)
	}
}

// stall stops the server for some ticks, which it then gives up or catches up with.
func (r *run) stall() {
	ticks := sim.Tick(2 + r.rand.IntN(20))
	for range ticks {
		r.runClients()
	}
	if r.rand.IntN(2) == 0 {
		r.room.Stall(ticks)
		return
	}
	r.room.Stall(0)
	for range ticks {
		r.runServer()
	}
}

// disconnect ends a connection in one of the ways that a real one ends.
func (r *run) disconnect(c *connection) {
	client, ok := c.client.(*coreClient)
	if !ok || client.Welcome() == nil {
		c.conn.Close()
		return
	}
	switch r.rand.IntN(5) {
	case 0:
		client.Leave()
	case 1:
		c.conn.Close()
	case 2: // the server has not noticed the loss
		c.client = nil
		r.join(client.Welcome().Token)
	default:
		c.conn.Close()
		r.join(client.Welcome().Token)
	}
}

// stranger opens a connection that is no proper client's.
func (r *run) stranger() {
	c := r.connect("conn-stranger", 20*ms)
	payloads := [][]byte{
		{0xff, 1, 2},
		wire.AppendEvent(nil, &message.Hello{Version: wire.Version + 1}),
		wire.AppendEvent(nil, &message.Hello{Version: wire.Version, Game: "other"}),
		wire.AppendEvent(nil, &message.Custom{Name: "early"}),
		wire.AppendEvent(nil, &message.Hello{Version: wire.Version})[:2],
	}
	if r.cfg.Legacy != nil {
		payloads = nil
		for _, m := range []jsonwire.Message{
			jsonwire.Hello{ID: "x", Game: "other"}, jsonwire.Hello{ID: jsonwire.Host}, jsonwire.Hello{ID: "player 0"},
			jsonwire.Hello{ID: "answers no ping"}, jsonwire.EnvDmg{Damage: 1},
		} {
			payloads = append(payloads, jsonwire.Append(nil, m, "x", 1))
		}
	}
	switch r.rand.IntN(7) {
	case 0:
		c.up.sendDatagram(r.now, pick(r.rand, payloads...))
	case 1:
		for range 3000 {
			c.conn.Datagram(payloads[0])
		}
	default:
		c.up.sendEvent(r.now, pick(r.rand, payloads...))
	}
}

// operate does what an operator would.
func (r *run) operate() {
	r.out.add("queries", "map", fmt.Sprint(r.room.SetMap(pick(r.rand, "island", "city", "base", "nowhere"))))
	if rules, ok := r.rules.(*modes.Elimination); ok && r.rand.IntN(3) == 0 {
		r.out.add("queries", "rematch", fmt.Sprint(rules.Rematch(r.room)))
	}
}

// gather moves a player near another body, since the scripted players find no routes.
func (r *run) gather(id sim.BodyID) {
	if alive := r.room.Alive(); r.cfg.Legacy == nil && alive.Has(id) {
		other := pick(r.rand, slices.Collect(alive.All())...)
		offset := geom.Aim{Yaw: geom.Angle(r.rand.Uint32())}.Dir().Scale(3)
		r.out.add("queries", "teleport", fmt.Sprint(r.room.Teleport(id, r.room.Body(other).Pos.Add(offset).Up(0.5))))
	}
}

func (r *run) newRand() *rand.Rand { return rand.New(rand.NewPCG(r.rand.Uint64(), 0)) }

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

func upTo(rng *rand.Rand, most time.Duration) time.Duration {
	return time.Duration(rng.Int64N(int64(most)))
}

// around returns a number between -most and most.
func around(rng *rand.Rand, most float64) float64 { return (2*rng.Float64() - 1) * most }
