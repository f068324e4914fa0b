package host

import (
	"sync"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// This file makes known outside a room how its seats are taken.

// seating is a room's seats as its descriptor has them.
type seating struct {
	stale bool // somebody has come or gone, or the game has changed; the room's goroutine owns all above mu
	held  int

	mu     sync.Mutex
	counts seatCounts
}

type seatCounts struct{ capacity, players, bots, spectators, free int }

// publishSeatsIfStale ends a tick or a call. Rules can change the size of a team unseen, so it also publishes once a second.
func (h *Host) publishSeatsIfStale() {
	s := &h.seating
	if s.stale || s.held != h.room.HeldSeats() || h.room.Now()%sim.Tick(h.room.Rate()) == 0 {
		h.publishSeats()
	}
}

func (h *Host) publishSeats() {
	r := h.room
	s := &h.seating
	s.stale = false
	s.held = r.HeldSeats()
	counts := seatCounts{capacity: r.Capacity(), free: r.FreeSeats()}
	for id := range r.Everyone().All() {
		if r.IsSpectator(id) {
			counts.spectators++
		} else {
			counts.players++
		}
		if r.IsBot(id) {
			counts.bots++
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.counts = counts
}

// People returns how many of the room's players are not bots.
func (h *Host) People() int {
	s := &h.seating
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.counts.players - s.counts.bots
}

func (s *seating) describe(d *message.Descriptor) {
	s.mu.Lock()
	defer s.mu.Unlock()
	d.MaxPlayers = s.counts.capacity
	d.Players = s.counts.players
	if s.counts.capacity == room.MaxPlayers { // which are all the seats, so the spectators have some of them
		d.Players += s.counts.spectators
	}
	d.Bots = s.counts.bots
	d.Spectators = s.counts.spectators
	d.Free = s.counts.free
}
