package web

import (
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// origins are those whose pages may use a server, as a browser writes them. One may be
// "*", or have "*." for its subdomains.
type origins []string

func parseOrigins(typed []string) (list origins, err error) {
	for _, text := range typed {
		text = strings.ToLower(strings.TrimSpace(text))
		u, err := url.Parse(text)
		switch {
		case text == "":
		case text == "*":
			list = append(list, text)
		case err != nil || !isOrigin(u):
			return nil, fmt.Errorf("%.80q is not an origin: that is a scheme and a host in ASCII with no path, "+
				"such as https://game.example or https://*.game.example", text)
		default:
			list = append(list, originOf(u))
		}
	}
	return list, nil
}

func isOrigin(u *url.URL) bool {
	hasExtras := u.User != nil || strings.Trim(u.RequestURI(), "/") != ""
	strayWildcard := strings.Contains(strings.TrimPrefix(u.Host, "*."), "*")
	beyondASCII := strings.ContainsFunc(u.Host, func(r rune) bool { return r > '~' })
	return u.Scheme != "" && u.Host != "" && !hasExtras && !strayWildcard && !beyondASCII
}

// originOf returns a URL's origin as a browser writes it.
func originOf(u *url.URL) string {
	usualPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
	return u.Scheme + "://" + strings.TrimSuffix(strings.ToLower(u.Host), usualPort)
}

func (list origins) allow(origin string) bool {
	return origin != "" && slices.ContainsFunc(list, func(allowed string) bool {
		scheme, domain, wildcard := strings.Cut(allowed, "*")
		return origin == allowed || wildcard && strings.HasPrefix(origin, scheme) && strings.HasSuffix(origin, domain)
	})
}

// AllowOrigin reports whether a page may use the server. Besides the listed origins, it allows the
// server's own pages behind its proxy, and lets pages on loopback use a server on loopback, from any port.
func (rt Routes) AllowOrigin(origin string) bool {
	webURL := rt.exposure.webURL
	if rt.exposure.origins.allow(origin) || webURL != nil && origin == originOf(webURL) {
		return true
	}
	page, err := url.Parse(origin)
	return err == nil && rt.OnLoopback() && isLoopback(page.Hostname())
}

// answerOrigin lets a page of an allowed origin read the answer to its request, and logs
// the request of any other.
func (rt Routes) answerOrigin(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Vary", "Origin")
	origin := r.Header.Get("Origin")
	page, err := url.Parse(origin)
	switch {
	case origin == "":
	case rt.AllowOrigin(origin):
		w.Header().Set("Access-Control-Allow-Origin", origin)
	case err == nil && strings.EqualFold(page.Host, r.Host): // a page needs no permission to read its own origin
	case strings.HasPrefix(r.URL.Path, "/play/"): // the transport decides, and reports it
	default:
		rt.RefusedOrigin(senderOf(r).client, origin)
	}
}

// RefusedOrigin logs and counts a page that may not use the server. The browser tells the
// page little, so this line is how an operator finds a missing origin.
func (s *Service) RefusedOrigin(peer netip.Addr, origin string) {
	s.metrics.OriginRefused()
	printable := strings.Trim(fmt.Sprintf("%+.200q", origin), `"`)
	s.log.Limited(peer, s.log.Warn).Str("origin", printable).Msg("refused an origin")
}

func isLoopback(host string) bool {
	addr, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && addr.IsLoopback()
}
