package transport

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	neturl "net/url"
	"slices"
	"strings"
	"time"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	"github.com/quic-go/webtransport-go"

	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/shaper"
)

// DialConfig configures [Dial]. The zero value suits a public server.
type DialConfig struct {
	// CertHashes pins the server's certificate to one of these values of
	// [CertHash]. Without any, and always for wss://, RootCAs must vouch
	// for it, or if that is nil the system's.
	CertHashes []string
	RootCAs    *x509.CertPool

	// Address, if set, is dialled for WebTransport in place of what the URL's host resolves to.
	Address netip.Addr
	// Accepted, if set, is given a WebTransport server's certificates once they have been
	// accepted, with the leaf first.
	Accepted func(chain []*x509.Certificate)

	// Origin, if set, is sent as a browser would send its page's.
	Origin string

	// Conn is the socket for WebTransport, or nil for a new one. Dial owns it
	// from the call on, even if it fails.
	Conn net.PacketConn

	// DialTCP opens the connection for a WebSocket. Nil uses a [net.Dialer].
	DialTCP func(ctx context.Context, network, address string) (net.Conn, error)

	// Link is applied in both directions, and [Stats] measures it as it would a real one.
	// WebTransport is shaped beneath QUIC. WebSocket has its bytes delayed, and loses only
	// datagrams: nothing waits for a retransmission, as it would if TCP really lost packets.
	Link link.Conditions
}

// Why Dial may fail, among other reasons.
var (
	ErrNoAnswer        = errors.New("no answer (is the server running, and is UDP allowed?)")
	ErrCertificate     = errors.New("wrong certificate")
	ErrOrigin          = errors.New("pages from this origin may not connect")
	ErrConnectionLimit = errors.New("the server has its limit of connections, in all or from this address")
)

func (cfg *DialConfig) header() http.Header {
	if cfg.Origin == "" {
		return nil
	}
	return http.Header{"Origin": {cfg.Origin}}
}

// Dial opens a WebTransport session at a URL such as
// https://127.0.0.1:4433/play/main, or a WebSocket session at one that begins
// with ws:// or wss://. The context governs only the attempt, which also gives
// up by itself when the server does not answer.
func Dial(ctx context.Context, url string, cfg DialConfig) (Session, error) {
	if strings.HasPrefix(url, "ws://") || strings.HasPrefix(url, "wss://") {
		if cfg.Conn != nil {
			_ = cfg.Conn.Close()
		}
		return dialWebSocket(ctx, url, cfg)
	}
	socket := cfg.Conn
	if socket == nil {
		var err error
		socket, err = net.ListenUDP("udp", nil)
		if err != nil {
			return nil, fmt.Errorf("dial %s: %w", url, err)
		}
	}
	socket = shaper.Shape(socket, cfg.Link)
	transport := newQUICTransport(socket)
	release := func() {
		// The session's outcome is settled, and nobody could act on these errors.
		_ = transport.Close()
		_ = socket.Close()
	}

	s, err := dialSession(ctx, transport, url, &cfg)
	if err != nil {
		release()
		return nil, fmt.Errorf("dial %s: %w", url, err)
	}
	go func() {
		defer close(s.done)
		defer release()
		s.run(func() {})
	}()
	return s, nil
}

func dialSession(ctx context.Context, transport *quic.Transport, url string, cfg *DialConfig) (*webSession, error) {
	conn, err := dialQUIC(ctx, transport, url, cfg)
	if err != nil {
		return nil, err
	}
	// webtransport-go waits for the response without regard to the context.
	ctx, cancel := context.WithTimeoutCause(ctx, setupTimeout, ErrNoAnswer)
	defer cancel()
	stopWatching := context.AfterFunc(ctx, func() { closeConn(conn, codeClosed) })
	s, err := openSession(ctx, conn, url, cfg)
	inTime := stopWatching()
	if !inTime {
		err = context.Cause(ctx)
	}
	if err != nil {
		closeConn(conn, codeClosed)
		if closedAtLimit(err) || closedAtLimit(context.Cause(conn.Context())) {
			err = ErrConnectionLimit
		}
		return nil, err
	}
	return s, nil
}

