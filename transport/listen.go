package transport

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	"github.com/quic-go/webtransport-go"

	"github.com/hindsight/hindsight/transport/shaper"
)

const (
	// maxHeaderBytes bounds a request's headers. Larger ones get status 431.
	maxHeaderBytes = 8 << 10
	// closeLinger, plus a round trip, is the time that a client gets to act on
	// the end of its session before we close the connection under it.
	closeLinger = 250 * time.Millisecond
)

// ListenConfig configures [Listen]. Its functions are called concurrently.
type ListenConfig struct {
	// Certificate returns the server's identity, for each handshake. It is required.
	Certificate func() *tls.Certificate

	// PinnedCertificate, if set, takes its place for browsers, and for clients that
	// dial with [DialConfig.CertHashes].
	PinnedCertificate func() *tls.Certificate

	// Enter admits a connection whose address is verified, or refuses it.
	// leave is called when the connection has ended. Nil lets all in.
	Enter func(peer netip.Addr) (leave func(), ok bool)

	// HandshakeRate is how many QUIC handshakes may start in a second from addresses that
	// are not verified. Beyond it each is first sent a Retry, which costs the server no
	// memory and a forged address cannot answer. 0 is no limit.
	HandshakeRate int

	// AllowOrigin says whether pages from an origin may connect; others get
	// status 403. Nil allows none. A request without an Origin header does not
	// come from a browser, and always passes.
	AllowOrigin func(origin string) bool

	// AllowOwnOrigin also allows a page from the very host and port that its
	// request names.
	AllowOwnOrigin bool

	// RefusedOrigin, if set, is told of each request that is refused for its origin.
	RefusedOrigin func(peer netip.Addr, origin string)

	// Route finds the owner for a session at a URL path; without one the client
	// gets status 404. accept is called once the client has opened its event
	// stream, or over WebSocket answered a ping, which it may never do. It must
	// not block. Route is required.
	Route func(path string) (accept func(Session), ok bool)
}

// A Listener accepts WebTransport sessions, one for each QUIC connection. As an
// HTTP handler it accepts WebSocket sessions too.
type Listener struct {
	config    ListenConfig
	shaper    *shaper.Shaper
	transport *quic.Transport
	incoming  *quic.Listener
	server    *webtransport.Server

	open    context.Context // cancelled by Close
	cancel  context.CancelFunc
	closing sync.Mutex // held to cancel, and to add a worker
	workers sync.WaitGroup
}

// Listen serves WebTransport on conn. The caller keeps conn, and closes it after
// the listener.
func Listen(conn net.PacketConn, cfg ListenConfig) (*Listener, error) {
	if cfg.Certificate == nil || cfg.Route == nil {
		return nil, errors.New("listen: a certificate and a route are required")
	}
	shaper, socket := shaper.NewShaper(conn)
	l := &Listener{config: cfg, shaper: shaper, transport: newQUICTransport(socket)}
	l.limitHandshakes()
	l.closing.Lock() // so that the first connection waits until all is set
	defer l.closing.Unlock()
	var err error
	l.incoming, err = l.transport.Listen(&tls.Config{
		GetCertificate: cfg.certificateFor,
		NextProtos:     []string{http3.NextProtoH3},
	}, newQUICConfig(maxClientStreams))
	if err != nil {
		shaper.Close()
		return nil, fmt.Errorf("listen on %s: %w", conn.LocalAddr(), err)
	}
	l.server = &webtransport.Server{
		H3: &http3.Server{
			Handler:        http.HandlerFunc(l.upgrade),
			ConnContext:    l.beginSetup,
			MaxHeaderBytes: maxHeaderBytes,
		},
		// Safari refuses a server that leaves these unset. QUIC's own limits are
		// the ones that bind, so no session ever waits for more of this credit.
		Config: &webtransport.Config{
			MaxIncomingStreams:    maxClientStreams,
			MaxIncomingUniStreams: maxOneWayStreams,
			MaxIncomingData:       1 << 40,
		},
		CheckOrigin: func(*http.Request) bool { return true }, // upgrade has checked
	}
	l.open, l.cancel = context.WithCancel(context.Background())
	l.workers.Go(l.acceptConnections)
	return l, nil
}

