package client

import (
	"context"
	"errors"
	"fmt"

	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/failover"
	"github.com/hindsight/hindsight/transport/link"
)

// A Transport is a way to reach a room.
type Transport uint8

const (
	// Auto tries WebTransport, and also WebSocket once that has failed or been
	// silent for a second and a quarter. The first on which the server answers
	// is used. If that stalls in play, the session moves to the other.
	Auto Transport = iota
	// WebTransport needs UDP.
	WebTransport
	// WebSocket needs only TCP, where a lost packet holds up those behind it.
	WebSocket
)

// UnmarshalText reads "auto", "webtransport" or "websocket".
func (t *Transport) UnmarshalText(text []byte) error {
	named, ok := map[string]Transport{"auto": Auto, "webtransport": WebTransport, "websocket": WebSocket}[string(text)]
	if !ok {
		return fmt.Errorf("%.40q is not auto, webtransport or websocket", text)
	}
	*t = named
	return nil
}

// Options say how to connect. The zero value suits a player.
type Options struct {
	Transport Transport
	// Link makes the connection worse, as [transport.DialConfig] does.
	Link link.Conditions
}

// Connect opens a session with the room, for a client of either dialect.
// The session notices a stall, and moves to another connection, only while it is polled.
func (r *Room) Connect(ctx context.Context, opts Options) (transport.Session, error) {
	session, err := r.dial(ctx, opts)
	if err != nil || r.levels == nil {
		return session, err
	}
	return sessionWithLevels{session, r.levels}, nil
}

func (r *Room) dial(ctx context.Context, opts Options) (transport.Session, error) {
	dialer := func(url string) failover.Dialer {
		return func(ctx context.Context) (transport.Session, error) {
			return transport.Dial(ctx, url, transport.DialConfig{CertHashes: r.Descriptor.CertHashes, Link: opts.Link})
		}
	}
	switch offered := r.Descriptor.WSURL != ""; {
	case opts.Transport == WebSocket && !offered:
		return nil, errors.New("the server offers no WebSocket")
	case opts.Transport == WebSocket:
		return failover.Dial(ctx, dialer(r.Descriptor.WSURL))
	case opts.Transport == WebTransport || !offered:
		return failover.Dial(ctx, dialer(r.Descriptor.URL))
	default:
		return failover.Dial(ctx, dialer(r.Descriptor.URL), dialer(r.Descriptor.WSURL))
	}
}
