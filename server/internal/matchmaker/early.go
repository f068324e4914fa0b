package matchmaker

import (
	"errors"
	"slices"

	"github.com/hindsight/hindsight/server/room"
)

// This file keeps players from a room whose rules would refuse them, as in the middle of a round. Such a room tends
// to be the fullest, and would get every request. Rules are asked about a candidate of whom nothing is known, so that
// no caller can have a room passed over. Some refuse that for its lack of a name or an id, which a new room shows.

// holdIfAdmitted passes over a room whose rules take nobody now.
func (m *Matchmaker) holdIfAdmitted(state *roomState, r *room.Room, p *party) (Placement, error) {
	if r.FreeSeats() < p.hold.Seats { // so it fits only in seats that are held for its players already
		return m.hold(state, r, p)
	}
	admitted := admitsEarly(r)
	m.mu.Lock()
	state.refusesEarly = state.refusesEarly && !admitted
	passOver := !admitted && !state.refusesEarly
	if passOver {
		p.refusing = append(p.refusing, state)
	}
	m.mu.Unlock()
	if passOver {
		return Placement{}, errNoSpace
	}
	return m.hold(state, r, p)
}

// holdInNewRoom holds a party's seats in a room that has just opened. If that refuses an early
// candidate too, then the rooms that were passed over are as good, and come first.
func (m *Matchmaker) holdInNewRoom(state *roomState, p *party) (Placement, error) {
	placed, err := m.try(state, p, m.holdIfAdmitted)
	if !errors.Is(err, errNoSpace) {
		return placed, err
	}
	refusing := m.passedOver(p)
	if !slices.Contains(refusing, state) { // it has failed for another reason
		return Placement{}, errNoSpace
	}
	m.mu.Lock()
	for _, each := range refusing {
		each.refusesEarly = true
	}
	m.mu.Unlock()
	return m.tryEach(refusing, p, m.hold)
}

func (m *Matchmaker) passedOver(p *party) []*roomState {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(p.refusing)
}

func admitsEarly(r *room.Room) bool { return r.Admits(room.Candidate{Held: true, Early: true}) }
