package server_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/ticket"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// seatHold is the default of Limits.SeatHold.
const seatHold = 15 * time.Second

// twoTeams are rules that only put players on teams, so that many rooms cost little.
type twoTeams struct{ room.BaseRules }

func (twoTeams) Teams(*room.Room) room.Teams { return room.Teams{Count: 2} }

func (twoTeams) Join(r *room.Room, player sim.BodyID) { r.SetTeam(player, r.TeamToJoin(player)) }

func teamGame(name string, capacity int) room.Config {
	cfg := gametest.Deathmatch()
	cfg.Game.Name = name
	cfg.Game.TickRate = 20
	cfg.Capacity = capacity
	cfg.Params = room.Params{"points": 30}
	cfg.Rules = func() room.Rules { return twoTeams{} }
	return cfg
}

// newPlayServer has the main game "arena", and "duel" for two.
func newPlayServer(t *testing.T, capacity int, cfg server.Config) *testServer {
	cfg.Rooms = map[string]room.Config{"main": teamGame("arena", capacity)}
	cfg.Games = []room.Config{teamGame("duel", 2)}
	cfg.AdminToken = adminToken
	return newTestServerOf(t, cfg)
}

type playResult struct {
	message.PlayAnswer
	status int
	header http.Header
	text   string
}

func (r remote) send(method, body string) playResult {
	t := r.server.t
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, "http://127.0.0.1/play", strings.NewReader(body))
	check(t, err)
	response, err := (&http.Transport{DialContext: r.dial, DisableKeepAlives: true}).RoundTrip(request)
	check(t, err)
	text, err := io.ReadAll(response.Body)
	check(t, errors.Join(err, response.Body.Close()))
	result := playResult{status: response.StatusCode, header: response.Header, text: string(text)}
	if result.status == http.StatusOK {
		check(t, json.Unmarshal(text, &result.PlayAnswer))
	}
	return result
}

func (r remote) play(body string) playResult { return r.send(http.MethodPost, body) }

func (r remote) mustPlay(body string) playResult {
	r.server.t.Helper()
	return r.wantPlay(body, http.StatusOK, "")
}

func (r remote) wantPlay(body string, status int, words string) playResult {
	r.server.t.Helper()
	got := r.play(body)
	if got.status != status || !strings.Contains(got.text, words) {
		r.server.t.Fatalf("%.80s from %s answered %d %.300s, want %d and %q", body, r.ip, got.status, got.text, status, words)
	}
	return got
}

// enter says a hello over WebSocket, and waits for the answer.
func (r remote) enter(roomName string, hello message.Hello) *binaryClient {
	t := r.server.t
	t.Helper()
	dial := transport.DialConfig{DialTCP: r.dial, Link: link.Conditions{RTT: roundTrip}}
	session, err := transport.Dial(t.Context(), "ws://127.0.0.1/play/"+roomName, dial)
	check(t, err)
	t.Cleanup(func() {
		session.Close()
		<-session.Done()
	})
	hello.Version = wire.Version
	hello.Features = message.WithTicket | message.WithSeat
	check(t, session.Send(transport.Event, wire.AppendEvent(nil, &hello)))
	v := &binaryClient{Session: session}
	until(t, "hello is answered", func() bool { return v.outcome() != "" })
	return v
}

// take joins with every key of an answer.
func (r remote) take(answer playResult) (clients []*binaryClient) {
	r.server.t.Helper()
	for _, key := range answer.Seats {
		v := r.enter(answer.Room.Name, message.Hello{Seat: key})
		if v.outcome() != "seated" {
			r.server.t.Fatalf("a held seat in %s gave %q", answer.Room.Name, v.outcome())
		}
		clients = append(clients, v)
	}
	return clients
}

func (s *testServer) inRoom(name string, f func(*room.Room)) {
	s.t.Helper()
	check(s.t, s.Do(s.t.Context(), name, f))
}

func (s *testServer) wantTeam(answer playResult, clients ...*binaryClient) {
	s.t.Helper()
	s.inRoom(answer.Room.Name, func(r *room.Room) {
		for _, v := range clients {
			if team := r.Team(v.welcome.You); int(team) != answer.Team || team == sim.NoTeam {
				s.t.Errorf("a player in %s is on team %d, and its party was promised %d", answer.Room.Name, team, answer.Team)
			}
		}
	})
}

