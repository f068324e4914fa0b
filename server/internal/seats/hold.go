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

// Hold keeps a seat for each of some players, whose ids may be empty, or none at all. With
// sim.NoTeam it chooses the team. A seat that was held for one of those ids is given up for the new one.
func (t *Table) Hold(players []string, team sim.Team, length time.Duration, keyless Keyless) (keys []string, _ sim.Team, _ error) {
	before := t.held
	t.held = slices.DeleteFunc(slices.Clone(before), func(h heldSeat) bool { return h.player != "" && slices.Contains(players, h.player) })
	stays := len(players) > 1 || team != sim.NoTeam
	team = cmp.Or(team, t.smallestTeam(false, sim.Nobody))
	if !t.partyFits(len(players), team) {
		t.held = before
		return nil, sim.NoTeam, ErrNoSeats
	}
	until := t.match.Now() + t.match.Rate().Ticks(length)
	for _, player := range players {
		t.tokens++
		sum := sha256.Sum256(fmt.Appendf(nil, "hold %d %x", t.tokens, t.cfg.Secret))
		key := fmt.Sprintf("%x", sum[:16])
		t.held = append(t.held, heldSeat{keyless: keyless, key: key, player: player, team: team, stays: stays, until: until})
		keys = append(keys, key)
	}
	return keys, team, nil
}

func (t *Table) partyFits(size int, team sim.Team) bool {
	if size > t.FreeSeats() {
		return false
	}
	teamSize := t.TeamSize()
	return team == sim.NoTeam || teamSize == 0 || t.countTeam(team, sim.Nobody).people+size <= teamSize
}

// TeamSize returns up to how many people seats are held on a team: its share of the capacity. It is 0 without teams.
func (t *Table) TeamSize() int {
	count := t.cfg.Policy.Teams().Count
	if count == 0 {
		return 0
	}
	return (t.places() + count - 1) / count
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
