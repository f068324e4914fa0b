package limit

import (
	"net/netip"
	"strings"
)

// ParseHost reads an IP address, with or without a port or brackets. It returns the zero
// address for anything else.
func ParseHost(text string) netip.Addr {
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		return withPort.Addr().Unmap().WithZone("")
	}
	addr, _ := netip.ParseAddr(strings.Trim(text, "[]"))
	return addr.Unmap().WithZone("")
}

// Subnet returns the addresses that count as one with a peer's: itself for IPv4, and its /64 for IPv6.
func Subnet(peer netip.Addr) netip.Prefix {
	peer = peer.Unmap().WithZone("")
	prefix, _ := peer.Prefix(min(peer.BitLen(), 64)) // zero for the zero address
	return prefix
}

// CallerSubnet is [Subnet] for matching one connection with another. A program on this
// machine may reach the server by either family, and a Unix socket gives no address.
func CallerSubnet(peer netip.Addr) netip.Prefix {
	if !peer.IsValid() || peer == netip.IPv6Loopback() {
		peer = netip.AddrFrom4([4]byte{127, 0, 0, 1})
	}
	return Subnet(peer)
}

// WithSpaceForOne returns a table that can take one more entry and hold no more than maxEntries.
// It makes one that is nil, and drops an arbitrary entry from one that is full.
func WithSpaceForOne[K comparable, V any](table map[K]V, maxEntries int) map[K]V {
	if table == nil {
		return map[K]V{}
	}
	for key := range table {
		if len(table) < maxEntries {
			break
		}
		delete(table, key)
	}
	return table
}