func (s *testServer) wantRooms(want int) {
	s.t.Helper()
	if got := s.Status().Rooms; got != want {
		s.t.Errorf("%d rooms are open besides main, want %d", got, want)
	}
}

// A lineup is who was placed in one room.
type lineup struct {
	teams        [2]int
	largestParty int
}

func (l *lineup) takes(party, capacity int) bool {
	return min(l.teams[0], l.teams[1])+party <= capacity/2
}

func TestTwoHundredRequestsAtOnce(t *testing.T) {
	const requests, capacity = 200, 10
	for name, address := range map[string]func(i int) string{
		"from loopback":       func(int) string { return "127.0.0.1" },
		"from many addresses": func(i int) string { return fmt.Sprint("198.51.100.", i) },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := newPlayServer(t, capacity, server.Config{})
				sizes := []int{1, 1, 1, 1, 1, 1, 1, 2, 3, 5}
				answers := make([]playResult, requests)
				clients := make([][]*binaryClient, requests)
				defer s.stop() // or the rooms would tick on while each client is closed in turn
				var parties sync.WaitGroup
				for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(requests) {
					parties.Go(func() {
						from := s.from(address(i))
						answers[i] = from.mustPlay(fmt.Sprintf(`{"party":%d,"keysOnly":true}`, sizes[i%len(sizes)]))
						clients[i] = from.take(answers[i])
					})
				}
				parties.Wait()
				if t.Failed() {
					return
				}

				rooms := map[string]*lineup{}
				for i, answer := range answers {
					size := sizes[i%len(sizes)]
					if len(clients[i]) != size {
						t.Errorf("a party of %d got %d seats", size, len(clients[i]))
					}
					s.wantTeam(answer, clients[i]...)
					placed := cmp.Or(rooms[answer.Room.Name], &lineup{})
					placed.teams[answer.Team-1] += size
					placed.largestParty = max(placed.largestParty, size)
					rooms[answer.Room.Name] = placed
				}
				s.wantRooms(len(rooms) - 1)
				t.Logf("340 players are in %d rooms of %d", len(rooms), capacity)
				for name, placed := range rooms {
					want := placed.teams[0] + placed.teams[1]
					s.inRoom(name, func(r *room.Room) {
						if got := r.Players().Len(); got != want || got > capacity || r.HeldSeats() != 0 {
							t.Errorf("%s has %d players and %d held seats, after %d were placed there", name, got, r.HeldSeats(), want)
						}
					})
					// In whatever order the requests came, the later of two rooms was opened for a party that the earlier cannot take.
					for otherName, other := range rooms {
						if other != placed && placed.takes(other.largestParty, capacity) && other.takes(placed.largestParty, capacity) {
							t.Errorf("%s with %v and %s with %v each have space for any party of the other", name, placed, otherName, other)
						}
					}
				}
			})
		})
	}
}

func TestSinglePlayersAtOnceFillEachRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newPlayServer(t, 10, server.Config{})
		var requests sync.WaitGroup
		for range 200 {
			requests.Go(func() { s.from("127.0.0.1").mustPlay("") })
		}
		requests.Wait()
		s.wantRooms(19)
	})
}

func TestSeatsThatNobodyTakesComeFree(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newPlayServer(t, 4, server.Config{})
		ada := s.from("192.0.2.1")
		first := ada.mustPlay(`{"party":2}`)
		ada.mustPlay(`{"party":2}`)
		opened := ada.mustPlay(`{}`)
		if first.Address != "http://127.0.0.1:0/rooms/main" || first.HoldSeconds != 15 || opened.Room.Name == "main" {
			t.Errorf("the answers are %s and %s", first.text, opened.text)
		}
		s.wantOutcome(s.from("192.0.2.2").enter("main", message.Hello{}), "room_full")
		stayer := ada.enter("main", message.Hello{Seat: first.Seats[0]})

		time.Sleep(seatHold - 2*time.Second)
		if held := s.metric("play_held_seats"); held != 4 || !s.isOpen(opened.Room.Name) {
			t.Errorf("just before the time is up, %v seats are held", held)
		}
		time.Sleep(2 * time.Second)
		s.wantRooms(0)
		for range 3 {
			s.wantOutcome(s.from("192.0.2.2").enter("main", message.Hello{}), "seated")
		}
		s.wantOutcome(stayer, "seated")
		s.wantOutcome(ada.enter("main", message.Hello{Seat: first.Seats[1]}), "room_full")
		for series, want := range map[string]float64{
			`play_requests_total{result="placed"}`: 3,
			`play_seats_total{outcome="taken"}`:    1,
			`play_seats_total{outcome="lapsed"}`:   4,
			"play_rooms_opened_total":              1,
			"play_held_seats":                      0,
		} {
			if got := s.metric(series); got != want {
				t.Errorf("%s is %v, want %v", series, got, want)
			}
		}
	})
}

