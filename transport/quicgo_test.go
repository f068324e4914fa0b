package transport

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/transport/internal/quictrace"
	"github.com/hindsight/hindsight/transport/link"
)

// These tests pin what sessions assume of quic-go beyond its documented behaviour.
// Package quictrace says why they need to.

func brokenAssumption(t *testing.T, format string, args ...any) {
	t.Helper()
	t.Fatalf("THIS VERSION OF QUIC-GO BREAKS SESSIONS (see transport/internal/quictrace): "+format, args...)
}

func TestQUICGoTracesEachDatagramOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const sent = 10
		client, server := newRig(t).connect(link.Conditions{})
		sendAll(t, server, Event, "not a datagram")
		sendAll(t, server, Datagram, numbers(0, sent)...)
		time.Sleep(time.Second)
		if got := quictrace.Of(server.(*webSession).conn).Departed.Load(); got != sent {
			brokenAssumption(t, "%d datagrams left, and the trace shows %d", sent, got)
		}
		if got := quictrace.Of(client.(*webSession).conn).Arrived.Load(); got != sent {
			brokenAssumption(t, "%d datagrams arrived, and the trace shows %d", sent, got)
		}
	})
}

func TestQUICGoQueuesAFullOutboxWithoutBlocking(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		socket := &unpluggableSocket{PacketConn: r.network.Listen()}
		_, server := r.connectFrom(socket, link.Conditions{RTT: 50 * time.Millisecond})
		conn := server.(*webSession).conn
		socket.unplugged.Store(true)

		// Without acknowledgements the congestion window fills, and then datagrams wait.
		const moreThanAWindow = 1000
		for sent := uint64(0); sent-quictrace.Of(conn).Departed.Load() < maxWaitingDatagrams; sent++ {
			if sent == moreThanAWindow {
				brokenAssumption(t, "datagrams leave the queue though the congestion window is full")
			}
			before := time.Now()
			err := conn.SendDatagram(make([]byte, MaxDatagram))
			if blocked := time.Since(before); blocked > 0 || err != nil {
				brokenAssumption(t, "with under %d datagrams waiting, a send took %v: %v", maxWaitingDatagrams, blocked, err)
			}
			time.Sleep(time.Millisecond)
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
