package web

import (
	"fmt"
	"net/http"
	"net/netip"
	"strings"
	"sync"

	"github.com/hindsight/hindsight/server/internal/limit"
)

// This file keeps a ban off a proxy's address, which all who come through it share unless
// the proxy is trusted.

// maxUntrustedProxies is how many are remembered. A real one that is forgotten is
// noted again at its next request.
const maxUntrustedProxies = 1024

// untrustedProxies are the subnets that have acted as proxies without being trusted ones.
type untrustedProxies struct {
	mu   sync.Mutex
	seen map[netip.Prefix]bool
}

// add reports whether the address is new.
func (u *untrustedProxies) add(addr netip.Addr) bool {
	subnet := limit.Subnet(addr)
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.seen[subnet] {
		return false
	}
	u.seen = limit.WithSpaceForOne(u.seen, maxUntrustedProxies)
	u.seen[subnet] = true
	return true
}

func (u *untrustedProxies) contain(addr netip.Addr) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.seen[limit.Subnet(addr)]
}

// noteUntrustedProxy remembers the peer of a request if that seems to be a proxy. A client
// can send a proxy's headers in order to escape a ban, so they count only where the
// configuration leaves room for a proxy at that address.
func (s *Service) noteUntrustedProxy(r *http.Request) {
	from := senderOf(r)
	isProxy := false
	switch {
	case from.trusted || !from.peer.IsValid():
	case from.peer.IsLoopback():
		isProxy = from.proxied
	case len(s.exposure.proxies) > 0: // the operator has named them
	case s.exposure.webURL != nil:
		// A proxy for TCP adds no headers, and descriptors send every WebSocket through it.
		isProxy = from.proxied || from.peer.IsPrivate() && strings.HasPrefix(r.URL.Path, "/play/")
	case s.exposure.advertised.Load() != nil:
		isProxy = from.proxied && from.peer.IsPrivate()
	}
	if !isProxy {
		return
	}
	isNew := s.untrustedProxies.add(from.peer)
	if isNew {
		s.log.Limited(from.peer, s.log.Warn).
			Msg("requests come through a proxy that is not trusted, so its clients share its address and its limits")
	}
}

// CheckBannable returns an error if a ban's address is a proxy's.
func (s *Service) CheckBannable(addr netip.Addr) error {
	addr = addr.Unmap().WithZone("")
	localProxy := addr.IsLoopback() && s.exposure.webURL != nil && len(s.exposure.proxies) == 0
	switch {
	case s.exposure.proxies.contain(addr):
		return Conflict(fmt.Errorf("%s is a trusted proxy: ban a player, or the address in the list of players", addr))
	case localProxy || s.untrustedProxies.contain(addr):
		return Conflict(fmt.Errorf("%s is a proxy's address, so a ban would keep out everyone who comes through it: "+
			"ban the player, or name your proxy with --trusted-proxy (Config.TrustedProxies) so that players have their own addresses", addr))
	}
	return nil
}
