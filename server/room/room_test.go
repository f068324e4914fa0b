package room_test

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

// peer is a client that speaks raw messages. Package server/scenario has the
// tests with real ones.
type peer struct {
	*room.Conn
	deaf      bool // keeps nothing, so that it allocates nothing
	events    []message.Event
	datagrams [][]byte
	closed    bool
}

type peerEnd struct{ *peer }

func (p peerEnd) SendDatagram(payload []byte) bool {
	if !p.deaf {
		p.datagrams = append(p.datagrams, bytes.Clone(payload))
	}
	return true
}

func (p peerEnd) SendEvent(payload []byte) {
	if !p.deaf {
		event, _ := wire.ParseEvent(payload, 0)
		p.events = append(p.events, event)
	}
}

func (p peerEnd) Close() { p.closed = true }

func newRoom(t testing.TB, cfg room.Config) *room.Room {
	t.Helper()
	r, err := room.New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func connect(r *room.Room) *peer {
	p := &peer{}
	p.Conn = r.Connect(peerEnd{p})
	return p
}

func hello(name string) []byte {
	return wire.AppendEvent(nil, &message.Hello{Version: wire.Version, Name: name})
}

func join(r *room.Room, name string) *peer {
	p := connect(r)
	p.Event(hello(name))
	return p
}

func eventsOf[E message.Event](p *peer) (found []E) {
	for _, event := range p.events {
		if e, ok := event.(E); ok {
			found = append(found, e)
		}
	}
	return found
}

func tickFor(r *room.Room, d time.Duration) {
	for range r.Rate().Ticks(d) {
		r.Tick()
	}
}

func TestBadConnectionsGetAReasonAndDisturbNobody(t *testing.T) {
	fire := wire.AppendEvent(nil, &message.Fire{})
	for name, c := range map[string]struct {
		events   [][]byte
		why      refusal.Reason
		farewell message.GoodbyeReason
		text     string
	}{
		"another version":    {[][]byte{wire.AppendEvent(nil, &message.Hello{Version: 7})}, refusal.WrongVersion, message.WrongVersion, "protocol 2, and this client 7"},
		"JSON":               {[][]byte{[]byte(`{"t":"hello"}`)}, refusal.NoHello, message.NoHello, "binary dialect"},
		"fire before hello":  {[][]byte{fire}, refusal.NoHello, message.NoHello, "must be hello"},
		"silence":            {nil, refusal.NoHello, message.NoHello, "in time"},
		"an empty event":     {[][]byte{{}}, refusal.BadEvent, message.BadEvent, "malformed"},
		"a name not in UTF8": {[][]byte{hello("\xff")}, refusal.BadEvent, message.BadEvent, "malformed"},
		"a short fire":       {[][]byte{hello("x"), fire[:9]}, refusal.BadEvent, message.BadEvent, "malformed"},
		"a second hello":     {[][]byte{hello("x"), hello("y")}, refusal.BadEvent, message.BadEvent, "only events"},
		"a server's event":   {[][]byte{hello("x"), wire.AppendEvent(nil, &message.Kill{})}, refusal.BadEvent, message.BadEvent, "only events"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRoom(t, gametest.Deathmatch())
			bystander := join(r, "bystander")
			bad := connect(r)
			for _, event := range c.events {
				bad.Event(event)
			}
			tickFor(r, 6*time.Second)
			goodbye, _ := bad.events[len(bad.events)-1].(*message.Goodbye)
			if goodbye == nil || goodbye.Reason != c.farewell || !strings.Contains(goodbye.Text, c.text) || !bad.closed {
				t.Errorf("the last event is %+v; closed: %v", bad.events[len(bad.events)-1], bad.closed)
			}
			var want refusal.Counts
			want[c.why] = 1
			if r.Refusals() != want || bad.Refusals() != want {
				t.Errorf("refusals are %v, want %v", r.Refusals(), want)
			}
			if bystander.closed || len(bystander.datagrams) != 6*64 || r.Players() != (sim.BodySet{1}) {
				t.Errorf("the bystander got %d snapshots; the players are %v", len(bystander.datagrams), r.Players())
			}
		})
	}
}