func TestAQuickRoomClosesWithItsLastPlayer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newPlayServer(t, 4, server.Config{})
		ada := s.from("192.0.2.1")
		player := ada.take(ada.mustPlay(`{"game":"duel"}`))[0]
		time.Sleep(2 * seatHold)
		s.wantRooms(1)
		player.Close()
		time.Sleep(time.Second)
		s.wantRooms(0)
	})
}

func TestWhoeverAskedNeedsNoKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newPlayServer(t, 6, server.Config{})
		party := s.from("2001:db8::1").mustPlay(`{"party":3}`)
		local := s.from("::1").mustPlay("")
		keyed := s.from("192.0.2.1").mustPlay(`{"party":2,"keysOnly":true}`)

		s.wantOutcome(s.from("192.0.2.1").enter("main", message.Hello{}), "room_full")
		s.wantOutcome(s.from("2001:db8:0:1::1").enter("main", message.Hello{}), "room_full")
		s.wantOutcome(s.from("2001:db8::1").enter("main", message.Hello{Spectator: true}), "seated") // and takes none
		for range 3 {
			s.wantTeam(party, s.from("2001:db8::2").enter("main", message.Hello{}))
		}
		s.wantOutcome(s.from("2001:db8::1").enter("main", message.Hello{}), "room_full")
		s.wantTeam(local, s.from("127.0.0.1").enter("main", message.Hello{}))
		s.wantTeam(keyed, s.from("203.0.113.1").take(keyed)...)
	})
}

func TestWhichRoomsAreOffered(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rooms := map[string]room.Config{"a-duel": teamGame("duel", 2), "main": teamGame("arena", 2)}
		s := newTestServerOf(t, server.Config{Rooms: rooms, AdminToken: adminToken})
		s.call("POST /admin/rooms", `{"name":"private","game":"arena"}`)
		backend := s.from("127.0.0.1", "Authorization: Bearer "+adminToken)
		roomOf := func(body string) string { return backend.mustPlay(body).Room.Name }

		if got := []string{roomOf(`{}`), roomOf(`{"params":{"points":30}}`), roomOf(`{"game":"duel"}`)}; fmt.Sprint(got) != "[main main a-duel]" {
			t.Errorf("the first rooms are %v", got)
		}
		backend.wantPlay(`{"open":false}`, http.StatusServiceUnavailable, "no open room")
		short := roomOf(`{"params":{"points":5}}`)
		usual := roomOf(`{}`)
		if usual == "private" || usual == short || roomOf(`{"params":{"points":"5"}}`) != short || roomOf(`{"open":false}`) != usual {
			t.Errorf("the rooms are %s for 5 points, and %s", short, usual)
		}
		s.inRoom(short, func(r *room.Room) {
			if r.Param("points") != "5" {
				t.Errorf("the room plays to %s", r.Param("points"))
			}
		})
		backend.wantPlay(`{"params":{"pints":5}}`, http.StatusBadRequest, `no parameter "pints"`)
		if _, list := s.from("192.0.2.1").get("/rooms", ""); strings.Contains(list, usual) {
			t.Errorf("the public list is %s", list)
		}
	})
}

