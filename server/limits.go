package server

import (
	"cmp"
	"errors"
	"net"
	"net/netip"
	"sync"
	"time"
)

// Limits bound what a server takes on. Zero is each one's default. docs/operating.md has
// those that are fixed, and room.Config those of one connection.
type Limits struct {
	// Sessions is how many may be open at once. The default is 2,048.
	Sessions int
	// SessionsPerAddress is how many of those may come from one IPv4 address or IPv6 /64.
	// The default is 128, and no limit for loopback.
	SessionsPerAddress int
	// HandshakeRate is how many QUIC handshakes may start in a second before each must
	// first prove its address with a Retry. The default is 64.
	HandshakeRate int
	// Rooms is how many may be opened besides those of the Config. The default is 64.
	Rooms int
	// RoomIdle is after how long without a player such a room closes. The default is 5 minutes.
	RoomIdle time.Duration
	// DrainTime is the longest that [Server.Drain] lets matches go on. The default is 25 s,
	// which fits the 30 s that Kubernetes allows.
	DrainTime time.Duration
}

const (
	defaultPerAddress = 128
	// tcpPerSession is how many TCP connections are allowed for each session: a browser
	// opens several for a page.
	tcpPerSession = 4
)

func (l Limits) withDefaults() (Limits, error) {
	if min(l.Sessions, l.SessionsPerAddress, l.HandshakeRate, l.Rooms) < 0 || min(l.RoomIdle, l.DrainTime) < 0 {
		return l, errors.New("a limit must not be negative")
	}
	l.Sessions = cmp.Or(l.Sessions, 2048)
	l.HandshakeRate = cmp.Or(l.HandshakeRate, 64)
	l.Rooms = cmp.Or(l.Rooms, 64)
	l.RoomIdle = cmp.Or(l.RoomIdle, 5*time.Minute)
	l.DrainTime = cmp.Or(l.DrainTime, 25*time.Second)
	return l, nil
}

// subnet returns the addresses that count as one with a peer's.
func subnet(peer netip.Addr) netip.Prefix {
	peer = peer.Unmap().WithZone("")
	prefix, _ := peer.Prefix(min(peer.BitLen(), 64)) // zero for the zero address
	return prefix
}

// withRoomForOne returns a table that can take one more entry and hold no more than most.
// It makes one that is nil, and drops an arbitrary entry from one that is full.
func withRoomForOne[K comparable, V any](table map[K]V, most int) map[K]V {
	if table == nil {
		return map[K]V{}
	}
	for key := range table {
		if len(table) < most {
			break
		}
		delete(table, key)
	}
	return table
}

// connLimiter counts what is open, in all and by address.
type connLimiter struct {
	maxTotal, maxPerAddress int
	exemptLoopback          bool
	proxies                 trustedProxies // which have no limit by address
	refused                 func(peer netip.Addr, limit string)

	mu         sync.Mutex
	open       int
	perAddress map[netip.Prefix]int
}

func newConnLimiter(l Limits, times int, refused func(netip.Addr, string)) *connLimiter {
	return &connLimiter{
		maxTotal: times * l.Sessions, maxPerAddress: times * cmp.Or(l.SessionsPerAddress, defaultPerAddress), exemptLoopback: l.SessionsPerAddress == 0,
		refused: refused, perAddress: map[netip.Prefix]int{},
	}
}

// enter takes a place for a peer, if there is one. leave may be called more than once.
func (t *connLimiter) enter(peer netip.Addr) (leave func(), ok bool) {
	from := subnet(peer)
	limit := ""
	t.mu.Lock()
	switch {
	case t.perAddress[from] >= t.maxPerAddress && !t.isExempt(peer):
		limit = "per_address"
	case t.open >= t.maxTotal:
		limit = "overall"
	default:
		t.open++
		t.perAddress[from]++
	}
	t.mu.Unlock()
	if limit != "" {
		t.refused(peer, limit)
		return nil, false
	}
	return sync.OnceFunc(func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		t.open--
		t.perAddress[from]--
		if t.perAddress[from] == 0 {
			delete(t.perAddress, from)
		}
	}), true
}

func (t *connLimiter) isExempt(peer netip.Addr) bool {
	return t.exemptLoopback && peer.Unmap().IsLoopback() || t.proxies.contain(peer)
}

func (t *connLimiter) count() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.open
}

// limitedListener closes the connections that its turnstile has no place for.
type limitedListener struct {
	net.Listener
	limiter *connLimiter
}

func (l limitedListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		if leave, ok := l.limiter.enter(parseHost(conn.RemoteAddr().String())); ok {
			return countedConn{conn, leave}, nil
		}
		_ = conn.Close()
	}
}

type countedConn struct {
	net.Conn
	leave func()
}

func (c countedConn) Close() error {
	defer c.leave()
	return c.Conn.Close()
}

// CloseWrite lets net/http and a WebSocket end their half first, so that their last
// bytes are not lost to a reset.
func (c countedConn) CloseWrite() error {
	if half, ok := c.Conn.(interface{ CloseWrite() error }); ok {
		return half.CloseWrite()
	}
	return nil
}
