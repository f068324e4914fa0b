package bench

import (
	"context"
	"fmt"
	"net"
	"sync/atomic"
	"time"

	"github.com/hindsight/hindsight/bench/internal/bare"
	"github.com/hindsight/hindsight/bench/internal/worker"
	"github.com/hindsight/hindsight/client/bot"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/client/legacybot"
	"github.com/hindsight/hindsight/housebot"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/transport"
)

// clientGroup is the clients of a worker. Each has its own socket, and its own moment in the tick.
type clientGroup struct {
	order  worker.Order
	server net.Addr
	tick   time.Duration
	bot    func(i int, session transport.Session) error

	up, down flowCounter
	dropped  atomic.Int64
	cause    atomic.Value // a string: why the first was dropped
}

func (c *clientGroup) drop(clients int, err error) {
	c.cause.CompareAndSwap(nil, fmt.Sprint(err))
	c.dropped.Add(int64(clients))
}

func (c *clientGroup) totals() (worker.Totals, error) {
	dropped := float64(c.dropped.Load())
	cause, _ := c.cause.Load().(string)
	return worker.Totals{At: time.Now(), Up: c.up.flow(), Down: c.down.flow(), Dropped: dropped, Cause: cause}, nil
}

// joinAll returns once every client has a connection or has been refused one.
func joinAll(order worker.Order, game room.Config) (count func() (worker.Totals, error), err error) {
	c := &clientGroup{order: order, tick: time.Second / time.Duration(order.TickRate)}
	c.server, err = net.ResolveUDPAddr("udp", order.Server.Address)
	if err != nil {
		return nil, err
	}
	if order.Stack == ownStack {
		c.bot, err = botOf(game, c.tick)
		if err != nil {
			return nil, err
		}
	}
	epoch := time.Now()
	for i := range order.Clients {
		play, err := c.dial(i)
		if err != nil && i == 0 {
			return nil, err
		} else if err != nil {
			c.drop(order.Clients-i, err)
			break
		}
		go func() {
			// Steps of the golden ratio spread any number of neighbours evenly.
			moment := time.Duration(float64(i) * 0.618034 * float64(c.tick))
			time.Sleep(c.tick - (time.Since(epoch)+moment)%c.tick)
			c.drop(1, play())
		}()
	}
	return c.totals, nil
}

func (c *clientGroup) socket() (net.PacketConn, error) {
	socket, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	return countedSocket{socket, c}, nil
}

func (c *clientGroup) dial(i int) (play func() error, err error) {
	if c.order.Stack == ownStack {
		url := fmt.Sprintf("https://%s/play/%s", c.server, netRoomName(i/botsInRoom))
		session, err := dialAsPlayer(context.Background(), url, transport.DialConfig{CertHashes: c.order.Server.CertHashes}, c.socket)
		return func() error { return c.bot(i, countedSession{session, c}) }, err
	}
	socket, err := c.socket()
	if err != nil {
		return nil, err
	}
	peer := bare.DialUDP(socket, c.server)
	if c.order.Stack == bareWebStack {
		peer, err = bare.DialWebTransport(context.Background(), socket, c.server)
	}
	return func() error { return peer.Play(c.tick, c.order.Up, c.up.datagram, c.down.datagram) }, err
}

// botOf returns a game's bot, which draws a frame every tick.
func botOf(game room.Config, tick time.Duration) (func(int, transport.Session) error, error) {
	if game.Legacy != nil {
		shared, err := housebot.LegacyConfig(&game)
		return func(i int, session transport.Session) error {
			cfg := shared
			cfg.ID = fmt.Sprint("bot-", i)
			cfg.Seed = uint64(i)
			cfg.Frame = tick
			_, err := legacybot.Play(context.Background(), session, cfg)
			return err
		}, err
	}
	graph := nav.Build(game.Level, nav.Agent{})
	return func(i int, session transport.Session) error {
		c, err := join(session, &game, core.Config{Killcam: true})
		if err == nil {
			_, err = bot.Play(context.Background(), c, bot.Config{Level: game.Level, Graph: graph, Seed: uint64(i), Frame: tick})
		}
		return err
	}, nil
}

// flowCounter counts what goes one way.
type flowCounter struct{ messages, bytes, packets, packetBytes atomic.Int64 }

func (f *flowCounter) datagram(payload []byte) { f.message(transport.Datagram, payload) }

func (f *flowCounter) message(ch transport.Channel, payload []byte) {
	f.bytes.Add(int64(len(payload)))
	if ch == transport.Datagram {
		f.messages.Add(1)
	}
}

func (f *flowCounter) packet(size int) {
	f.packets.Add(1)
	f.packetBytes.Add(int64(size))
}

func (f *flowCounter) flow() worker.Flow {
	return worker.Flow{
		Messages:    float64(f.messages.Load()),
		Bytes:       float64(f.bytes.Load()),
		Packets:     float64(f.packets.Load()),
		PacketBytes: float64(f.packetBytes.Load()),
	}
}

type countedSocket struct {
	net.PacketConn
	group *clientGroup
}

func (s countedSocket) ReadFrom(b []byte) (int, net.Addr, error) {
	n, from, err := s.PacketConn.ReadFrom(b)
	s.group.down.packet(n)
	return n, from, err
}

func (s countedSocket) WriteTo(b []byte, to net.Addr) (int, error) {
	s.group.up.packet(len(b))
	return s.PacketConn.WriteTo(b, to)
}

type countedSession struct {
	transport.Session
	group *clientGroup
}

func (s countedSession) Send(ch transport.Channel, payload []byte) error {
	err := s.Session.Send(ch, payload)
	if err == nil {
		s.group.up.message(ch, payload)
	}
	return err
}

func (s countedSession) Poll(deliver func(transport.Channel, []byte)) error {
	return s.Session.Poll(func(ch transport.Channel, payload []byte) {
		s.group.down.message(ch, payload)
		deliver(ch, payload)
	})
}
