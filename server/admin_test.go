package server_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/room"
)

const (
	judgeRoute   = "PUT /admin/rooms/main/judge"
	mapRoute     = "PUT /admin/rooms/main/map"
	teamsRoute   = "PUT /admin/rooms/main/teams"
	rematchRoute = "POST /admin/rooms/main/rematch"
	shotsRoute   = "GET /admin/rooms/main/shots"
	figuresRoute = "GET /admin/rooms/main/figures"
)

// adminRoutes returns each route with a body that is well formed.
func adminRoutes() map[string]string {
	return map[string]string{
		judgeRoute: `{"judge":"server"}`, mapRoute: `{"map":"city"}`, teamsRoute: `{"teams":[[],[]]}`,
		rematchRoute: "", "GET /admin/rooms/main/shadow": "", shotsRoute: "", figuresRoute: "",
	}
}

func TestAdminRoutesNeedTheToken(t *testing.T) {
	wrong := []string{"", "Bearer", "Bearer  ", "Bearer other", "Bearer " + adminToken + "x", "Bearer " + adminToken[1:], "Basic " + adminToken, adminToken}
	for _, c := range []struct {
		name, token string
		works       bool
	}{{"set", adminToken, true}, {"read from a file", adminToken + "\n", true}, {"unset", "", false}, {"blank", " ", false}} {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := newTestServerOf(t, server.Config{Rooms: map[string]room.Config{"main": load(t, "air")}, AdminToken: c.token})
				routes := adminRoutes()
				routes["GET /admin/rooms/other/shadow"] = ""
				routes["GET /admin/other"] = ""
				for route, body := range routes {
					for _, authorization := range wrong {
						time.Sleep(time.Second) // which keeps under the limit on wrong tokens
						if status, header, _ := s.request(route, authorization, body); status != http.StatusUnauthorized || header.Get("WWW-Authenticate") != "Bearer" {
							t.Errorf("%s with %q answered %d and %v", route, authorization, status, header)
						}
					}
				}
				wantFields(t, s.call("GET /rooms/main", ""), `{"judge":"client"}`)
				for _, scheme := range []string{"Bearer ", "bearer "} {
					if status, _, text := s.request(judgeRoute, scheme+adminToken, routes[judgeRoute]); (status == http.StatusOK) != c.works {
						t.Errorf("the token after %q got %d %s", scheme, status, text)
					}
				}
			})
		})
	}
}

func TestAdminRoutesRefuseBadRequests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestServer(t, "air")
		s.join("a", "Ada")
		for _, route := range []string{judgeRoute, mapRoute, teamsRoute} {
			good := adminRoutes()[route]
			for _, body := range []string{"", "{", "[]", "shadow", `{"other":1}`, good + good, good + "}", good + strings.Repeat(" ", 16<<10)} {
				s.wantRefused(route, body, http.StatusBadRequest, "the body must be JSON like")
			}
			s.wantRefused(route, "{}", http.StatusBadRequest, "")
			s.wantRefused(route, "null", http.StatusBadRequest, "")
			s.wantRefused(strings.Replace(route, "PUT", "POST", 1), good, http.StatusMethodNotAllowed, "")
		}
		for _, c := range [][3]string{
			{judgeRoute, `{"judge":"referee"}`, "server, client or shadow"},
			{judgeRoute, `{"judge":null}`, "server, client or shadow"},
			{judgeRoute, `{"judge":7}`, "JSON like"},
			{mapRoute, `{"map":"moon"}`, `"island" "city" "base"`},
			{teamsRoute, `{"teams":[["a"]]}`, "two lists"},
			{teamsRoute, `{"teams":[[],[],["a"]]}`, "two lists"},
			{teamsRoute, `{"teams":[["a"],["z"]]}`, `no player has the id "z"`},
			{teamsRoute, `{"teams":[["a"],["a"]]}`, "both teams"},
			{teamsRoute, `{"teams":[[""],[]]}`, `no player has the id ""`},
		} {
			s.wantRefused(c[0], c[1], http.StatusBadRequest, c[2])
		}
		for route, body := range adminRoutes() {
			s.wantRefused(strings.Replace(route, "main", "other", 1), body, http.StatusNotFound, `no room is named "other"`)
		}
		wantFields(t, s.call("GET /rooms/main", ""), `{"judge":"client","players":1}`)
	})
}