func TestBadRequestsForSeats(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newPlayServer(t, 10, server.Config{})
		stranger := s.from("192.0.2.1")
		for _, c := range []struct {
			body   string
			status int
			words  string
		}{
			{`{"game":"golf"}`, 404, `no game "golf": it has ["arena" "duel"]`},
			{`{"party":0}`, 400, "at least one"},
			{`{"party":-1}`, 400, "at least one"},
			{`{"party":1.5}`, 400, ": party must be a whole number"},
			{`{"game":7}`, 400, ": game must be a string"},
			{`{"party":6}`, 400, "the most is 5"},
			{`{"party":11}`, 400, "does not fit"},
			{`{"party":1000000}`, 400, "1 to 128"},
			{`{"game":"duel","party":2}`, 400, "the most is 1"},
			{`{"size":2}`, 400, `unknown field "size"`},
			{`[]`, 400, "not an object"},
			{`{} {}`, 400, "more follows"},
			{`game=duel`, 400, "JSON like"},
			{`{"params":{"points":1}}`, 401, "backend"},
			{`{"players":["p7"]}`, 401, "backend"},
			{`{"game":"` + strings.Repeat("x", 17<<10) + `"}`, 413, "longer than"},
		} {
			stranger.wantPlay(c.body, c.status, c.words)
		}
		if got := stranger.send(http.MethodGet, ""); got.status != http.StatusMethodNotAllowed {
			t.Errorf("GET answered %d", got.status)
		}
		s.from("127.0.0.1", "Authorization: Bearer wrong").wantPlay("", 401, "admin token")
		s.call("POST /admin/bans", `{"address":"192.0.2.9","reason":"spam"}`)
		s.from("192.0.2.9").wantPlay("", 403, "spam")
		time.Sleep(time.Second)
		s.wantRooms(0)
		if held := s.metric("play_held_seats"); held != 0 {
			t.Errorf("%v seats are held", held)
		}
		for _, body := range []string{"", " \r\n", "null", "\ufeff{}\r\n", `{"game":"","party":null}`} {
			stranger.wantPlay(body, 200, `"name":"main"`)
		}
	})
}

func TestOnlyAllowedPagesAskForSeats(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newPlayServer(t, 10, server.Config{Origins: []string{"https://game.example"}})
		page := s.from("192.0.2.1", "Origin: https://game.example")
		preflight := page.send(http.MethodOptions, "")
		if h := preflight.header; preflight.status != http.StatusNoContent ||
			h.Get("Access-Control-Allow-Origin") != "https://game.example" || h.Get("Access-Control-Allow-Headers") != "Content-Type" {
			t.Errorf("the preflight answered %d %v", preflight.status, h)
		}
		if h := page.mustPlay("{}").header; h.Get("Access-Control-Allow-Origin") == "" || h.Get("Access-Control-Expose-Headers") != "Retry-After" {
			t.Errorf("the answer has %v", h)
		}
		for _, origin := range []string{"https://other.example", "null"} {
			other := s.from("127.0.0.1", "Origin: "+origin)
			other.wantPlay("{}", http.StatusForbidden, "origin")
			if h := other.send(http.MethodOptions, "").header; h.Get("Access-Control-Allow-Origin") != "" {
				t.Errorf("the preflight of %s answered %v", origin, h)
			}
		}
		if held := s.metric("play_held_seats"); held != 1 {
			t.Errorf("%v seats are held", held)
		}
	})
}

func TestWithTicketsOnlyTheBackendAsks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTicketServer(t, teamGame("arena", 4))
		bearing := func(token string) remote { return s.from("192.0.2.1", "Authorization: Bearer "+token) }
		backend := func(serverName string) remote {
			token, err := ticket.SignPlayToken(backendKey(), serverName, time.Minute)
			check(t, err)
			return bearing(token)
		}
		enter := func(player string) *binaryClient {
			return s.from("198.51.100.1").enter("main", message.Hello{Ticket: s.sign(ticket.Ticket{Player: player})})
		}
		s.from("127.0.0.1").wantPlay("{}", 401, "only the game's backend")
		bearing(s.sign(ticket.Ticket{Player: "eve"})).wantPlay("{}", 401, "unlike a player's ticket")
		backend("eu2").wantPlay("{}", 401, `for the server "eu2"`)
		bearing(adminToken).wantPlay("{}", 403, "plain HTTP")
		s.call("POST /admin/bans", `{"player":"cheat"}`)
		backend("eu1").wantPlay(`{"players":["ada","cheat"]}`, 403, `"cheat"`)
		backend("eu1").wantPlay(`{"players":["ada","ada"]}`, 400, "twice")
		backend("eu1").wantPlay(`{"players":["ada"],"party":2}`, 400, "names 1")

		once := backend("eu1")
		named := once.mustPlay(`{"players":["ada","bob"]}`)
		once.wantPlay("{}", 401, "has been used")
		s.from("127.0.0.1", "Authorization: Bearer "+adminToken).mustPlay(`{"players":["cy"]}`)
		unnamed := backend("eu1").mustPlay("{}")

		s.wantOutcome(s.from("198.51.100.1").enter("main", message.Hello{Seat: named.Seats[0]}), "bad_ticket")
		s.wantTeam(unnamed, enter("dee"))
		s.wantOutcome(enter("eve"), "room_full")
		s.wantTeam(named, enter("bob"), enter("ada"))
		s.wantOutcome(enter("cy"), "seated")
	})
}