// Close stops accepting, closes every session as [Session.Close] does, and
// returns when all are released.
func (l *Listener) Close() error {
	l.closing.Lock()
	l.cancel()
	l.closing.Unlock()
	l.workers.Wait()
	defer l.shaper.Close()
	return errors.Join(l.server.Close(), l.transport.Close())
}

// A setup is a connection on its way to becoming a session.
type setup struct {
	conn *quic.Conn
	// finish spares the connection from being closed for lack of a session. It
	// returns true at most once, and false if it is too late.
	finish func() bool
}

type setupKey struct{}

// beginSetup gives a new connection setupTimeout to become a session, and less
// if the listener closes.
func (l *Listener) beginSetup(ctx context.Context, conn *quic.Conn) context.Context {
	deadline, cancel := context.WithTimeout(l.open, setupTimeout)
	context.AfterFunc(conn.Context(), cancel)
	finish := context.AfterFunc(deadline, func() { closeConn(conn, codeClosed) })
	return context.WithValue(ctx, setupKey{}, setup{conn, finish})
}

func (l *Listener) allowOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	page, err := url.Parse(origin)
	own := err == nil && strings.EqualFold(page.Host, r.Host)
	switch {
	case origin == "": // not a browser
		return true
	case own && l.config.AllowOwnOrigin:
		return true
	case l.config.AllowOrigin != nil && l.config.AllowOrigin(origin):
		return true
	}
	if l.config.RefusedOrigin != nil {
		l.config.RefusedOrigin(addressOf(r.RemoteAddr), origin)
	}
	return false
}

// upgrade answers a request, and starts a session if all is well.
func (l *Listener) upgrade(w http.ResponseWriter, r *http.Request) {
	if !l.allowOrigin(r) {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	accept, ok := l.config.Route(r.URL.Path)
	if !ok {
		w.WriteHeader(http.StatusNotFound)
		return
	}
	session, err := l.server.Upgrade(w, r)
	if err != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	// Waiting for the stream also proves that the client has our answer. Before
	// that, it would drop any datagram.
	setup := r.Context().Value(setupKey{}).(setup)
	stream, err := session.AcceptStream(setup.conn.Context())
	if err != nil || !setup.finish() {
		return
	}
	request := w.(http3.HTTPStreamer).HTTPStream().QUICStream()
	s, err := newWebSession(setup.conn, request.StreamID(), session, stream)
	if err != nil {
		closeConn(setup.conn, codeBroken)
		return
	}
	s.path.shaper = l.shaper
	s.inbox.peer = addressOf(setup.conn.RemoteAddr().String())

	// On a goroutine of ours, where HTTP/3 cannot swallow a panic in accept.
	l.workers.Go(func() {
		defer close(s.done)
		defer s.path.end()
		stopWatching := context.AfterFunc(l.open, func() { s.end(ErrClosed) })
		defer stopWatching()
		accept(s)
		s.run(func() { closeSessionCleanly(setup.conn, request) })
	})
}

// closeSessionCleanly ends a WebTransport session so that a browser sees a clean close.
// webtransport-go's own way also resets the request stream, which browsers
// report as a lost connection.
func closeSessionCleanly(conn *quic.Conn, request *quic.Stream) {
	const closeSession = "\x00\x07" + // an HTTP/3 DATA frame of 7 bytes:
		"\x68\x43\x04" + // a WT_CLOSE_SESSION capsule of 4 bytes:
		"\x00\x00\x00\x00" // error code 0, and no message
	if request.TryWriteAll([]byte(closeSession)) == nil {
		_ = request.Close()
	}
	// Chromium leaves the connection open, so this wait has to end by itself.
	select {
	case <-conn.Context().Done():
	case <-time.After(closeLinger + conn.ConnectionStats().SmoothedRTT):
	}
}
