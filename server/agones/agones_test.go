package agones

import (
	"strings"
	"testing"
	"time"

	"github.com/rs/zerolog"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// await waits until the fake sidecar has had a call n more times.
func await(t *testing.T, s *fakeSidecar, call string, n int) {
	t.Helper()
	n += s.called(call)
	for deadline := time.Now().Add(20 * time.Second); s.called(call) < n; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("no %s", call)
		}
	}
}

func TestALateSidecarSeesAWholeLife(t *testing.T) {
	s := newFakeSidecar(t)
	s.eager = true
	s.on("", hangUp)
	var log strings.Builder
	leave := join(newFakeServer(), Config{Port: s.port, Log: zerolog.New(zerolog.SyncWriter(&log))}, time.Millisecond, time.Minute)
	await(t, s, "POST /health", 10)
	await(t, s, "GET /gameserver", 10)
	s.stopIntercepting()
	await(t, s, "GET /gameserver", 4)
	if !s.allocate() {
		t.Error("the server is not ready")
	}

	s.on("POST /shutdown", hangUp)
	left := make(chan struct{})
	go func() {
		leave()
		close(left)
	}()
	await(t, s, "POST /shutdown", 2)
	s.stopIntercepting()
	<-left
	s.with(func() {
		if s.state != "Shutdown" || strings.Count(log.String(), `"warn"`) != 2 {
			t.Errorf("the state is %s, and the log:\n%s", s.state, &log)
		}
	})
}

func TestHealthGoesOnBesideAStalledCallAndWhileDraining(t *testing.T) {
	s := newFakeSidecar(t)
	srv := newFakeServer()
	s.on("GET /gameserver", stall)
	srv.Drain()
	defer join(srv, Config{Port: s.port}, time.Millisecond, time.Minute)()
	await(t, s, "POST /health", 10)
}

// unreadPipe blocks each write until it is closed.
type unreadPipe chan struct{}

func (p unreadPipe) Write(line []byte) (int, error) {
	<-p
	return len(line), nil
}

func TestHealthGoesOnBesideABlockedLog(t *testing.T) {
	s := newFakeSidecar(t)
	pipe := make(unreadPipe)
	s.on("", hangUp) // which is logged
	defer join(newFakeServer(), Config{Port: s.port, Log: zerolog.New(pipe)}, time.Millisecond, time.Minute)()
	defer close(pipe)
	await(t, s, "POST /health", 10)
	s.stopIntercepting()
}

func TestAnUnhealthyServerSendsNoPing(t *testing.T) {
	p := newPod(t)
	for pings, healthy := range []bool{false, true} {
		p.srv.status.Healthy = healthy
		if err := p.member.ping(t.Context(), p.now); err != nil || p.called("POST /health") != pings {
			t.Errorf("healthy %v: calls %v, error %v", healthy, p.calls, err)
		}
	}
}

func TestLeavingGivesUpOnAStalledSidecar(t *testing.T) {
	s := newFakeSidecar(t)
	s.on("", stall)
	var log strings.Builder
	join(newFakeServer(), Config{Port: s.port, Log: zerolog.New(zerolog.SyncWriter(&log))}, time.Millisecond, 20*time.Millisecond)()
	if !strings.Contains(log.String(), "could not tell Agones to shut down") {
		t.Errorf("the log:\n%s", &log)
	}
}