// closedAtLimit reports whether an error is the server closing a connection because it has its limit
// of them. It does that as the handshake ends, so any step of a dial can be the one to fail.
func closedAtLimit(err error) bool {
	closed, ok := errors.AsType[*quic.ApplicationError](err)
	return ok && closed.ErrorCode == codeAtLimit
}

func refusedInHandshake(err error) bool {
	refused, ok := errors.AsType[*quic.TransportError](err)
	return ok && refused.ErrorCode == quic.ConnectionRefused
}

func dialQUIC(ctx context.Context, transport *quic.Transport, url string, cfg *DialConfig) (*quic.Conn, error) {
	u, err := neturl.Parse(url)
	if err != nil || u.Scheme != "https" || u.Hostname() == "" {
		return nil, errors.New("not an https://host:port/path address")
	}
	host := u.Hostname()
	if cfg.Address.IsValid() {
		host = cfg.Address.String()
	}
	addr, err := net.ResolveUDPAddr("udp", net.JoinHostPort(host, cmp.Or(u.Port(), "443")))
	if err != nil {
		return nil, err
	}
	conn, err := transport.Dial(ctx, addr, clientTLS(u.Hostname(), cfg), newQUICConfig(-1))
	if untrusted, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return nil, fmt.Errorf("%w: %w", ErrCertificate, untrusted.Err)
	}
	if refusedInHandshake(err) || closedAtLimit(err) {
		return nil, ErrConnectionLimit
	}
	if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() && ctx.Err() == nil {
		return nil, ErrNoAnswer
	}
	if err == nil && cfg.Accepted != nil {
		cfg.Accepted(conn.ConnectionState().TLS.PeerCertificates)
	}
	return conn, err
}

func openSession(ctx context.Context, conn *quic.Conn, url string, cfg *DialConfig) (*webSession, error) {
	client, err := new(webtransport.Transport).NewClientConn(conn)
	if err != nil {
		return nil, err
	}
	response, session, err := client.Dial(ctx, url, cfg.header()) //nolint:bodyclose // the body is the session
	if err != nil {
		if response != nil {
			return nil, statusError(response)
		}
		return nil, err
	}
	stream, err := session.OpenStreamSync(ctx)
	if err != nil {
		return nil, err
	}
	// The server learns of a stream only from its first write.
	if _, err := stream.Write(nil); err != nil {
		return nil, err
	}
	s, err := newWebSession(conn, 0, session, stream) // the request was the first stream
	if err != nil {
		return nil, err
	}
	s.inbox.client = true
	return s, nil
}

func statusError(response *http.Response) error {
	err := fmt.Errorf("server answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	switch response.StatusCode {
	case http.StatusForbidden:
		return fmt.Errorf("%w: %w", err, ErrOrigin)
	case http.StatusTooManyRequests:
		return fmt.Errorf("%w: %w", err, ErrConnectionLimit)
	}
	return err
}

func clientTLS(host string, cfg *DialConfig) *tls.Config {
	pins := cfg.CertHashes
	config := &tls.Config{ServerName: host, RootCAs: cfg.RootCAs, NextProtos: []string{http3.NextProtoH3}}
	if len(pins) == 0 {
		return config
	}
	config.NextProtos = append(config.NextProtos, pinningProtocol)
	config.InsecureSkipVerify = true // the pin takes the place of the chain and the name
	config.VerifyConnection = func(state tls.ConnectionState) error {
		if err := checkPinned(state.PeerCertificates[0], pins, time.Now()); err != nil {
			return &tls.CertificateVerificationError{UnverifiedCertificates: state.PeerCertificates, Err: err}
		}
		return nil
	}
	return config
}

// checkPinned accepts a certificate as a browser does: by its hash, and only while it is valid.
func checkPinned(leaf *x509.Certificate, pins []string, now time.Time) error {
	hash := hashDER(leaf.Raw)
	if !slices.ContainsFunc(pins, func(pin string) bool { return strings.EqualFold(pin, hash) }) {
		return fmt.Errorf("its hash %s is not among those pinned", hash)
	}
	if now.Before(leaf.NotBefore) || now.After(leaf.NotAfter) {
		return fmt.Errorf("it is valid from %v to %v, so its server's clock or this one is wrong", leaf.NotBefore, leaf.NotAfter)
	}
	return nil
}
