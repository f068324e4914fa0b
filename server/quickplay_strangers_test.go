package server_test

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport/message"
)

// flood asks for seats that it never takes, as greedily as it can, and returns how many it got.
func flood(requests int, from func(i int) remote) (seats int) {
	bodies := []string{`{"party":2}`, `{"game":"duel"}`, `{}`}
	for i := range requests {
		seats += len(from(i).play(bodies[i%len(bodies)]).Seats)
	}
	return seats
}

func TestAFloodOfRequestsKeepsNobodyOut(t *testing.T) {
	for name, address := range map[string]func(i int) string{
		"one address":     func(int) string { return "203.0.113.1" },
		"one IPv6 /64":    func(i int) string { return fmt.Sprintf("2001:db8::%x", i+1) },
		"one IPv6 /48":    func(i int) string { return fmt.Sprintf("2001:db8:0:%x::1", i) },
		"a few addresses": func(i int) string { return fmt.Sprint("203.0.113.", i%4) },
		"fifty addresses": func(i int) string { return fmt.Sprint("203.0.113.", i%50) },
		"loopback":        func(int) string { return "127.0.0.1" },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				const rooms = 8
				s := newPlayServer(t, 4, server.Config{Open: true, Limits: server.Limits{Rooms: rooms}, TrustedProxies: []string{"10.0.0.1"}})
				via := func(address string) remote { return s.from("10.0.0.1", "X-Forwarded-For: "+address) }
				stranger := func(i int) remote { return via(address(i)) }
				if flood(150, stranger) == 0 {
					t.Fatal("the flood got no seat, so it tests nothing")
				}
				for i, body := range []string{`{}`, `{"party":2}`, `{"game":"duel"}`} {
					if open := s.Status().Rooms; open >= rooms {
						t.Fatalf("the flood has opened %d rooms", open)
					}
					player := via(fmt.Sprint("192.0.2.", i))
					answer := player.mustPlay(body)
					flood(50, stranger) // which must not take the seats back
					s.wantTeam(answer, player.take(answer)...)
				}
				s.call("POST /admin/rooms", `{"name":"final"}`)

				time.Sleep(seatHold + time.Second)
				if held := s.metric("play_held_seats"); held != 0 || s.Status().Rooms > 4 {
					t.Errorf("after the flood %v seats are held, in %d rooms", held, s.Status().Rooms)
				}
			})
		})
	}
}

// Addresses that each ask once look like players, until their seats lapse.
func TestManyPatientStrangersKeepAPlayerOutForOneHold(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newPlayServer(t, 4, server.Config{Limits: server.Limits{Rooms: 4}})
		holdEverySeat := func() {
			for i := range 16 {
				s.from(fmt.Sprint("203.0.113.", i)).mustPlay("")
			}
		}
		ada := s.from("192.0.2.1")
		holdEverySeat()
		ada.wantPlay("", http.StatusServiceUnavailable, "the server is full")
		time.Sleep(seatHold + time.Second)
		holdEverySeat()
		ada.take(ada.mustPlay(`{"party":2}`))
	})
}

func TestARoomOfUntakenSeatsGivesWayToAnotherGame(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newPlayServer(t, 4, server.Config{Limits: server.Limits{Rooms: 2}})
		for range 4 {
			s.from("203.0.113.1").mustPlay(`{"party":2}`)
		}
		s.from("203.0.113.1").wantPlay(`{"game":"duel"}`, 503, "the server is full")
		ada := s.from("192.0.2.1")
		ada.take(ada.mustPlay(`{"game":"duel"}`))
		s.wantRooms(1)
	})
}

func TestPlayersOnAFullServerKeepTheirSeats(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newPlayServer(t, 6, server.Config{Limits: server.Limits{Rooms: 1}})
		shared := s.from("192.0.2.1")
		begun := []playResult{shared.mustPlay(`{"party":2}`), shared.mustPlay(`{"party":2}`)}
		for i, answer := range begun { // a party of which one has come is never split, though its address has two holds
			shared.enter("main", message.Hello{Seat: answer.Seats[0]})
			begun[i].Seats = answer.Seats[1:]
		}
		waiting := slices.Concat(begun, []playResult{s.from("192.0.2.2").mustPlay(""), s.from("192.0.2.3").mustPlay("")})
		if late := s.from("192.0.2.4").wantPlay("", 503, "the server is full"); late.header.Get("Retry-After") == "" {
			t.Errorf("the answer has %v", late.header)
		}
		for _, answer := range waiting {
			s.wantTeam(answer, s.from("198.51.100.1").take(answer)...)
		}
	})
}

func TestAnAddressPaysOnlyForSeatsThatNobodyTook(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newPlayServer(t, 100, server.Config{Limits: server.Limits{SeatsPerAddress: 4}})
		school := s.from("192.0.2.1")
		school.wantPlay(`{"party":5}`, http.StatusBadRequest, "at most 4")
		for range 3 {
			answer := school.mustPlay(`{"party":4}`)
			school.wantPlay("", http.StatusTooManyRequests, "holding too many")
			for _, player := range school.take(answer) {
				player.Close()
			}
			time.Sleep(time.Second)
		}

		school.mustPlay(`{"party":4}`)
		time.Sleep(seatHold + time.Second)
		limited := school.wantPlay(`{"party":4}`, http.StatusTooManyRequests, "nobody took")
		seconds, err := strconv.Atoi(limited.header.Get("Retry-After"))
		check(t, err)
		time.Sleep(time.Duration(seconds-5) * time.Second)
		school.wantPlay(`{"party":4}`, http.StatusTooManyRequests, "nobody took")
		time.Sleep(5 * time.Second)
		school.mustPlay(`{"party":4}`)
	})
}

func TestOneConnectionInEachRoomDoesNotKeepManyOpen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cfg := teamGame("arena", 2)
		cfg.Rules = func() room.Rules { return room.BaseRules{} } // no teams, so a party can have a whole room
		s := newTestServerOf(t, server.Config{Games: []room.Config{cfg}, AdminToken: adminToken})
		stranger := s.from("203.0.113.1")
		for range 4 {
			clients := stranger.take(stranger.mustPlay(`{"party":2}`))
			clients[1].Close()
			time.Sleep(time.Second)
		}
		stranger.wantPlay(`{"party":2}`, http.StatusTooManyRequests, "has not filled")
		s.from("192.0.2.1").mustPlay("")
		s.wantRooms(4)
	})
}

func TestRequestsForSeatsAreLimitedInRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newPlayServer(t, 4, server.Config{})
		for range 64 {
			s.from("203.0.113.1").wantPlay(`{"game":"golf"}`, http.StatusNotFound, "")
		}
		s.from("203.0.113.1").wantPlay("", http.StatusTooManyRequests, "too many requests")
		s.from("192.0.2.1").mustPlay("")
		time.Sleep(time.Second)
		s.from("203.0.113.1").mustPlay("")
	})
}
