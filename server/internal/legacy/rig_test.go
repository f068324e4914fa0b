package legacy_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/refusal"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
)

// These tests speak raw JSON to a whole room, and use nothing of package jsonwire.

// Edits to a built-in game file, each a line and what replaces it.
var (
	twoASide   = [2]string{"team_size = 1", "team_size = 2"}
	threeASide = [2]string{"team_size = 1", "team_size = 3"}
	fiveASide  = [2]string{"team_size = 1", "team_size = 5"}
	strictly   = [2]string{"strict = false", "strict = true"}
	byServer   = [2]string{`judge = "client"`, `judge = "server"`}
)

// testRoom is a legacy room and its clients.
type testRoom struct {
	*room.Room
	t        testing.TB
	seats    int
	clients  []*testClient
	verdicts []verdict.Verdict
}

func newTestRoom(t testing.TB, name string, edits ...[2]string) *testRoom {
	t.Helper()
	source, err := game.Source(name)
	if err != nil {
		t.Fatal(err)
	}
	text := string(source)
	path := filepath.Join(t.TempDir(), "game.toml")
	for _, edit := range edits {
		if !strings.Contains(text, edit[0]) {
			t.Fatalf("%s has no %q", name, edit[0])
		}
		text = strings.ReplaceAll(text, edit[0], edit[1])
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	cfg, err := game.Load(game.Options{Game: path})
	if err != nil {
		t.Fatal(err)
	}
	s := &testRoom{t: t, seats: 2 * cfg.Legacy.TeamSize}
	cfg.Hooks.Judged = func(v *verdict.Verdict) {
		s.verdicts = append(s.verdicts, verdict.Verdict{})
		s.verdicts[len(s.verdicts)-1].Set(v)
	}
	s.Room, err = room.New(cfg)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// inPlay returns a full room in the tick that starts its first round, and the first
// two players. Players are a, b, c and so on, in teams 0, 1, 0, and named in capitals.
func inPlay(t testing.TB, name string, edits ...[2]string) (s *testRoom, a, b *testClient) {
	t.Helper()
	s = newTestRoom(t, name, edits...)
	for i := range s.seats {
		s.join(string(rune('a' + i)))
	}
	s.until(s.clients[0], "round")
	s.forget()
	return s, s.clients[0], s.clients[1]
}

func (s *testRoom) connect() *testClient {
	f := &testClient{room: s, ping: 20 * time.Millisecond}
	f.Conn, s.clients = s.Connect(clientPeer{f}), append(s.clients, f)
	return f
}

func (s *testRoom) join(id string) *testClient {
	f := s.connect()
	f.id = id
	f.sendEvent(`{"t":"hello","id":%q,"gm":%q,"name":%q}`, id, s.Game().Name, strings.ToUpper(id))
	return f
}

func (s *testRoom) timeOf(tick sim.Tick) time.Duration { return s.Rate().Duration(tick.Time()) }

// step delivers the pongs that arrive before the next tick, and runs it.
func (s *testRoom) step() {
	next := s.timeOf(s.Now() + 1)
	for _, f := range s.clients {
		for ; len(f.pongs) > 0 && f.pongs[0].arrives <= next; f.pongs = f.pongs[1:] {
			f.Waited(next - f.pongs[0].arrives)
			f.sendEvent(`{"t":"pong","ts":%v}`, f.pongs[0].ts)
		}
	}
	s.Tick()
}

func (s *testRoom) run(d time.Duration) {
	for range s.Rate().Ticks(d) {
		s.step()
	}
}

// until runs until a client has an unread event of a type, and returns how long that took.
func (s *testRoom) until(f *testClient, kind string) time.Duration {
	s.t.Helper()
	start := s.Now()
	for len(f.events.of(kind)) == 0 {
		s.step()
		if s.timeOf(s.Now()-start) > time.Minute {
			s.t.Fatalf("%s got no %s, only %v", f.id, kind, f.events)
		}
	}
	return s.timeOf(s.Now() - start).Round(time.Millisecond)
}

// takes is until, and checks the time to within a tick.
func (s *testRoom) takes(want time.Duration, f *testClient, kind string) {
	s.t.Helper()
	if got := s.until(f, kind); (got - want).Abs() > 17*time.Millisecond {
		s.t.Errorf("%s came after %v, want %v", kind, got, want)
	}
}

// forget marks everything that has been sent as read.
func (s *testRoom) forget() {
	for _, f := range s.clients {
		f.events = nil
		f.datagrams = nil
	}
}

// testClient is a legacy client, which answers pings and keeps everything else.
type testClient struct {
	*room.Conn
	room              *testRoom
	id                string
	ping              time.Duration // with 0 it does not answer
	pongs             []duePong
	events, datagrams objects
	closed            bool
}

type duePong struct {
	ts      any
	arrives time.Duration
}

type clientPeer struct{ *testClient }

func (f clientPeer) SendDatagram(payload []byte) bool {
	if len(payload) > 1000 {
		f.room.t.Errorf("a datagram of %d bytes: %s", len(payload), payload)
	}
	f.datagrams = append(f.datagrams, f.receive(payload))
	return true
}

func (f clientPeer) SendEvent(payload []byte) {
	n := f.receive(payload)
	f.events = append(f.events, n)
	if n["t"] == "ping" && f.ping > 0 {
		f.pongs = append(f.pongs, duePong{n["ts"], f.room.timeOf(f.room.Now()) + f.ping})
	}
}

func (f clientPeer) Close() { f.closed = true }

func (f *testClient) receive(payload []byte) object {
	n := f.room.parse(string(payload))
	if n["sender"] != "host" || f.closed {
		f.room.t.Errorf("%s got %s; closed: %v", f.id, payload, f.closed)
	}
	return n
}

func (f *testClient) sendEvent(format string, args ...any) {
	f.Event(fmt.Appendf(nil, format, args...))
}
func (f *testClient) sendDatagram(format string, args ...any) {
	f.Datagram(fmt.Appendf(nil, format, args...))
}

// at reports a level pose, facing -z, in the fields of both kinds of unit.
func (f *testClient) at(x, y, z float64) {
	f.sendDatagram(`{"t":"upd","p":[%v,%v,%v],"q":[0,0,0,1],"ty":0,"tp":0,"by":0,"sp":0}`, x, y, z)
}

func (f *testClient) die() { f.sendEvent(`{"t":"died","id":%q}`, f.id) }

// hears reads the events, which leaving pings and totals aside must be like those wanted.
func (f *testClient) hears(want ...string) {
	f.room.t.Helper()
	f.room.like(slices.DeleteFunc(f.events, func(n object) bool { return n["t"] == "ping" || n["t"] == "kstat" }), want...)
	f.events = nil
}

// sees runs to the next sync, in which a unit must be like the one wanted.
func (f *testClient) sees(id, want string) {
	f.room.t.Helper()
	for f.datagrams = nil; len(f.datagrams) == 0 && !f.closed; {
		f.room.step()
	}
	f.room.like(slices.DeleteFunc(f.datagrams.units(), func(n object) bool { return n["id"] != id }), want)
}

// refused checks that all the client's refusals so far are those given.
func (f *testClient) refused(reasons ...refusal.Reason) {
	f.room.t.Helper()
	var want refusal.Counts
	for _, why := range reasons {
		want[why]++
	}
	if f.Refusals() != want {
		f.room.t.Errorf("the refusals of %q are %v, want %v", f.id, f.Refusals(), reasons)
	}
}

// object is a JSON object.
type (
	object  map[string]any
	objects []object
)

func (s *testRoom) parse(text string) (n object) {
	s.t.Helper()
	if err := json.Unmarshal([]byte(text), &n); err != nil {
		s.t.Fatalf("%s: %v", text, err)
	}
	return n
}

func (n object) String() string {
	text, _ := json.Marshal(n)
	return string(text)
}

func (all objects) of(kinds ...string) objects {
	return slices.DeleteFunc(slices.Clone(all), func(n object) bool { return !slices.Contains(kinds, n["t"].(string)) })
}

func (all objects) units() (units objects) {
	for _, sync := range all.of("sync") {
		for _, unit := range sync["lst"].([]any) {
			units = append(units, unit.(map[string]any))
		}
	}
	return units
}

// like checks that each object has the fields of the one wanted. A null stands for a field that is absent.
func (s *testRoom) like(got objects, want ...string) {
	s.t.Helper()
	same := len(got) == len(want)
	for i := 0; same && i < len(got); i++ {
		for key, value := range s.parse(want[i]) {
			same = same && reflect.DeepEqual(got[i][key], value)
		}
	}
	if !same {
		s.t.Errorf("\n got %v\nwant %v", got, want)
	}
}
