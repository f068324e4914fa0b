package transport

import (
	"context"
	"errors"
	"io"
	"slices"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/quic-go/webtransport-go"

	"github.com/hindsight/hindsight/transport/link"
)

func TestSilentPeerNeverBlocksSend(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		socket := &unpluggableSocket{PacketConn: r.network.Listen()}
		const rtt = 50 * time.Millisecond
		client, server := r.connectFrom(socket, link.Conditions{RTT: rtt})
		socket.unplugged.Store(true)
		unplugged := time.Now()

		refused := 0
		for server.Poll(ignore) == nil {
			before := time.Now()
			if errors.Is(server.Send(Datagram, make([]byte, MaxDatagram)), ErrCongested) {
				refused++
			}
			must(t, server.Send(Event, []byte("hit")))
			if took := time.Since(before); took > 0 {
				t.Fatalf("Send blocked for %v", took)
			}
			if time.Since(unplugged) > keepAlivePeriod+idleTimeout {
				t.Fatal("the vanished peer goes unnoticed")
			}
			time.Sleep(tick)
			synctest.Wait()
		}
		if refused < 6*64 {
			t.Errorf("%d datagrams refused, want all after the first second or two", refused)
		}
		wantError(t, "server", server.Poll(ignore), ErrTimeout)
		wantDone(t, server, tick)
		// QUIC's idle timer restarts at the first ack-eliciting packet sent after the last
		// one received, which for a quiet client is its keep-alive. A packet that had passed
		// the socket arrives up to half a round trip late, and the link takes as long to drain.
		wantDone(t, client, time.Until(unplugged.Add(keepAlivePeriod+idleTimeout+rtt+tick)))
		wantError(t, "client", client.Poll(ignore), ErrTimeout)
	})
}

func TestOutageLeavesFewStaleDatagrams(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		socket := &unpluggableSocket{PacketConn: r.network.Listen()}
		client, server := r.connectFrom(socket, link.Conditions{RTT: 50 * time.Millisecond})
		const outage, total = 2 * 64, 6 * 64 // ticks

		stale, newest := 0, 0
		for now := range total {
			socket.unplugged.Store(now < outage)
			snapshot := make([]byte, 0, 500)
			_ = server.Send(Datagram, strconv.AppendInt(snapshot, int64(1000+now), 10)[:500])
			time.Sleep(tick)
			must(t, client.Poll(func(_ Channel, payload []byte) {
				stamp, err := strconv.Atoi(string(payload[:4]))
				must(t, err)
				newest = stamp - 1000
				if now-newest > 16 {
					stale++
				}
			}))
		}
		if most := int(maxDatagramWait/tick) + 1; stale > most {
			t.Errorf("%d stale datagrams arrived, want at most %d", stale, most)
		}
		if newest < total-4 {
			t.Errorf("the newest datagram is from tick %d of %d: the session did not recover", newest, total)
		}
	})
}

func TestDatagramsAreRarelyRefused(t *testing.T) {
	const ticks = 30 * 64
	for name, c := range map[string]struct {
		link        link.Conditions
		parts, size int
		most        int
	}{
		"small, on a bad link":   {badLink(1), 1, 200, ticks / 200},
		"bursts, on a good link": {link.Conditions{RTT: 50 * time.Millisecond}, 4, MaxDatagram, 0},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				client, server := newRig(t).connect(c.link)
				refused, arrived := 0, 0
				for range ticks {
					for range c.parts {
						if server.Send(Datagram, make([]byte, c.size)) != nil {
							refused++
						}
					}
					time.Sleep(tick)
					must(t, client.Poll(func(Channel, []byte) { arrived++ }))
				}
				if refused > c.most {
					t.Errorf("%d datagrams refused, want at most %d", refused, c.most)
				}
				if share := float64(arrived) / float64(ticks*c.parts); share < 0.97-c.link.Loss {
					t.Errorf("only %.3f of the datagrams arrived", share)
				}
			})
		})
	}
}

