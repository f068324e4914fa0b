package web

import (
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/server/internal/limit"
)

// trustedProxies are the addresses whose word on a client's address is believed.
type trustedProxies []netip.Prefix

func parseTrustedProxies(typed []string) (trustedProxies, error) {
	var proxies trustedProxies
	for _, text := range typed {
		text = strings.TrimSpace(text)
		addr := limit.ParseHost(text)
		prefix, err := netip.ParsePrefix(text)
		switch {
		case text == "":
		case strings.EqualFold(text, "localhost"):
			proxies = append(proxies, netip.MustParsePrefix("127.0.0.1/32"), netip.MustParsePrefix("::1/128"))
		case addr.IsValid() && !addr.IsUnspecified():
			proxies = append(proxies, netip.PrefixFrom(addr, addr.BitLen()))
		case err != nil:
			return nil, fmt.Errorf("the trusted proxy %.80q is not an address or a range, such as 127.0.0.1 or 10.0.0.0/24", text)
		case prefix.Bits() == 0:
			return nil, fmt.Errorf("the trusted proxy %q is every address, so any client could choose its own: name only your proxies", text)
		case prefix.Addr().Is4In6() && prefix.Bits() > 96:
			proxies = append(proxies, netip.PrefixFrom(prefix.Addr().Unmap(), prefix.Bits()-96))
		default:
			proxies = append(proxies, prefix)
		}
	}
	return proxies, nil
}

func (p trustedProxies) contain(addr netip.Addr) bool {
	return slices.ContainsFunc(p, func(proxy netip.Prefix) bool { return proxy.Contains(addr) })
}

// errProxyHeadersDiffer refuses a request with a forged header beside the proxy's own.
// Nothing tells which is which, and to believe either would let a client choose its address.
var errProxyHeadersDiffer = errors.New("the headers X-Forwarded-For and Forwarded name different clients: " +
	"the proxy must remove the one that it does not set")

// clientBehind returns the client for which a trusted proxy made a request.
func (p trustedProxies) clientBehind(proxy netip.Addr, header http.Header) (netip.Addr, error) {
	xForwardedFor := listedValues(header, "X-Forwarded-For")
	forwarded := forwardedValues(header, "for")
	if !slices.ContainsFunc(forwarded, func(hop string) bool { return hop != "" }) {
		return p.firstUntrusted(proxy, xForwardedFor), nil
	}
	client := p.firstUntrusted(proxy, forwarded)
	if len(xForwardedFor) > 0 && p.firstUntrusted(proxy, xForwardedFor) != client {
		return netip.Addr{}, errProxyHeadersDiffer
	}
	return client, nil
}

// firstUntrusted follows hops, the nearest first, for as long as each is named by a trusted
// proxy. A hop that is no address, such as "unknown", ends it at the proxy that wrote that.
func (p trustedProxies) firstUntrusted(addr netip.Addr, hops []string) netip.Addr {
	for _, hop := range hops {
		next := limit.ParseHost(hop)
		if !p.contain(addr) || !next.IsValid() {
			break
		}
		addr = next
	}
	return addr
}
