package web

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"sync"

	"golang.org/x/time/rate"

	"github.com/hindsight/hindsight/server/internal/limit"
)

const (
	// What one address may send of wrong tokens: a few at once, and then one a second.
	wrongTokenBurst = 10
	wrongTokenRate  = 1
	// maxGuardEntries bounds each of the guard's tables.
	maxGuardEntries = 1 << 14
)

// An adminRefusal is why a request did not reach an admin route. It is a metric's label.
type adminRefusal string

const (
	notRefused     adminRefusal = ""
	refusedPlain   adminRefusal = "plain_http"
	refusedNoToken adminRefusal = "no_token"
	refusedWrong   adminRefusal = "wrong_token"
	refusedLimited adminRefusal = "rate_limited"
)

// adminGuard decides which requests reach the admin routes.
type adminGuard struct {
	token          string
	allowPlainHTTP bool

	mu sync.Mutex
	// wrongTokens has a limit for each source of wrong tokens. There is no limit on all of
	// them together, and none share one, or a guesser could use up the operator's.
	wrongTokens map[tokenSource]*rate.Limiter
	// authenticated has the connections whose last token was right. They are not limited,
	// so a guesser at the operator's own address does not cut off a backend that is connected.
	authenticated map[sender]bool
}

// A tokenSource is those who share a limit on wrong tokens.
type tokenSource struct {
	subnet netip.Prefix
	// relayed sets apart what strangers send from this machine, through a proxy or a browser,
	// from what the operator sends.
	relayed bool
}

// guardAdmin lets only the operator through to a handler, and logs and counts the others.
func (s *Service) guardAdmin(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		refusal := s.guard.check(r)
		if refusal == notRefused {
			next.ServeHTTP(w, r)
			return
		}
		s.metrics.AdminRefusals(string(refusal)).Inc()
		s.log.Limited(senderOf(r).client, s.log.Warn).Str("reason", string(refusal)).Msg("refused an admin request")
		refusal.answer(w)
	})
}

func (why adminRefusal) answer(w http.ResponseWriter) {
	switch why {
	case refusedPlain:
		http.Error(w, "admin routes are not offered to other machines over plain HTTP: use HTTPS, directly or through a --trusted-proxy, "+
			"or on a private network start the server with --admin-plain-http", http.StatusForbidden)
	case refusedLimited:
		w.Header().Set("Retry-After", "1")
		http.Error(w, "too many wrong tokens have come from this address, so this one was not checked", http.StatusTooManyRequests)
	default:
		w.Header().Set("WWW-Authenticate", "Bearer")
		http.Error(w, "this route needs the header Authorization: Bearer, with the admin token", http.StatusUnauthorized)
	}
}

// check refuses plain HTTP, and a source that is over its limit, without looking at the
// token, so those answers say nothing about it.
func (g *adminGuard) check(r *http.Request) adminRefusal {
	if !g.allowPlainHTTP && !isLocalOrEncrypted(r) {
		return refusedPlain
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	token = strings.TrimSpace(token)
	if token == "" || !strings.EqualFold(scheme, "Bearer") {
		return refusedNoToken // which is no guess, and which any page can make a browser send
	}
	from := senderOf(r)
	source := tokenSourceOf(r)

	g.mu.Lock()
	defer g.mu.Unlock()
	limiter := g.wrongTokens[source]
	if limiter != nil && limiter.Tokens() < 1 && !g.authenticated[from] {
		return refusedLimited
	}
	if sameSecret(token, g.token) {
		g.rememberConnection(from)
		return notRefused
	}
	delete(g.authenticated, from)
	if limiter == nil {
		limiter = rate.NewLimiter(wrongTokenRate, wrongTokenBurst)
		g.wrongTokens = limit.WithSpaceForOne(g.wrongTokens, maxGuardEntries)
		g.wrongTokens[source] = limiter
	}
	limiter.Allow()
	return refusedWrong
}

func (g *adminGuard) rememberConnection(from sender) {
	if !g.authenticated[from] {
		g.authenticated = limit.WithSpaceForOne(g.authenticated, maxGuardEntries)
		g.authenticated[from] = true
	}
}

func tokenSourceOf(r *http.Request) tokenSource {
	from := senderOf(r)
	// A page that has pointed its own name at loopback sends that name.
	host := (&url.URL{Host: r.Host}).Hostname()
	foreignName := !isLoopback(host) && !limit.ParseHost(host).IsValid()
	return tokenSource{subnet: limit.Subnet(from.client), relayed: from.onThisMachine() && (from.proxied || foreignName)}
}

// isLocalOrEncrypted reports whether a request was made on this machine, or came here, or
// to a trusted proxy, over TLS.
func isLocalOrEncrypted(r *http.Request) bool {
	from := senderOf(r)
	if !from.proxied {
		return r.TLS != nil || from.onThisMachine()
	}
	encrypted, plain := forwardedSchemes(r.Header)
	return !plain && (r.TLS != nil || from.trusted && encrypted)
}

// sameSecret takes the same time wherever the two differ, and whatever their lengths.
func sameSecret(a, b string) bool {
	hashA := sha256.Sum256([]byte(a))
	hashB := sha256.Sum256([]byte(b))
	return subtle.ConstantTimeCompare(hashA[:], hashB[:]) == 1
}
