package matchmaker

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hindsight/hindsight/server/internal/host"
	"github.com/hindsight/hindsight/server/room"
)

// This file follows held seats until they are taken up or lapse, and closes the rooms that nobody is left in.

const (
	// checkEvery is how often a room is looked at, while it holds seats or is the matchmaker's own.
	checkEvery = 250 * time.Millisecond
	// holdSlack is how much longer a room is asked to hold seats than the matchmaker lets it.
	// So a seat that is no longer held has been taken, and never has timed out.
	holdSlack = 10 * time.Second
)

// roomState is what the matchmaker knows of a room that is on offer. Its holds change only on that room's goroutine, while that runs.
type roomState struct {
	host          *host.Host
	since         time.Time
	holds         []*hold       // oldest first
	held          chan struct{} // says that there is a new one
	opener        source        // for whom it was opened, until anybody else has taken a seat
	filled        bool          // people have more than half of its seats
	passOverUntil time.Time
	isNew         bool      // it has yet to answer the request that it was opened for
	lastPlayed    time.Time // when a person was last seen to play there; the room's goroutine owns it
	// refusesEarly says that its rules refuse an early candidate even in a new room, so that doing so means nothing.
	refusesEarly bool
}

// A hold is the seats of one request that have yet to be taken.
type hold struct {
	source  source
	keys    []string
	party   int // how many there were at first
	expires time.Time
}

func newRoomState(h *host.Host) *roomState {
	return &roomState{host: h, since: time.Now(), held: make(chan struct{}, 1)}
}

func (s *roomState) heldSeats() (seats int) {
	for _, h := range s.holds {
		seats += len(h.keys)
	}
	return seats
}

// follow puts a room on offer. The caller has m.mu.
func (m *Matchmaker) follow(h *host.Host) *roomState {
	state := newRoomState(h)
	m.start(state)
	return state
}

// start is follow for a room whose state has been made.
func (m *Matchmaker) start(state *roomState) {
	m.rooms[state.host] = state
	go m.watch(state)
}

// hold runs on the room's goroutine. It calls the rules, so it does that without m.mu.
func (m *Matchmaker) hold(state *roomState, r *room.Room, p *party) (Placement, error) {
	wanted := p.hold
	wanted.UpTo = r.MatchSize()
	held, err := r.HoldSeats(wanted)
	if errors.Is(err, room.ErrNoSeats) {
		return Placement{}, errNoSpace
	}
	if err != nil {
		return Placement{}, refuse(Invalid, 0, "%v", err)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	expires := time.Now().Add(m.cfg.HoldTime)
	state.holds = append(state.holds, &hold{source: p.source, keys: slices.Clone(held.Keys), party: len(held.Keys), expires: expires})
	p.source.add(1, len(held.Keys))
	m.cfg.Metrics.SeatsHeld(len(held.Keys))
	select {
	case state.held <- struct{}{}:
	default:
	}
	return Placement{Host: state.host, Team: held.Team, Keys: held.Keys, HoldTime: m.cfg.HoldTime}, nil
}

// watch looks at a room until it closes. A permanent room that holds no seats is left to sleep.
func (m *Matchmaker) watch(state *roomState) {
	defer m.forget(state)
	for {
		var due <-chan time.Time
		wake := state.held
		if m.needsChecks(state) {
			due = time.After(checkEvery)
			wake = nil
		}
		select {
		case <-state.host.Ended():
			return
		case <-wake:
		case <-due:
			err := state.host.Command(context.Background(), func(c host.Control) {
				m.update(state, c.Room())
				state.closeIfVacant(c)
			})
			if err != nil {
				m.dropHolds(state)
			}
		}
	}
}

// closeIfVacant runs on the room's goroutine. Spectators would keep a room and its bots running for
// nobody, so they have it only until they have seen the last person leave.
func (s *roomState) closeIfVacant(c host.Control) {
	if c.HasPeople() {
		s.lastPlayed = time.Now()
		return
	}
	if s.host.Describe().Spectators == 0 || time.Since(s.lastPlayed) > s.host.Config().SpectatorsLateBy()+checkEvery {
		c.CloseIfVacant()
	}
}

func (m *Matchmaker) needsChecks(state *roomState) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(state.holds) > 0 || !state.host.Permanent()
}

// update runs on the room's goroutine. It notes which seats have been taken, and frees those whose time is up.
func (m *Matchmaker) update(state *roomState, r *room.Room) {
	now := time.Now()
	filled := 2*r.Players().Without(r.Bots()).Len() > r.MatchSize()
	m.mu.Lock()
	defer m.mu.Unlock()
	state.filled = filled
	for _, h := range slices.Clone(state.holds) {
		before := len(h.keys)
		h.keys = slices.DeleteFunc(h.keys, func(key string) bool { return !r.HoldsSeat(key) })
		taken := before - len(h.keys)
		h.source.add(0, -taken)
		m.cfg.Metrics.SeatsEnded("taken", taken)
		if taken > 0 && !h.source.sharesAccount(state.opener) {
			state.opener = nil
		}
		if len(h.keys) == 0 || !now.Before(h.expires) {
			m.release(state, r, h, "lapsed")
		}
	}
}

// release ends a hold, and counts against its source any seats that are left. The caller has m.mu, on the room's goroutine.
func (m *Matchmaker) release(state *roomState, r *room.Room, h *hold, outcome string) {
	i := slices.Index(state.holds, h)
	if i < 0 { // the room was stuck meanwhile
		return
	}
	state.holds = slices.Delete(state.holds, i, i+1)
	r.ReleaseSeats(h.keys)
	h.source.add(-1, -len(h.keys))
	m.cfg.Metrics.SeatsEnded(outcome, len(h.keys))
	if len(h.keys) > 0 {
		h.source.lapse(time.Now(), len(h.keys))
	}
}

// dropHolds is for a room that is stuck or has closed, which is no fault of those who asked for its seats.
func (m *Matchmaker) dropHolds(state *roomState) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, h := range state.holds {
		h.source.add(-1, -len(h.keys))
		m.cfg.Metrics.SeatsEnded("lost", len(h.keys))
	}
	state.holds = nil
}

func (m *Matchmaker) forget(state *roomState) {
	m.dropHolds(state)
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.rooms, state.host)
}