func TestStatsDescribeTheLink(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, server := newRig(t).connect(badLink(2))
		const warmUp, samples = 4 * 64, 20 * 64
		var mean Stats
		for i := range warmUp + samples {
			_, _ = client.Send(Datagram, nil), server.Send(Datagram, nil)
			time.Sleep(tick)
			if stats := server.Stats(); i >= warmUp {
				mean.RTT += stats.RTT / samples
				mean.Jitter += stats.Jitter / samples
				mean.Loss += stats.Loss / samples
			}
		}
		// Jitter adds 10 ms each way on average.
		if (mean.RTT-170*time.Millisecond).Abs() > 10*time.Millisecond ||
			mean.Jitter < 3*time.Millisecond || mean.Jitter > 12*time.Millisecond ||
			mean.Loss < 0.02 || mean.Loss > 0.08 {
			t.Errorf("mean stats %+v on %+v", mean, badLink(2))
		}
	})
}

func TestIdleSessionStaysOpen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, server := newRig(t).connect(badLink(3))
		time.Sleep(10 * idleTimeout)
		sendAll(t, client, Event, "still here")
		got, err := pollFor(server, 3*time.Second)
		must(t, err)
		wantMessages(t, got[Event], []string{"still here"})
	})
}

func TestSlowReaderEndsOnlyItsOwnSession(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		_, toSlow := r.connect(link.Conditions{})
		other, toOther := r.connect(link.Conditions{})
		_, err := flood(toSlow)
		wantError(t, "Send", err, ErrBacklog)

		sendAll(t, toOther, Event, "unaffected")
		got, err := pollFor(other, time.Second)
		must(t, err)
		wantMessages(t, got[Event], []string{"unaffected"})
	})
}

func TestGoodbyeSurvivesLoss(t *testing.T) {
	for seed := range uint64(40) {
		synctest.Test(t, func(t *testing.T) {
			from, to := newRig(t).connect(badLink(seed))
			if seed%2 == 0 {
				from, to = to, from
			}
			// Enough packets that most runs lose one.
			events := append(numbers(0, 20), string(make([]byte, 16<<10)), "goodbye")
			sendAll(t, from, Event, events...)
			from.Close()
			got, err := pollFor(to, closeGrace)
			wantMessages(t, got[Event], events)
			wantError(t, "Poll", err, ErrClosed)
		})
	}
}

func TestCloseGivesUpOnASilentPeer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		socket := &unpluggableSocket{PacketConn: r.network.Listen()}
		client, server := r.connectFrom(socket, link.Conditions{})
		socket.unplugged.Store(true)
		for _, s := range []Session{client, server} {
			sendAll(t, s, Event, string(make([]byte, MaxEvent)))
			s.Close()
		}
		wantDone(t, client, closeGrace+tick)
		wantDone(t, server, closeLinger+tick)
	})
}

func TestStreamEndingInsideAnEvent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, stream, server := newRig(t).bareStream([]byte("\x00\x02ok\x00\x09half"))
		must(t, stream.Close())
		got, err := pollFor(server, time.Second)
		wantMessages(t, got[Event], []string{"ok"})
		wantError(t, "Poll", err, ErrTruncated)
		wantDone(t, server, tick)
	})
}

func TestResetStreamEndsTheSession(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, stream, server := newRig(t).bareStream(nil)
		stream.CancelWrite(7)
		_, err := pollFor(server, time.Second)
		wantError(t, "Poll", err, &webtransport.StreamError{ErrorCode: 7, Remote: true})
		wantDone(t, server, tick)
	})
}

// Chromium closes the session and leaves the connection open.
func TestClientThatClosesOnlyItsSession(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		session, _, server := newRig(t).bareStream(nil)
		must(t, session.CloseWithError(0, ""))
		_, err := pollFor(server, time.Second)
		wantError(t, "Poll", err, ErrClosed)
		wantDone(t, server, 2*closeLinger)
	})
}

