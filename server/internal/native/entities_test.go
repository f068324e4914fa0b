package native

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/internal/seats"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// entityPeer is the client of a room with entities. It keeps the latest state of each slot.
type entityPeer struct {
	nowhere
	t      *testing.T
	d      *Dialect
	client *client
	ids    []sim.EntityID

	datagrams [][]byte // sent and not yet read
	discards  bool     // it keeps none of them
	snapshots *wire.Snapshots
	ack       wire.BatchAck
	states    map[int]wire.ReceivedEntity
	ticks     map[int]sim.Tick // of the batches that had those
}

// newEntityPeer joins a room that has some entities of team 1.
func newEntityPeer(t *testing.T, entities int) *entityPeer {
	game := smallGame()
	game.Entities = []sim.EntityKind{{Name: "crate", Fields: []sim.Field{
		{Name: "public", Max: 9999},
		{Name: "team", Max: 9999, SeenBy: sim.SeenByTeam},
		{Name: "server", Max: 9999, SeenBy: sim.SeenByNobody},
	}}}
	p := &entityPeer{t: t, d: dialectOf(t, game), snapshots: wire.NewSnapshots(), states: map[int]wire.ReceivedEntity{}, ticks: map[int]sim.Tick{}}
	for i := range entities {
		id, err := p.d.match.Create("crate", geom.Vec3{X: float64(i)})
		p.must(err)
		p.must(p.d.match.SetEntityTeam(id, 1))
		p.ids = append(p.ids, id)
	}
	p.client = &client{Dialect: p.d, conn: p.d.seats.Connect(p)}
	p.client.join(&message.Hello{})
	return p
}

func (p *entityPeer) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p *entityPeer) SendDatagram(payload []byte) bool {
	if len(payload) > transport.MaxDatagram {
		p.t.Fatalf("a datagram has %d bytes", len(payload))
	}
	if !p.discards {
		p.datagrams = append(p.datagrams, slices.Clone(payload))
	}
	return true
}

func (p *entityPeer) tick() {
	p.d.match.BeginTick()
	p.d.Publish(p.d.match.RecordFrame())
}

// read takes in a datagram, and returns how many states it had.
func (p *entityPeer) read(datagram []byte) int {
	payload, alone := wire.BatchOf(datagram)
	if !alone {
		part, _ := p.snapshots.Parse(datagram) // a stale one has no entities
		payload = part.Entities
	}
	if payload == nil {
		return 0
	}
	var batch wire.Batch
	p.must(wire.ParseEntities(&batch, payload, p.d.match.Game, 0))
	p.ack.Add(batch.Number)
	for _, e := range batch.Entities {
		if slot := e.ID.Slot(); batch.Tick >= p.ticks[slot] {
			p.states[slot] = e
			p.ticks[slot] = batch.Tick
		}
	}
	return len(batch.Entities)
}

func (p *entityPeer) sendAck(ack wire.BatchAck) {
	p.client.Datagram(wire.AppendUpd(nil, &wire.Upd{Batches: ack}))
}

// exchange plays a tick on a perfect link, and returns how many states were sent.
func (p *entityPeer) exchange() (states int) {
	p.tick()
	for _, datagram := range p.datagrams {
		states += p.read(datagram)
	}
	p.datagrams = nil
	p.sendAck(p.ack)
	return states
}

// settle plays until no state is sent, and checks that the client then has all that it may see, and no more.
func (p *entityPeer) settle() {
	p.t.Helper()
	for ticks := 0; p.exchange() > 0; ticks++ {
		if ticks == 40 {
			p.t.Fatal("states are still being sent")
		}
	}
	table := p.d.match.Entities
	for slot := sim.FirstEntitySlot; slot < table.Slots(); slot++ {
		want := *table.Latest(slot)
		want.Fields[2] = 0
		if p.d.match.Player(0).Team != want.Team {
			want.Fields[1] = 0
		}
		if got := p.states[slot].Entity; got != want {
			p.t.Fatalf("slot %d is %+v, want %+v", slot, got, want)
		}
	}
}

