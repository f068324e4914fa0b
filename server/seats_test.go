package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/ticket"
	"github.com/hindsight/hindsight/transport/message"
)

// lockable refuses everybody while the room's parameter "locked" is set.
type lockable struct{ room.Rules }

func (lockable) Admit(r *room.Room, who room.Candidate) string {
	if r.ParamFlag("locked") {
		return r.RoomName() + " is locked, " + who.PlayerID
	}
	return ""
}

func lockedGame(t *testing.T, name string) room.Config {
	cfg := load(t, name)
	mode := cfg.Rules
	cfg.Rules = func() room.Rules { return lockable{mode()} }
	cfg.Params = room.Params{"locked": true, "points": 30}
	return cfg
}

func (s *testServer) unlock() {
	check(s.t, s.Do(s.t.Context(), "main", func(r *room.Room) { _ = r.SetParam("locked", "false") }))
}

func TestNeitherARefusalNorAFullRoomUsesUpATicket(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cfg := lockedGame(t, "deathmatch")
		cfg.Capacity = 1
		s := newTicketServer(t, cfg)
		ada := message.Hello{Ticket: s.sign(ticket.Ticket{Player: "ada"})}
		bob := message.Hello{Ticket: s.sign(ticket.Ticket{Player: "bob"})}
		s.wantOutcome(s.connect("main", ada), "refused: main is locked, ada")
		if len(s.logged("joined")) != 0 {
			t.Error("a join was logged")
		}
		s.unlock()
		s.wantOutcome(s.connect("main", ada), "seated")
		s.wantOutcome(s.connect("main", bob), "room_full")
		s.call("DELETE /admin/rooms/main/players/ada", "")
		s.wantOutcome(s.connect("main", ada), "bad_ticket")
		s.wantOutcome(s.connect("main", bob), "seated")
	})
}

func TestALegacyClientIsToldWhyItIsRefusedAndCanTakeAHeldSeat(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestServerOf(t, server.Config{Rooms: map[string]room.Config{"main": lockedGame(t, "air")}})
		hello := func(id, key string) *rawClient {
			c := dialRaw(t, s.network.Listen(), s.call("GET /rooms/main", ""))
			c.event(object{"t": "hello", "id": id, "seat": key})
			until(t, "hello is answered", func() bool { return c.last("team") != nil || c.last("kick") != nil })
			return c
		}
		wantFields(t, hello("ada", "").last("kick"), `{"reason":"refused","msg":"main is locked, ada"}`)
		s.unlock()
		var second room.Held
		check(t, s.Do(t.Context(), "main", func(r *room.Room) {
			_, _ = r.HoldSeats(room.Hold{})
			second, _ = r.HoldSeats(room.Hold{})
		}))
		wantFields(t, hello("stranger", "").last("kick"), `{"reason":"full"}`)
		wantFields(t, hello("ada", second.Keys[0]).last("team"), `{"team":1}`)
	})
}

func TestARoomIsOpenedWithItsOwnCapacityAndParameters(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestServerOf(t, server.Config{Games: []room.Config{lockedGame(t, "deathmatch")}, AdminToken: adminToken})
		s.wantRefused("POST /admin/rooms", `{"params":{"pionts":5}}`, http.StatusBadRequest, "it has locked, points")
		s.wantRefused("POST /admin/rooms", `{"capacity":200}`, http.StatusBadRequest, "from 1 to 128")
		s.wantRefused("POST /admin/rooms", `{"fill":2}`, http.StatusBadRequest, "PlayBot")
		opened := s.call("POST /admin/rooms", `{"name":"final","capacity":3,"params":{"locked":false}}`)
		wantFields(t, opened, `{"maxPlayers":3,"free":3}`)
		wantFields(t, s.call("GET /admin/rooms/final/params", ""), `{"locked":false,"points":30}`)

		s.wantOutcome(s.connect("final", message.Hello{}), "seated")
		s.wantOutcome(s.connect("final", message.Hello{Spectator: true}), "seated")
		wantFields(t, s.call("GET /rooms/final", ""), `{"players":1,"spectators":1,"bots":0,"free":2}`)
	})
}

func TestNoDescriptorShowsAParameter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cfg := teamGame("arena", 4)
		cfg.Params = room.Params{"password": "sesame"}
		s := newTestServerOf(t, server.Config{Rooms: map[string]room.Config{"main": cfg}, AdminToken: adminToken})
		stranger := s.from("192.0.2.1")
		opened := s.call("POST /admin/rooms", `{"name":"final","params":{"password":"sesame too"}}`)
		_, list := stranger.get("/rooms", "")
		_, one := stranger.get("/rooms/final", "")
		for _, text := range []string{fmt.Sprint(opened), list, one, stranger.mustPlay("").text} {
			if !strings.Contains(text, "arena") || strings.Contains(text, "sesame") {
				t.Errorf("a descriptor is %s", text)
			}
		}
	})
}

func TestSpectatorsCountAmongThePlayersOfARoomWithNoCapacity(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestServer(t, "deathmatch")
		s.wantOutcome(s.connect("main", message.Hello{}), "seated")
		s.wantOutcome(s.connect("main", message.Hello{Spectator: true}), "seated")
		wantFields(t, s.call("GET /rooms/main", ""), `{"players":2,"maxPlayers":128,"spectators":1,"free":126}`)
	})
}

func TestSeatsThatAreHeldInASleepingRoomComeFree(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestServer(t, "deathmatch")
		time.Sleep(time.Minute)
		check(t, s.Do(t.Context(), "main", func(r *room.Room) { _, _ = r.HoldSeats(room.Hold{Seats: 8, For: 10 * time.Second}) }))
		time.Sleep(9 * time.Second)
		wantFields(t, s.call("GET /rooms/main", ""), `{"free":120}`)
		time.Sleep(2 * time.Second)
		wantFields(t, s.call("GET /rooms/main", ""), `{"free":128}`)
	})
}
