package agones

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server"
)

const hashesAnnotation = "agones.dev/sdk-cert-hashes"

// pod is a member and its sidecar on a virtual clock.
type pod struct {
	*testing.T
	*fakeSidecar
	srv    *fakeServer
	member *member
	now    time.Time
}

func newPod(t *testing.T) *pod {
	p := &pod{T: t, fakeSidecar: newFakeSidecar(t), srv: newFakeServer(), now: time.Unix(1e9, 0)}
	p.member = newMember(p.srv, Config{Port: p.port}, time.Minute)
	t.Cleanup(p.member.sidecar.close)
	return p
}

func readyPod(t *testing.T) *pod {
	p := newPod(t)
	p.pass(time.Second, time.Second)
	p.wantState("Ready")
	return p
}

// try reconciles after d, and leaves the changes in the sidecar's queue.
func (p *pod) try(d time.Duration) error {
	p.now = p.now.Add(d)
	return p.member.reconcile(p.Context(), p.now)
}

func (p *pod) step(d time.Duration) {
	p.Helper()
	if err := p.try(d); err != nil {
		p.Fatal(err)
	}
}

// pass steps after each of the waits, and has the sidecar store the changes.
func (p *pod) pass(waits ...time.Duration) {
	p.Helper()
	for _, d := range waits {
		p.step(d)
		p.with(p.store)
	}
}

func (p *pod) mustAllocate() {
	p.Helper()
	if !p.allocate() {
		p.Fatalf("cannot allocate a server that is %s with %+v", p.state, p.rooms)
	}
}

func (p *pod) wantState(want string) {
	p.Helper()
	if p.state != want {
		p.Fatalf("the state is %s, want %s", p.state, want)
	}
}

func (p *pod) wantRooms(count, capacity int) {
	p.Helper()
	if want := (counter{count, capacity}); *p.rooms != want {
		p.Fatalf("the counter is %+v, want %+v", *p.rooms, want)
	}
}

func (p *pod) wantDraining(want bool) {
	p.Helper()
	if p.srv.status.Draining != want {
		p.Fatalf("draining is %v", !want)
	}
}

func TestReadyWaitsUntilTheHashesAreStored(t *testing.T) {
	p := newPod(t)
	p.step(time.Second)
	p.with(p.restart)
	p.pass(time.Second)
	if p.annotations[hashesAnnotation] != "now,next" || p.called("POST /ready") != 0 {
		t.Fatalf("annotations %v after calls %v", p.annotations, p.calls)
	}
	p.pass(time.Second)
	p.wantState("Ready")
}

func TestRotatedHashesArePublishedOnce(t *testing.T) {
	p := readyPod(t)
	p.srv.status.CertHashes = []string{"next", "later"}
	p.pass(time.Second, time.Second, time.Second)
	if p.annotations[hashesAnnotation] != "next,later" || p.called("PUT /metadata/annotation") != 2 {
		t.Errorf("annotations %v after calls %v", p.annotations, p.calls)
	}
}

func TestCertificateFilesNeedNoAnnotation(t *testing.T) {
	p := newPod(t)
	p.srv.status.CertHashes = nil
	p.pass(time.Second)
	p.wantState("Ready")
	if len(p.annotations) != 0 {
		t.Error(p.annotations)
	}
}

func TestAnUnhealthyOrDrainingServerIsNotReady(t *testing.T) {
	for _, status := range []server.Status{{MaxRooms: 4}, {MaxRooms: 4, Healthy: true, Draining: true}} {
		p := newPod(t)
		p.srv.status = status
		p.pass(time.Second, time.Minute)
		p.wantState("Scheduled")
	}
}

func TestReadyIsRepeatedOnlyIfItWasLost(t *testing.T) {
	p := newPod(t)
	p.pass(time.Second)
	p.step(time.Second)
	p.with(p.restart)
	p.pass(readyRetryAfter - time.Second)
	p.wantState("Scheduled")
	p.pass(time.Second)
	p.wantState("Ready")
	p.mustAllocate()
	p.pass(readyRetryAfter, readyRetryAfter)
	p.wantState("Allocated")
}

func TestTheNodesAddressIsAdvertisedOnce(t *testing.T) {
	for _, c := range []struct {
		address, ports string
		keep           bool
		want           []string
	}{
		{"192.0.2.7", `[{"name":"admin","port":1},{"name":"game-tcp","port":7001},{"name":"game-udp","port":7001}]`, false, []string{"192.0.2.7:7001"}},
		{"2001:db8::7", `[{"name":"admin","port":1},{"name":"game","port":7002}]`, false, []string{"[2001:db8::7]:7002"}},
		{"node.example", `[{"name":"default","port":7003}]`, false, []string{"node.example:7003"}},
		{"192.0.2.7", `[{"name":"game","port":7004}]`, true, nil},
		{"", `[{"name":"game","port":7005}]`, false, nil},
		{"192.0.2.7", `[]`, false, nil},
	} {
		p := newPod(t)
		p.address = c.address
		p.ports = c.ports
		p.member.KeepAddress = c.keep
		p.pass(time.Second, time.Second)
		p.wantState("Ready")
		if !slices.Equal(p.srv.advertised, c.want) {
			t.Errorf("%+v advertised %q", c, p.srv.advertised)
		}
	}
}

