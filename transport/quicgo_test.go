package transport

import (
	"context"
	"crypto/tls"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/transport/internal/quictrace"
	"github.com/hindsight/hindsight/transport/link"
)

// These tests pin what sessions assume of quic-go beyond its documented behaviour.
// Package quictrace and departureWatch say why they need to.

func brokenAssumption(t *testing.T, format string, args ...any) {
	t.Helper()
	t.Fatalf("THIS VERSION OF QUIC-GO BREAKS SESSIONS (see transport/departure.go and transport/internal/quictrace): "+format, args...)
}

func TestQUICGoTracesEachDatagramOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const sent = 10
		client, server := newRig(t).connect(link.Conditions{})
		sendAll(t, server, Event, "not a datagram")
		sendAll(t, server, Datagram, numbers(0, sent)...)
		time.Sleep(time.Second)
		if got := quictrace.Of(client.(*webSession).conn).Arrived.Load(); got != sent {
			brokenAssumption(t, "%d datagrams arrived, and the trace shows %d", sent, got)
		}
	})
}

func TestQUICGoAsksALimiterOnlyOnceDatagramsHaveLeft(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		socket := &unpluggableSocket{PacketConn: r.network.Listen()}
		_, server := r.connectFrom(socket, link.Conditions{RTT: 50 * time.Millisecond})
		time.Sleep(time.Second)
		conn := server.(*webSession).conn
		watch := server.(*webSession).departures
		socket.unplugged.Store(true)

		// Without acknowledgements the congestion window fills, and then datagrams wait.
		const burst, moreThanAWindow = 3, 1000
		before := conn.ConnectionStats().BytesSent
		for sent := uint64(burst); sent < moreThanAWindow; sent += burst {
			for range burst {
				must(t, conn.SendDatagram(make([]byte, MaxDatagram)))
			}
			watch.await(burst, MaxDatagram)
			synctest.Wait()
			if conn.Context().Err() != nil {
				return
			}
			if left := (conn.ConnectionStats().BytesSent - before) / MaxDatagram; left < sent {
				brokenAssumption(t, "the limiter was asked when %d of %d datagrams had left", left, sent)
			}
		}
		brokenAssumption(t, "datagrams leave the queue though the congestion window is full")
	})
}

func TestQUICGoTellsNobodyOfAStreamWithoutData(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		transport := newQUICTransport(r.network.Listen())
		defer func() { must(t, transport.Close()) }()
		listener, err := transport.Listen(&tls.Config{Certificates: []tls.Certificate{r.cert}, NextProtos: []string{"h3"}}, newQUICConfig(-1))
		must(t, err)
		r.addr = listener.Addr()
		conn := r.bareConn()
		peer, err := listener.Accept(t.Context())
		must(t, err)

		watch, err := newDepartureWatch(conn)
		must(t, err)
		must(t, conn.SendDatagram([]byte("x")))
		watch.await(1, 1)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := peer.AcceptUniStream(ctx); !errors.Is(err, context.DeadlineExceeded) {
			brokenAssumption(t, "the peer learnt of the stream, or lost the connection: %v", err)
		}
	})
}

func TestQUICGoReturnsAQueuedDatagramBeforeItWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		session, _, server := newRig(t).bareStream(nil)
		sendAll(t, server, Datagram, "queued")
		time.Sleep(time.Second)
		receive := func() ([]byte, error) {
			return session.ReceiveDatagram(&nonBlockingContext{Context: context.Background()})
		}
		if got, err := receive(); string(got) != "queued" {
			brokenAssumption(t, "a read that must not wait missed a queued datagram: %v", err)
		}
		before := time.Now()
		if _, err := receive(); err == nil || time.Since(before) > 0 {
			brokenAssumption(t, "a read of an empty queue took %v: %v", time.Since(before), err)
		}
	})
}