func TestBadDatagramsAreCountedAndCloseNothing(t *testing.T) {
	r := newRoom(t, gametest.Deathmatch())
	p := join(r, "x")
	tickFor(r, time.Second)
	input := make([]message.Input, 1)
	for why, datagram := range map[refusal.Reason][]byte{
		refusal.BadDatagram: {1, 2},
		refusal.UnknownType: {99},
		refusal.BadAck:      wire.AppendUpd(nil, &wire.Upd{Ack: 999}),
		refusal.StaleInput:  wire.AppendUpd(nil, &wire.Upd{Life: 9, Round: 1, First: 70, Inputs: input}),
		refusal.LateInput:   wire.AppendUpd(nil, &wire.Upd{Life: 1, Round: 1, First: 64, Inputs: input}),
		refusal.EarlyInput:  wire.AppendUpd(nil, &wire.Upd{Life: 1, Round: 1, First: 64 + 97, Inputs: input}),
	} {
		want := p.Refusals()
		want[why]++
		p.Datagram(datagram)
		if p.Refusals() != want || p.closed {
			t.Errorf("%v: refusals are %v; closed: %v", why, p.Refusals(), p.closed)
		}
	}
}

func TestTheRoomFillsAndSeatsAreUsedAgain(t *testing.T) {
	r := newRoom(t, gametest.Deathmatch())
	var peers []*peer
	for range room.MaxPlayers + 1 {
		peers = append(peers, join(r, ""))
	}
	if goodbyes := eventsOf[*message.Goodbye](peers[128]); len(goodbyes) != 1 || goodbyes[0].Reason != message.RoomFull {
		t.Fatalf("the 129th got %+v", peers[128].events)
	}
	peers[5].Close()
	next := join(r, "")
	if id, name := next.Player(); id != 5 || name != "player 5" || len(eventsOf[*message.Joined](next)) != 128 || r.Status(5).Life != 2 {
		t.Errorf("the next player is %d, %q, in life %d", id, name, r.Status(5).Life)
	}
	if left := eventsOf[*message.Left](peers[0]); len(left) != 1 || left[0].Player != 5 {
		t.Errorf("the others were told %+v", left)
	}
	r.Close()
	if last, _ := next.events[len(next.events)-1].(*message.Goodbye); last == nil || !next.closed {
		t.Errorf("after Close, the last event is %+v", next.events[len(next.events)-1])
	}
}

func TestNamesStayText(t *testing.T) {
	r := newRoom(t, gametest.Deathmatch())
	for given, want := range map[string]string{
		"  Zoë 狙撃手 ":            "Zoë 狙撃手",
		"<img onerror=x>":       "<img onerror=x>",
		"a\x1b[2J\r\nb\u202ec":  "a[2Jbc",
		strings.Repeat("é", 99): strings.Repeat("é", 32),
	} {
		if _, got := join(r, given).Player(); got != want {
			t.Errorf("%q became %q, want %q", given, got, want)
		}
	}
}

func TestAFallKillsAndTheRulesRespawn(t *testing.T) {
	r := newRoom(t, gametest.Deathmatch())
	p := join(r, "x")
	r.Teleport(0, geom.Vec3{X: 500})
	for r.Status(0).Alive() && r.Now() < 640 {
		r.Tick()
	}
	if kills := eventsOf[*message.Kill](p); len(kills) != 1 || kills[0].Killer != sim.Nobody {
		t.Fatalf("the kills are %+v", kills)
	}
	tickFor(r, 2*time.Second-20*time.Millisecond)
	if r.Status(0).Alive() {
		t.Error("respawned early")
	}
	r.Tick()
	if status := r.Status(0); status.Health != 100 || status.Life != 2 || !slices.ContainsFunc(r.Spawns(), func(s level.Spawn) bool { return s.Pos.Dist(r.Body(0).Pos) < 0.001 }) {
		t.Errorf("respawned as %+v at %v", status, r.Body(0).Pos)
	}
}

// firefight is ten players who turn, strafe and hold the fire button.
type firefight struct {
	*room.Room
	peers []*peer
	born  sim.Tick
	upd   wire.Upd
	buf   []byte
}

func newFirefight(t testing.TB, cfg room.Config, secret byte) *firefight {
	cfg.Secret[0] = secret
	cfg.Game.Kinds[0].Health = 1_000_000
	b := &firefight{Room: newRoom(t, cfg), upd: wire.Upd{Round: 1, Inputs: make([]message.Input, 1)}}
	for range 10 {
		b.peers = append(b.peers, join(b.Room, ""))
	}
	b.lineUp()
	return b
}

