package web

import (
	"cmp"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/hindsight/hindsight/server/internal/limit"
)

// Exposure is how the outside reaches a server: at which addresses, through which proxies, and from which pages.
type Exposure struct {
	proxies    trustedProxies
	origins    origins
	advertised atomic.Pointer[url.URL] // of which only the host is set; or nil
	webURL     *url.URL                // or nil
}

// NewExposure reads the TrustedProxies and Origins of a server.Config.
func NewExposure(proxies, origins []string) (*Exposure, error) {
	e := &Exposure{}
	var err error
	e.proxies, err = parseTrustedProxies(proxies)
	if err != nil {
		return nil, err
	}
	e.origins, err = parseOrigins(origins)
	if err != nil {
		return nil, err
	}
	return e, nil
}

// Advertise sets the HOST or HOST:PORT that descriptors give, unless that is malformed or check
// returns an error. It may be called while the server runs.
func (e *Exposure) Advertise(hostPort string, check func(onLoopback bool) error) error {
	text := strings.TrimSpace(hostPort)
	if addr, err := netip.ParseAddr(text); err == nil && addr.Is6() {
		text = "[" + text + "]"
	}
	u, err := url.Parse("//" + text)
	if err != nil || u.Host != text || !dialable(u) {
		return fmt.Errorf("the advertised address %.80q is not a HOST or HOST:PORT, such as game.example:4433", hostPort)
	}
	if err := check(isLoopback(u.Hostname())); err != nil {
		return err
	}
	e.advertised.Store(u)
	return nil
}

// SetWebURL sets where a proxy serves the TCP side. It must be called before the server runs.
func (e *Exposure) SetWebURL(text string) error {
	u, err := url.Parse(strings.TrimRight(strings.TrimSpace(text), "/"))
	if err != nil || !isBaseURL(u) {
		return fmt.Errorf("the web address %.80q is not a URL such as https://game.example/eu1", text)
	}
	e.webURL = u
	return nil
}

func isBaseURL(u *url.URL) bool {
	isHTTP := u.Scheme == "http" || u.Scheme == "https"
	hasExtras := u.User != nil || u.RawQuery != "" || u.Fragment != ""
	return isHTTP && dialable(u) && !hasExtras
}

// dialable reports whether a URL's host is one that a client can dial.
func dialable(u *url.URL) bool {
	port, err := strconv.ParseUint(cmp.Or(u.Port(), "1"), 10, 16)
	if err != nil || port == 0 {
		return false
	}
	name := u.Hostname()
	return !net.ParseIP(name).IsUnspecified() && regexp.MustCompile(`^[\w.:-]+$`).MatchString(name)
}

// reachedAt returns a socket's HOST:PORT for the client that made a request. That client's own name
// for the server is used if the socket is bound to every address, or if only the name fits the
// certificate that the client will check. leaf is nil if it checks no name.
func (e *Exposure) reachedAt(socket net.Addr, r *http.Request, leaf *x509.Certificate) string {
	bound, port, _ := net.SplitHostPort(socket.String())
	if u := e.advertised.Load(); u != nil {
		return net.JoinHostPort(u.Hostname(), cmp.Or(u.Port(), port))
	}
	requested := (&url.URL{Host: r.Host}).Hostname()
	onlyNameFits := leaf != nil && leaf.VerifyHostname(bound) != nil && leaf.VerifyHostname(requested) == nil
	if onlyNameFits || net.ParseIP(bound).IsUnspecified() {
		return net.JoinHostPort(requested, port)
	}
	return net.JoinHostPort(bound, port)
}

// webTransportAt returns the HOST:PORT at which that client finds the UDP socket, given these hashes.
func (rt Routes) webTransportAt(r *http.Request, hashes []string) string {
	var leaf *x509.Certificate
	if len(hashes) == 0 {
		leaf = rt.certificates.Current().Leaf
	}
	return rt.exposure.reachedAt(rt.udp, r, leaf)
}

// webSocketAt returns the URL under which that client finds /play on TCP.
func (rt Routes) webSocketAt(r *http.Request) url.URL {
	e := rt.exposure
	var u url.URL
	switch {
	case e.webURL != nil:
		u = *e.webURL
	case rt.certificates.FromFiles():
		u = url.URL{Scheme: "https", Host: e.reachedAt(rt.tcp, r, rt.certificates.Current().Leaf)}
	default:
		u = url.URL{Scheme: "http", Host: e.reachedAt(rt.tcp, r, nil)}
	}
	u.Scheme = strings.Replace(u.Scheme, "http", "ws", 1)
	return u
}

// OnLoopback reports whether the server is bound to loopback, behind no proxy, and says that it is nowhere else.
func (rt Routes) OnLoopback() bool {
	if len(rt.exposure.proxies) > 0 {
		return false
	}
	places := []*url.URL{{Host: rt.udp.String()}, rt.exposure.advertised.Load(), rt.exposure.webURL}
	if rt.tcp != nil {
		places = append(places, &url.URL{Host: rt.tcp.String()})
	}
	for _, u := range places {
		if u != nil && !isLoopback(u.Hostname()) {
			return false
		}
	}
	return true
}

// IsPublic reports whether anything in the configuration or the sockets leads other
// machines to the server or to its admin routes.
func (rt Routes) IsPublic() bool {
	hasOutsideAddress := rt.exposure.advertised.Load() != nil || rt.exposure.webURL != nil
	return hasOutsideAddress || rt.guard.allowPlainHTTP || rt.adminBeyondLoopback() || !rt.OnLoopback()
}

func (rt Routes) adminBeyondLoopback() bool {
	if rt.admin == nil {
		return false
	}
	addr := limit.ParseHost(rt.admin.String())
	return addr.IsValid() && !addr.IsLoopback()
}
