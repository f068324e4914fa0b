package server_test

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/housebot"
	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport/message"
)

// This file tests which room quick play chooses, and how large it lets one become.

func newServerOfGame(t *testing.T, game room.Config, cfg server.Config) *testServer {
	cfg.Rooms = map[string]room.Config{"main": game}
	cfg.AdminToken = adminToken
	return newTestServerOf(t, cfg)
}

func TestQuickPlaySendsSixteenToARoomWithNoCapacity(t *testing.T) {
	for capacity, wantRooms := range map[int]int{0: 2, room.MaxPlayers: 0} {
		synctest.Test(t, func(t *testing.T) {
			s := newServerOfGame(t, teamGame("arena", capacity), server.Config{})
			local := s.from("127.0.0.1")
			for range 2*room.DefaultMatchSize + 1 {
				local.mustPlay(`{"keysOnly":true}`)
			}
			s.wantRooms(wantRooms)
			s.wantOutcome(local.enter("main", message.Hello{}), "seated")
			if capacity == 0 {
				local.wantPlay(`{"party":9}`, http.StatusBadRequest, "the most is 8")
			}
		})
	}
}

// oneASide has the limit of its players in its teams, as the mode elimination has.
type oneASide struct{ twoTeams }

func (oneASide) Teams(*room.Room) room.Teams { return room.Teams{Count: 2, Size: 1} }

func TestPlayersAtOneAddressFillManyRoomsWhoseTeamsLimitThem(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := teamGame("arena", 0)
		game.Rules = func() room.Rules { return oneASide{} }
		s := newServerOfGame(t, game, server.Config{Limits: server.Limits{Rooms: 8}})
		school := s.from("192.0.2.1")
		for range 10 {
			school.take(school.mustPlay(""))
			time.Sleep(time.Second)
		}
		s.wantRooms(4)
	})
}

// admitting are rules that only decide who comes in.
type admitting struct {
	twoTeams
	admit func(*room.Room, room.Candidate) string
}

func (a admitting) Admit(r *room.Room, who room.Candidate) string { return a.admit(r, who) }

func admittingGame(admit func(*room.Room, room.Candidate) string) room.Config {
	game := teamGame("arena", 4)
	game.Params = room.Params{"playing": false}
	game.Rules = func() room.Rules { return admitting{admit: admit} }
	return game
}

func refuseDuringARound(r *room.Room, _ room.Candidate) string {
	if r.ParamFlag("playing") {
		return "a round is under way"
	}
	return ""
}

func (s *testServer) setPlaying(name string, playing bool) {
	s.inRoom(name, func(r *room.Room) { _ = r.SetParam("playing", fmt.Sprint(playing)) })
}

func TestQuickPlayPassesOverARoomWhoseRulesTakeNobodyNow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newServerOfGame(t, admittingGame(refuseDuringARound), server.Config{Limits: server.Limits{Rooms: 2}})
		ada := s.from("192.0.2.1")
		ada.take(ada.mustPlay(`{"party":2}`))
		s.setPlaying("main", true)
		ada.wantPlay(`{"open":false}`, http.StatusServiceUnavailable, "no open room")
		other := ada.mustPlay("")
		ada.take(other)
		if again := ada.mustPlay(""); other.Room.Name == "main" || again.Room.Name != other.Room.Name {
			t.Fatalf("during main's round, players were sent to %s and %s", other.Room.Name, again.Room.Name)
		}

		s.setPlaying(other.Room.Name, true)
		last := ada.mustPlay("") // with no room left to open, it is at least told why
		s.wantOutcome(ada.enter(last.Room.Name, message.Hello{Seat: last.Seats[0]}), "refused: a round is under way")

		s.setPlaying("main", false)
		ada.wantPlay("", http.StatusOK, `"name":"main"`)
	})
}

func TestRulesThatWantANameDoNotGetARoomForEachPlayer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newServerOfGame(t, admittingGame(func(r *room.Room, who room.Candidate) string {
			if who.Name == "" {
				return r.RoomName() + " wants a name"
			}
			return ""
		}), server.Config{})
		ada := s.from("192.0.2.1")
		for i := range 8 {
			answer := ada.mustPlay("")
			s.wantOutcome(ada.enter(answer.Room.Name, message.Hello{Name: "Ada", Seat: answer.Seats[0]}), "seated")
			if inMain := answer.Room.Name == "main"; inMain != (i < 4) {
				t.Errorf("player %d is in %s", i+1, answer.Room.Name)
			}
			time.Sleep(time.Second)
		}
		s.wantRooms(1)
		if opened := s.metric("play_rooms_opened_total"); opened != 2 { // the first of which only showed that a new room is no better
			t.Errorf("%v rooms were opened", opened)
		}
	})
}

func TestAGameWhoseNewRoomsCrashGetsNoneForAWhile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var broken atomic.Bool
		broken.Store(true)
		game := admittingGame(func(*room.Room, room.Candidate) string {
			if broken.Load() {
				panic("a mistake")
			}
			return ""
		})
		game.Game.Name = "broken"
		s := newServerOfGame(t, teamGame("arena", 2), server.Config{Games: []room.Config{game}})
		for i := range 10 {
			s.from(fmt.Sprint("192.0.2.", i)).wantPlay(`{"game":"broken"}`, http.StatusServiceUnavailable, "could not be opened")
		}
		if opened := s.metric("play_rooms_opened_total"); opened != 1 {
			t.Errorf("%v rooms were opened", opened)
		}
		ada := s.from("198.51.100.1")
		for range 3 { // the last of which needs a new room
			ada.mustPlay("")
		}
		broken.Store(false)
		time.Sleep(15 * time.Second)
		ada.mustPlay(`{"game":"broken"}`)
	})
}

func TestBotsDoNotMakeARoomTheFullest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := teamGame("arena", 4)
		game.Fill = 4
		s := newServerOfGame(t, game, server.Config{PlayBot: housebot.New().Play})
		ada := s.from("192.0.2.1")
		ada.take(ada.mustPlay(""))
		filling := []playResult{ada.mustPlay(`{"party":2}`), ada.mustPlay("")}
		fuller := ada.mustPlay(`{"party":2}`)
		ada.take(fuller)
		s.inRoom("main", func(r *room.Room) { r.ReleaseSeats(append(filling[0].Seats, filling[1].Seats...)) })
		until(t, "bots fill main", func() bool { return s.call("GET /rooms/main", "")["players"] == 4.0 })
		time.Sleep(time.Second)
		if got := ada.mustPlay("").Room.Name; got != fuller.Room.Name {
			t.Errorf("a player was sent to %s, and %s has more people", got, fuller.Room.Name)
		}
	})
}

func TestASpectatorDoesNotKeepAQuickRoomOpen(t *testing.T) {
	for _, delay := range []time.Duration{0, 5 * time.Second} {
		synctest.Test(t, func(t *testing.T) {
			game := teamGame("arena", 2)
			if delay > 0 {
				game.Spectators = room.SpectatorsDelayed
				game.SpectatorDelay = delay
			}
			s := newServerOfGame(t, game, server.Config{})
			ada := s.from("192.0.2.1")
			ada.mustPlay("")
			ada.mustPlay("")
			opened := ada.mustPlay("")
			player := ada.take(opened)[0]
			s.wantOutcome(ada.enter(opened.Room.Name, message.Hello{Spectator: true}), "seated")
			time.Sleep(time.Second)
			player.Close()
			time.Sleep(delay)
			s.wantRooms(1)
			time.Sleep(time.Second)
			s.wantRooms(0)
		})
	}
}
