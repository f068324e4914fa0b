package server_test

import (
	"context"
	"fmt"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

const levelRoute = "PUT /admin/rooms/main/level"

// withTwoMaps returns the deathmatch with the maps arena and floor, of which the second has a model.
func withTwoMaps(t *testing.T) room.Config {
	t.Helper()
	spawns := []level.Spawn{{Pos: geom.Vec3{X: 1, Y: 1}}}
	floor, err := level.New([]geom.Triangle{{B: geom.Vec3{X: 20}, C: geom.Vec3{Y: 20}}}, spawns)
	check(t, err)
	cfg := gametest.Deathmatch()
	cfg.Map = "arena"
	cfg.Maps = []room.Map{{Name: "arena", Level: cfg.Level, Spawns: cfg.Spawns}, {Name: "floor", Level: floor, Spawns: spawns}}
	cfg.Models.Levels = map[*level.Level]*room.Model{floor: {Public: true, Pack: func() ([]byte, []string) { return []byte("floor"), nil }}}
	return cfg
}

func TestAnOperatorChangesTheLevel(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cfg := withTwoMaps(t)
		s := newTestServerOf(t, server.Config{Rooms: map[string]room.Config{"main": cfg}, AdminToken: adminToken})
		hash := cfg.Maps[1].Level.Hash().String()
		for _, path := range []string{"/levels/" + hash, "/models/" + hashOf("floor")} {
			if status, _, _ := s.request("GET "+path, "", ""); status != http.StatusOK {
				t.Errorf("%s answered %d", path, status)
			}
		}
		s.wantRefused(levelRoute, `{}`, http.StatusBadRequest, "names no level")
		s.wantRefused(levelRoute, `{"level":"moon"}`, http.StatusBadRequest, `["arena" "floor"]`)
		s.setJudge("shadow")
		time.Sleep(time.Minute) // the room sleeps

		wantFields(t, s.call(levelRoute, `{"level":"floor"}`), `{"level":"floor","levels":["arena","floor"]}`)
		wantFields(t, s.call("GET /admin/rooms/main/level", ""), `{"level":"floor"}`)
		described := fmt.Sprintf(`{"map":"floor","level":%q,"judge":"shadow","models":{"level":%q}}`, hash, hashOf("floor"))
		wantFields(t, s.call("GET /rooms/main", ""), described)
		if lines := s.logged("the game or level has changed"); len(lines) != 1 || lines[0]["map"] != "floor" {
			t.Errorf("the log has %v", lines)
		}
	})
}

func TestLegacyClientsAreToldOfAChangeOfLevelAsARematch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestServer(t, "air")
		ada, bob := s.join("a", "Ada"), s.join("b", "Bob")
		until(t, "the match is on", func() bool { return ada.last("go") != nil })
		s.call(levelRoute, `{"level":"city"}`)
		until(t, "the map is the city", func() bool { return bob.last("go") != nil && bob.last("go")["map"] == "city" })
		time.Sleep(time.Second)
		if ada.last("rematch") == nil {
			t.Error("no rematch came")
		}
		wantFields(t, ada.last("pickStart"), `{"round":1}`)
		_, syncs, _ := ada.received()
		wantFields(t, syncs[len(syncs)-1], `{"rn":1,"over":false}`)
		wantSeqsRise(t, ada)
		wantConnected(t, ada, bob)
	})
}

func TestAChangeOfLevelReachesAClientThatIsMovingToWebSocket(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cfg := withTwoMaps(t)
		cfg.Resume = 0
		s := newTicketServer(t, cfg)
		m := s.joinWithFailover("url", "wsUrl")
		m.Levels = s.Server
		m.wantPlayAfter(t, time.Second)
		m.udpBlocked.Store(true)
		s.call(levelRoute, `{"level":"floor"}`)
		m.wantPlayAfter(t, 10*time.Second)
		if joins := len(s.logged("joined")); m.Level() != cfg.Maps[1].Level || joins != 1 {
			t.Errorf("after %d joins the client has the level %v", joins, m.Level().Hash())
		}
	})
}

func TestTheGoClientFetchesTheLevelThatItsRoomChangesTo(t *testing.T) {
	cfg := withTwoMaps(t)
	sockets, err := server.Listen("127.0.0.1:0")
	check(t, err)
	srv, _ := serve(t, server.Config{Rooms: map[string]room.Config{"main": cfg}}, sockets)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	found, err := client.Find(ctx, "http://"+sockets.TCP.Addr().String()+"/rooms/main")
	check(t, err)

	var c *client.Client
	for _, m := range []room.Map{cfg.Maps[1], cfg.Maps[0]} {
		check(t, srv.Do(ctx, "main", func(r *room.Room) { _ = r.ChangeLevel(m.Name) }))
		if c == nil { // with a level that is already out of date
			c, err = found.Join(ctx, core.Config{}, client.Options{})
			check(t, err)
			defer c.Close()
		}
		for plays := false; !plays; time.Sleep(5 * time.Millisecond) {
			frame, err := c.Step(core.Controls{})
			check(t, err)
			check(t, ctx.Err())
			plays = frame.Ready && frame.Self.Alive() && c.Level().Hash() == m.Level.Hash()
		}
	}
}
