package server

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"syscall"

	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/browser"
)

// Sockets are what a server listens on: UDP for WebTransport, and TCP for the
// HTTP routes and WebSocket. TCP may be nil.
type Sockets struct {
	UDP net.PacketConn
	TCP net.Listener
	// Admin, if set, has the routes that need the admin token in place of TCP, as plain HTTP.
	Admin net.Listener

	otherUDP []net.PacketConn // on the other addresses of the name that Listen was given
}

// Listen opens both sockets on one HOST:PORT. Port 0 picks a port that is free
// for both. If HOST is a name, UDP is opened on each of its addresses that this machine
// has, because Chromium tries only one.
func Listen(addr string) (Sockets, error) {
	const tries = 10 // a port that is free for TCP is nearly always free for UDP

	host, port, err := net.SplitHostPort(addr)
	if err != nil {
		return Sockets{}, err
	}
	for try := 1; ; try++ {
		tcp, err := net.Listen("tcp", addr)
		if err != nil {
			return Sockets{}, err
		}
		udp, err := transport.ListenUDP(tcp.Addr().String())
		if err == nil {
			sockets := Sockets{UDP: udp, TCP: tcp}
			err = sockets.listenOnOtherAddresses(host)
			if err == nil {
				return sockets, nil
			}
			sockets.closeUDP()
		}
		closeErr := tcp.Close()
		if port != "0" || try == tries {
			return Sockets{}, errors.Join(err, closeErr)
		}
	}
}

// listenOnOtherAddresses opens the port of s.UDP on the other addresses of a name. It never mixes
// loopback with others, so s.UDP alone tells whether strangers can reach the server.
func (s *Sockets) listenOnOtherAddresses(host string) error {
	first := s.UDP.LocalAddr().(*net.UDPAddr).AddrPort()
	if first.Addr().IsUnspecified() {
		return nil
	}
	addresses, err := browser.Addresses(context.Background(), net.DefaultResolver, host)
	if err != nil {
		return err
	}
	for _, address := range addresses {
		isFirst := address.WithZone("") == first.Addr().Unmap().WithZone("")
		sameReach := address.IsLoopback() == first.Addr().IsLoopback()
		if isFirst || !sameReach {
			continue
		}
		socket, err := transport.ListenUDP(netip.AddrPortFrom(address, first.Port()).String())
		if errors.Is(err, syscall.EADDRINUSE) {
			return err
		}
		if err == nil { // or else the address is another machine's, or this one lacks its family
			s.otherUDP = append(s.otherUDP, socket)
		}
	}
	return nil
}

func (s Sockets) allUDP() []net.PacketConn { return append([]net.PacketConn{s.UDP}, s.otherUDP...) }

func (s Sockets) closeUDP() {
	for _, socket := range s.allUDP() {
		_ = socket.Close()
	}
}

// Close closes the sockets. Serve does this itself.
func (s Sockets) Close() {
	s.closeUDP()
	for _, socket := range []net.Listener{s.TCP, s.Admin} {
		if socket != nil {
			_ = socket.Close()
		}
	}
}
