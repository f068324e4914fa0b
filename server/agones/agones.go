// Package agones makes a server a member of an Agones fleet, through the REST API
// of the sidecar in its pod. docs/fleet.md is the manual.
package agones

import (
	"context"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/logqueue"
)

// Server is what a fleet needs of a *server.Server.
type Server interface {
	Status() server.Status
	Advertise(hostPort string) error
	Drain()
}

// Config says how to reach the sidecar.
type Config struct {
	// Port is the sidecar's on loopback: the value of AGONES_SDK_HTTP_PORT.
	Port uint16
	// KeepAddress leaves the advertised address alone. Otherwise it becomes the
	// node's address and the port that Agones chose.
	KeepAddress bool
	Log         zerolog.Logger
}

// Join keeps Agones and srv in step, and returns at once: the sidecar need not be
// up yet, and nothing that it does or fails to do holds up a match. Call leave
// after Serve has returned, and not before, since a draining server must still
// report its health. It asks Agones to delete the pod, and takes at most 3 s.
func Join(srv Server, cfg Config) (leave func()) {
	return join(srv, cfg, time.Second, 3*time.Second)
}

// join talks to the sidecar once a period. timeout bounds each call, and leaving.
func join(srv Server, cfg Config, period, timeout time.Duration) (leave func()) {
	log, queue := logqueue.Wrap(cfg.Log)
	cfg.Log = log
	m := newMember(srv, cfg, timeout)
	ctx, stop := context.WithCancel(context.Background())
	var loops sync.WaitGroup
	start := func(job string, step func(context.Context, time.Time) error) {
		failures := failureLog{log: log.With().Str("job", job).Logger()}
		loops.Go(func() { repeat(ctx, period, step, failures) })
	}
	start("health", m.ping) // in a loop of its own, so that no slow call gets the pod killed
	start("state", m.reconcile)
	return func() {
		defer queue.Flush()
		stop()
		loops.Wait()
		defer m.sidecar.close()
		m.requestShutdown(period/4, timeout)
	}
}

// requestShutdown asks Agones to delete the pod, again and again until that works or the time is up.
func (m *member) requestShutdown(retryAfter, timeout time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	for {
		err := m.sidecar.post(ctx, "/shutdown")
		if err == nil {
			return
		}
		if !sleep(ctx, retryAfter) {
			m.Log.Warn().Err(err).Msg("could not tell Agones to shut down")
			return
		}
	}
}

func repeat(ctx context.Context, period time.Duration, step func(context.Context, time.Time) error, failures failureLog) {
	for {
		err := step(ctx, time.Now())
		if ctx.Err() == nil {
			failures.record(time.Now(), err)
		}
		if !sleep(ctx, period) {
			return
		}
	}
}

// sleep reports whether d passed before ctx ended.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
