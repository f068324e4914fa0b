package ticket

import (
	"context"
	"crypto"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/server/internal/state"
)

const (
	// maxClockSkew is how far the backend's clock may be ahead of the server's. Expiry gets no such slack.
	maxClockSkew = time.Minute
	// MaxUsed is how many used tickets are remembered. While there are so many, no more are accepted.
	MaxUsed = 100_000
)

// Why a valid ticket is refused.
var (
	ErrUsed    = errors.New("the ticket has been used")
	ErrTooMany = errors.New("the server has taken too many tickets lately")
)

// Verifier accepts each valid ticket for one server once. Its methods are safe for
// concurrent use.
type Verifier struct {
	server string
	keys   []trustedKey
	used   *state.Table[struct{}]
}

// NewVerifier returns a verifier of tickets that name a server, and that any of some
// keys has signed. More than one key lets a backend change its own without a gap.
// Each is an ed25519.PublicKey, or an *ecdsa.PublicKey on P-256.
func NewVerifier[Key crypto.PublicKey](server string, keys ...Key) (*Verifier, error) {
	if server == "" || len(keys) == 0 {
		return nil, errors.New("tickets need the server's name and a public key")
	}
	v := &Verifier{server: server, used: state.NewTable[struct{}]("", MaxUsed)}
	for _, given := range keys {
		key := crypto.PublicKey(given)
		if raw, ok := key.([]byte); ok {
			key = ed25519.PublicKey(raw)
		}
		method, err := methodOf(key)
		if err != nil {
			return nil, err
		}
		v.keys = append(v.keys, trustedKey{key: key, method: method})
	}
	return v, nil
}

// Server returns the name that tickets must give as their audience.
func (v *Verifier) Server() string { return v.server }

// Redeem returns what a ticket for a room says, and uses it up in the verifier's memory.
// The error is for its bearer to read, and holds none of the ticket's secret.
func (v *Verifier) Redeem(signed, room string) (Ticket, error) {
	verified, err := v.Verify(signed, room)
	if err != nil {
		return Ticket{}, err
	}
	if err := verified.Use(context.Background(), v.used); err != nil {
		return Ticket{}, err
	}
	return verified.Ticket, nil
}

// Verified is a valid ticket, which may have been used.
type Verified struct {
	Ticket
	// id is a hash of the jti. The signature is no id: anybody can turn one of ES256 into another that holds.
	id     string
	expiry time.Time
}

// Verify is the first half of Redeem, for a server that keeps used tickets in its state folder.
func (v *Verifier) Verify(signed, room string) (Verified, error) {
	c, err := v.parse(strings.TrimSpace(signed))
	if err != nil {
		return Verified{}, err
	}
	t := Ticket{Server: v.server, Room: c.Room, Player: c.Subject, Name: c.Name, Team: c.Team, Spectator: c.Spectator}
	if err := t.check(); err != nil {
		return Verified{}, err
	}
	if err := v.checkClaims(&c, room, time.Now()); err != nil {
		return Verified{}, err
	}
	return Verified{Ticket: t, id: hashID(c.ID), expiry: c.Expiry.time()}, nil
}

func hashID(jti string) string {
	hash := sha256.Sum256([]byte(jti))
	return base64.RawURLEncoding.EncodeToString(hash[:16])
}

// checkClaims returns an error unless a ticket is for this server and a room, and is in its lifetime.
func (v *Verifier) checkClaims(c *claims, room string, now time.Time) error {
	switch {
	case !slices.Equal(c.Audience, []string{v.server}): // another server could not know that it was used here
		return fmt.Errorf("the ticket is for the server %.64q, and this is %q", strings.Join(c.Audience, ", "), v.server)
	case c.Room != room:
		return fmt.Errorf("the ticket is for the room %.64q, and this is %q", c.Room, room)
	case c.Expiry == nil || c.ID == "":
		return errors.New("the ticket has no expiry (exp) or no id of its own (jti)")
	case !now.Before(c.Expiry.time()):
		return fmt.Errorf("the ticket expired %v ago", now.Sub(c.Expiry.time()).Round(time.Second))
	case c.Expiry.time().After(now.Add(MaxLifetime + maxClockSkew)):
		return fmt.Errorf("the ticket expires more than %v from now (exp is in seconds)", MaxLifetime)
	case c.NotBefore != nil && c.NotBefore.time().After(now.Add(maxClockSkew)):
		return errors.New("the ticket is not valid yet")
	}
	return nil
}

// Use is the second half of Redeem. It returns ErrUsed, ErrTooMany or the table's own error,
// or else nil once the table has saved that the ticket is used.
func (t Verified) Use(ctx context.Context, used *state.Table[struct{}]) error {
	if _, found := used.Get(t.id); found { // so that replays cost no write
		return ErrUsed
	}
	return used.Update(ctx, func(tx *state.Tx[struct{}]) error {
		if tx.Has(t.id) {
			return ErrUsed
		}
		// It is remembered past its expiry, for a replay that waits for the disk and a clock that is set back.
		if err := tx.Put(t.id, struct{}{}, t.expiry.Add(maxClockSkew)); err != nil {
			return ErrTooMany
		}
		return nil
	})
}

// parse returns the claims of a ticket whose signature holds.
func (v *Verifier) parse(signed string) (claims, error) {
	if signed == "" {
		return claims{}, errors.New("this server admits only those who have a ticket")
	}
	if len(signed) > maxBytes {
		return claims{}, errTooLong
	}
	fields, err := signedClaims(signed, v.keys)
	if err != nil {
		return claims{}, err
	}
	return parseClaims(fields)
}
