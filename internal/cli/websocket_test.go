package cli

import (
	"context"
	"fmt"
	"net"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/client/bot"
	"github.com/hindsight/hindsight/housebot"
	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// serveOn runs a server until the test ends.
func serveOn(t *testing.T, cfg room.Config, sockets server.Sockets) {
	srv, err := server.New(server.Config{Rooms: map[string]room.Config{mainRoom: cfg}})
	check(t, err)
	served := make(chan error)
	go func() { served <- srv.Serve(t.Context(), sockets) }()
	t.Cleanup(func() { check(t, <-served) })
}

// pipes accepts connections in memory.
type pipes chan net.Conn

func (p pipes) dial(context.Context, string, string) (net.Conn, error) {
	near, far := net.Pipe()
	p <- far
	return near, nil
}

func (p pipes) Accept() (net.Conn, error) {
	if conn, open := <-p; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

// A pipeListener may be closed twice.
type pipeListener struct {
	pipes
	once sync.Once
}

func (l *pipeListener) Close() error {
	l.once.Do(func() { close(l.pipes) })
	return nil
}

func (l *pipeListener) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)} }

func TestBotsOfBothDialectsPlayOverWebSocketUnclamped(t *testing.T) {
	for _, name := range []string{"deathmatch", "heli"} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				cfg, err := game.Load(game.Options{Game: name})
				check(t, err)
				cfg.MaxPing = time.Second
				cfg.Judge = message.ServerJudge
				var play botRunner
				if cfg.Legacy == nil {
					play = binaryBotRunner(cfg.Level, nil)
				} else {
					shared, err := housebot.LegacyConfig(&cfg)
					check(t, err)
					play = legacyBotRunner(shared)
				}
				tcp := &pipeListener{pipes: make(pipes)}
				serveOn(t, cfg, server.Sockets{UDP: new(transport.Network).Listen(), TCP: tcp})

				ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
				defer cancel()
				var bots sync.WaitGroup
				var reports [2]bot.Report
				for i := range reports {
					session, err := transport.Dial(ctx, "ws://127.0.0.1/play/main", transport.DialConfig{DialTCP: tcp.dial, Link: link.Conditions{RTT: 200 * time.Millisecond}})
					check(t, err)
					bots.Go(func() {
						reports[i], err = play(ctx, session, botIdentity{name: fmt.Sprint("bot ", i), seed: uint64(i)})
						if err != nil {
							t.Error(err)
						}
					})
				}
				bots.Wait()
				total := reports[0].Plus(reports[1])
				t.Logf("%d shots, %d acks, %d clamped, %d kills", total.Shots, total.Acks, total.Clamped, total.Kills)
				if total.Joined != 2 || total.Acks < 20 || total.Kills == 0 || total.Clamped != 0 {
					t.Errorf("the bots report %+v", total)
				}
			})
		})
	}
}

// A blockedSocket is behind a firewall that drops UDP.
type blockedSocket struct{ net.PacketConn }

func (s blockedSocket) ReadFrom(b []byte) (int, net.Addr, error) {
	for {
		if _, _, err := s.PacketConn.ReadFrom(b); err != nil {
			return 0, nil, err
		}
	}
}

func TestBotsReachAServerWhoseUDPIsBlocked(t *testing.T) {
	t.Parallel()
	sockets, err := server.Listen("127.0.0.1:0")
	check(t, err)
	sockets.UDP = blockedSocket{sockets.UDP}
	serveOn(t, gametest.Deathmatch(), sockets)
	for way, want := range map[string]string{"auto": `"joined":1`, "websocket": `"joined":1`, "webtransport": "is UDP allowed", "pigeon": "auto, webtransport or websocket"} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			_, out, errs := hindsightJoining(t.Context(), "bots", "http://"+sockets.TCP.Addr().String()+"/rooms/main", "-n", "1", "--duration", "2s", "--transport", way, "--json")
			if !strings.Contains(out+errs, want) {
				t.Errorf("got %s%s, want %s", out, errs, want)
			}
		})
	}
}
