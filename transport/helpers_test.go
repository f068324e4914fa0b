package transport

import (
	"crypto/tls"
	"errors"
	"net"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/webtransport-go"
	"go.uber.org/goleak"

	"github.com/hindsight/hindsight/transport/link"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const tick = time.Second / 64

// badLink is the worst link on which play must feel right.
func badLink(seed uint64) link.Conditions {
	return link.Conditions{RTT: 150 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05, Seed: seed}
}

// A rig is a listener with one route, /play, that allows one origin.
type rig struct {
	t        testing.TB
	network  *Network
	listener *Listener
	addr     net.Addr
	cert     tls.Certificate
	accepted chan Session
}

const allowedOrigin = "https://game.example"

// newRig listens on a network in memory. It must be called in a synctest bubble.
func newRig(t testing.TB) *rig {
	network := new(Network)
	r := newRigOn(t, network.Listen())
	r.network = network
	return r
}

func newRigOn(t testing.TB, socket net.PacketConn) *rig {
	t.Helper()
	cert, err := DevCertificate(time.Now())
	must(t, err)
	r := &rig{t: t, addr: socket.LocalAddr(), cert: cert, accepted: make(chan Session, 8)}
	r.listener, err = Listen(socket, ListenConfig{
		Certificate: func() *tls.Certificate { return &cert },
		AllowOrigin: func(origin string) bool { return origin == allowedOrigin },
		Route: func(path string) (func(Session), bool) {
			return func(s Session) { r.accepted <- s }, path == "/play"
		},
	})
	must(t, err)
	t.Cleanup(func() { must(t, errors.Join(r.listener.Close(), socket.Close())) })
	return r
}

func (r *rig) url(path string) string { return "https://" + r.addr.String() + path }

// connect returns both ends of a new session.
func (r *rig) connect(c link.Conditions) (client, server Session) {
	return r.connectFrom(r.network.Listen(), c)
}

func (r *rig) connectFrom(socket net.PacketConn, c link.Conditions) (client, server Session) {
	r.t.Helper()
	client, err := Dial(r.t.Context(), r.url("/play"), DialConfig{CertHashes: []string{CertHash(r.cert)}, Conn: socket, Link: c})
	must(r.t, err)
	r.t.Cleanup(func() {
		client.Close()
		<-client.Done()
	})
	return client, <-r.accepted
}

// bareConn connects with QUIC alone.
func (r *rig) bareConn() *quic.Conn {
	r.t.Helper()
	transport := newQUICTransport(r.network.Listen())
	r.t.Cleanup(func() { must(r.t, transport.Close()) })
	conn, err := dialQUIC(r.t.Context(), transport, r.url(""), &DialConfig{CertHashes: []string{CertHash(r.cert)}})
	must(r.t, err)
	return conn
}

// bareSession asks for a session as a browser does, and opens no stream.
func (r *rig) bareSession(conn *quic.Conn, origin string) (status int, _ *webtransport.Session) {
	r.t.Helper()
	client, err := new(webtransport.Transport).NewClientConn(conn)
	must(r.t, err)
	response, session, err := client.Dial(r.t.Context(), r.url("/play"), http.Header{"Origin": {origin}}) //nolint:bodyclose // the body is the session
	if response == nil {
		r.t.Fatal(err)
		return 0, nil
	}
	return response.StatusCode, session
}

// bareStream opens a session and writes to its event stream by hand.
func (r *rig) bareStream(data []byte) (*webtransport.Session, *webtransport.Stream, Session) {
	r.t.Helper()
	_, session := r.bareSession(r.bareConn(), allowedOrigin)
	stream, err := session.OpenStream()
	must(r.t, err)
	_, err = stream.Write(data)
	must(r.t, err)
	return session, stream, <-r.accepted
}

// A unpluggableSocket is a socket that can be unplugged.
type unpluggableSocket struct {
	net.PacketConn
	unplugged atomic.Bool
}

func (c *unpluggableSocket) WriteTo(b []byte, addr net.Addr) (int, error) {
	if c.unplugged.Load() {
		return len(b), nil
	}
	return c.PacketConn.WriteTo(b, addr)
}

func (c *unpluggableSocket) ReadFrom(b []byte) (int, net.Addr, error) {
	for {
		n, addr, err := c.PacketConn.ReadFrom(b)
		if err != nil || !c.unplugged.Load() {
			return n, addr, err
		}
	}
}

// received is what polls have delivered, by channel.
type received [2][]string

func (r *received) add(ch Channel, payload []byte) { r[ch] = append(r[ch], string(payload)) }

// pollFor polls s every tick, until it ends or the time is up.
func pollFor(s Session, d time.Duration) (got received, err error) {
	for deadline := time.Now().Add(d); err == nil && time.Now().Before(deadline); {
		time.Sleep(tick)
		err = s.Poll(got.add)
	}
	return got, err
}

func ignore(Channel, []byte) {}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, what string, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Fatalf("%s: got error %v, want %v", what, got, want)
	}
}

func wantDone(t testing.TB, s Session, within time.Duration) {
	t.Helper()
	select {
	case <-s.Done():
	case <-time.After(within):
		t.Fatalf("the session is not released after %v", within)
	}
}
