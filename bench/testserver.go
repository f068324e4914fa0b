package bench

import (
	"context"
	"crypto/ed25519"
	"net"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/ticket"
	"github.com/hindsight/hindsight/transport"
)

const testServerName = "bench"

// testServer is a server in this process that wants tickets, and the only one that its
// clients can reach.
type testServer struct {
	*server.Server
	network *transport.Network // or nil, for real sockets on loopback
	address string
	key     ed25519.PrivateKey
	close   func() error
}

func startTestServer(rooms map[string]room.Config, network *transport.Network) (*testServer, error) {
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	tickets, err := ticket.NewVerifier(testServerName, public)
	if err != nil {
		return nil, err
	}
	s := &testServer{network: network, key: private}
	s.Server, err = server.New(server.Config{Rooms: rooms, Tickets: tickets, Stateless: true})
	if err != nil {
		return nil, err
	}
	socket, err := s.socket()
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	served := make(chan error)
	go func() { served <- s.Serve(ctx, server.Sockets{UDP: socket}) }()
	s.address = socket.LocalAddr().String()
	s.close = func() error {
		stop()
		return <-served
	}
	return s, nil
}

func (s *testServer) socket() (net.PacketConn, error) {
	if s.network != nil {
		return s.network.Listen(), nil
	}
	return net.ListenPacket("udp", "127.0.0.1:0")
}

func (s *testServer) ticket(roomName, player string) (string, error) {
	return ticket.Sign(s.key, ticket.Ticket{Server: testServerName, Room: roomName, Player: player}, ticket.MaxLifetime)
}

// dial opens a player's session.
func (s *testServer) dial(ctx context.Context, roomName string) (transport.Session, error) {
	return dialAsPlayer(ctx, s.url(roomName), transport.DialConfig{CertHashes: s.Status().CertHashes}, s.socket)
}

func (s *testServer) url(roomName string) string { return "https://" + s.address + "/play/" + roomName }
