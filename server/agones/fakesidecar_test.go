package agones

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/hindsight/hindsight/server"
)

// fakeSidecar plays the sidecar on loopback. Like the real one, it answers a change at
// once and stores it later, and refuses a count outside the capacity.
type fakeSidecar struct {
	port uint16

	sync.Mutex
	state, address, ports string // ports is JSON
	deletedAt             int
	annotations, labels   map[string]string
	rooms                 *counter // as stored, or nil if the Fleet declares none
	counterPath           string

	queue       []func() // answered, and not stored yet
	queued      counter  // what the queue adds to rooms
	eager       bool     // store after every call
	allocations int
	calls       map[string]int // by method and path
	// intercept, if set, sees each call first, unlocked, and may answer it.
	intercept func(http.ResponseWriter, *http.Request) (answered bool)
}

func newFakeSidecar(t *testing.T) *fakeSidecar {
	s := &fakeSidecar{
		state: "Scheduled", address: "192.0.2.7", ports: `[{"name":"game-tcp","port":7654},{"name":"game-udp","port":7654}]`,
		annotations: map[string]string{}, labels: map[string]string{}, calls: map[string]int{},
		rooms: &counter{Capacity: 4}, counterPath: "/v1beta1/counters/rooms",
	}
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var fields map[string]string
		if r.Method != http.MethodGet {
			if err := json.NewDecoder(r.Body).Decode(&fields); err != nil {
				http.Error(w, err.Error(), http.StatusBadRequest)
				return
			}
		}
		call := r.Method + " " + r.URL.Path
		s.Lock()
		s.calls[call]++
		intercept := s.intercept
		s.Unlock()
		if intercept == nil || !intercept(w, r) {
			s.with(func() { s.answer(w, call, fields) })
		}
	}))
	t.Cleanup(listener.Close)
	s.port = uint16(listener.Listener.Addr().(*net.TCPAddr).Port)
	return s
}

func (s *fakeSidecar) with(f func()) {
	s.Lock()
	defer s.Unlock()
	f()
}

func (s *fakeSidecar) answer(w http.ResponseWriter, call string, fields map[string]string) {
	body := "{}"
	later := func(f func()) { s.queue = append(s.queue, f) }
	switch call {
	case "POST /health":
	case "POST /ready":
		later(func() { s.state = "Ready" })
	case "POST /allocate":
		later(s.markAllocated)
	case "POST /shutdown":
		later(func() { s.state = "Shutdown" })
	case "PUT /metadata/annotation":
		later(func() { s.annotations["agones.dev/sdk-"+fields["key"]] = fields["value"] })
	case "GET /gameserver":
		body = s.gameServer()
	case "GET " + s.counterPath:
		body = fmt.Sprintf(`{"name":"rooms","count":"%d","capacity":"%d"}`, s.rooms.Count+s.queued.Count, s.rooms.Capacity+s.queued.Capacity)
	case "PATCH " + s.counterPath:
		if !s.updateCounter(fields) {
			http.Error(w, `{"code":11,"message":"out of range"}`, http.StatusBadRequest)
			return
		}
	default:
		http.Error(w, `{"code":5,"message":"Not Found"}`, http.StatusNotFound)
		return
	}
	if s.eager {
		s.store()
	}
	_, _ = fmt.Fprint(w, body)
}

func (s *fakeSidecar) gameServer() string {
	annotations, _ := json.Marshal(s.annotations)
	labels, _ := json.Marshal(s.labels)
	counters := ""
	if s.rooms != nil {
		counters = fmt.Sprintf(`"rooms":{"count":"%d","capacity":"%d"}`, s.rooms.Count, s.rooms.Capacity)
	}
	return fmt.Sprintf(`{"object_meta":{"name":"hindsight-abc","generation":"7","deletion_timestamp":"%d","annotations":%s,"labels":%s},
		"status":{"state":%q,"address":%q,"ports":%s,"players":null,"counters":{%s},"lists":{}}}`,
		s.deletedAt, annotations, labels, s.state, s.address, s.ports, counters)
}

func (s *fakeSidecar) updateCounter(fields map[string]string) (ok bool) {
	if capacity, err := strconv.Atoi(fields["capacity"]); err == nil {
		s.queued.Capacity = capacity - s.rooms.Capacity
		return capacity > 0
	}
	diff, err := strconv.Atoi(fields["countDiff"])
	if count := s.rooms.Count + s.queued.Count + diff; err != nil || count < 0 || count > s.rooms.Capacity+s.queued.Capacity {
		return false
	}
	s.queued.Count += diff
	return true
}

func (s *fakeSidecar) store() {
	for _, change := range s.queue {
		change()
	}
	if s.rooms != nil {
		s.rooms.Capacity += s.queued.Capacity
		s.rooms.Count = min(max(s.rooms.Count+s.queued.Count, 0), s.rooms.Capacity)
	}
	s.restart()
}

// restart forgets what was not stored.
func (s *fakeSidecar) restart() { s.queue, s.queued = nil, counter{} }

func (s *fakeSidecar) markAllocated() {
	s.allocations++
	s.state, s.annotations["agones.dev/last-allocated"] = "Allocated", strconv.Itoa(s.allocations)
}

// allocate does what docs/deploy/allocation.yaml asks for, if it can.
func (s *fakeSidecar) allocate() (ok bool) {
	s.Lock()
	defer s.Unlock()
	if s.state != "Ready" && s.state != "Allocated" || s.rooms != nil && s.rooms.Count >= s.rooms.Capacity {
		return false
	}
	s.markAllocated()
	if s.rooms != nil {
		s.rooms.Count++
	}
	return true
}

func (s *fakeSidecar) called(call string) (n int) {
	s.with(func() { n = s.calls[call] })
	return n
}

// on makes h answer the calls whose method and path start with prefix.
func (s *fakeSidecar) on(prefix string, h http.HandlerFunc) {
	s.with(func() {
		s.intercept = func(w http.ResponseWriter, r *http.Request) bool {
			matches := strings.HasPrefix(r.Method+" "+r.URL.Path, prefix)
			if matches {
				h(w, r)
			}
			return matches
		}
	})
}

func (s *fakeSidecar) stopIntercepting() { s.with(func() { s.intercept = nil }) }

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func stall(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// fakeServer is a server whose status a test sets.
type fakeServer struct {
	sync.Mutex
	status     server.Status
	advertised []string
	refusal    error // of Advertise
}

func newFakeServer() *fakeServer {
	return &fakeServer{status: server.Status{MaxRooms: 4, Healthy: true, CertHashes: []string{"now", "next"}}}
}

func (f *fakeServer) Status() server.Status {
	f.Lock()
	defer f.Unlock()
	return f.status
}

func (f *fakeServer) Advertise(hostPort string) error {
	f.Lock()
	defer f.Unlock()
	f.advertised = append(f.advertised, hostPort)
	return f.refusal
}

func (f *fakeServer) Drain() {
	f.Lock()
	defer f.Unlock()
	f.status.Draining = true
}
