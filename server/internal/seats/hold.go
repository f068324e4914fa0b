package seats

import (
	"cmp"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/sim"
)

// This file holds seats for players who have yet to come. resume.go holds those of players who have been here.

// ErrNoSeats means that a party does not fit.
var ErrNoSeats = errors.New("the room has no seats for the party")

// Keyless says who may take a held seat without its key, as room.Hold documents it.
type Keyless struct {
	Address   string
	AnyTicket bool
}

// SetAddress notes where a connection comes from, for [Keyless].
func (c *Conn) SetAddress(address string) { c.admission.address = address }

func (k Keyless) allows(c *Conn) bool {
	return k.Address != "" && k.Address == c.admission.address || k.AnyTicket && c.pass.ID != ""
}

// heldSeat is a seat that waits for one player.
type heldSeat struct {
	keyless Keyless
	key     string
	player  string // the id in its ticket, if that is known
	team    sim.Team
	stays   bool     // on that team: it is one of a party, or the team was asked for
	until   sim.Tick // the last in which it is held
}

// Party is who seats are held for.
type Party struct {
	Players []string // an id for each seat, which may be empty
	Team    sim.Team // or sim.NoTeam, for the table to choose
	UpTo    int      // the most people and held seats with them, or 0 for all that the room takes
	Keyless Keyless
}

// Hold keeps a seat for each of a party, or none at all. A seat that was held for one of its ids is given up for the new one.
func (t *Table) Hold(party Party, length time.Duration) (keys []string, _ sim.Team, _ error) {
	players := party.Players
	before := t.held
	t.held = slices.DeleteFunc(slices.Clone(before), func(h heldSeat) bool { return h.player != "" && slices.Contains(players, h.player) })
	stays := len(players) > 1 || party.Team != sim.NoTeam
	team := cmp.Or(party.Team, t.smallestTeam(false, sim.Nobody))
	if !t.partyFits(len(players), team, cmp.Or(party.UpTo, t.places())) {
		t.held = before
		return nil, sim.NoTeam, ErrNoSeats
	}
	until := t.match.Now() + t.match.Rate().Ticks(length)
	for _, player := range players {
		t.tokens++
		sum := sha256.Sum256(fmt.Appendf(nil, "hold %d %x", t.tokens, t.cfg.Secret))
		key := fmt.Sprintf("%x", sum[:16])
		t.held = append(t.held, heldSeat{keyless: party.Keyless, key: key, player: player, team: team, stays: stays, until: until})
		keys = append(keys, key)
	}
	return keys, team, nil
}

func (t *Table) partyFits(size int, team sim.Team, upTo int) bool {
	n := t.count()
	if size > t.FreeSeats() || n.people+n.held+size > upTo {
		return false
	}
	teamSize := t.TeamShare(upTo)
	return team == sim.NoTeam || teamSize == 0 || t.countTeam(team, sim.Nobody).people+size <= teamSize
}

// TeamShare returns up to how many people seats are held on a team, of so many in the room. It is 0 without teams.
func (t *Table) TeamShare(people int) int {
	count := t.cfg.Policy.Teams().Count
	if count == 0 {
		return 0
	}
	return (min(people, t.places()) + count - 1) / count
}

// Release gives up the held seats that have these keys.
func (t *Table) Release(keys []string) {
	t.held = slices.DeleteFunc(t.held, func(h heldSeat) bool { return slices.Contains(keys, h.key) })
}

// Holds reports whether a seat is still held for a key.
func (t *Table) Holds(key string) bool {
	return slices.ContainsFunc(t.held, func(h heldSeat) bool { return h.key == key })
}

// HeldSeats returns how many seats wait for a player.
func (t *Table) HeldSeats() int {
	n := len(t.held)
	for _, c := range t.conns {
		if c.admission.promised && !c.closed && c.seat == nil {
			n++
		}
	}
	return n
}

// HeldOn returns how many seats are held on a team.
func (t *Table) HeldOn(team sim.Team) (n int) {
	for i := range t.held {
		if t.held[i].team == team {
			n++
		}
	}
	return n
}

// heldFor returns the index of the seat that is held for a connection, or -1.
func (t *Table) heldFor(c *Conn) int {
	if c.pass.Bot || c.spectates() {
		return -1
	}
	byID := slices.IndexFunc(t.held, func(h heldSeat) bool { return h.player != "" && h.player == c.pass.ID })
	if byID >= 0 {
		return byID
	}
	byKey := slices.IndexFunc(t.held, func(h heldSeat) bool {
		anothers := h.player != "" && c.pass.ID != ""
		return !anothers && subtle.ConstantTimeCompare([]byte(h.key), []byte(c.admission.wish.Key)) == 1
	})
	if byKey >= 0 || c.seat != nil { // one that has got its old seat back leaves a neighbour's alone
		return byKey
	}
	return slices.IndexFunc(t.held, func(h heldSeat) bool { return h.keyless.allows(c) })
}

// takeHeld removes and returns the seat that is held for a connection. Without one it returns the zero value.
func (t *Table) takeHeld(c *Conn) heldSeat {
	i := t.heldFor(c)
	if i < 0 {
		return heldSeat{}
	}
	taken := t.held[i]
	t.held = slices.Delete(t.held, i, i+1)
	return taken
}

func (t *Table) expireHeld() {
	t.held = slices.DeleteFunc(t.held, func(h heldSeat) bool { return t.match.Now() > h.until })
}