func TestAFullRoomOfChangingEntitiesArrivesOverABadLink(t *testing.T) {
	p := newEntityPeer(t, sim.MaxEntities)
	m := p.d.match
	sender := p.d.sent[0].entities
	sender.next = math.MaxUint16 - 100 // so that the numbers wrap
	sender.acked = sender.next
	chance := rand.New(rand.NewPCG(1, 2))
	acks := []wire.BatchAck{}
	for range 200 {
		for range 10 {
			id := &p.ids[chance.IntN(50)]
			p.must(m.SetField(*id, []string{"public", "team", "server"}[chance.IntN(3)], chance.IntN(10_000)))
			if chance.IntN(10) == 0 {
				p.must(m.RemoveEntity(*id))
				*id, _ = m.Create("crate", geom.Vec3{})
				p.must(m.SetEntityTeam(*id, 2))
			}
		}
		if chance.IntN(60) == 0 {
			m.SetTeam(0, sim.Team(chance.IntN(3)))
		}
		p.tick()
		chance.Shuffle(len(p.datagrams), func(i, j int) { p.datagrams[i], p.datagrams[j] = p.datagrams[j], p.datagrams[i] })
		delayed := len(p.datagrams) / 2
		for _, datagram := range p.datagrams[delayed:] {
			if chance.IntN(4) > 0 {
				p.read(datagram)
			}
		}
		p.datagrams = p.datagrams[:delayed]
		acks = append(acks, p.ack)
		p.sendAck(acks[max(len(acks)-1-chance.IntN(8), 0)])
	}
	p.settle()
	if sender.next > math.MaxUint16/2 {
		t.Errorf("the numbers have only reached %d", sender.next)
	}
}

func TestAChangeThatAClientMayNotSeeSendsItNothing(t *testing.T) {
	p := newEntityPeer(t, 1)
	for _, c := range []struct {
		team   sim.Team
		field  string
		states int
	}{{2, "public", 1}, {2, "team", 0}, {2, "server", 0}, {1, "team", 1}, {1, "server", 0}} {
		p.d.match.SetTeam(0, c.team)
		p.settle()
		p.must(p.d.match.SetField(p.ids[0], c.field, int(p.d.match.Now())))
		if got := p.exchange(); got != c.states {
			t.Errorf("on team %d, a change of %q sends %d states", c.team, c.field, got)
		}
	}
}

func TestAPlayerWhoLeavesATeamAndReturnsBetweenSnapshotsMissesNoChange(t *testing.T) {
	p := newEntityPeer(t, 1)
	m := p.d.match
	m.SetTeam(0, 1)
	p.settle()
	m.SetTeam(0, 2)
	p.must(m.SetField(p.ids[0], "team", 7))
	m.BeginTick()
	m.RecordFrame() // whose snapshots are shed
	m.SetTeam(0, 1)
	p.settle()
}

func TestAnAckOfBatchesThatWereNotSentOrHadAnOlderStateStopsNothing(t *testing.T) {
	p := newEntityPeer(t, 1)
	p.tick()
	p.must(p.d.match.SetField(p.ids[0], "public", 7))
	p.tick()
	p.datagrams = nil
	p.sendAck(wire.BatchAck{Latest: 0, Received: 1})
	p.sendAck(wire.BatchAck{Latest: 2, Received: math.MaxUint64})
	p.sendAck(wire.BatchAck{Latest: math.MaxUint16 - keptBatches + 2, Received: math.MaxUint64})
	p.settle()
}

func TestAClientThatAcknowledgesNothingGetsOneMoreDatagramASnapshot(t *testing.T) {
	p := newEntityPeer(t, sim.MaxEntities)
	for tick := range 40 {
		want := 1 + maxExtraBatches
		if tick*want >= ackWindow {
			want = 2
		}
		p.datagrams = nil
		p.tick()
		if len(p.datagrams) != want {
			t.Fatalf("snapshot %d takes %d datagrams, want %d", tick, len(p.datagrams), want)
		}
	}
}

func TestSendingEntitiesAllocatesNothingOnceWarm(t *testing.T) {
	p := newEntityPeer(t, 300)
	p.discards = true
	ticks := func() {
		for range 2 * keptBatches {
			p.tick()
		}
	}
	ticks()
	if allocs := testing.AllocsPerRun(10, ticks); allocs != 0 {
		t.Errorf("it allocates %v times", allocs)
	}
}

func TestTheLargestWelcomeIsWithinItsLimit(t *testing.T) {
	game := smallGame()
	for step := 1 << 18; step > 0; step /= 2 {
		fitted := game.Name
		game.Name += strings.Repeat("x", step)
		if CheckGame(game) != nil {
			game.Name = fitted
		}
	}
	welcome := &message.Welcome{
		Version: wire.Version, Features: message.WithResume, Revision: math.MaxInt, RTT: math.MaxInt64, Game: *game,
		Token: newDialect(t).seats.IssueToken(&seats.Seat{}), Grace: time.Duration(math.MaxInt64),
	}
	if size := len(wire.AppendEvent(nil, welcome)); size < maxWelcome || size > wire.MaxWelcome {
		t.Errorf("it has %d bytes", size)
	}
}
