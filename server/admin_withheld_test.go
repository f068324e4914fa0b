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
	"github.com/hindsight/hindsight/sim/geom"
)

func TestOnlyTheOperatorIsToldWhereWithheldBodiesAre(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rooms := mainRoom()
		cfg := rooms["main"]
		cfg.Sight = room.SightOff // so that only what the test hides is withheld
		rooms["main"] = cfg
		s := newTestServerOf(t, server.Config{Rooms: rooms, AdminToken: adminToken, Open: true})
		viewer := s.from("192.0.2.1").join().welcome.You
		hidden := s.from("192.0.2.2").join().welcome.You
		time.Sleep(time.Second)

		var viewerPath, hiddenPath string
		var place geom.Vec3
		check(t, s.Do(t.Context(), "main", func(r *room.Room) {
			r.Hide(hidden, viewer, true)
			place = r.Body(hidden).Pos
			viewerPath = "/admin/rooms/main/players/" + r.PlayerID(viewer) + "/withheld"
			hiddenPath = "/admin/rooms/main/players/" + r.PlayerID(hidden) + "/withheld"
		}))
		_, _, answer := s.request("GET "+viewerPath, "Bearer "+adminToken, "")
		want := fmt.Sprintf(`{"withheld":[{"body":%d,"kind":0,"alive":true,"position":[%v,%v,%v],`, hidden, place.X, place.Y, place.Z)
		if !strings.HasPrefix(answer, want) || strings.Count(answer, `"body"`) != 1 {
			t.Errorf("the answer is %s, want one body in %s", answer, want)
		}
		wantFields(t, s.call("GET "+hiddenPath, ""), `{"withheld":[]}`)
		s.wantRefused("GET /admin/rooms/main/players/nobody/withheld", "", http.StatusNotFound, "no player")

		s.from("127.0.0.1").want(http.StatusUnauthorized, viewerPath, "")
		s.from("127.0.0.1").want(http.StatusUnauthorized, viewerPath, "wrong")
		s.from("192.0.2.1").want(http.StatusForbidden, viewerPath, adminToken) // over plain HTTP
	})
}
