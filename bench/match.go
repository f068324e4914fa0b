package bench

import (
	"cmp"
	"context"
	"errors"
	"net"
	"sync"
	"time"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/virtual"
)

// matchResult is how a room stood when its last client had gone.
type matchResult struct {
	played   time.Duration
	report   room.Report
	refusals refusal.Counts
}

// A playFunc is the whole life of client i, which owns its session.
type playFunc func(session transport.Session, i int, seed uint64) error

// serveMatch serves a room to some clients, each on a link of its own, until all have
// played. It must be called in virtual time. recordings may be nil.
func serveMatch(cfg room.Config, recordings *replay.Folder, conditions link.Conditions, n int, play playFunc) (end matchResult, err error) {
	srv, err := server.New(server.Config{Rooms: map[string]room.Config{"main": cfg}, Recordings: recordings})
	if err != nil {
		return end, err
	}
	network := new(transport.Network)
	socket := network.Listen()
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	served := make(chan error)
	go func() { served <- srv.Serve(ctx, server.Sockets{UDP: socket}) }()

	start := time.Now()
	failures := make([]error, n)
	var running sync.WaitGroup
	for i := range n {
		own := conditions
		own.Seed = conditions.Seed*uint64(n) + uint64(i)
		running.Go(func() {
			session, err := dialAsPlayer(ctx, "https://"+socket.LocalAddr().String()+"/play/main",
				transport.DialConfig{CertHashes: srv.Status().CertHashes, Link: own},
				func() (net.PacketConn, error) { return network.Listen(), nil })
			if err != nil {
				failures[i] = errors.New("a client could not connect over the simulated link: is the loss or the delay too high?")
				return
			}
			failures[i] = play(session, i, own.Seed)
		})
	}
	running.Wait()
	end.played = time.Since(start)
	err = srv.Do(ctx, "main", func(r *room.Room) {
		end.report = r.Report()
		end.refusals = r.Refusals()
	})
	stop()
	serveErr := <-served
	return end, cmp.Or(cmp.Or(failures...), err, serveErr)
}

// runWithProgress calls play in virtual time. Meanwhile, in real time, it gives what count returns to report, which may be nil.
func runWithProgress(play func(), report func(int), count func() int) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		virtual.Run(play)
	}()
	ticks := time.Tick(100 * time.Millisecond)
	for {
		select {
		case <-done:
			return
		case <-ticks:
			if report != nil {
				report(count())
			}
		}
	}
}
