package transport

import (
	"bufio"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"

	"github.com/coder/websocket"
)

// ServeHTTP accepts a session over WebSocket, under the same rules of origin and
// route as one over WebTransport. The session then belongs to the listener, and
// outlives the HTTP server and its timeouts.
func (l *Listener) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !l.allowOrigin(r) {
		http.Error(w, ErrOrigin.Error(), http.StatusForbidden)
		return
	}
	accept, ok := l.config.Route(r.URL.Path)
	if !ok {
		http.NotFound(w, r)
		return
	}
	peer := addressOf(r.RemoteAddr)
	leave, ok := l.config.Enter(peer)
	if !ok {
		http.Error(w, ErrConnectionLimit.Error(), http.StatusTooManyRequests)
		return
	}
	if !l.addWorker() {
		leave()
		http.Error(w, "the server is closing", http.StatusServiceUnavailable)
		return
	}
	defer l.workers.Done()
	s := newWSSession()
	taken := &socketHijacker{ResponseWriter: w, broken: s.broken}
	conn, err := websocket.Accept(taken, r, &websocket.AcceptOptions{
		InsecureSkipVerify: true, // the origin is checked
		OnPingReceived:     s.answersPing,
	})
	if err != nil {
		leave()
		return // Accept has answered
	}
	s.attach(conn, taken.socket)
	s.inbox.peer = peer

	// On a goroutine of ours, where net/http cannot swallow a panic in accept.
	l.workers.Go(func() {
		defer close(s.done)
		defer leave()
		stopWatching := context.AfterFunc(l.open, func() { s.end(ErrClosed) })
		defer stopWatching()
		s.run(func() { accept(s) })
	})
}

// A socketHijacker puts a wsSocket beneath whoever takes over its connection.
type socketHijacker struct {
	http.ResponseWriter
	broken chan struct{}
	socket *wsSocket
}

func (h *socketHijacker) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	conn, buffers, err := http.NewResponseController(h.ResponseWriter).Hijack()
	if err != nil {
		return nil, nil, err
	}
	h.socket = newWSSocket(conn, h.broken)
	buffers.Writer.Reset(h.socket) // websocket.Accept does the same for the reader
	return h.socket, buffers, nil
}

func dialWebSocket(ctx context.Context, url string, cfg DialConfig) (Session, error) {
	dial := cfg.DialTCP
	if dial == nil {
		dial = new(net.Dialer).DialContext
	}
	ctx, cancel := context.WithTimeoutCause(ctx, handshakeTimeout+setupTimeout, errors.New("no answer (is the server running?)"))
	defer cancel()
	s := newWSSession()
	dialed := make(chan *wsSocket, 1) // one request makes one connection
	dialShaped := func(_ context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address) // net/http's context would outlive the attempt
		if err != nil {
			return nil, err
		}
		socket := newWSSocket(conn, s.broken)
		socket.Set(cfg.Link)
		dialed <- socket
		return socket, nil
	}
	client := &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			TLSClientConfig:   &tls.Config{RootCAs: cfg.RootCAs},
			DisableKeepAlives: true,
			DialContext:       dialShaped,
		},
	}
	options := &websocket.DialOptions{HTTPClient: client, HTTPHeader: cfg.header(), OnPingReceived: s.answersPing}
	conn, response, err := websocket.Dial(ctx, url, options) //nolint:bodyclose // Dial sees to it
	if err != nil {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		} else if response != nil && response.StatusCode != http.StatusSwitchingProtocols {
			err = statusError(response)
		}
		return nil, fmt.Errorf("dial %s: %w", url, err)
	}
	s.attach(conn, <-dialed)
	s.inbox.client = true
	s.Shape(cfg.Link)
	go func() {
		defer close(s.done)
		s.run(func() {})
	}()
	return s, nil
}
