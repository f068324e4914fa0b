package ticket

import (
	"context"
	"crypto"
	"encoding/json"
	"errors"
	"strings"
	"time"
)

// playScope is the claim "scope" of a token with which a backend asks for seats. No player's ticket may have it.
const playScope = "play"

// SignPlayToken returns the bearer token for one call of a server's POST /play, within a lifetime from now.
// It is signed with the key of the tickets, so a backend needs no admin token.
func SignPlayToken(key crypto.PrivateKey, server string, lifetime time.Duration) (string, error) {
	if server == "" {
		return "", errors.New("the token names no server (aud)")
	}
	return sign(key, claims{Audience: []string{server}, Scope: playScope}, lifetime)
}

// RedeemPlayToken checks a token from [SignPlayToken], and uses it up in the verifier's memory.
// The error is for its bearer to read.
func (v *Verifier) RedeemPlayToken(signed string) error {
	if len(signed) > maxBytes {
		return errTooLong
	}
	fields, err := signedClaims(strings.TrimSpace(signed), v.keys)
	if err != nil {
		return err
	}
	c, err := parseClaims(fields)
	if err != nil {
		return err
	}
	_ = json.Unmarshal(fields["scope"], &c.Scope) // anything but a string is refused below
	// A player has its ticket in hand, so nothing that names a room may count, whatever else it says.
	if c.Scope != playScope || c.Room != "" {
		return errors.New(`a token for POST /play has the claim "scope": "play" and no room, unlike a player's ticket`)
	}
	if err := v.checkClaims(&c, "", time.Now()); err != nil {
		return err
	}
	return Verified{id: hashID(c.ID), expiry: c.Expiry.time()}.Use(context.Background(), v.used)
}