func TestARefusedAddressIsReportedAndTriedAgain(t *testing.T) {
	p := newPod(t)
	p.srv.refusal = errors.New("no")
	if err := p.try(time.Second); !errors.Is(err, p.srv.refusal) {
		t.Fatal(err)
	}
	p.srv.refusal = nil
	p.pass(time.Second, time.Second)
	if len(p.srv.advertised) != 2 {
		t.Error(p.srv.advertised)
	}
}

func TestAServerInUseAllocatesItself(t *testing.T) {
	for _, use := range []server.Status{{Rooms: 1}, {Players: 1}} {
		p := readyPod(t)
		p.pass(time.Hour)
		p.wantState("Ready")
		p.wantDraining(false)
		p.srv.status.Rooms, p.srv.status.Players = use.Rooms, use.Players
		p.pass(time.Second, time.Hour)
		p.wantState("Allocated")
		p.wantRooms(use.Rooms, 4)
		p.wantDraining(false)
	}
}

func TestAnIdleServerClosesAndThenDrains(t *testing.T) {
	p := readyPod(t)
	p.mustAllocate()
	p.pass(0, holdTime, idleTime-holdTime-time.Second)
	p.wantRooms(0, 4)
	p.step(time.Second)
	p.pass(time.Second)
	p.wantDraining(false)
	if p.allocate() {
		t.Fatal("allocated a server that is about to leave")
	}
	p.pass(time.Second)
	p.wantDraining(true)
}

func TestALastMomentAllocationKeepsAnIdleServer(t *testing.T) {
	p := readyPod(t)
	p.mustAllocate()
	p.pass(0, holdTime)
	p.step(idleTime - holdTime)
	p.mustAllocate()
	p.with(p.store)
	p.pass(time.Second, time.Second)
	p.wantDraining(false)
	p.wantRooms(1, 4)
}

func TestAnIdleServerLeavesThoughItsCounterCannotBeWritten(t *testing.T) {
	p := readyPod(t)
	p.mustAllocate()
	p.pass(0)
	p.on("PATCH", hangUp)
	for _, draining := range []bool{false, true} {
		if p.try(idleTime) == nil {
			t.Error("no error")
		}
		p.wantDraining(draining)
	}
}

func TestPlayDuringAnOutageIsNotIdleness(t *testing.T) {
	p := readyPod(t)
	p.mustAllocate()
	p.pass(0)
	p.on("", hangUp)
	p.srv.status.Players = 1
	if p.try(time.Hour) == nil {
		t.Error("no error")
	}
	p.stopIntercepting()
	p.srv.status.Players = 0
	p.pass(time.Second)
	p.wantDraining(false)
}

func TestAFleetNeedsNoCounter(t *testing.T) {
	p := newPod(t)
	p.rooms = nil
	p.pass(time.Second, time.Second)
	p.mustAllocate()
	p.srv.status.Rooms = 1
	p.pass(time.Hour)
	p.srv.status.Rooms = 0
	p.pass(idleTime - time.Second)
	p.wantDraining(false)
	p.pass(time.Second)
	p.wantDraining(true)
}

func TestAgonesCanEndABusyServer(t *testing.T) {
	for _, end := range []func(*pod){func(p *pod) { p.state = "Shutdown" }, func(p *pod) { p.deletedAt = 1e9 }} {
		p := readyPod(t)
		p.mustAllocate()
		p.srv.status.Players = 3
		end(p)
		p.pass(time.Second)
		p.wantDraining(true)
	}
}

func TestABadAnswerIsAnErrorAndEndsNothing(t *testing.T) {
	answer := func(code int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/elsewhere")
			http.Error(w, body, code)
		}
	}
	for want, h := range map[string]http.HandlerFunc{
		"EOF":               hangUp,
		"500":               answer(http.StatusInternalServerError, strings.Repeat("x", 1e4)),
		"404":               answer(http.StatusNotFound, ""),
		"302":               answer(http.StatusFound, ""),
		"invalid character": answer(http.StatusOK, "<html>"),
		"unexpected end":    answer(http.StatusOK, `{"status":{"state":"Shutdown"}`+strings.Repeat(" ", maxAnswer)+"}"),
	} {
		p := readyPod(t)
		p.mustAllocate()
		p.pass(0)
		p.on("", h)
		if err := p.try(time.Hour); err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 300 {
			t.Errorf("want a short error with %q, got %v", want, err)
		}
		p.wantDraining(false)
	}
}
