package server_test

import (
	"bytes"
	"net"
	"testing"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/transport"
)

// A cappedSocket is one on a system with the usual limit on a receive buffer.
type cappedSocket struct{ *net.UDPConn }

func (s cappedSocket) SetReadBuffer(bytes int) error {
	return s.UDPConn.SetReadBuffer(min(bytes, 212992))
}

func TestASmallUDPBufferIsWarnedOfOnceWithTheCure(t *testing.T) {
	open := func() *net.UDPConn {
		socket, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
		check(t, err)
		t.Cleanup(func() { _ = socket.Close() })
		return socket
	}
	warnings := func(socket net.PacketConn) int {
		var log logBuffer
		srv, stop, served := serveUntil(t, server.Config{Rooms: mainRoom(), Log: zerolog.New(&log)}, server.Sockets{UDP: socket})
		if _, onLoopback := socket.(interface{ SetReadBuffer(int) error }); onLoopback {
			for range 2 {
				address := "https://" + socket.LocalAddr().String() + "/play/main"
				session, err := transport.Dial(t.Context(), address, transport.DialConfig{CertHashes: srv.Status().CertHashes})
				check(t, err)
				session.Close()
				<-session.Done()
			}
		}
		stop()
		<-served
		return bytes.Count(bytes.Join(log.all(), nil), []byte("sysctl -w net.core.rmem_max=7340032 net.core.wmem_max=7340032"))
	}
	if got := warnings(cappedSocket{open()}); got != 1 {
		t.Errorf("a small buffer got %d warnings", got)
	}
	if got := warnings(new(transport.Network).Listen()); got != 0 {
		t.Errorf("a socket in memory got %d warnings", got)
	}
	if sizes, _ := transport.GrowBuffers(open()); !sizes.TooSmall() && warnings(open()) != 0 {
		t.Errorf("buffers of %+v got a warning", sizes)
	}
}
