// Package browser has the rules by which Chromium decides where and whether to open WebTransport.
package browser

import (
	"context"
	"net/netip"
	"slices"
	"strings"
)

// maxAddresses is how many addresses of a name are kept.
const maxAddresses = 16

// A Resolver looks names up, as a net.Resolver does.
type Resolver interface {
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// Addresses returns those of a host, with IPv6 first. Chromium dials the first that its network has a route to, and no other.
func Addresses(ctx context.Context, resolver Resolver, host string) ([]netip.Addr, error) {
	if address, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{address.Unmap()}, nil
	}
	if IsLocalhost(host) {
		return []netip.Addr{netip.IPv6Loopback(), netip.AddrFrom4([4]byte{127, 0, 0, 1})}, nil
	}
	answers, err := resolver.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return nil, err
	}
	var addresses []netip.Addr
	for _, answer := range answers {
		if !slices.Contains(addresses, answer.Unmap()) {
			addresses = append(addresses, answer.Unmap())
		}
	}
	slices.SortStableFunc(addresses, func(a, b netip.Addr) int { return b.BitLen() - a.BitLen() })
	return addresses[:min(len(addresses), maxAddresses)], nil
}

// IsLocalhost reports whether Chromium takes a name for both loopback addresses, without asking the system.
func IsLocalhost(host string) bool {
	name := strings.ToLower(strings.TrimSuffix(host, "."))
	return name == "localhost" || strings.HasSuffix(name, ".localhost")
}
