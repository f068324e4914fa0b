package transport

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	"github.com/quic-go/webtransport-go"

	"github.com/hindsight/hindsight/transport/internal/quictrace"
)

const (
	// handshakeTimeout is how long either side waits for a packet during the
	// QUIC handshake. The whole handshake may take twice as long.
	handshakeTimeout = 5 * time.Second
	// setupTimeout runs from the handshake until the event stream is open. A
	// connection that has not got that far is closed.
	setupTimeout = 5 * time.Second

	// A vanished peer is noticed within the sum of these two.
	keepAlivePeriod = 2 * time.Second
	idleTimeout     = 8 * time.Second

	// What a peer may send ahead of our reading, in bytes, before it has to
	// wait. quic-go's defaults would let each one pin 15 MiB.
	streamWindow     = 64 << 10
	connectionWindow = 96 << 10

	// A client needs two streams, for its request and for events, and HTTP/3 three
	// one-way streams. The rest are spare: a client may open streams of reserved
	// types or for extensions (RFC 9114, 6.2), or give one up and open another.
	// They share connectionWindow, so each adds only its state and a request's
	// headers. That is still why they are fewer than the 100 of section 6.1, which
	// suit a web server.
	maxClientStreams = 16
	maxOneWayStreams = 16

	// initialPacketSize is QUIC's minimum, in bytes. quic-go's default does not
	// fit a tunnel with an MTU of 1,280.
	initialPacketSize = 1200
)

// The codes with which we close a QUIC connection.
const (
	codeClosed  = quic.ApplicationErrorCode(http3.ErrCodeNoError)
	codeBacklog = quic.ApplicationErrorCode(http3.ErrCodeExcessiveLoad)
	codeAtLimit = quic.ApplicationErrorCode(http3.ErrCodeRequestRejected)
	codeBroken  = quic.ApplicationErrorCode(http3.ErrCodeGeneralProtocolError)
)

// newQUICConfig lets the peer open that many two-way streams; none if negative.
func newQUICConfig(peerStreams int64) *quic.Config {
	return &quic.Config{
		HandshakeIdleTimeout:           handshakeTimeout,
		KeepAlivePeriod:                keepAlivePeriod,
		MaxIdleTimeout:                 idleTimeout,
		InitialStreamReceiveWindow:     streamWindow,
		MaxStreamReceiveWindow:         streamWindow,
		InitialConnectionReceiveWindow: connectionWindow,
		MaxConnectionReceiveWindow:     connectionWindow,
		MaxIncomingStreams:             peerStreams,
		MaxIncomingUniStreams:          maxOneWayStreams,
		InitialPacketSize:              initialPacketSize,

		// webtransport-go requires these three.
		EnableDatagrams:                  true,
		EnableStreamResetPartialDelivery: true,
		RequireStreamCreditRelease:       true,

		Tracer: quictrace.Tracer,
	}
}

// newQUICTransport runs QUIC on conn, which it never closes.
func newQUICTransport(conn net.PacketConn) *quic.Transport {
	return &quic.Transport{Conn: withoutBufferWarning(conn)}
}

// closeConn closes conn and waits until it has stopped. Only the first call counts.
func closeConn(conn *quic.Conn, code quic.ApplicationErrorCode) {
	_ = conn.CloseWithError(code, "") // always nil
}

// peerLeft reports whether an error from the event stream means that the peer
// ended the stream or the WebTransport session in an orderly way.
func peerLeft(err error) bool {
	if _, ok := errors.AsType[*webtransport.SessionError](err); ok {
		return true
	}
	// Ending the request stream is a close too, but webtransport-go keeps only
	// the text of that error.
	if h3, ok := errors.AsType[*http3.Error](err); ok {
		return h3.ErrorMessage == io.EOF.Error()
	}
	return errors.Is(err, io.EOF)
}

// endReason says why a session broke. The connection must be closed by now: if it
// failed by itself, then streamErr is only a symptom.
func endReason(conn *quic.Conn, streamErr error) error {
	cause := context.Cause(conn.Context())
	if _, ok := errors.AsType[*quic.IdleTimeoutError](cause); ok {
		return ErrTimeout
	}
	if closed, ok := errors.AsType[*quic.ApplicationError](cause); ok {
		switch {
		case !closed.Remote && closed.ErrorCode == codeBroken:
			return fmt.Errorf("read events: %w", streamErr)
		case closed.ErrorCode == codeBacklog:
			return ErrBacklog
		case closed.ErrorCode == codeClosed, closed.ErrorCode == 0:
			return ErrClosed
		}
	}
	return fmt.Errorf("connection lost: %w", cause)
}
