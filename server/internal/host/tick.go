package host

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport"
)

// tick gives the room all that its clients have sent, runs one tick, and sends what that has made.
func (h *Host) tick(now time.Time) {
	h.connectArrivals()
	callWasMissed := h.missedCall.Swap(false)
	if callWasMissed { // which may have been a ban or a reload
		h.kickBanned()
		h.playNext()
	}
	h.pollClients(now)
	h.fence.exitIfShut()
	h.room.Tick()
	h.flushClients()
	h.publishJudge()
	h.publishSeatsIfStale()
	h.addBots(now)
}

// connectArrivals gives each new session a connection in the room.
func (h *Host) connectArrivals() {
	h.mu.Lock()
	arrivals := h.arrivals
	h.arrivals = nil
	h.mu.Unlock()
	for _, c := range arrivals {
		c.conn = h.room.Connect(c)
		if !c.local {
			c.conn.SetAddress(AddressOf(c.peer))
		}
		c.deliver = c.receive
		c.authorizer = h.cfg.Admission.NewAuthorizer()
		c.conn.Guard(c.authorize)
		h.clients = append(h.clients, c)
	}
}

// pollClients delivers each session's messages, and removes the clients whose sessions have ended.
func (h *Host) pollClients(now time.Time) {
	sample := h.room.Now()%sim.Tick(h.room.Rate()) == 0 // once a second
	h.polling = true
	h.clients = slices.DeleteFunc(h.clients, func(c *clientConn) (ended bool) {
		c.session.Hold() // until flushClients, so that the tick's events and its snapshot share a packet
		h.measureLink(c, now, sample)
		err := c.session.Poll(c.deliver)
		if err != nil {
			h.disconnect(c, err)
		}
		return err != nil
	})
	h.polling = false
}

// measureLink tells the room of a client's link, and with sample the metrics too.
func (h *Host) measureLink(c *clientConn, now time.Time, sample bool) {
	stats := c.session.Stats()
	h.updatePeer(c, stats.Peer)
	if sample && !c.local {
		h.cfg.Metrics.SampleLink(&stats, c.conn.InputAge())
	}
	c.conn.Measure(stats.RTT, stats.Jitter)
	c.conn.MeasureLoss(stats.Loss)
	c.conn.Waited(now.Sub(stats.LastEvent))
}

// disconnect is for a client whose session has ended.
func (h *Host) disconnect(c *clientConn, cause error) {
	if !errors.Is(cause, transport.ErrClosed) {
		h.cfg.Metrics.ConnectionLost(cause)
		if c.seated() {
			c.logInfo().Str("error", fmt.Sprintf("%.200s", cause)).Msg("connection lost")
		}
	}
	c.conn.Close()
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.connected, c)
}

func (h *Host) flushClients() {
	for _, c := range h.clients {
		c.flushVoice()
		c.session.Flush()
	}
}
