package server_test

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync/atomic"

	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/link"
)

// A remote is a machine that reaches a test server's TCP side from an address of its own. With
// headers, it is a proxy that adds those.
type remote struct {
	server  *testServer
	socket  *pipeListener
	ip      string
	headers []string // each is "Name: value"
}

func (s *testServer) from(ip string, headers ...string) remote {
	return remote{server: s, socket: s.tcp, ip: ip, headers: headers}
}

var lastPort atomic.Uint32

type addressedConn struct {
	net.Conn
	peer net.Addr
}

func (c addressedConn) RemoteAddr() net.Addr { return c.peer }

// headerConn adds headers to each request that is written to it.
type headerConn struct {
	net.Conn
	headers []string
}

func (c headerConn) Write(p []byte) (int, error) {
	const firstLineEnd = " HTTP/1.1\r\n"
	added := firstLineEnd
	for _, header := range c.headers {
		added += header + "\r\n"
	}
	_, err := c.Conn.Write(bytes.Replace(p, []byte(firstLineEnd), []byte(added), 1))
	return len(p), err
}

func (r remote) dial(context.Context, string, string) (net.Conn, error) {
	near, far := net.Pipe()
	peer := netip.AddrPortFrom(netip.MustParseAddr(r.ip), uint16(lastPort.Add(1)))
	r.socket.conns <- addressedConn{far, net.TCPAddrFromAddrPort(peer)}
	return headerConn{near, r.headers}, nil
}

// get makes a request on a new connection, with a token unless that is empty.
func (r remote) get(path, token string) (status int, body string) {
	r.server.t.Helper()
	web := r.server.web.Transport.(*http.Transport).Clone()
	web.DialContext = r.dial
	return r.getBy(web, r.server.scheme+"://127.0.0.1"+path, token)
}

func (r remote) getBy(web *http.Transport, url, token string) (status int, body string) {
	t := r.server.t
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	check(t, err)
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := web.RoundTrip(request)
	check(t, err)
	text, err := io.ReadAll(response.Body)
	check(t, err)
	check(t, response.Body.Close())
	return response.StatusCode, strings.TrimSpace(string(text))
}

func (r remote) want(status int, path, token string) {
	r.server.t.Helper()
	if got, body := r.get(path, token); got != status {
		r.server.t.Errorf("%s from %s with %q answered %d %.100s, want %d", path, r.ip, r.headers, got, body, status)
	}
}

func (r remote) openWebSocket() (transport.Session, error) {
	t := r.server.t
	// The link also buffers: on a bare pipe, two ends that answer pings at once block each other.
	session, err := transport.Dial(t.Context(), "ws://127.0.0.1/play/main", transport.DialConfig{DialTCP: r.dial, Link: link.Conditions{RTT: roundTrip}})
	if err == nil {
		t.Cleanup(func() {
			session.Close()
			<-session.Done()
		})
	}
	return session, err
}

// join says hello over WebSocket, and waits for the answer.
func (r remote) join() *binaryClient {
	t := r.server.t
	t.Helper()
	session, err := r.openWebSocket()
	check(t, err)
	v := &binaryClient{Session: sayHello(t, session, "Ada")}
	until(t, "hello is answered", func() bool { return v.outcome() != "" })
	return v
}
