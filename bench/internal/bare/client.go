package bare

import (
	"context"
	"crypto/tls"
	"net"
	"time"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/http3"
	"github.com/quic-go/webtransport-go"
)

// A Client is a peer of a [Server].
type Client struct {
	send    func([]byte) error
	receive func() ([]byte, error)
}

// DialUDP returns a client of [Server.ServeUDP].
func DialUDP(socket net.PacketConn, server net.Addr) Client {
	buf := make([]byte, 1500)
	return Client{
		send: func(b []byte) error {
			_, err := socket.WriteTo(b, server)
			return err
		},
		receive: func() ([]byte, error) {
			n, _, err := socket.ReadFrom(buf)
			return buf[:n], err
		},
	}
}

// DialWebTransport returns a client of [Server.ServeWebTransport]. It trusts any certificate.
func DialWebTransport(ctx context.Context, socket net.PacketConn, server net.Addr) (Client, error) {
	dialer := &webtransport.Transport{
		TLSClientConfig: &tls.Config{InsecureSkipVerify: true, NextProtos: []string{http3.NextProtoH3}},
		DialAddr: func(ctx context.Context, _ string, secure *tls.Config, cfg *quic.Config) (*quic.Conn, error) {
			return quic.Dial(ctx, socket, server, secure, cfg)
		},
	}
	_, session, err := dialer.Dial(ctx, "https://"+server.String(), nil) //nolint:bodyclose // the body is the session
	if err != nil {
		return Client{}, err
	}
	return Client{session.SendDatagram, func() ([]byte, error) { return session.ReceiveDatagram(context.Background()) }}, nil
}

// Play sends a load until that fails, and shows each datagram that leaves or arrives.
func (c Client) Play(tick time.Duration, load Load, sent, received func([]byte)) error {
	go func() {
		for b, err := c.receive(); err == nil; b, err = c.receive() {
			received(b)
		}
	}()
	payload := make([]byte, load.Size)
	ticks := time.Tick(tick)
	for n := int64(1); ; n++ {
		for range load.in(n) {
			if err := c.send(payload); err != nil {
				return err
			}
			sent(payload)
		}
		<-ticks
	}
}
