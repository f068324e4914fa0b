package server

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
)

// address is where a server tells clients that it is.
type address struct {
	advertised atomic.Pointer[url.URL] // of which only the host is set; or nil
	webURL     *url.URL                // or nil
}

// Advertise sets the HOST or HOST:PORT at which room descriptors say that the server
// is, in place of the address that it is bound to. That is for a name, a NAT or a container.
// One beyond loopback needs Config.Tickets or Config.Open, and any needs an admin token
// that is not guessable.
func (s *Server) Advertise(hostPort string) error {
	text := strings.TrimSpace(hostPort)
	if addr, err := netip.ParseAddr(text); err == nil && addr.Is6() {
		text = "[" + text + "]"
	}
	u, err := url.Parse("//" + text)
	if err != nil || u.Host != text || !dialable(u) {
		return fmt.Errorf("the advertised address %.80q is not a HOST or HOST:PORT, such as game.example:4433", hostPort)
	}
	if err := s.checkTickets(isLoopback(u.Hostname())); err != nil {
		return err
	}
	if err := checkPublicToken(s.admin.token); err != nil {
		return err
	}
	s.address.advertised.Store(u)
	return nil
}

func (a *address) setWeb(text string) (err error) {
	a.webURL, err = url.Parse(strings.TrimRight(strings.TrimSpace(text), "/"))
	if err != nil || a.webURL.Scheme != "http" && a.webURL.Scheme != "https" || !dialable(a.webURL) || a.webURL.User != nil || a.webURL.RawQuery+a.webURL.Fragment != "" {
		return fmt.Errorf("the web address %.80q is not a URL such as https://game.example/eu1", text)
	}
	return nil
}

// dialable reports whether a URL's host is one that a client can dial.
func dialable(u *url.URL) bool {
	port, err := strconv.ParseUint(cmp.Or(u.Port(), "1"), 10, 16)
	return err == nil && port > 0 && !net.ParseIP(u.Hostname()).IsUnspecified() && regexp.MustCompile(`^[\w.:-]+$`).MatchString(u.Hostname())
}

// reachedAt returns a socket's HOST:PORT for the client that made a request. That client's own name
// for the server is used if the socket is bound to every address, or if only the name fits the
// certificate that the client will check. leaf is nil if it checks no name.
func (a *address) reachedAt(socket net.Addr, r *http.Request, leaf *x509.Certificate) string {
	bound, port, _ := net.SplitHostPort(socket.String())
	if u := a.advertised.Load(); u != nil {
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
func (rt routes) webTransportAt(r *http.Request, hashes []string) string {
	var leaf *x509.Certificate
	if len(hashes) == 0 {
		leaf = rt.server.certificates.Current().Leaf
	}
	return rt.server.address.reachedAt(rt.udp, r, leaf)
}

// webSocketAt returns the URL under which that client finds /play on TCP.
func (rt routes) webSocketAt(r *http.Request) url.URL {
	a := &rt.server.address
	var u url.URL
	switch {
	case a.webURL != nil:
		u = *a.webURL
	case rt.server.certificates.FromFiles():
		u = url.URL{Scheme: "https", Host: a.reachedAt(rt.tcp, r, rt.server.certificates.Current().Leaf)}
	default:
		u = url.URL{Scheme: "http", Host: a.reachedAt(rt.tcp, r, nil)}
	}
	u.Scheme = strings.Replace(u.Scheme, "http", "ws", 1)
	return u
}

// onLoopback reports whether the server is bound to loopback, behind no proxy, and says that it is nowhere else.
func (rt routes) onLoopback() bool {
	if len(rt.server.proxies) > 0 {
		return false
	}
	places := []*url.URL{{Host: rt.udp.String()}, rt.server.address.advertised.Load(), rt.server.address.webURL}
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