func TestQuickPlayInALegacyGame(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestServer(t, "air")
		socket := s.network.Listen()
		address, _, _ := strings.Cut(socket.LocalAddr().String(), ":")
		answer := s.from(address).mustPlay("")
		s.from("192.0.2.1").mustPlay("")
		if third := s.from("192.0.2.2").mustPlay(""); answer.Room.Dialect != "legacy" || third.Room.Name == "main" {
			t.Errorf("the answers are %s and %s", answer.text, third.text)
		}
		unchanged := dialRaw(t, socket, s.call("GET /rooms/main", ""))
		unchanged.hello("ada", "Ada", "air")
		until(t, "it is answered", func() bool { return unchanged.last("team", "kick") != nil })
		if kick := unchanged.last("kick"); kick != nil {
			t.Errorf("a client with no key got %v", kick)
		}
	})
}

func TestQuickPlayOnAServerInTrouble(t *testing.T) {
	t.Run("draining", func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			s := newPlayServer(t, 4, server.Config{})
			ada := s.from("192.0.2.1")
			ada.take(ada.mustPlay(""))
			s.Drain()
			if got := ada.wantPlay("", 503, "shutting down"); got.header.Get("Retry-After") != "5" {
				t.Errorf("the answer has %v", got.header)
			}
			if _, err := s.QuickPlay(t.Context(), server.PlayRequest{}); !errors.Is(err, server.ErrUnavailable) {
				t.Errorf("the method got %v", err)
			}
		})
	})
	t.Run("overloaded", func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			s, cost, _ := newCostlyServer(t)
			ada := s.from("192.0.2.1")
			ada.take(ada.mustPlay(""))
			cost.Store(int64(40 * time.Millisecond))
			until(t, "it is overloaded", func() bool { return s.Status().Overloaded })
			ada.wantPlay("", 503, "overloaded")
			cost.Store(0)
		})
	})
	t.Run("stuck", func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			s := newPlayServer(t, 10, server.Config{})
			ada := s.from("192.0.2.1")
			ada.mustPlay("")
			wake := make(chan struct{})
			defer close(wake)
			go func() { _ = s.Do(t.Context(), "main", func(*room.Room) { <-wake }) }()
			synctest.Wait()
			start := time.Now()
			for range 8 {
				if ada.mustPlay("").Room.Name == "main" {
					t.Error("a stuck room was offered")
				}
				time.Sleep(time.Second)
			}
			if waited := time.Since(start) - 8*time.Second; waited > time.Second {
				t.Errorf("the requests waited for %v in all", waited)
			}
			s.wantRooms(1)
		})
	})
}

func TestTheQuickPlayMethod(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newPlayServer(t, 4, server.Config{Limits: server.Limits{Rooms: 1, SeatHold: time.Minute}})
		var placed server.Placement
		for range 4 { // the backend may use the last room too
			var err error
			placed, err = s.QuickPlay(t.Context(), server.PlayRequest{Party: 2})
			check(t, err)
		}
		if _, err := s.QuickPlay(t.Context(), server.PlayRequest{}); !errors.Is(err, server.ErrUnavailable) {
			t.Errorf("a full server gave %v", err)
		}
		time.Sleep(placed.For - time.Second)
		s.inRoom(placed.Room, func(r *room.Room) {
			if placed.For != time.Minute || placed.Team != 2 || !r.HoldsSeat(placed.Keys[1]) {
				t.Errorf("the last party got %+v", placed)
			}
		})
	})
}

func TestQuickPlayFollowsAReload(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newPlayServer(t, 2, server.Config{})
		ada := s.from("192.0.2.1")
		before := []playResult{ada.mustPlay(""), ada.mustPlay(""), ada.mustPlay("")}
		larger := teamGame("arena", 4)
		larger.Params = room.Params{"points": 50, "ranked": true}
		check(t, s.Reload(larger))
		for range 5 { // which fill the two rooms at their new size
			ada.mustPlay(`{"keysOnly":true}`)
		}
		s.wantRooms(1)
		for _, answer := range before {
			s.wantTeam(answer, s.from("198.51.100.1").take(answer)...)
		}
	})
}
