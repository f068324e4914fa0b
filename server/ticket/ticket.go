// Package ticket makes and checks join tickets: short-lived, single-use JSON Web Tokens
// that a game's own backend signs with Ed25519 or ES256, and that a server admits players by.
// A backend in another language needs only a JWT library and docs/tickets.md.
package ticket

import (
	"crypto"
	"crypto/ed25519"
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/hindsight/hindsight/sim"
)

// MaxLifetime is the furthest ahead that a ticket may expire.
const MaxLifetime = 10 * time.Minute

const (
	maxIDBytes = 64
	maxBytes   = 2048 // of a whole ticket
)

// Ticket says who may join which room.
type Ticket struct {
	Server string // the name of the one server that may accept it
	Room   string
	// Player is the game's own id of the player, in 1 to 64 bytes. It takes the place of
	// any that the client names.
	Player    string
	Name      string   // if empty, the client names itself
	Team      sim.Team // or sim.NoTeam, to leave that to the rules
	Spectator bool
}

// Sign returns a ticket that can be used once, within a lifetime from now. The key is
// an ed25519.PrivateKey, or an *ecdsa.PrivateKey on P-256.
func Sign(key crypto.PrivateKey, t Ticket, lifetime time.Duration) (string, error) {
	if err := t.check(); err != nil {
		return "", err
	}
	c := claims{Audience: []string{t.Server}, Subject: t.Player, Room: t.Room, Name: t.Name, Team: t.Team, Spectator: t.Spectator}
	return sign(key, c, lifetime)
}

// sign gives claims an id and an expiry, and signs them.
func sign(key crypto.PrivateKey, c claims, lifetime time.Duration) (string, error) {
	if lifetime < time.Second || lifetime > MaxLifetime {
		return "", fmt.Errorf("a ticket's lifetime is %v, and must be from 1s to %v", lifetime, MaxLifetime)
	}
	if raw, ok := key.([]byte); ok {
		key = ed25519.PrivateKey(raw)
	}
	method, err := methodOfPrivate(key)
	if err != nil {
		return "", err
	}
	expiry := unixSeconds(time.Now().Add(lifetime).Unix())
	c.ID = rand.Text()
	c.Expiry = &expiry
	payload, err := json.Marshal(c)
	if err != nil {
		return "", err
	}
	encode := base64.RawURLEncoding.EncodeToString
	signed := encode(fmt.Appendf(nil, `{"alg":%q,"typ":"JWT"}`, method.Alg())) + "." + encode(payload)
	signature, err := method.Sign(signed, key)
	if err != nil {
		return "", err
	}
	signed += "." + encode(signature)
	if len(signed) > maxBytes {
		return "", errTooLong
	}
	return signed, nil
}

var errTooLong = fmt.Errorf("the ticket is longer than %d bytes", maxBytes)

func (t *Ticket) check() error {
	playerIsText := utf8.ValidString(t.Player) && !strings.ContainsFunc(t.Player, unicode.IsControl)
	switch {
	case t.Server == "" || t.Room == "":
		return errors.New("the ticket names no server (aud) or no room")
	case t.Player == "" || len(t.Player) > maxIDBytes || !playerIsText:
		return fmt.Errorf("the ticket's player (sub) must be 1 to %d bytes of text", maxIDBytes)
	case t.Spectator && t.Team != sim.NoTeam:
		return errors.New("the ticket is a spectator's, and yet names a team")
	}
	return nil
}
