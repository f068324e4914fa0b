// Package limit bounds what strangers can take of a server: it says which addresses count as
// one, counts open connections in all and by address, and keeps tables of addresses small.
package limit

import (
	"cmp"
	"net/netip"
	"sync"
)

const (
	defaultSessionsPerAddress = 256
	// tcpPerSession is how many TCP connections are allowed for each session: a browser
	// opens several for a page.
	tcpPerSession = 4
)

// Config has a server's limits on sessions, from which those on TCP connections follow.
type Config struct {
	Sessions int
	// SessionsPerAddress is for one [Subnet]. Zero is the default, and no limit for loopback.
	SessionsPerAddress int
	// Refused is told of each refusal: of the kind "session" or "tcp", by the limit "per_address" or "overall".
	Refused func(peer netip.Addr, kind, limit string)
}

// ConnLimiter counts open connections, in all and by address. Its methods are safe for concurrent use.
type ConnLimiter struct {
	kind          string
	maxTotal      int
	maxPerAddress int
	exempt        func(netip.Addr) bool // from the limit by address
	refused       func(peer netip.Addr, kind, limit string)

	mu         sync.Mutex
	total      int
	perAddress map[netip.Prefix]int
}

// ForSessions returns a limiter of sessions.
func ForSessions(cfg Config) *ConnLimiter { return newConnLimiter(cfg, "session", 1, nil) }

// ForTCP returns a limiter of TCP connections. An address for which isProxy reports true has
// no limit of its own. isProxy may be nil.
func ForTCP(cfg Config, isProxy func(netip.Addr) bool) *ConnLimiter {
	return newConnLimiter(cfg, "tcp", tcpPerSession, isProxy)
}

func newConnLimiter(cfg Config, kind string, perSession int, isProxy func(netip.Addr) bool) *ConnLimiter {
	exempt := func(peer netip.Addr) bool {
		if cfg.SessionsPerAddress == 0 && peer.Unmap().IsLoopback() {
			return true
		}
		return isProxy != nil && isProxy(peer)
	}
	return &ConnLimiter{
		kind:          kind,
		maxTotal:      perSession * cfg.Sessions,
		maxPerAddress: perSession * cmp.Or(cfg.SessionsPerAddress, defaultSessionsPerAddress),
		exempt:        exempt,
		refused:       cfg.Refused,
		perAddress:    map[netip.Prefix]int{},
	}
}

// Enter counts a peer's connection, unless that would pass a limit. leave may be called more than once.
func (l *ConnLimiter) Enter(peer netip.Addr) (leave func(), ok bool) {
	passedLimit := l.add(peer)
	if passedLimit != "" {
		l.refused(peer, l.kind, passedLimit)
		return nil, false
	}
	return sync.OnceFunc(func() { l.remove(peer) }), true
}

// Count returns how many connections are open.
func (l *ConnLimiter) Count() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.total
}

// add counts a connection, or else returns the name of the limit that it would pass.
func (l *ConnLimiter) add(peer netip.Addr) (passedLimit string) {
	subnet := Subnet(peer)
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.perAddress[subnet] >= l.maxPerAddress && !l.exempt(peer):
		return "per_address"
	case l.total >= l.maxTotal:
		return "overall"
	}
	l.total++
	l.perAddress[subnet]++
	return ""
}

func (l *ConnLimiter) remove(peer netip.Addr) {
	subnet := Subnet(peer)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.total--
	l.perAddress[subnet]--
	if l.perAddress[subnet] == 0 {
		delete(l.perAddress, subnet)
	}
}
