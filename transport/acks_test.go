package transport

import (
	"encoding/binary"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/transport/link"
)

// exchange has each end send a datagram a tick, the client a while after the server.
func exchange(t *testing.T, client, server Session, ticks int, offset time.Duration) {
	t.Helper()
	for range ticks {
		must(t, server.Poll(ignore))
		must(t, server.Send(Datagram, []byte("snapshot")))
		time.Sleep(offset)
		must(t, client.Poll(ignore))
		must(t, client.Send(Datagram, []byte("input")))
		time.Sleep(tick - offset)
	}
}

func TestAcknowledgementsTravelWithDatagrams(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const ticks = 640
		client, server := newRig(t).connect(link.Conditions{RTT: 40 * time.Millisecond})
		conn := server.(*webSession).conn
		exchange(t, client, server, firstBatches, tick/2)
		before := conn.ConnectionStats()
		exchange(t, client, server, ticks, tick/2)
		after := conn.ConnectionStats()
		down := after.PacketsSent - before.PacketsSent
		up := after.PacketsReceived - before.PacketsReceived
		// Bare ones would make it 1.5. On two cores QUIC can now and then wake between a datagram and its watch.
		if most := uint64(ticks * 1.35); down > most || up > most {
			t.Errorf("%d ticks took %d packets down and %d up", ticks, down, up)
		}
	})
}

func TestDelayedAcknowledgementsLeaveTheRoundTripTrue(t *testing.T) {
	const long, short = 80 * time.Millisecond, 40 * time.Millisecond
	for _, offset := range []time.Duration{tick / 8, tick / 2, tick * 7 / 8} {
		synctest.Test(t, func(t *testing.T) {
			client, server := newRig(t).connect(link.Conditions{RTT: short})
			wantRTT := func(want time.Duration) {
				t.Helper()
				exchange(t, client, server, 2*64, offset)
				if stats := server.Stats(); (stats.RTT-want).Abs() > time.Millisecond || stats.Jitter > time.Millisecond {
					t.Errorf("with the client %v behind, a round trip of %v is measured as %+v", offset, want, stats)
				}
			}
			wantRTT(short)
			server.Shape(link.Conditions{RTT: long - short})
			wantRTT(long)
		})
	}
}

func TestAQueueThatDrainsIsMeasuredTruly(t *testing.T) {
	const long, short = 80 * time.Millisecond, 40 * time.Millisecond
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		socket := r.network.Listen()
		r.listener.shaper.Set(socket.LocalAddr(), link.Conditions{RTT: long - short})
		client, server := r.connectFrom(socket, link.Conditions{RTT: short})
		exchange(t, client, server, 2*firstBatches, tick/8)
		for queue := long - short; queue >= 0; queue -= time.Millisecond {
			r.listener.shaper.Set(socket.LocalAddr(), link.Conditions{RTT: queue})
			exchange(t, client, server, 1, tick/8)
		}
		exchange(t, client, server, 2*64, tick/8)
		if rtt := server.Stats().RTT; (rtt - short).Abs() > time.Millisecond {
			t.Errorf("a round trip of %v is measured as %v", short, rtt)
		}
	})
}

func TestNoQueueBuildsBehindAShortWindow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const rtt = 200 * time.Millisecond
		client, server := newRig(t).connect(link.Conditions{RTT: rtt, Loss: 0.1, Seed: 1})
		start := time.Now()
		var waits []time.Duration
		for range 30 * 64 {
			payload := make([]byte, MaxDatagram*3/4)
			binary.BigEndian.PutUint64(payload, uint64(time.Since(start)))
			_ = server.Send(Datagram, payload)
			time.Sleep(tick)
			must(t, client.Poll(func(_ Channel, payload []byte) {
				waits = append(waits, time.Since(start)-time.Duration(binary.BigEndian.Uint64(payload))-rtt/2)
			}))
		}
		slices.Sort(waits)
		if wait := waits[len(waits)*9/10]; wait > rtt {
			t.Errorf("one datagram in ten waited %v or more", wait)
		}
	})
}
