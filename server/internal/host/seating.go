package host

import (
	"sync"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// This file makes known outside a room how its seats are taken.

// seating is a room's seats and parameters as its descriptor has them.
type seating struct {
	stale    bool // somebody has come or gone; the room's goroutine owns all above mu
	held     int
	replaced bool // the game has changed

	mu     sync.Mutex
	counts seatCounts
	params room.Params // is replaced, and never changed
}

type seatCounts struct{ capacity, players, bots, spectators, free int }

// publishSeatsIfStale ends a tick or a call. Rules can change the size of a team unseen, so it also publishes once a second.
func (h *Host) publishSeatsIfStale() {
	s := &h.seating
	if s.replaced {
		h.publishSeatsAndParams()
	} else if s.stale || s.held != h.room.HeldSeats() || h.room.Now()%sim.Tick(h.room.Rate()) == 0 {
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

// publishSeatsAndParams is for a room that has opened, or has another game.
func (h *Host) publishSeatsAndParams() {
	h.seating.replaced = false
	h.publishSeats()
	params := h.room.OpeningParams()
	h.seating.mu.Lock()
	defer h.seating.mu.Unlock()
	h.seating.params = params
}

func (s *seating) describe(d *message.Descriptor) {
	s.mu.Lock()
	defer s.mu.Unlock()
	d.MaxPlayers = s.counts.capacity
	d.Players = s.counts.players
	d.Bots = s.counts.bots
	d.Spectators = s.counts.spectators
	d.Free = s.counts.free
	d.Params = s.params
}
