package matchmaker

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/hindsight/hindsight/server/internal/host"
	"github.com/hindsight/hindsight/server/room"
)

// This file chooses a party's room. All of it runs within one request's turn.

const (
	// answerTime is how long a request waits for a room that is in a tick. Others then pass that room over
	// for passOverTime, by the end of which it has recovered or counts as stuck.
	answerTime   = time.Second
	passOverTime = 5 * time.Second
	// firstAnswerTime is the wait for a new room, which may be slow to start and has no substitute.
	firstAnswerTime = 10 * time.Second
	// reopenTime is for how long a game gets no new room after one has failed. Rules that loop
	// for seconds in each would otherwise cost a core, and hold up the requests for every game.
	reopenTime = 15 * time.Second

	// Strangers leave one room in reservedShare to the operator, and at least one.
	reservedShare = 8
	// One address may have opened one room in openedShare that it has not filled, and at least minOpened.
	openedShare = 16
	minOpened   = 2
)

// errNoSpace means that one room does not take a party, though another might.
var errNoSpace = errors.New("no space")

// A holder holds a party's seats in some way, on a room's goroutine.
type holder func(*roomState, *room.Room, *party) (Placement, error)

// place tries the rooms that are open, then a new one, and then the seats of callers that must give way.
func (m *Matchmaker) place(p *party) (Placement, error) {
	candidates := m.candidates(p)
	placed, err := m.tryEach(candidates, p, m.holdIfAdmitted)
	if !errors.Is(err, errNoSpace) {
		return placed, err
	}
	if !p.mayOpen {
		return Placement{}, refuse(Full, busyRetry, "no open room of %q has space", p.game.Game.Name)
	}
	if m.roomsLeft(p) > 0 {
		return m.open(p)
	}
	// With no room left, one that refused an early candidate is better than none: the player may be let in, or is told why not.
	placed, err = m.tryEach(m.passedOver(p), p, m.hold)
	if errors.Is(err, errNoSpace) {
		placed, err = m.tryEach(candidates, p, m.holdByEviction)
	}
	if !errors.Is(err, errNoSpace) {
		return placed, err
	}
	if m.roomsLeft(p) == 0 && m.evictRoom(p) {
		return m.open(p)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	p.source.foundFull(time.Now())
	return Placement{}, p.serverFull()
}

func (p *party) serverFull() error {
	return refuse(Full, busyRetry, "the server is full: no room of %q has space, and it opens no more", p.game.Game.Name)
}

// candidates returns the rooms of a party's game that are on offer, the fullest first, so that matches start and spare
// rooms empty. They are the permanent ones and the matchmaker's own: one that the operator has opened is private.
func (m *Matchmaker) candidates(p *party) []*roomState {
	type candidate struct {
		state *roomState
		taken int
	}
	var found []candidate
	hosts := m.cfg.Rooms.List()
	now := time.Now()
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, h := range hosts {
		if h.Config().Game.Name != p.game.Game.Name || h.Stuck() || h.Overloaded() {
			continue
		}
		state := m.rooms[h]
		if state == nil && h.Permanent() {
			state = m.follow(h)
		}
		if state != nil && !now.Before(state.passOverUntil) {
			found = append(found, candidate{state, h.People() + state.heldSeats()})
		}
	}
	slices.SortStableFunc(found, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.taken, a.taken), a.state.since.Compare(b.state.since))
	})
	states := make([]*roomState, len(found))
	for i, c := range found {
		states[i] = c.state
	}
	return states
}

// call runs f on a room's goroutine, and reports whether it has returned. If not, it may still be running.
func (m *Matchmaker) call(state *roomState, f func(host.Control)) bool {
	wait := answerTime
	if state.isNew {
		wait = firstAnswerTime
	}
	ctx, cancel := context.WithTimeout(context.Background(), wait)
	defer cancel()
	err := state.host.Command(ctx, f)
	if err != nil {
		m.mu.Lock()
		defer m.mu.Unlock()
		state.passOverUntil = time.Now().Add(passOverTime)
	}
	return err == nil
}

