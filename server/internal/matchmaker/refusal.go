package matchmaker

import (
	"fmt"
	"time"

	"github.com/hindsight/hindsight/server/internal/host"
)

// A Reason is why a request got no seats. It is a metric's label.
type Reason string

// The reasons.
const (
	Invalid      Reason = "invalid"      // no server would grant it as it stands
	NoSuchGame   Reason = "no_such_game" // the server has no game of that name
	Unauthorized Reason = "unauthorized" // only the game's backend may ask that
	Forbidden    Reason = "forbidden"    // the caller is banned, or is a page of an origin that is not allowed
	Limited      Reason = "limited"      // the caller's address has had its share for now
	Full         Reason = "full"         // no room has space, and none can be opened
	Unavailable  Reason = "unavailable"  // the server is draining or overloaded, or the game's rooms do not open
)

// A Refusal is the error of a request that got no seats. Its text is for the caller to read.
type Refusal struct {
	Reason     Reason
	RetryAfter time.Duration // or zero, if waiting would not help
	Text       string
}

func refuse(reason Reason, retryAfter time.Duration, format string, args ...any) error {
	return &Refusal{Reason: reason, RetryAfter: retryAfter, Text: fmt.Sprintf(format, args...)}
}

func (r *Refusal) Error() string { return r.Text }

// Is makes a refusal match [host.ErrUnavailable] if another server might grant the request.
func (r *Refusal) Is(target error) bool {
	return target == host.ErrUnavailable && (r.Reason == Full || r.Reason == Unavailable)
}
