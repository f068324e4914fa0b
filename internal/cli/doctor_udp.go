package cli

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/browser"
	"github.com/hindsight/hindsight/transport/message"
)

// A udpAttempt is how dialling one address of the server's name went.
type udpAttempt struct {
	address netip.Addr
	session transport.Session
	chain   []*x509.Certificate // once it was accepted
	err     error
}

// checkUDP tries WebTransport at every address of the server's name. Chromium tries only one, and
// which one depends on the player's network, so all must work. It returns a session if any opened.
func (c *doctorCmd) checkUDP(ctx context.Context, found findings, room *message.Descriptor) transport.Session {
	target, err := url.Parse(room.URL)
	if err != nil {
		found.set("udp", "failed", "%v", err)
		return nil
	}
	port := cmp.Or(target.Port(), "443")
	if browser.BlocksPort(port) {
		found.set("udp", "failed", "browsers refuse port %s, which belongs to another protocol: serve on another, such as 4433", port)
		return nil
	}
	addresses, err := browser.Addresses(ctx, cmp.Or[browser.Resolver](c.resolver, net.DefaultResolver), target.Hostname())
	if err != nil {
		found.set("udp", "failed", "%v", err)
		return nil
	}
	reachable := slices.DeleteFunc(slices.Clone(addresses), func(a netip.Addr) bool { return !hasRoute(a) })
	if len(reachable) == 0 {
		found.set("udp", "failed", "this machine has no route to %s", listAddresses(addresses))
		return nil
	}

	attempts := c.dialEach(ctx, room, reachable)
	reportSilentAddresses(found, target.Hostname(), port, attempts)
	var kept transport.Session
	for _, attempt := range slices.Backward(attempts) { // so that an "ok" tells of the first
		c.reportAttempt(found, room, attempt)
		if attempt.session == nil {
			continue
		}
		if kept != nil {
			kept.Close()
			<-kept.Done()
		}
		kept = attempt.session
	}
	if untried := slices.DeleteFunc(addresses, hasRoute); len(untried) > 0 {
		found.set("udp", "ok", "%s answers at %s. This machine has no route to %s: run this again from one that has",
			room.URL, listAddresses(reachable), listAddresses(untried))
	}
	return kept
}

// hasRoute reports whether this machine can send to an address. It sends nothing.
func hasRoute(address netip.Addr) bool {
	socket, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(netip.AddrPortFrom(address, 443)))
	if err != nil {
		return false
	}
	_ = socket.Close()
	return true
}

func (c *doctorCmd) dialEach(ctx context.Context, room *message.Descriptor, addresses []netip.Addr) []udpAttempt {
	attempts := make([]udpAttempt, len(addresses))
	var dialling sync.WaitGroup
	for i, address := range addresses {
		attempt := &attempts[i]
		attempt.address = address
		dialling.Go(func() {
			attempt.session, attempt.err = transport.Dial(ctx, room.URL, transport.DialConfig{
				CertHashes: room.CertHashes,
				RootCAs:    c.systemRoots,
				Origin:     c.Origin,
				Address:    address,
				Accepted:   func(chain []*x509.Certificate) { attempt.chain = chain },
			})
		})
	}
	dialling.Wait()
	return attempts
}

// reportSilentAddresses fails a name that answers at some of its addresses and not at others.
func reportSilentAddresses(found findings, host, port string, attempts []udpAttempt) {
	var silent, answering []netip.Addr
	for _, attempt := range attempts {
		if errors.Is(attempt.err, transport.ErrNoAnswer) {
			silent = append(silent, attempt.address)
		} else {
			answering = append(answering, attempt.address)
		}
	}
	if len(silent) == 0 || len(answering) == 0 {
		return
	}
	cure := "serve on every address with --addr :" + port + " and open that port for UDP on each, or take the silent ones out of DNS"
	if browser.IsLocalhost(host) {
		cure = "use serve --addr localhost:" + port + ", or --advertise " + answering[0].String()
	}
	found.set("udp", "failed", "%s answers at %s but not at %s. "+
		"Chromium tries only one address of a name, IPv6 first, and its players then get WebSocket: %s",
		host, listAddresses(answering), listAddresses(silent), cure)
}

func (c *doctorCmd) reportAttempt(found findings, room *message.Descriptor, attempt udpAttempt) {
	if attempt.chain != nil {
		c.checkCertificate(found, len(room.CertHashes) > 0, attempt.chain)
	}
	switch err := attempt.err; {
	case err == nil:
		found.set("udp", "ok", "%s answers in %v", room.URL, attempt.session.Stats().RTT.Round(100*time.Microsecond))
	case errors.Is(err, transport.ErrCertificate):
		found.set("udp", "ok", "%s answers", room.URL)
		found.set("certificate", "failed", "%v, at %s", errors.Unwrap(err), attempt.address)
	default:
		c.reportUDPError(found, room, err)
	}
}

// reportUDPError reports a failure to dial that is not the certificate's.
func (c *doctorCmd) reportUDPError(found findings, room *message.Descriptor, err error) {
	refusedByServer := c.reportDialError(found, err)
	switch {
	case refusedByServer:
		found.set("udp", "ok", "%s answers", room.URL)
	case errors.Is(err, transport.ErrNoAnswer):
		found.set("udp", "failed", "nothing answers at %s: open that port for UDP, or correct serve --advertise", room.URL)
	default:
		found.set("udp", "failed", "%v", err)
	}
}

func listAddresses(addresses []netip.Addr) string {
	var texts []string
	for _, address := range addresses {
		texts = append(texts, address.String())
	}
	return strings.Join(texts, ", ")
}
