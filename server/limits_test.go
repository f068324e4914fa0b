package server_test

import (
	"errors"
	"net"
	"net/netip"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/shaper"
)

// A nat is a server's socket at which every client seems to come from one address.
type nat struct{ net.PacketConn }

func (n nat) ReadFrom(p []byte) (int, net.Addr, error) {
	size, from, err := n.PacketConn.ReadFrom(p)
	if err != nil {
		return size, from, err
	}
	inside := from.(*net.UDPAddr).AddrPort().Addr().Unmap().As4()
	return size, &net.UDPAddr{IP: net.IPv4(192, 0, 2, 1), Port: int(inside[2])<<8 | int(inside[3])}, nil
}

func (n nat) WriteTo(p []byte, to net.Addr) (int, error) {
	port := to.(*net.UDPAddr).Port
	inside := netip.AddrFrom4([4]byte{127, 0, byte(port >> 8), byte(port)})
	return n.PacketConn.WriteTo(p, net.UDPAddrFromAddrPort(netip.AddrPortFrom(inside, n.LocalAddr().(*net.UDPAddr).AddrPort().Port())))
}

func behindOneAddress(socket net.PacketConn) net.PacketConn { return nat{socket} }

func TestSessionsAreBoundedInAllAndByAddress(t *testing.T) {
	for limit, c := range map[string]server.Limits{
		"overall": {Sessions: 3}, "by address": {SessionsPerAddress: 3}, "by address, with Retry": {SessionsPerAddress: 3, HandshakeRate: 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			s := newTestServerOf(t, server.Config{Rooms: mainRoom(), AdminToken: adminToken, Limits: c}, behindOneAddress)
			first := s.connect("main", message.Hello{})
			s.connect("main", message.Hello{})
			s.connect("main", message.Hello{})
			if _, err := s.dialRoom("main", s.network.Listen()); !errors.Is(err, transport.ErrConnectionLimit) {
				t.Errorf("%s: one more gets %v", limit, err)
			}
			socket, err := transport.Dial(t.Context(), "ws://127.0.0.1/play/main", transport.DialConfig{DialTCP: s.tcp.dial}) // from another address
			if errors.Is(err, transport.ErrConnectionLimit) != (c.Sessions > 0) {
				t.Errorf("%s: a WebSocket gets %v", limit, err)
			} else if err == nil {
				socket.Close()
				<-socket.Done()
			}
			first.Close()
			time.Sleep(2 * time.Second)
			s.wantOutcome(s.connect("main", message.Hello{}), "seated")
			if got := s.Status().Sessions; got != 3 || len(s.logged("too many connections")) == 0 {
				t.Errorf("%s: %d sessions", limit, got)
			}
		})
	}
}

func TestUnderLoadAHandshakeMustFirstProveItsAddress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestServerOf(t, server.Config{Rooms: mainRoom(), Limits: server.Limits{HandshakeRate: 1}})
		dial := func() time.Duration {
			start := time.Now()
			_, err := s.dialRoom("main", shaper.Shape(s.network.Listen(), link.Conditions{RTT: 100 * time.Millisecond}))
			check(t, err)
			return time.Since(start)
		}
		calm := dial()
		loaded := dial()
		if (loaded - calm).Round(100*time.Millisecond) != 100*time.Millisecond {
			t.Errorf("the first handshake took %v, and the next %v", calm, loaded)
		}
	})
}

func TestOneAddressCannotFloodTheLog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestServerOf(t, server.Config{Rooms: mainRoom()}, behindOneAddress)
		for range 110 {
			v := s.connect("main", message.Hello{Resume: "wrong"})
			check(t, v.Send(transport.Event, nil))
			v.Close()
		}
		time.Sleep(10 * time.Second)
		s.connect("main", message.Hello{})
		joins := s.logged("joined")
		if lines := len(s.log.all()); lines > 215 || joins[len(joins)-1].number("lines_skipped") == 0 {
			t.Errorf("%d lines, the last of them %v", lines, joins[len(joins)-1])
		}
	})
}
