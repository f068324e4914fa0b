package agones

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hindsight/hindsight/server"
)

const (
	// idleTime is how long an allocated server waits for a room or a player.
	idleTime = 2 * time.Minute
	// readyRetryAfter is how long Ready gets to take effect. Repeating it sooner, on a
	// stale view, could undo the first allocation.
	readyRetryAfter = 10 * time.Second
)

// member is one server's state in its fleet.
//
// The sidecar answers a call before it has stored the change, and forgets the change
// if it restarts. So a member trusts no answer: it compares the GameServer with the
// server again and again, and asks for whatever still differs.
type member struct {
	Config
	srv     Server
	sidecar *sidecar

	// Only reconcile touches these.
	slots      slots
	state      string
	advertised string
	allocation string // the last value of lastAllocated
	busyAt     time.Time
	readyAt    time.Time
}

func newMember(srv Server, cfg Config, timeout time.Duration) *member {
	return &member{Config: cfg, srv: srv, sidecar: newSidecar(cfg.Port, timeout)}
}

func (m *member) ping(ctx context.Context, _ time.Time) error {
	if !m.srv.Status().Healthy {
		return nil
	}
	return m.sidecar.post(ctx, "/health")
}

func (m *member) reconcile(ctx context.Context, now time.Time) error {
	gs, err := m.sidecar.gameServer(ctx)
	status := m.srv.Status()
	if inUse(status) {
		m.busyAt = now // also while the sidecar is away
	}
	if err != nil {
		return err
	}
	m.logState(gs)
	idle := m.idleFor(now, gs)
	if why := reasonToDrain(gs, idle); why != "" && !status.Draining {
		m.Log.Info().Str("reason", why).Msg("leaving the fleet")
		m.srv.Drain()
		status.Draining = true
	}
	retiring := gs.Meta.Labels[retiringLabel] == "true"
	closed := status.Draining || status.Overloaded || idle >= idleTime || retiring
	if err := m.advertise(gs); err != nil { // and nobody is to be sent to a server with no address
		return err
	}
	hashesErr := m.publishHashes(ctx, gs, status)
	stateErr := m.requestNextState(ctx, now, gs, status)
	counterErr := m.countRooms(ctx, now, gs, status, closed)
	return errors.Join(hashesErr, stateErr, counterErr)
}

func (m *member) logState(gs *gameServer) {
	if m.state != gs.Status.State {
		_, counted := gs.Status.Counters[roomCounter]
		m.state = gs.Status.State
		m.Log.Info().Str("gameserver", gs.Meta.Name).Str("state", m.state).Bool("room_counter", counted).Msg("fleet state")
	}
}

// idleFor returns how long the server has been allocated with no room, no player
// and no new allocation.
func (m *member) idleFor(now time.Time, gs *gameServer) time.Duration {
	allocation := gs.Meta.Annotations[lastAllocated]
	if !gs.in("Allocated") || allocation != m.allocation || m.busyAt.IsZero() {
		m.allocation = allocation
		m.busyAt = now
	}
	return now.Sub(m.busyAt)
}

func inUse(status server.Status) bool { return status.Rooms > 0 || status.Players > 0 }

// reasonToDrain returns "" if the server should go on.
func reasonToDrain(gs *gameServer, idle time.Duration) string {
	// An idle server first fills its counter, and leaves once the GameServer shows
	// that. An allocation that got in before shows in the same copy, and ends the
	// idleness. The second limit is for a counter that cannot be written.
	rooms := gs.Status.Counters[roomCounter]
	switch {
	case gs.in("Shutdown") || gs.Meta.DeletedAt != 0:
		return "shut down by Agones"
	case idle >= idleTime && rooms.Count >= rooms.Capacity, idle >= 2*idleTime:
		return "idle"
	}
	return ""
}

func (m *member) advertise(gs *gameServer) error {
	address := gs.hostPort()
	if m.KeepAddress || address == "" || address == m.advertised {
		return nil
	}
	if err := m.srv.Advertise(address); err != nil {
		return fmt.Errorf("advertising %q: %w", address, err)
	}
	m.advertised = address
	m.Log.Info().Str("address", address).Msg("advertising the node's address")
	return nil
}

func joinedHashes(status server.Status) string { return strings.Join(status.CertHashes, ",") }

func hashesPublished(gs *gameServer, status server.Status) bool {
	return gs.Meta.Annotations[sdkPrefix+hashesKey] == joinedHashes(status)
}

func (m *member) publishHashes(ctx context.Context, gs *gameServer, status server.Status) error {
	if hashesPublished(gs, status) {
		return nil
	}
	return m.sidecar.annotate(ctx, hashesKey, joinedHashes(status))
}

// requestNextState asks for the GameServer's next state, if one is due.
func (m *member) requestNextState(ctx context.Context, now time.Time, gs *gameServer, status server.Status) error {
	switch {
	case gs.in("Ready", "Reserved") && inUse(status):
		// A fleet that shrinks or is updated deletes any server that is not allocated.
		return m.sidecar.post(ctx, "/allocate")
	case gs.in("PortAllocation", "Creating", "Starting", "Scheduled"):
		// Waiting to see the hashes puts them in the answer to every allocation.
		fit := status.Healthy && !status.Draining && hashesPublished(gs, status)
		askedLately := now.Before(m.readyAt.Add(readyRetryAfter))
		if !fit || askedLately {
			return nil
		}
		if err := m.sidecar.post(ctx, "/ready"); err != nil {
			return err
		}
		m.readyAt = now
	}
	return nil
}

// countRooms corrects the room counter, if the Fleet declares one.
func (m *member) countRooms(ctx context.Context, now time.Time, gs *gameServer, status server.Status, closed bool) error {
	if _, counted := gs.Status.Counters[roomCounter]; !counted {
		return nil
	}
	have, err := m.sidecar.counter(ctx)
	if err != nil {
		return err
	}
	want := m.slots.want(now, have.Count, status, closed)
	if want.Capacity != have.Capacity {
		if err := m.sidecar.updateCounter(ctx, "capacity", want.Capacity); err != nil {
			return err
		}
		if have.Count > want.Capacity {
			return nil // Agones may cut the count to fit, so read it again first
		}
	}
	if want.Count == have.Count {
		return nil
	}
	// Setting the count would erase an allocation made since it was read.
	return m.sidecar.updateCounter(ctx, "countDiff", want.Count-have.Count)
}
