package cli

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/browser"
)

type doctorCmd struct {
	URL    string `arg:"" help:"A room's address, such as http://127.0.0.1:4433/rooms/main."`
	Origin string `placeholder:"ORIGIN" help:"Join as a page from there would, such as https://game.example."`
	Ticket string `placeholder:"JWT" help:"Join with this ticket, which uses it up."`
	JSON   bool   `help:"Print one JSON object."`

	// Tests set these. Nil stands for the real one.
	resolver                 browser.Resolver
	systemRoots, publicRoots *x509.CertPool
}

// finding is how one step of a join went.
type finding struct {
	Check  string `json:"check"`
	Status string `json:"status"` // "ok", "failed" or "untried"
	Detail string `json:"detail"`
}

// findings has every step, in the order in which a join meets them.
type findings []finding

// set records how a check went. A check that has failed stays so.
func (fs findings) set(check, status, format string, args ...any) {
	detail := strings.Map(func(r rune) rune { // what a server has said stays text, and on one line
		if !unicode.IsPrint(r) {
			return unicode.ReplacementChar
		}
		return r
	}, fmt.Sprintf(format, args...))
	i := slices.IndexFunc(fs, func(f finding) bool { return f.Check == check })
	if f := &fs[i]; f.Status != "failed" {
		f.Status = status
		f.Detail = detail
	}
}

// reportDialError notes an error of dialling that is the same over UDP and TCP, and reports whether it was one.
func (c *doctorCmd) reportDialError(found findings, err error) bool {
	switch {
	case errors.Is(err, transport.ErrOrigin) && c.Origin != "":
		found.set("origin", "failed", "pages from %s are refused: add it to serve --origins", c.Origin)
	case errors.Is(err, transport.ErrConnectionLimit):
		found.set("join", "failed", "%v", transport.ErrConnectionLimit)
	default:
		return false
	}
	return true
}

// browserOrigin returns the origin of a page as a browser sends it: in lower case, without a default port.
func browserOrigin(address string) (string, error) {
	page, err := url.Parse(address)
	if err != nil || page.Host == "" {
		return "", fmt.Errorf("--origin %q is not one such as https://game.example", address)
	}
	defaultPorts := map[string]string{"http": ":80", "https": ":443"}
	host := strings.TrimSuffix(page.Host, defaultPorts[page.Scheme])
	return strings.ToLower(page.Scheme + "://" + host), nil
}

func (c *doctorCmd) Run(ctx context.Context, con console) (err error) {
	if c.Origin != "" {
		c.Origin, err = browserOrigin(c.Origin)
		if err != nil {
			return err
		}
	}
	var found findings
	for _, check := range []string{"room", "udp", "certificate", "origin", "websocket", "ticket", "join"} {
		found = append(found, finding{check, "untried", "an earlier step failed"})
	}
	ctx, cancel := context.WithTimeout(ctx, findTimeout)
	defer cancel()
	c.runChecks(ctx, found)

	var table []row
	var failure error
	for _, f := range found {
		table = append(table, line(f.Check, "%s\t%s", f.Status, f.Detail))
		if f.Status == "failed" && failure == nil {
			failure = fmt.Errorf("%s: %s", f.Check, f.Detail)
		}
	}
	err = show(con.out, c.JSON, map[string]any{"ok": failure == nil, "checks": found}, table...)
	return cmp.Or(err, failure)
}

func (c *doctorCmd) runChecks(ctx context.Context, found findings) {
	room, err := client.Find(ctx, c.URL)
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		found.set("certificate", "failed", "HTTPS is refused: %v", untrusted.Err)
		return
	}
	if err != nil {
		found.set("room", "failed", "%v", err)
		return
	}
	info := &room.Descriptor
	found.set("room", "ok", "%s, with %d of %d players", info.Game, info.Players, info.MaxPlayers)
	c.checkPage(ctx, found, info.WSURL)

	overUDP := c.checkUDP(ctx, found, info)
	overTCP := c.checkWebSocket(ctx, found, info.WSURL)
	sessions := slices.DeleteFunc([]transport.Session{overUDP, overTCP}, func(s transport.Session) bool { return s == nil })
	defer func() {
		for _, s := range sessions {
			s.Close()
			<-s.Done()
		}
	}()
	if len(sessions) > 0 {
		c.checkHello(ctx, found, info, sessions[0])
	}
}

// checkPage tries what only a browser enforces: whether the page may read the room's descriptor.
func (c *doctorCmd) checkPage(ctx context.Context, found findings, wsURL string) {
	if c.Origin == "" {
		found.set("origin", "untried", "give --origin to try a page's")
		return
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, c.URL, nil)
	if err != nil {
		found.set("origin", "failed", "%v", err)
		return
	}
	request.Close = true
	request.Header = http.Header{"Origin": {c.Origin}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		found.set("origin", "failed", "%v", err)
		return
	}
	_ = response.Body.Close()
	sameOrigin := request.URL.Scheme+"://"+request.URL.Host == c.Origin
	switch {
	case !sameOrigin && response.Header.Get("Access-Control-Allow-Origin") != c.Origin:
		c.reportDialError(found, transport.ErrOrigin)
	case strings.HasPrefix(c.Origin, "https:") && strings.HasPrefix(wsURL, "ws:"):
		found.set("origin", "ok", "it is allowed, but an HTTPS page must get the descriptor and level from its own backend, "+
			"and has no WebSocket to fall back on")
	default:
		found.set("origin", "ok", "pages from %s are allowed", c.Origin)
	}
}

func (c *doctorCmd) checkWebSocket(ctx context.Context, found findings, address string) transport.Session {
	if address == "" {
		found.set("websocket", "untried", "the server offers none")
		return nil
	}
	session, err := transport.Dial(ctx, address, transport.DialConfig{Origin: c.Origin})
	if err == nil {
		found.set("websocket", "ok", "%s opens, for players who have no UDP", address)
		return session
	}
	reported := c.reportDialError(found, err)
	if !reported {
		found.set("websocket", "failed", "%v", err)
	}
	return session
}
