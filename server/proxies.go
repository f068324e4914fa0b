package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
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
var errProxyHeadersDiffer = errors.New("the headers X-Forwarded-For and Forwarded name different clients: the proxy must remove the one that it does not set")

// clientBehind returns the client for which a trusted proxy made a request.
func (p trustedProxies) clientBehind(proxy netip.Addr, header http.Header) (netip.Addr, error) {
	listed := listedValues(header, "X-Forwarded-For")
	standard := forwardedValues(header, "for")
	if !slices.ContainsFunc(standard, func(hop string) bool { return hop != "" }) {
		return p.firstUntrusted(proxy, listed), nil
	}
	client := p.firstUntrusted(proxy, standard)
	if len(listed) > 0 && p.firstUntrusted(proxy, listed) != client {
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

// A sender is where an HTTP request came from.
type sender struct {
	connection string     // the HOST:PORT of the other end of the TCP connection
	peer       netip.Addr // that host; zero on a socket that is not IP, such as a Unix one
	client     netip.Addr // the peer, or else the client that it forwards for if it is trusted
	trusted    bool       // the peer is a trusted proxy
	proxied    bool       // the request shows signs of a proxy, trusted or not
}

// onThisMachine reports whether the peer is on loopback or a local socket.
func (s sender) onThisMachine() bool { return !s.peer.IsValid() || s.peer.IsLoopback() }

type senderKey struct{}

// senderOf returns the sender of a request that has passed through identifySender.
func senderOf(r *http.Request) sender { return r.Context().Value(senderKey{}).(sender) }

// identifySender finds the sender of each request. It sets RemoteAddr to the client's
// address, which sessions, and so their limits, bans and log lines, then have.
func (s *Server) identifySender(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		peer := limit.ParseHost(r.RemoteAddr)
		from := sender{connection: r.RemoteAddr, peer: peer, client: peer, trusted: s.proxies.contain(peer)}
		from.proxied = hasProxyHeaders(r.Header) || from.onThisMachine() && s.address.isPublicWebHost(r.Host)
		if from.trusted {
			client, err := s.proxies.clientBehind(peer, r.Header)
			if err != nil {
				s.log.Limited(peer, s.log.Warn).Err(err).Msg("refused a proxy's request")
				http.Error(w, err.Error(), http.StatusBadRequest)
				return
			}
			from.client = client
		}
		r = r.WithContext(context.WithValue(r.Context(), senderKey{}, from))
		if from.client != peer {
			r.RemoteAddr = netip.AddrPortFrom(from.client, 0).String()
		}
		next.ServeHTTP(w, r)
	})
}

// isPublicWebHost reports whether a Host header names the proxy of Config.WebURL.
func (a *address) isPublicWebHost(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return a.webURL != nil && !isLoopback(name) && strings.EqualFold(name, a.webURL.Hostname())
}

// limitForwarded bounds the requests in progress for each client of a trusted proxy, as
// limitedListener bounds the connections of a client that comes directly.
func (s *Server) limitForwarded(next http.Handler) http.Handler {
	places := limit.ForTCP(s.connLimits(), nil)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if from := senderOf(r); from.trusted {
			leave, ok := places.Enter(from.client)
			if !ok {
				http.Error(w, "too many requests from this address", http.StatusTooManyRequests)
				return
			}
			defer leave()
		}
		next.ServeHTTP(w, r)
	})
}
