package ticket

import (
	"encoding/json"
	"fmt"
	"math"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/hindsight/hindsight/sim"
)

type claims struct {
	Audience  jwt.ClaimStrings `json:"aud"`
	Subject   string           `json:"sub"`
	ID        string           `json:"jti"`
	Expiry    *unixSeconds     `json:"exp"`
	NotBefore *unixSeconds     `json:"nbf,omitempty"`
	Room      string           `json:"room"`
	Name      string           `json:"name,omitempty"`
	Team      sim.Team         `json:"team,omitempty"`
	Spectator bool             `json:"spectator,omitempty"`
	Scope     string           `json:"scope,omitempty"` // only of a backend's token
}

// unixSeconds is a time in a JWT, which may have a fraction.
type unixSeconds float64

func (s unixSeconds) time() time.Time {
	const limit = 1 << 40 // beyond any ticket's life, and within what a Time holds
	return time.Unix(int64(math.Floor(min(max(float64(s), -limit), limit))), 0)
}

// parseClaims names the first claim that has the wrong type. A null counts as absent.
func parseClaims(fields object) (claims, error) {
	const seconds = "a number of Unix seconds"
	var c claims
	for _, claim := range []struct {
		name   string
		wanted string
		value  any
	}{
		{"aud", "a string", &c.Audience},
		{"sub", "a string", &c.Subject},
		{"jti", "a string", &c.ID},
		{"iss", "a string", new(string)},
		{"exp", seconds, &c.Expiry},
		{"nbf", seconds, &c.NotBefore},
		{"iat", seconds, new(unixSeconds)},
		{"room", "a string", &c.Room},
		{"name", "a string", &c.Name},
		{"team", "a whole number up to 255", &c.Team},
		{"spectator", "true or false", &c.Spectator},
	} {
		text, present := fields[claim.name]
		if !present {
			continue
		}
		if err := json.Unmarshal(text, claim.value); err != nil {
			return claims{}, fmt.Errorf("the ticket's claim %q has the wrong type: it must be %s", claim.name, claim.wanted)
		}
	}
	return c, nil
}
