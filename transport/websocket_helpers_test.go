package transport

import (
	"context"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/shaper"
)

// A wsRig is a rig behind an HTTP server with short timeouts, whose connections are in memory.
type wsRig struct {
	*rig
	conns  chan net.Conn
	closed chan struct{}
	// readCost is how long the server's peers take to read one byte.
	readCost atomic.Int64
}

func newWSRig(t testing.TB) *wsRig {
	r := &wsRig{rig: newRig(t), conns: make(chan net.Conn), closed: make(chan struct{})}
	web := &http.Server{Handler: r.listener, ReadTimeout: time.Second, WriteTimeout: time.Second}
	go func() { _ = web.Serve(r) }()
	t.Cleanup(func() {
		must(t, web.Close())
		time.Sleep(2 * closeGrace) // for bytes in flight
	})
	return r
}

func (r *wsRig) Accept() (net.Conn, error) {
	select {
	case conn := <-r.conns:
		return conn, nil
	case <-r.closed:
		return nil, net.ErrClosed
	}
}

func (r *wsRig) Close() error {
	close(r.closed)
	return nil
}

func (r *wsRig) Addr() net.Addr { return r.addr }

// dialTCP returns a connection with a buffer each way, as a kernel has.
func (r *wsRig) dialTCP(context.Context, string, string) (net.Conn, error) {
	near, far := net.Pipe()
	r.conns <- far
	buffered := shaper.NewStream(near)
	buffered.Set(link.Conditions{RTT: time.Nanosecond})
	return slowReader{buffered, &r.readCost}, nil
}

type slowReader struct {
	net.Conn
	cost *atomic.Int64
}

func (r slowReader) Read(b []byte) (int, error) {
	n, err := r.Conn.Read(b)
	time.Sleep(time.Duration(int64(n) * r.cost.Load()))
	return n, err
}

func (r *wsRig) connect(c link.Conditions) (client, server Session) {
	r.t.Helper()
	client, err := Dial(r.t.Context(), "ws://game.test/play", DialConfig{DialTCP: r.dialTCP, Link: c})
	must(r.t, err)
	r.t.Cleanup(func() {
		client.Close()
		<-client.Done()
	})
	return client, <-r.accepted
}

// bare connects as a browser does, and reads nothing.
func (r *wsRig) bare(path, origin string) (status int, _ *websocket.Conn) {
	r.t.Helper()
	conn, response, err := websocket.Dial(r.t.Context(), "ws://game.test"+path, &websocket.DialOptions{ //nolint:bodyclose // Dial sees to it
		HTTPClient: &http.Client{Transport: &http.Transport{DialContext: r.dialTCP, DisableKeepAlives: true}},
		HTTPHeader: http.Header{"Origin": {origin}},
	})
	if response == nil {
		r.t.Fatal(err)
		return 0, nil
	}
	if conn != nil {
		r.t.Cleanup(func() { _ = conn.CloseNow() })
	}
	return response.StatusCode, conn
}

func wantLost(t testing.TB, s Session) {
	t.Helper()
	if _, err := pollFor(s, time.Second); err == nil || !strings.Contains(err.Error(), "connection lost") {
		t.Errorf("got error %v, want a lost connection", err)
	}
}
