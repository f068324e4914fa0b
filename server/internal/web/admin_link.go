package web

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/hindsight/hindsight/server/internal/host"
	"github.com/hindsight/hindsight/transport/link"
)

// The worst link that the route will make. A connection survives all three at
// once, so that its player can undo them.
const (
	maxLinkRTTMillis    = 1000
	maxLinkJitterMillis = 250
	maxLinkLossPercent  = 50
)

type linkBody struct {
	RTT    float64 `json:"rtt_ms"`
	Jitter float64 `json:"jitter_ms"`
	Loss   float64 `json:"loss_percent"`
}

// putLink shapes one player's connection.
func putLink(c host.Control, r *http.Request, body linkBody) (any, error) {
	conditions, err := body.conditions()
	if err != nil {
		return nil, err
	}
	id, err := playerInPath(c, r)
	if err != nil {
		return nil, err
	}
	shaped := c.ShapeLink(id, conditions)
	if !shaped {
		return nil, Conflict(errors.New("that player is not connected over a network"))
	}
	return body, nil
}

func (b linkBody) conditions() (link.Conditions, error) {
	negative := min(b.RTT, b.Jitter, b.Loss) < 0
	tooLarge := b.RTT > maxLinkRTTMillis || b.Jitter > maxLinkJitterMillis || b.Loss > maxLinkLossPercent
	if negative || tooLarge {
		return link.Conditions{}, fmt.Errorf("rtt_ms must be from 0 to %d, jitter_ms from 0 to %d, and loss_percent from 0 to %d",
			maxLinkRTTMillis, maxLinkJitterMillis, maxLinkLossPercent)
	}
	const ms = float64(time.Millisecond)
	return link.Conditions{RTT: time.Duration(b.RTT * ms), Jitter: time.Duration(b.Jitter * ms), Loss: b.Loss / 100}, nil
}
