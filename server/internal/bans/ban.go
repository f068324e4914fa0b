// Package bans holds a server's bans, and keeps them in a file that several servers can share.
// A change takes effect at once, whether or not the disk works.
package bans

import (
	"net/netip"
	"strings"
	"time"

	"github.com/hindsight/hindsight/server/internal/limit"
)

// Ban is server.Ban, which documents it and converts to it. The file holds it as JSON.
type Ban struct {
	Player  string     `json:"player,omitempty"`
	Address netip.Addr `json:"address,omitzero"`
	Reason  string     `json:"reason"`
	Until   time.Time  `json:"until,omitzero"`
}

// PlayerKey returns the key of a ban on the player whom a ticket names.
func PlayerKey(player string) string { return "player " + player }

// AddressKey returns the key of the ban that would cover an address.
func AddressKey(address netip.Addr) string { return "address " + limit.Subnet(address).String() }

// Key names the ban, in memory and in its file.
func (b *Ban) Key() string {
	if b.Player != "" {
		return PlayerKey(b.Player)
	}
	return AddressKey(b.Address)
}

// Notice returns what the banned player is told.
func (b *Ban) Notice() string { return strings.TrimSuffix("you are banned: "+b.Reason, ": ") }

func (b *Ban) expired(now time.Time) bool { return !b.Until.IsZero() && now.After(b.Until) }
