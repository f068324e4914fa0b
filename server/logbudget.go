package server

import (
	"bytes"
	"fmt"
	"hash/maphash"
	"net/netip"
	"sync"

	"github.com/rs/zerolog"
	"golang.org/x/time/rate"
)

// What one address can add to the log: enough for a full room to join and leave at once,
// and then a trickle.
const (
	logBurst = 200
	logRate  = 0.5 // lines a second
)

// logBudget keeps clients from flooding the log. Addresses share a fixed number of
// accounts, which also bounds what all of them together can write.
type logBudget struct {
	mu       sync.Mutex
	seed     maphash.Seed
	accounts [128]struct {
		lines   *rate.Limiter
		skipped int
	}
}

// spend returns a line about a peer, or nil, which logs nothing, if that has had its share.
// The next line that it gets says how many were left out.
func (b *logBudget) spend(peer netip.Addr, line func() *zerolog.Event) *zerolog.Event {
	b.mu.Lock()
	defer b.mu.Unlock()
	account := &b.accounts[maphash.Comparable(b.seed, subnet(peer))%uint64(len(b.accounts))]
	if account.lines == nil {
		account.lines = rate.NewLimiter(logRate, logBurst)
	}
	if !account.lines.Allow() {
		account.skipped++
		return nil
	}
	e := line()
	if peer.IsValid() && !peer.IsUnspecified() {
		e.Stringer("address", peer)
	}
	if account.skipped > 0 && e.Enabled() {
		e.Int("lines_skipped", account.skipped)
		account.skipped = 0
	}
	return e
}

func (h *host) info(g *clientConn) *zerolog.Event {
	return h.server.logBudget.spend(g.peer, h.log.Info)
}

func (h *host) warn(g *clientConn) *zerolog.Event {
	return h.server.logBudget.spend(g.peer, h.log.Warn)
}

// connectionRefused returns what notes that a kind of connection was beyond a limit.
func (s *Server) connectionRefused(kind string) func(peer netip.Addr, limit string) {
	return func(peer netip.Addr, limit string) {
		s.metrics.refusedConnections.WithLabelValues(kind, limit).Inc()
		s.logBudget.spend(peer, s.log.Warn).Str("kind", kind).Str("limit", limit).Msg("too many connections")
	}
}

// httpLog takes the lines of net/http, which any stranger can cause with a bad handshake.
type httpLog struct{ server *Server }

func (l httpLog) Write(line []byte) (int, error) {
	s := l.server
	s.logBudget.spend(netip.IPv4Unspecified(), s.log.Warn).Str("error", fmt.Sprintf("%.200s", bytes.TrimSpace(line))).Msg("http")
	return len(line), nil
}