func (b *firefight) lineUp() {
	for i := range b.Players().All() {
		b.SpawnAs(i, room.Placement{Spawn: level.Spawn{Pos: geom.Vec3{X: 2*float64(i) - 10, Y: 7}}})
	}
	b.born, b.upd.Life = b.Now(), b.Status(0).Life
}

// startRound takes a game of elimination out of its lobby.
func (b *firefight) startRound() {
	for _, p := range b.peers {
		p.Event(wire.AppendEvent(nil, &message.Custom{Name: "ready"}))
	}
	tickFor(b.Room, 3*time.Second)
	b.upd.Round++
	b.lineUp()
}

func (b *firefight) step() {
	now := b.Now()
	for i, p := range b.peers {
		b.upd.First = message.Seq(now + 1 - b.born)
		b.upd.Ack = max(now-6, 0)
		b.upd.Inputs[0] = message.Input{
			Input: sim.Input{Right: int8(now/8%2*254 - 127), Aim: geom.Aim{Yaw: geom.Degrees(float64(now%9) + 180*float64(i))}, Buttons: sim.Fire},
			View:  history.View{From: now - 7, To: now - 6, Fraction: 100},
		}
		b.buf = wire.AppendUpd(b.buf[:0], &b.upd)
		p.Datagram(b.buf)
	}
	b.Tick()
}

func TestTheSameCallsGiveTheSameBytesAndTheSecretMovesShots(t *testing.T) {
	run := func(secret byte) (datagrams [][]byte, aims []geom.Aim) {
		b := newFirefight(t, gametest.Deathmatch(), secret)
		for range 200 {
			b.step()
		}
		for _, ack := range eventsOf[*message.FireAck](b.peers[3]) {
			aims = append(aims, ack.Aim)
		}
		return b.peers[3].datagrams, aims
	}
	datagrams, aims := run(1)
	again, aimsAgain := run(1)
	_, otherAims := run(2)
	if !slices.EqualFunc(datagrams, again, bytes.Equal) || !slices.Equal(aims, aimsAgain) {
		t.Error("two runs differ")
	}
	if len(aims) != 30 || len(otherAims) != 30 || aims[0] == otherAims[0] {
		t.Errorf("one secret gave %v, and another %v", aims, otherAims)
	}
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("it has one goroutine")
	}
	for name, c := range map[string]struct {
		game   string
		weapon uint8
	}{
		"hitscan": {"deathmatch", 0}, "pellets": {"deathmatch", 1}, "rockets": {"deathmatch", 2},
		"third person and cover": {"teams", 0}, "enemies": {"coop", 0},
		"a piercing beam": {"deathmatch", 0}, "grenades": {"deathmatch", 2},
	} {
		cfg, err := game.Load(game.Options{Game: c.game})
		if err != nil {
			t.Fatal(err)
		}
		gun := &cfg.Game.Weapons[c.weapon]
		gun.Mode = weapons.Automatic
		gun.Reserve = 0
		switch name {
		case "a piercing beam":
			gun.Beam = true
			gun.Penetration.Bodies = 1
		case "grenades":
			gun.Projectile = weapons.Projectile{Speed: 9, Gravity: 20, Lifetime: 2 * time.Second, Bounces: true, Bounce: 0.5, Friction: 0.5, Radius: 0.05}
		}
		cfg.Game.Loadouts[0].Weapons = []uint8{c.weapon}
		cfg.Game.Kinds[len(cfg.Game.Kinds)-1].Health = 1_000_000
		cfg.FriendlyFire = true
		cfg.Hooks = room.Hooks{Judged: func(*verdict.Verdict) {}, Announced: func(room.Announcement) {}}
		b := newFirefight(t, cfg, 1)
		if c.game == "teams" {
			b.startRound()
		}
		for range 1500 {
			b.step()
		}
		if hits := len(eventsOf[*message.Hit](b.peers[0])); hits < 10 {
			t.Errorf("%s: only %d hits", name, hits)
		}
		for _, p := range b.peers {
			p.deaf = true
		}
		if allocs := testing.AllocsPerRun(10, func() {
			for range 200 {
				b.step()
			}
		}); allocs != 0 {
			t.Errorf("%s: %v allocations in 200 ticks", name, allocs)
		}
	}
}

