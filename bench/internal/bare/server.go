package bare

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quic-go/quic-go/http3"
	"github.com/quic-go/webtransport-go"

	"github.com/hindsight/hindsight/transport"
)

// A Server sends the same bytes to all its peers.
type Server struct {
	Ticks, Late atomic.Int64 // a tick is late if it starts after the next is due

	mu    sync.Mutex
	peers []func([]byte)
}

// Run sends a load to each peer.
func (s *Server) Run(tick time.Duration, load Load) {
	payload := make([]byte, load.Size)
	for due := time.Now(); ; due = due.Add(tick) {
		time.Sleep(time.Until(due))
		if time.Since(due) >= tick {
			s.Late.Add(1)
		}
		s.mu.Lock()
		for range load.in(s.Ticks.Add(1)) {
			for _, send := range s.peers {
				send(payload)
			}
		}
		s.mu.Unlock()
	}
}

func (s *Server) add(send func([]byte)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.peers = append(s.peers, send)
}

// ServeUDP takes everyone who sends to a socket for a peer.
func (s *Server) ServeUDP(socket *net.UDPConn) error {
	if err := socket.SetReadBuffer(7 << 20); err != nil { // as quic-go asks for
		return err
	}
	known := map[netip.AddrPort]bool{}
	buf := make([]byte, 1500)
	for {
		_, from, err := socket.ReadFromUDPAddrPort(buf)
		if err != nil {
			return err
		}
		if !known[from] {
			known[from] = true
			to := from
			s.add(func(b []byte) { _, _ = socket.WriteToUDPAddrPort(b, to) }) // the clients count what is lost
		}
	}
}

// ServeWebTransport takes every session on a socket for a peer.
func (s *Server) ServeWebTransport(socket *net.UDPConn) error {
	cert, err := transport.DevCertificate(time.Now())
	if err != nil {
		return err
	}
	server := &webtransport.Server{H3: &http3.Server{TLSConfig: http3.ConfigureTLSConfig(&tls.Config{Certificates: []tls.Certificate{cert}})}}
	server.H3.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		session, err := server.Upgrade(w, r)
		if err == nil {
			s.add(func(b []byte) { _ = session.SendDatagram(b) })
		}
		for err == nil {
			_, err = session.ReceiveDatagram(context.Background())
		}
	})
	return server.Serve(socket)
}
