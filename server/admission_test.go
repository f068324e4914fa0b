package server_test

import (
	"crypto/ed25519"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/ticket"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

func backendKey() ed25519.PrivateKey { return ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)) }

// newTicketServer serves a game to those who have a ticket.
func newTicketServer(t *testing.T, cfg room.Config) *testServer {
	tickets, err := ticket.NewVerifier("eu1", backendKey().Public().(ed25519.PublicKey))
	check(t, err)
	return newTestServerOf(t, server.Config{Rooms: map[string]room.Config{"main": cfg}, AdminToken: adminToken, Tickets: tickets})
}

func (s *testServer) sign(pass ticket.Ticket) string {
	pass.Server, pass.Room = "eu1", "main"
	signed, err := ticket.Sign(backendKey(), pass, time.Minute)
	check(s.t, err)
	return signed
}

// A binaryClient is a binary client that only listens.
type binaryClient struct {
	transport.Session
	welcome   *message.Welcome
	goodbye   *message.Goodbye
	snapshots int
}

func (s *testServer) dialRoom(roomName string, socket net.PacketConn) (transport.Session, error) {
	session, err := transport.Dial(s.t.Context(), "https://"+s.udp.String()+"/play/"+roomName, transport.DialConfig{CertHashes: s.Status().CertHashes, Conn: socket})
	if err == nil {
		s.t.Cleanup(func() {
			session.Close()
			<-session.Done()
		})
	}
	return session, err
}

// connect says a hello from a new address, and waits for the answer.
func (s *testServer) connect(roomName string, hello message.Hello) *binaryClient {
	s.t.Helper()
	return s.connectFrom(s.network.Listen(), roomName, hello)
}

func (s *testServer) connectFrom(socket net.PacketConn, roomName string, hello message.Hello) *binaryClient {
	s.t.Helper()
	session, err := s.dialRoom(roomName, socket)
	check(s.t, err)
	hello.Version = wire.Version
	hello.Features = message.WithTicket | message.WithResume
	check(s.t, session.Send(transport.Event, wire.AppendEvent(nil, &hello)))
	v := &binaryClient{Session: session}
	until(s.t, "hello is answered", func() bool { return v.outcome() != "" })
	return v
}

// outcome returns the reason of the goodbye so far, or else "seated", or else nothing.
func (v *binaryClient) outcome() string {
	_ = v.Poll(func(ch transport.Channel, payload []byte) {
		if ch == transport.Datagram {
			v.snapshots++
			return
		}
		switch event, _ := wire.ParseEvent(payload, 0); e := event.(type) {
		case *message.Welcome:
			v.welcome = e
		case *message.Goodbye:
			v.goodbye = e
		}
	})
	switch {
	case v.goodbye != nil:
		return v.goodbye.Reason.String() + ": " + v.goodbye.Text
	case v.welcome != nil:
		return "seated"
	}
	return ""
}

func (s *testServer) wantOutcome(v *binaryClient, want string) {
	s.t.Helper()
	time.Sleep(4 * frame)
	if !strings.HasPrefix(v.outcome(), want) {
		s.t.Errorf("the client is %q, want %q", v.outcome(), want)
	}
}

func (s *testServer) players() object { return s.call("GET /admin/rooms/main/players", "") }

