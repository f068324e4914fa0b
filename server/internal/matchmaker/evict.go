package matchmaker

import (
	"slices"
	"time"

	"github.com/hindsight/hindsight/server/internal/host"
	"github.com/hindsight/hindsight/server/room"
)

// This file is for a server with no seat or room left. Quotas alone cannot keep many addresses from
// holding every seat, so a caller that has had more than its share gives way to one that has not.

// evictable returns the holds in a room that must give way to a party, and their seats. One of which
// any seat has been taken never does, since that would split its party.
func (m *Matchmaker) evictable(state *roomState, p *party) (holds []*hold, seats int) {
	now := time.Now()
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, h := range state.holds {
		if len(h.keys) == h.party && h.source.givesWayTo(p.source, now) {
			holds = append(holds, h)
			seats += h.party
		}
	}
	return holds, seats
}

func (m *Matchmaker) evict(state *roomState, r *room.Room, h *hold) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.release(state, r, h, "evicted")
}

// holdByEviction runs on the room's goroutine. It evicts the oldest holds until the party fits.
func (m *Matchmaker) holdByEviction(state *roomState, r *room.Room, p *party) (Placement, error) {
	m.update(state, r)
	holds, seats := m.evictable(state, p)
	people := r.Players().Without(r.Bots()).Len()
	if min(r.FreeSeats(), r.MatchSize()-people-r.HeldSeats())+seats < p.hold.Seats {
		return Placement{}, errNoSpace
	}
	for _, h := range holds {
		m.evict(state, r, h)
		placed, err := m.hold(state, r, p)
		if err == nil {
			return placed, nil
		}
	}
	return Placement{}, errNoSpace
}

// evictRoom closes a room of any game that has nothing but holds that must give way, and reports whether there was one.
func (m *Matchmaker) evictRoom(p *party) bool {
	for _, state := range m.ownRooms() {
		if holds, _ := m.evictable(state, p); len(holds) == 0 {
			continue
		}
		closing := false
		returned := m.call(state, func(c host.Control) {
			r := c.Room()
			m.update(state, r)
			holds, seats := m.evictable(state, p)
			if seats < r.HeldSeats() || c.HasPeople() {
				return
			}
			for _, h := range holds {
				m.evict(state, r, h)
			}
			closing = c.CloseIfVacant()
		})
		if returned && closing {
			state.host.Close() // which waits for it
			return true
		}
	}
	return false
}

// ownRooms returns those that the matchmaker has opened and that answer, the oldest first.
func (m *Matchmaker) ownRooms() (states []*roomState) {
	now := time.Now()
	m.mu.Lock()
	defer m.mu.Unlock()
	for h, state := range m.rooms {
		if !h.Permanent() && !now.Before(state.passOverUntil) {
			states = append(states, state)
		}
	}
	slices.SortFunc(states, func(a, b *roomState) int { return a.since.Compare(b.since) })
	return states
}
