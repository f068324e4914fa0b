package server_test

import (
	"net"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/message"
)

// A countedSocket counts the packets that it receives.
type countedSocket struct {
	net.PacketConn
	packets *atomic.Int64
}

func (c countedSocket) ReadFrom(packet []byte) (int, net.Addr, error) {
	defer c.packets.Add(1)
	return c.PacketConn.ReadFrom(packet)
}

func TestEffectsAddNoPacketsBetweenSnapshots(t *testing.T) {
	for _, key := range []string{"url", "wsUrl"} {
		t.Run(key, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				cfg := gametest.Deathmatch()
				cfg.Game.PublishEvery = 2
				cfg.Sight = room.SightOff
				s := newTestServerOf(t, server.Config{Rooms: map[string]room.Config{"main": cfg}, AdminToken: adminToken})
				url := s.call("GET /rooms/main", "")[key].(string)
				connect := func(socket net.PacketConn) transport.Session {
					dial := transport.DialConfig{CertHashes: s.Status().CertHashes, Conn: socket, DialTCP: s.tcp.dial}
					dial.Link.RTT = roundTrip
					session, err := transport.Dial(t.Context(), url, dial)
					check(t, err)
					return session
				}

				// The counted client sends no inputs, so that no bare ACKs go to it, in which an effect could hide.
				var packets atomic.Int64
				counted := sayHello(t, connect(countedSocket{s.network.Listen(), &packets}), "counted")
				t.Cleanup(counted.Close)
				var clients []*client.Client
				for range 4 {
					c, err := client.Join(connect(s.network.Listen()), core.Config{Level: cfg.Level})
					check(t, err)
					t.Cleanup(c.Close)
					clients = append(clients, c)
				}

				// The first client watches, and the others aim at the sky.
				var fired, seen int
				play := func(ticks int, trigger bool) (received int64) {
					before := packets.Load()
					for range ticks {
						time.Sleep(time.Second / 64)
						check(t, counted.Poll(func(transport.Channel, []byte) {}))
						for i, c := range clients {
							f, err := c.Step(core.Controls{Input: sim.Input{Aim: geom.Aim{Pitch: geom.Degrees(80)}}, Trigger: trigger && i > 0})
							check(t, err)
							fired += len(f.Fired)
							for _, event := range f.Events {
								if _, ok := event.(*message.Fired); ok && i == 0 {
									seen++
								}
							}
						}
					}
					return packets.Load() - before
				}
				play(128, false)
				quiet := play(192, false)
				busy := play(160, true) + play(32, false)
				t.Logf("%d packets with no shots, and %d with %d", quiet, busy, fired)
				if fired < 60 || seen != fired {
					t.Errorf("of %d shots, %d were seen", fired, seen)
				}
				if key == "url" && (quiet < 96 || busy > 96+4) {
					t.Errorf("%d packets came with no shots, and %d with %d", quiet, busy, fired)
				}
			})
		})
	}
}