func TestATicketSaysWhoABinaryClientIs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTicketServer(t, load(t, "teams"))
		wantFields(t, s.call("GET /rooms/main", ""), `{"tickets":true}`)
		first := s.sign(ticket.Ticket{Player: "p1", Name: "Ada", Team: 2})
		ada := s.connect("main", message.Hello{Name: "Mallory", Spectator: true, Ticket: first})
		s.connect("main", message.Hello{Name: "Bob", Ticket: s.sign(ticket.Ticket{Player: "p2", Team: 2})})
		s.connect("main", message.Hello{Ticket: s.sign(ticket.Ticket{Player: "p3", Spectator: true})})
		check(t, ada.Send(transport.Event, wire.AppendEvent(nil, &message.Custom{Name: "team", Data: "1"})))
		s.wantOutcome(s.connect("main", message.Hello{}), "bad_ticket: this server admits only")
		s.wantOutcome(s.connect("main", message.Hello{Ticket: first}), "bad_ticket: the ticket has been used")
		s.wantOutcome(ada, "seated")

		seats := s.players()
		wantFields(t, seats.find("players", "p1"), `{"name":"Ada","team":2,"spectator":false}`)
		wantFields(t, seats.find("players", "p2"), `{"name":"Bob","team":2}`)
		wantFields(t, seats.find("players", "p3"), `{"spectator":true}`)

		again := s.connect("main", message.Hello{Ticket: s.sign(ticket.Ticket{Player: "p1", Name: "Ada", Team: 2})})
		s.wantOutcome(ada, "replaced")
		if w := again.welcome; !w.Resumed || w.You != ada.welcome.You || w.Token == ada.welcome.Token || len(s.players().objects("players")) != 3 {
			t.Errorf("with a new ticket, the same player gets %+v", w)
		}
		for _, secret := range []string{first, first[len(first)-20:], ada.welcome.Token, adminToken} {
			if strings.Contains(fmt.Sprintf("%s", s.log.all()), secret) {
				t.Errorf("the log has %q", secret)
			}
		}
	})
}

func TestATicketSaysWhoALegacyClientIs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTicketServer(t, load(t, "air"))
		hello := func(signed string) *rawClient {
			c := dialRaw(t, s.network.Listen(), s.call("GET /rooms/main", ""))
			c.event(object{"t": "hello", "id": "chosen", "ticket": signed})
			until(t, "hello is answered", func() bool { return c.last("team") != nil || c.last("kick") != nil })
			return c
		}
		first := hello(s.sign(ticket.Ticket{Player: "p1", Name: "Ada", Team: 2}))
		wantFields(t, first.last("team"), `{"id":"p1","team":1}`)
		wantFields(t, s.players().find("players", "p1"), `{"name":"Ada"}`)
		wantFields(t, hello("").last("kick"), `{"reason":"bad_ticket"}`)
		wantFields(t, hello(s.sign(ticket.Ticket{Player: "p2", Spectator: true})).last("kick"), `{"reason":"bad_ticket"}`)
		wantFields(t, hello(s.sign(ticket.Ticket{Player: "p1"})).last("team"), `{"id":"p1"}`)
		time.Sleep(time.Second)
		wantFields(t, first.last("kick"), `{"reason":"replaced"}`)
	})
}

func TestKicksAndBans(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTicketServer(t, load(t, "deathmatch"))
		as := func(player string) *binaryClient {
			return s.connect("main", message.Hello{Ticket: s.sign(ticket.Ticket{Player: player})})
		}
		kicked, bystander := as("p1"), as("p2")
		s.call("DELETE /admin/rooms/main/players/p1?reason=be+nice", "")
		s.wantOutcome(kicked, "kicked: be nice")
		s.wantOutcome(s.connect("main", message.Hello{Resume: kicked.welcome.Token}), "bad_ticket")
		s.wantRefused("DELETE /admin/rooms/main/players/p1", "", http.StatusNotFound, "no player")

		cheat := as("p1") // a kick is no ban
		cheat.Close()     // and its seat is held
		time.Sleep(time.Second)
		wantFields(t, s.players().find("players", "p1"), `{"away":true}`)
		s.call("POST /admin/bans", `{"player":"p1","seconds":60,"reason":"cheating"}`)
		s.wantOutcome(s.connect("main", message.Hello{Resume: cheat.welcome.Token}), "bad_ticket")
		s.wantOutcome(as("p1"), "banned: you are banned: cheating")
		time.Sleep(time.Minute)
		back := as("p1")
		s.wantOutcome(back, "seated")

		address := s.players().find("players", "p1")["address"].(string)
		s.call("POST /admin/bans", `{"address":"`+address+`"}`)
		s.wantOutcome(back, "kicked: you are banned")
		socket := s.network.Listen()
		next, _, _ := net.SplitHostPort(socket.LocalAddr().String())
		s.call("POST /admin/bans", `{"address":"`+next+`"}`)
		s.wantOutcome(s.connectFrom(socket, "main", message.Hello{Ticket: s.sign(ticket.Ticket{Player: "p3"})}), "banned")
		s.call("DELETE /admin/bans?address="+next, "")
		if bans := s.call("GET /admin/bans", "").objects("bans"); len(bans) != 1 || bans[0]["address"] != address {
			t.Errorf("the bans are %v", bans)
		}
		s.wantRefused("DELETE /admin/bans?player=p9", "", http.StatusNotFound, "no such ban")
		s.wantRefused("POST /admin/bans", `{}`, http.StatusBadRequest, "either a player or an address")
		s.wantOutcome(bystander, "seated")
	})
}