func TestClientThatNeverClosesIsDismissedCleanly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		session, stream, server := newRig(t).bareStream(nil)
		sendAll(t, server, Event, "goodbye")
		server.Close()
		got, err := io.ReadAll(stream)
		must(t, err)
		if want := "\x00\x07goodbye"; string(got) != want {
			t.Errorf("the stream holds %q, want %q", got, want)
		}
		_, err = session.AcceptStream(t.Context())
		wantError(t, "the client's session", err, &webtransport.SessionError{Remote: true})
		wantDone(t, server, 2*closeLinger)
	})
}

// packetsFor returns how many packets carry 50 ticks of two events and a datagram, sent a moment apart.
func packetsFor(t *testing.T, hold bool) (packets uint64) {
	synctest.Test(t, func(t *testing.T) {
		client, server := newRig(t).connect(link.Conditions{RTT: 10 * time.Millisecond})
		time.Sleep(time.Second)
		conn := server.(*webSession).conn
		before := conn.ConnectionStats().PacketsSent
		for range 50 {
			if hold {
				server.Hold()
			}
			for _, ch := range []Channel{Event, Event, Datagram} {
				sendAll(t, server, ch, "x")
				time.Sleep(time.Millisecond)
			}
			server.Flush()
			got, err := pollFor(client, tick)
			must(t, err)
			wantMessages(t, append(got[Event], got[Datagram]...), []string{"x", "x", "x"})
		}
		packets = conn.ConnectionStats().PacketsSent - before
	})
	return packets
}

func TestWhatIsHeldSharesAPacket(t *testing.T) {
	// On two cores QUIC can now and then wake between the datagram and the events.
	loose := packetsFor(t, false)
	held := packetsFor(t, true)
	if loose < 150 || held > 75 {
		t.Errorf("50 ticks took %d packets, and %d when held", loose, held)
	}
}

func TestAHoldTakesTheLargestSnapshot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, server := newRig(t).connect(link.Conditions{RTT: 10 * time.Millisecond})
		parts := slices.Repeat([]string{string(make([]byte, MaxDatagram))}, 16)
		server.Hold()
		sendAll(t, server, Datagram, parts...)
		server.Flush()
		got, err := pollFor(client, 4*tick)
		must(t, err)
		wantMessages(t, got[Datagram], parts)
	})
}

func TestCloseEndsAHold(t *testing.T) {
	contract(t, func(t *testing.T, a, b Session) {
		a.Hold()
		sendAll(t, a, Event, "goodbye")
		a.Close()
		got, err := pollFor(b, time.Second)
		wantError(t, "Poll", err, ErrClosed)
		wantMessages(t, got[Event], []string{"goodbye"})
	})
}

func TestDatagramsPassEventsThatNobodyReads(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		session, _, server := newRig(t).bareStream(nil)
		sendAll(t, server, Event, slices.Repeat([]string{string(make([]byte, MaxEvent))}, 3)...)
		time.Sleep(time.Second)
		server.Hold()
		sendAll(t, server, Event, "stuck")
		sendAll(t, server, Datagram, "free")
		server.Flush()
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if got, err := session.ReceiveDatagram(ctx); string(got) != "free" {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

// One packet can hold more datagrams than HTTP/3 queues.
func TestABurstOfDatagramsIsCountedWhole(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const burst = 100
		session, _, server := newRig(t).bareStream(nil)
		for _, payload := range numbers(0, burst) {
			must(t, session.SendDatagram([]byte(payload)))
		}
		time.Sleep(time.Second)
		got, err := pollFor(server, tick)
		must(t, err)
		wantMessages(t, got[Datagram], numbers(burst-maxInboxDatagrams, burst))
		if dropped := server.Stats().Dropped; dropped != burst-maxInboxDatagrams {
			t.Errorf("%d were counted as dropped", dropped)
		}
	})
}

func TestAnEventNeverOvertakesADatagramThatCameFirst(t *testing.T) {
	contract(t, func(t *testing.T, a, b Session) {
		for i, ch := range []Channel{Datagram, Event, Datagram, Event} {
			sendAll(t, a, ch, numbers(i, i+1)...)
			time.Sleep(tick)
		}
		var got []string
		must(t, b.Poll(func(_ Channel, payload []byte) { got = append(got, string(payload)) }))
		wantMessages(t, got, numbers(0, 4))
	})
}
