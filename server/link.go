package server

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport"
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
func (s *Server) putLink(w http.ResponseWriter, r *http.Request) {
	command(s, `{"rtt_ms":200,"jitter_ms":0,"loss_percent":0}`, func(_ *room.Room, body linkBody) (any, error) {
		conditions, err := body.conditions()
		if err != nil {
			return nil, err
		}
		return body, s.hosts[r.PathValue("room")].shape(r.PathValue("id"), conditions)
	}).ServeHTTP(w, r)
}

func (b linkBody) conditions() (link.Conditions, error) {
	if min(b.RTT, b.Jitter, b.Loss) < 0 || b.RTT > maxLinkRTTMillis || b.Jitter > maxLinkJitterMillis || b.Loss > maxLinkLossPercent {
		return link.Conditions{}, fmt.Errorf("rtt_ms must be from 0 to %d, jitter_ms from 0 to %d, and loss_percent from 0 to %d",
			maxLinkRTTMillis, maxLinkJitterMillis, maxLinkLossPercent)
	}
	const ms = float64(time.Millisecond)
	return link.Conditions{RTT: time.Duration(b.RTT * ms), Jitter: time.Duration(b.Jitter * ms), Loss: b.Loss / 100}, nil
}

// shape runs on the room's goroutine.
func (h *host) shape(peerID string, c link.Conditions) error {
	wanted := h.room.Peer(peerID)
	for _, g := range h.guests {
		if id, _ := g.conn.Player(); id != wanted || id == sim.Nobody || g.closed {
			continue
		}
		if transport.Shape(g.session, c) != nil {
			return conflictError{errors.New("that player is not connected over a network")}
		}
		g.conn.Relink()
		about(h.log.Info(), g.conn).Stringer("rtt", c.RTT).Stringer("jitter", c.Jitter).Float64("loss", c.Loss).Msg("link shaped")
		return nil
	}
	return missingError{fmt.Errorf("no player has the id %.64q", peerID)}
}
