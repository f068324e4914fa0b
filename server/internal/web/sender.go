package web

import (
	"context"
	"net/http"
	"net/netip"
	"net/url"
	"strings"

	"github.com/hindsight/hindsight/server/internal/limit"
)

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
func (s *Service) identifySender(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		peer := limit.ParseHost(r.RemoteAddr)
		from := sender{connection: r.RemoteAddr, peer: peer, client: peer, trusted: s.exposure.proxies.contain(peer)}
		viaLocalProxy := from.onThisMachine() && s.exposure.isPublicWebHost(r.Host)
		from.proxied = viaLocalProxy || hasProxyHeaders(r.Header)
		if from.trusted {
			client, err := s.exposure.proxies.clientBehind(peer, r.Header)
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

// isPublicWebHost reports whether a Host header names the proxy of the web URL.
func (e *Exposure) isPublicWebHost(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return e.webURL != nil && !isLoopback(name) && strings.EqualFold(name, e.webURL.Hostname())
}

// limitForwarded bounds the requests in progress for each client of a trusted proxy, as
// ServePublic bounds the connections of a client that comes directly.
func (s *Service) limitForwarded(next http.Handler) http.Handler {
	limiter := limit.ForTCP(s.limits, nil)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if from := senderOf(r); from.trusted {
			leave, ok := limiter.Enter(from.client)
			if !ok {
				http.Error(w, "too many requests from this address", http.StatusTooManyRequests)
				return
			}
			defer leave()
		}
		next.ServeHTTP(w, r)
	})
}
