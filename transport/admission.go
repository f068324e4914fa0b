package transport

import (
	"context"
	"net"
	"net/netip"

	"github.com/quic-go/quic-go"
	"golang.org/x/time/rate"
)

// This file bounds what a listener spends on connections that have no session yet. Anybody can
// put any source address on a packet, so an unverified one does not count against the connection
// limit: a forger could use up another's share. Those handshakes are bounded by their rate and
// their timeout.

type admittedKey struct{}

func (l *Listener) limitHandshakes() {
	if l.config.Enter == nil {
		l.config.Enter = func(netip.Addr) (func(), bool) { return func() {}, true }
	}
	if perSecond := l.config.HandshakeRate; perSecond > 0 {
		unverified := rate.NewLimiter(rate.Limit(perSecond), perSecond)
		l.transport.VerifySourceAddress = func(net.Addr) bool { return !unverified.Allow() }
	}
	l.transport.ConnContext = func(ctx context.Context, client *quic.ClientInfo) (context.Context, error) {
		if client.AddrVerified {
			if !l.admitUntilDone(ctx, client.RemoteAddr) {
				return nil, ErrConnectionLimit
			}
			ctx = context.WithValue(ctx, admittedKey{}, true)
		}
		l.addAcceptor(ctx)
		return ctx, nil
	}
}

// admit reports whether a connection, whose handshake has verified its address, is within the limits.
func (l *Listener) admit(conn *quic.Conn) bool {
	return conn.Context().Value(admittedKey{}) != nil || l.admitUntilDone(conn.Context(), conn.RemoteAddr())
}

// admitUntilDone counts a connection against the limits until ctx ends.
func (l *Listener) admitUntilDone(ctx context.Context, peer net.Addr) bool {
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
