package server

import (
	"errors"
	"fmt"
	"net/http"
	"time"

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
func putLink(h *host, r *http.Request, body linkBody) (any, error) {
	conditions, err := body.conditions()
	if err != nil {
		return nil, err
	}
	id, err := h.playerInPath(r)
	if err != nil {
		return nil, err
	}
	g := h.seats[id]
	if g.closed || !g.session.Shape(conditions) {
		return nil, conflictError{errors.New("that player is not connected over a network")}
	}
	g.conn.Relink()
	withClient(h.log.Info(), g).Stringer("rtt", conditions.RTT).Stringer("jitter", conditions.Jitter).Float64("loss", conditions.Loss).Msg("link shaped")
	return body, nil
}

func (b linkBody) conditions() (link.Conditions, error) {
	if min(b.RTT, b.Jitter, b.Loss) < 0 || b.RTT > maxLinkRTTMillis || b.Jitter > maxLinkJitterMillis || b.Loss > maxLinkLossPercent {
		return link.Conditions{}, fmt.Errorf("rtt_ms must be from 0 to %d, jitter_ms from 0 to %d, and loss_percent from 0 to %d",
			maxLinkRTTMillis, maxLinkJitterMillis, maxLinkLossPercent)
	}
	const ms = float64(time.Millisecond)
	return link.Conditions{RTT: time.Duration(b.RTT * ms), Jitter: time.Duration(b.Jitter * ms), Loss: b.Loss / 100}, nil
}
