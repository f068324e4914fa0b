package transport

import (
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/transport/link"
)

// congested returns a pair whose link is down, and whose server's writer waits for datagrams to leave.
func congested(t *testing.T) (client, server Session, socket *unpluggableSocket) {
	r := newRig(t)
	socket = &unpluggableSocket{PacketConn: r.network.Listen()}
	client, server = r.connectFrom(socket, link.Conditions{RTT: 50 * time.Millisecond})
	time.Sleep(time.Second)
	socket.unplugged.Store(true)
	for range 64 {
		for range 4 {
			if errors.Is(server.Send(Datagram, make([]byte, MaxDatagram)), ErrCongested) {
				return client, server, socket
			}
		}
		time.Sleep(tick)
	}
	t.Fatal("no datagram was refused")
	return nil, nil, nil
}

func TestCloseEndsAWriterThatWaitsForASilentPeer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, server, _ := congested(t)
		server.Close()
		wantDone(t, server, closeGrace+time.Second)
	})
}

func TestLastEventsFollowDatagramsThatWaitedAtClose(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, server, socket := congested(t)
		sendAll(t, server, Event, "goodbye")
		server.Close()
		socket.unplugged.Store(false)
		got, err := pollFor(client, closeGrace)
		wantError(t, "client", err, ErrClosed)
		if !slices.Equal(got[Event], []string{"goodbye"}) {
			t.Errorf("the client got the events %q", got[Event])
		}
	})
}

// HTTP/3 has a peer allow three. One that leaves none for the watch is closed, and not left waiting.
func TestAPeerThatAllowsFewOneWayStreams(t *testing.T) {
	for streams, served := range map[int64]bool{3: true, 1: false} {
		synctest.Test(t, func(t *testing.T) {
			r := newRig(t)
			transport := newQUICTransport(r.network.Listen())
			defer func() { must(t, transport.Close()) }()
			config := newQUICConfig(-1)
			config.MaxIncomingUniStreams = streams
			conn, err := transport.Dial(t.Context(), r.addr, clientTLS("localhost", &DialConfig{CertHashes: []string{CertHash(r.cert)}}), config)
			must(t, err)
			_, session := r.bareSession(conn, "")
			stream, err := session.OpenStream()
			must(t, err)
			_, err = stream.Write(appendFrame(nil, []byte("hello")))
			must(t, err)
			time.Sleep(time.Second)
			if open := conn.Context().Err() == nil; open != served {
				t.Fatalf("with %d streams the connection is open: %v", streams, open)
			}
			if served {
				sendAll(t, <-r.accepted, Datagram, "snapshot")
				if got, err := session.ReceiveDatagram(t.Context()); string(got) != "snapshot" {
					t.Errorf("got %q: %v", got, err)
				}
			}
		})
	}
}
