// Package tcprelay puts TCP connections on a simulated link. Loopback loses nothing, so the relay cuts each stream into
// packets, sends those and their acknowledgements through the shaper's queues, and recovers from loss as TCP does.
// A lost packet holds up all that is behind it.
package tcprelay

import (
	"context"
	"net"
	"sync"
	"time"

	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/shaper"
)

const (
	segmentSize = 1448
	// resolution is how often a connection looks for what is due. It adds half of that to each direction's delay.
	resolution = time.Millisecond
	// window is the most unacknowledged segments of one direction. At it, the relay stops reading.
	window = 512
)

// Serve relays each connection of a listener to a server, on a link of its own. It returns when ctx ends, with all closed.
func Serve(ctx context.Context, listener net.Listener, server string, conditions link.Conditions) {
	var running sync.WaitGroup
	defer running.Wait()
	defer context.AfterFunc(ctx, func() { _ = listener.Close() })()
	for conditions.Seed <<= 16; ; conditions.Seed++ {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		own := conditions
		running.Go(func() {
			defer func() { _ = client.Close() }()
			upstream, err := new(net.Dialer).DialContext(ctx, "tcp", server)
			if err != nil {
				return
			}
			defer func() { _ = upstream.Close() }()
			relay(ctx, client, upstream, own)
		})
	}
}

// connect returns the two ends of a connection.
func connect(conditions link.Conditions) (client, server *endpoint) {
	up := shaper.NewQueue[packet](conditions)
	down := shaper.NewReturnQueue[packet](conditions)
	return &endpoint{out: up, in: down}, &endpoint{out: down, in: up}
}

// relay returns once either socket's end has crossed the link.
func relay(ctx context.Context, client, server net.Conn, conditions link.Conditions) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	clientEnd, serverEnd := connect(conditions)
	fromClient := read(ctx, client)
	fromServer := read(ctx, server)
	ticker := time.NewTicker(resolution)
	defer ticker.Stop()
	for start := time.Now(); ctx.Err() == nil; {
		select {
		case data := <-whileOpen(clientEnd, fromClient):
			clientEnd.write(time.Since(start), data)
		case data := <-whileOpen(serverEnd, fromServer):
			serverEnd.write(time.Since(start), data)
		case <-ticker.C:
		}
		now := time.Since(start)
		if !deliver(client, clientEnd.advance(now)) || !deliver(server, serverEnd.advance(now)) {
			return
		}
	}
}

// whileOpen returns reads, or nil if an endpoint's window is full.
func whileOpen(e *endpoint, reads <-chan []byte) <-chan []byte {
	if len(e.unacked) >= window {
		return nil
	}
	return reads
}

// read gives what a socket reads, and at its end nil.
func read(ctx context.Context, conn net.Conn) <-chan []byte {
	reads := make(chan []byte)
	go func() {
		buffer := make([]byte, segmentSize)
		for n := 1; n > 0; {
			n, _ = conn.Read(buffer) // any error is the end
			select {
			case reads <- append([]byte(nil), buffer[:n]...):
			case <-ctx.Done():
				return
			}
		}
	}()
	return reads
}

// deliver reports whether the stream goes on.
func deliver(conn net.Conn, writes [][]byte) bool {
	for _, data := range writes {
		if data == nil {
			return false
		}
		if _, err := conn.Write(data); err != nil {
			return false
		}
	}
	return true
}