// try has a room hold a party's seats in some way, if it plays the party's game with the party's parameters.
func (m *Matchmaker) try(state *roomState, p *party, hold holder) (Placement, error) {
	var placed Placement
	err := errNoSpace
	returned := m.call(state, func(c host.Control) {
		r := c.Room()
		switch {
		case r.Game().Name != p.game.Game.Name || !maps.Equal(r.OpeningParams(), p.game.Params):
		case p.hold.Seats <= r.LargestParty():
			placed, err = hold(state, r, p)
		case r.Capacity() == p.game.Seats(): // so a new room would do no better
			err = p.tooLarge(r.LargestParty())
		}
	})
	if !returned {
		return Placement{}, errNoSpace
	}
	return placed, err
}

// tryEach returns the answer of the first room that has another than errNoSpace.
func (m *Matchmaker) tryEach(states []*roomState, p *party, hold holder) (Placement, error) {
	for _, state := range states {
		placed, err := m.try(state, p, hold)
		if !errors.Is(err, errNoSpace) {
			return placed, err
		}
	}
	return Placement{}, errNoSpace
}

// roomsLeft returns how many more rooms may be opened for a party. It is negative once the operator has used its reserve.
func (m *Matchmaker) roomsLeft(p *party) int {
	left := m.cfg.MaxRooms - len(slices.DeleteFunc(m.cfg.Rooms.List(), (*host.Host).Permanent))
	if p.source != nil {
		left -= max(m.cfg.MaxRooms/reservedShare, 1)
	}
	return left
}

// open opens a room, and holds a party's seats there. If they cannot be held, the room is vacant, and soon closes.
func (m *Matchmaker) open(p *party) (Placement, error) {
	game := p.game.Game.Name
	if wait := time.Until(m.failedAt[game].Add(reopenTime)); wait > 0 {
		return Placement{}, notOpened(game, wait)
	}
	if err := m.chargeOpening(p.source); err != nil {
		return Placement{}, err
	}
	name, err := m.cfg.OpenRoom(game, p.params)
	if errors.Is(err, host.ErrUnavailable) {
		return Placement{}, cmp.Or(m.checkServer(), p.serverFull())
	}
	if err != nil {
		return Placement{}, m.failedToOpen(game)
	}
	h, err := m.cfg.Rooms.Find(name)
	if err != nil {
		return Placement{}, m.failedToOpen(game)
	}
	m.cfg.Metrics.PlayRoomOpened()

	state := newRoomState(h)
	state.opener = p.source
	state.isNew = true
	placed, err := m.holdInNewRoom(state, p)
	state.isNew = false
	m.mu.Lock()
	defer m.mu.Unlock()
	m.start(state) // only now, or it could be found vacant before its first seats are held
	switch {
	case !errors.Is(err, errNoSpace):
		return placed, err
	case state.passOverUntil.IsZero(): // it has answered, and a reload has changed it meanwhile
		return Placement{}, notOpened(game, time.Second)
	}
	return Placement{}, m.failedToOpen(game)
}

func (m *Matchmaker) failedToOpen(game string) error {
	m.failedAt[game] = time.Now()
	return notOpened(game, reopenTime)
}

func notOpened(game string, retryAfter time.Duration) error {
	return refuse(Unavailable, retryAfter, "a room of %q could not be opened: the server's log says why", game)
}

// chargeOpening returns an error unless a source may have another room opened. Otherwise one
// connection in each room would keep them all open, at no cost in seats.
func (m *Matchmaker) chargeOpening(s source) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, a := range s {
		opened := 0
		for _, state := range m.rooms {
			if !state.filled && slices.Contains(state.opener, a) {
				opened++
			}
		}
		if a.factor > 0 && opened >= a.factor*max(m.cfg.MaxRooms/openedShare, minOpened) {
			return refuse(Limited, time.Second, "this address has had too many rooms opened that it has not filled")
		}
	}
	return s.spend(time.Now(), openingCost)
}