func TestASwitchShowsInTheDescriptorAndTheLog(t *testing.T) {
	for name, fields := range map[string]string{"deathmatch": `{"dialect":"binary","maxPlayers":128}`, "heli": `{"dialect":"legacy","maxPlayers":2}`} {
		synctest.Test(t, func(t *testing.T) {
			s := newTestServer(t, name)
			for _, judge := range []string{"shadow", "shadow", "client", "server"} {
				s.setJudge(judge)
				descriptor := s.call("GET /rooms/main", "")
				wantFields(t, descriptor, fields)
				wantFields(t, descriptor, `{"judge":"`+judge+`"}`)
				wantFields(t, s.report(), `{"judge":"`+judge+`","advice":"too_few_claims","players":[]}`)
			}
			changes := s.logged("the judge has changed")
			if len(changes) != 3 {
				t.Fatalf("%s logged %v", name, changes)
			}
			wantFields(t, changes[2], `{"room":"main","from":"client","to":"server"}`)
		})
	}
}

func TestAnOperatorChoosesMapAndTeamsAndCallsARematch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestServer(t, "aavs")
		s.wantRefused(rematchRoute, "", http.StatusConflict, "no match has been played yet")
		wantFields(t, s.call(mapRoute, `{"map":"city"}`), `{"map":"city"}`)
		a, b := s.join("a", "Ada"), s.join("b", "Bo")
		until(t, "the countdown starts", func() bool { return a.last("pickStart") != nil })

		s.wantRefused(teamsRoute, `{"teams":[["a","b"],[]]}`, http.StatusConflict, "the most is 1")
		wantFields(t, s.call(teamsRoute, `{"teams":[["b"],["a"]]}`), `{"teams":[["b"],["a"]]}`)
		until(t, "the round starts", func() bool { return a.last("round") != nil })
		time.Sleep(time.Second)
		wantFields(t, a.last("pickList"), `{"team":1,"f":[["b",0]]}`)
		wantFields(t, a.last("team"), `{"team":1}`)
		wantFields(t, b.last("team"), `{"team":0}`)
		_, syncs, _ := b.received()
		wantFields(t, syncs[len(syncs)-1].find("lst", "a"), `{"hp":150}`) // the anti-air vehicle
		s.wantRefused(teamsRoute, `{"teams":[["a"],["b"]]}`, http.StatusConflict, "a match is under way")

		a.event(object{"t": "died", "id": "a"})
		until(t, "the second round starts", func() bool { return len(a.all("round")) == 2 })
		s.call(mapRoute, `{"map":"base"}`)
		s.call(rematchRoute, "")
		time.Sleep(time.Second)
		for _, c := range []*rawClient{a, b} {
			maps, rounds := c.values("go", "map"), c.values("round", "rn")
			if !slices.Equal(maps, []any{"city", "base"}) || !slices.Equal(rounds, []any{1.0, 2.0, 1.0}) || len(c.all("rematch")) != 1 {
				t.Errorf("%s played the maps %v and the rounds %v, with %v", c.id, maps, rounds, c.all("rematch"))
			}
			_, syncs, _ := c.received()
			wantFields(t, syncs[len(syncs)-1], `{"rn":1,"s0":0,"s1":0,"over":false}`)
		}
	})
}

func TestADeathmatchHasNoMapsTeamsOrRematch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestServer(t, "deathmatch")
		s.wantRefused(mapRoute, adminRoutes()[mapRoute], http.StatusBadRequest, "legacy dialect")
		s.wantRefused(teamsRoute, adminRoutes()[teamsRoute], http.StatusConflict, "no teams")
		s.wantRefused(rematchRoute, "", http.StatusConflict, "no rematch")
	})
}
