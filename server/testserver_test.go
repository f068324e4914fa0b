package server_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/shaper"
)

const (
	adminToken   = "7f3c9a1e5b8d42f6a0c4e7b2d9f15836"
	infantryFile = "../docs/examples/infantry.toml"
	// frame is how often test clients act: the dialect's 20 poses a second.
	frame = 50 * time.Millisecond
	// roundTrip is under the ping gate of every built-in game.
	roundTrip = 60 * time.Millisecond
)

// A testServer is a server whose UDP and TCP are both in memory, so that it runs in a
// synctest bubble. Tests reach it as an operator and a browser do.
type testServer struct {
	*server.Server
	t       *testing.T
	stop    func()
	served  <-chan struct{} // closed once Serve has returned
	scheme  string
	udp     net.Addr
	network transport.Network
	tcp     *pipeListener
	web     *http.Client
	log     logBuffer
}

// newTestServer serves a game in the room "main".
func newTestServer(t *testing.T, gameName string) *testServer {
	t.Helper()
	return newTestServerOf(t, server.Config{Rooms: map[string]room.Config{"main": load(t, gameName)}, AdminToken: adminToken})
}

// newTestServerOf serves on a UDP socket that may be wrapped.
func newTestServerOf(t *testing.T, cfg server.Config, wrappers ...func(net.PacketConn) net.PacketConn) *testServer {
	t.Helper()
	s := &testServer{t: t, scheme: "http"}
	tcp := &pipeListener{conns: make(chan net.Conn), closed: make(chan struct{})}
	s.tcp = tcp
	s.web = &http.Client{Transport: &http.Transport{DialContext: tcp.dial, DisableKeepAlives: true}}
	cfg.Log = zerolog.New(&s.log).Level(zerolog.DebugLevel)
	t.Cleanup(func() { time.Sleep(time.Second) }) // net/http lingers on a connection whose body it refused
	socket := s.network.Listen()
	for _, wrap := range wrappers {
		socket = wrap(socket)
	}
	s.udp = socket.LocalAddr()
	s.Server, s.stop, s.served = serveUntil(t, cfg, server.Sockets{UDP: socket, TCP: tcp})
	return s
}

func load(t *testing.T, gameName string) room.Config {
	t.Helper()
	cfg, err := game.Load(game.Options{Game: gameName})
	check(t, err)
	return cfg
}

// request makes a call such as "GET /rooms", with an Authorization header unless that is empty.
func (s *testServer) request(route, authorization, body string) (status int, header http.Header, answer string) {
	s.t.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.scheme+"://127.0.0.1"+path, strings.NewReader(body))
	check(s.t, err)
	if authorization != "" {
		request.Header.Set("Authorization", authorization)
	}
	response, err := s.web.Do(request)
	check(s.t, err)
	text, err := io.ReadAll(response.Body)
	check(s.t, err)
	check(s.t, response.Body.Close())
	return response.StatusCode, response.Header, strings.TrimSpace(string(text))
}

// call makes an operator's request that must succeed.
func (s *testServer) call(route, body string) (answer object) {
	s.t.Helper()
	status, _, text := s.request(route, "Bearer "+adminToken, body)
	if err := json.Unmarshal([]byte(text), &answer); status != http.StatusOK || err != nil {
		s.t.Fatalf("%s %s answered %d %s", route, body, status, text)
	}
	return answer
}

// wantRefused makes an operator's request that must fail with a status and some words.
func (s *testServer) wantRefused(route, body string, want int, words string) {
	s.t.Helper()
	if status, _, text := s.request(route, "Bearer "+adminToken, body); status != want || !strings.Contains(text, words) {
		s.t.Errorf("%s %.60s answered %d %q, want %d and %q", route, body, status, text, want, words)
	}
}

func (s *testServer) setJudge(judge string) {
	s.t.Helper()
	if answer := s.call("PUT /admin/rooms/main/judge", `{"judge":"`+judge+`"}`); answer["judge"] != judge {
		s.t.Fatalf("a switch to %s answered %v", judge, answer)
	}
}

func (s *testServer) report() object {
	s.t.Helper()
	return s.call("GET /admin/rooms/main/shadow", "")
}

// join connects a client to the room "main", which it finds by its descriptor.
func (s *testServer) join(id, name string) *rawClient {
	s.t.Helper()
	descriptor := s.call("GET /rooms/main", "")
	c := dialRaw(s.t, shaper.Shape(s.network.Listen(), link.Conditions{RTT: roundTrip}), descriptor)
	c.hello(id, name, descriptor["gm"])
	until(s.t, id+" has a team", func() bool { return c.last("team") != nil })
	return c
}

// until tries something once a frame. It fails the test after five minutes.
func until(t *testing.T, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(frame) {
		if time.Since(start) > 5*time.Minute {
			t.Fatalf("it never happens that %s", what)
		}
	}
}

// A logBuffer keeps a server's log.
type logBuffer struct {
	mu    sync.Mutex
	lines [][]byte
}

func (l *logBuffer) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lines = append(l.lines, bytes.Clone(line))
	return len(line), nil
}

func (l *logBuffer) all() [][]byte {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.lines)
}

// logged returns the log's entries that have a message.
func (s *testServer) logged(message string) (entries []object) {
	s.t.Helper()
	synctest.Wait() // for the log's queue
	for _, line := range s.log.all() {
		var entry object
		check(s.t, json.Unmarshal(line, &entry))
		if entry["message"] == message {
			entries = append(entries, entry)
		}
	}
	return entries
}

// A pipeListener accepts connections in memory.
type pipeListener struct {
	conns  chan net.Conn
	closed chan struct{}
	once   sync.Once
}

func (l *pipeListener) dial(context.Context, string, string) (net.Conn, error) {
	near, far := net.Pipe()
	select {
	case l.conns <- far:
		return near, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) Close() error {
	l.once.Do(func() { close(l.closed) })
	return nil
}

func (l *pipeListener) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)} }