func TestAServerThatStrangersCanReachNeedsTicketsOrToBeOpen(t *testing.T) {
	for _, cfg := range []server.Config{{Advertise: "game.example"}, {WebURL: "https://game.example"}, {}} {
		synctest.Test(t, func(t *testing.T) {
			cfg.Rooms = mainRoom()
			srv, err := server.New(cfg)
			sockets := server.Sockets{UDP: new(transport.Network).Listen()}
			if cfg.Advertise+cfg.WebURL == "" {
				sockets.UDP = wildcardSocket{sockets.UDP}
			}
			if err == nil {
				err = srv.Serve(t.Context(), sockets)
			}
			if !errors.Is(err, server.ErrNoTickets) {
				t.Errorf("got %v", err)
			}
			cfg.Open = true
			srv, err = server.New(cfg)
			check(t, errors.Join(err, srv.CheckReach(sockets)))
		})
	}
}

// wildcardSocket is a socket that says it is bound to every address.
type wildcardSocket struct{ net.PacketConn }

func (wildcardSocket) LocalAddr() net.Addr { return &net.UDPAddr{IP: net.IPv4zero, Port: 4433} }

func TestOnlyListedOriginsMayUseAPublicServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestServerOf(t, server.Config{
			Rooms: mainRoom(), Open: true, Advertise: "[2001:db8::1]:7000", Origins: []string{" HTTPS://Game.example:443/ ", "https://*.cdn.example"},
		})
		wantFields(t, s.call("GET /rooms/main", ""), `{"url":"https://[2001:db8::1]:7000/play/main","wsUrl":"ws://[2001:db8::1]:7000/play/main"}`)
		for origin, want := range map[string]bool{
			"https://game.example": true, "https://a.b.cdn.example": true,
			"http://game.example": false, "https://game.example:8443": false, "https://game.example.evil": false, "https://cdn.example": false,
			"https://evilcdn.example": false, "http://localhost:3000": false, "null": false,
		} {
			request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://127.0.0.1/rooms", nil)
			request.Header.Set("Origin", origin)
			response, err := s.web.Do(request)
			check(t, errors.Join(err, response.Body.Close()))
			for _, address := range []string{"https://" + s.udp.String(), "ws://127.0.0.1"} {
				session, err := transport.Dial(t.Context(), address+"/play/main", transport.DialConfig{CertHashes: s.Status().CertHashes, Conn: s.network.Listen(), DialTCP: s.tcp.dial, Origin: origin})
				if (err == nil) != want || !want && !errors.Is(err, transport.ErrOrigin) || (response.Header.Get("Access-Control-Allow-Origin") == origin) != want {
					t.Errorf("%s at %s: %v, with %v", origin, address, err, response.Header)
				}
				if err == nil {
					session.Close()
					<-session.Done()
				}
			}
		}
	})
}

func TestABanReachesOneWhoWaitsAtThePingGate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cfg := load(t, "deathmatch")
		cfg.MaxPing = 100 * time.Millisecond
		s := newTicketServer(t, cfg)
		time.AfterFunc(200*time.Millisecond, func() { _ = s.Ban(server.Ban{Player: "p1"}) })
		s.wantOutcome(s.connect("main", message.Hello{Ticket: s.sign(ticket.Ticket{Player: "p1"})}), "kicked: you are banned")
	})
}
