package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/link"
)

// A Transport is a way to reach a room.
type Transport uint8

const (
	// Auto tries WebTransport, and also WebSocket once that has failed or been
	// silent for a second and a quarter. The first to answer is used.
	Auto Transport = iota
	// WebTransport needs UDP.
	WebTransport
	// WebSocket needs only TCP, where a lost packet holds up those behind it.
	WebSocket
)

// Blocked UDP is silent. The head start covers a handshake of three round trips
// at 400 ms, and leaves a WebSocket time to open within two seconds.
const headStart = 1250 * time.Millisecond

// UnmarshalText reads "auto", "webtransport" or "websocket".
func (t *Transport) UnmarshalText(text []byte) error {
	named, ok := map[string]Transport{"auto": Auto, "webtransport": WebTransport, "websocket": WebSocket}[string(text)]
	if !ok {
		return fmt.Errorf("%.40q is not auto, webtransport or websocket", text)
	}
	*t = named
	return nil
}

// Connect opens a session with the room over its Transport, for a client of either
// dialect. The conditions, if any, are applied as by [transport.Shape].
func (r *Room) Connect(ctx context.Context, conditions link.Conditions) (transport.Session, error) {
	at := func(url string) dialer {
		return func(ctx context.Context) (transport.Session, error) {
			return transport.Dial(ctx, url, transport.DialConfig{CertHashes: r.Info.CertHashes, Link: conditions})
		}
	}
	switch offered := r.Info.WSURL != ""; {
	case r.Transport == WebSocket && !offered:
		return nil, errors.New("the server offers no WebSocket")
	case r.Transport == WebSocket:
		return at(r.Info.WSURL)(ctx)
	case r.Transport == WebTransport || !offered:
		return at(r.Info.URL)(ctx)
	default:
		return fallBack(ctx, at(r.Info.URL), at(r.Info.WSURL))
	}
}

type dialer func(context.Context) (transport.Session, error)

// fallBack returns the first session that opens, once the other attempt has stopped.
func fallBack(ctx context.Context, preferred, fallback dialer) (transport.Session, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var first transport.Session
	var firstErr error
	settled := make(chan struct{})
	go func() {
		defer close(settled)
		if first, firstErr = preferred(ctx); firstErr == nil {
			cancel()
		}
	}()
	select {
	case <-settled:
		if ctx.Err() != nil {
			return first, firstErr
		}
	case <-time.After(headStart):
	}

	second, secondErr := fallback(ctx)
	if secondErr == nil {
		cancel()
	}
	<-settled
	switch {
	case firstErr == nil && secondErr == nil:
		second.Close()
		<-second.Done()
		return first, nil
	case firstErr == nil:
		return first, nil
	case secondErr == nil:
		return second, nil
	}
	return nil, fmt.Errorf("%w; %w", firstErr, secondErr)
}
