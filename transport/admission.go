package transport

import (
	"context"
	"net"
	"net/netip"

	"github.com/quic-go/quic-go"
	"golang.org/x/time/rate"
)

// This file bounds what a listener spends on strangers. Anybody can put any address on a
// packet, so one that is not proven takes no place: that would let a forger use up
// another's. Those handshakes are bounded by their rate and their timeout.

type placedKey struct{}

func (l *Listener) guardHandshakes() {
	if l.config.Enter == nil {
		l.config.Enter = func(netip.Addr) (func(), bool) { return func() {}, true }
	}
	if perSecond := l.config.HandshakeRate; perSecond > 0 {
		unproven := rate.NewLimiter(rate.Limit(perSecond), perSecond)
		l.transport.VerifySourceAddress = func(net.Addr) bool { return !unproven.Allow() }
	}
	l.transport.ConnContext = func(ctx context.Context, client *quic.ClientInfo) (context.Context, error) {
		if client.AddrVerified {
			if !l.hold(ctx, client.RemoteAddr) {
				return nil, ErrNoPlace
			}
			ctx = context.WithValue(ctx, placedKey{}, true)
		}
		l.expect(ctx)
		return ctx, nil
	}
}

// takePlace reports whether a connection, which its handshake has proven, has a place.
func (l *Listener) takePlace(conn *quic.Conn) bool {
	return conn.Context().Value(placedKey{}) != nil || l.hold(conn.Context(), conn.RemoteAddr())
}

// hold takes a place until ctx ends.
func (l *Listener) hold(ctx context.Context, peer net.Addr) bool {
	leave, ok := l.config.Enter(addressOf(peer.String()))
	if ok {
		context.AfterFunc(ctx, leave)
	}
	return ok
}

// addressOf returns the address in a HOST:PORT, or else the zero one.
func addressOf(hostPort string) netip.Addr {
	peer, _ := netip.ParseAddrPort(hostPort)
	return peer.Addr().Unmap()
}