func TestAConfigThatCannotWorkIsRefused(t *testing.T) {
	for want, change := range map[string]func(*room.Config){
		"tick rate":      func(c *room.Config) { c.Game.TickRate = 1000 },
		"to describe":    func(c *room.Config) { c.Game.Name = strings.Repeat("x", wire.MaxWelcome) },
		"not UTF-8":      func(c *room.Config) { c.Game.Weapons[0].Name = "\xff" },
		`the part "hed"`: func(c *room.Config) { c.Game.Weapons[0].Multipliers[0].Part = "hed" },
		"eye height":     func(c *room.Config) { c.Game.Kinds[0].Shape.Eye.Crouched = math.NaN() },
		"no Spawns":      func(c *room.Config) { c.Spawns = nil },
		"no Level":       func(c *room.Config) { c.Level = nil },
		"no Rules":       func(c *room.Config) { c.Rules = nil },
		"negative Start": func(c *room.Config) { c.Start = -1 },
		"rewind cap":     func(c *room.Config) { c.History = 300 * time.Millisecond },
		`"hover"`:        func(c *room.Config) { c.Game.Kinds[0].Mover.Name = "hover" },
	} {
		cfg := gametest.Deathmatch()
		change(&cfg)
		if _, err := room.New(cfg); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %s", err, want)
		}
	}
}

// FuzzConn gives one player's bytes to both channels over some ticks, while
// another plays on.
func FuzzConn(f *testing.F) {
	f.Add(wire.AppendEvent(nil, &message.Fire{Shot: 1, Life: 1, Round: 1, Seq: 3, View: history.View{From: 1, To: 2}}))
	f.Add(wire.AppendUpd(nil, &wire.Upd{
		Life: 1, Round: 1, First: 2, Ack: 1,
		Inputs: []message.Input{{Input: sim.Input{Forward: 9, Buttons: sim.Fire}, Shots: 1}, {}},
		Shots:  []message.Fire{{Shot: 1, Life: 1, Round: 1, Seq: 2}},
	}))
	f.Add(wire.AppendVoice(nil, message.Voice{Data: []byte("speech")}))
	cfg := gametest.Deathmatch()
	f.Fuzz(func(t *testing.T, payload []byte) {
		r := newRoom(t, cfg)
		odd, bystander := join(r, "odd"), join(r, "bystander")
		for i := range 20 {
			r.Tick()
			if i == 3 {
				odd.Datagram(payload)
				odd.Event(payload)
			}
		}
		if snapshots := len(slices.DeleteFunc(bystander.datagrams, wire.IsVoice)); bystander.closed || snapshots != 20 {
			t.Errorf("the bystander got %d snapshots", snapshots)
		}
	})
}

// BenchmarkTickOfTenPlayers gives the cost of a tick alone, with the verdicts that a
// server always asks for, and with a recording besides. The rooms take turns, a second
// of play each, so that all meet the same machine.
func BenchmarkTickOfTenPlayers(b *testing.B) {
	var errs strings.Builder
	folder, err := replay.OpenFolder(replay.FolderConfig{Dir: b.TempDir(), Log: zerolog.New(&errs).Level(zerolog.ErrorLevel)})
	if err != nil {
		b.Fatal(err)
	}
	var brawls [3]*firefight
	for i := range brawls {
		brawls[i] = newFirefight(b, gametest.Deathmatch(), 1)
		for _, p := range brawls[i].peers {
			p.deaf = true
		}
		if i > 0 {
			brawls[i].Watch(room.Hooks{Judged: new(verdict.Ledger).Add})
		}
	}
	recorder := folder.Record("main", brawls[2].Room)
	var spent [3]time.Duration
	for b.Loop() {
		for i, brawl := range brawls {
			start := time.Now()
			for range 64 {
				brawl.step()
			}
			spent[i] += time.Since(start)
		}
	}
	recorder.Close()
	folder.Wait()
	if errs.Len() > 0 {
		b.Fatal(errs.String())
	}
	for i, name := range []string{"bare", "judged", "recorded"} {
		b.ReportMetric(float64(spent[i].Nanoseconds())/1000/64/float64(b.N), name+"-µs/tick")
	}
}
