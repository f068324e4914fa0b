package server_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"weak"

	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
)

// project is a game's folder: game.toml, yard.obj and rules.ts.
type project struct {
	t   *testing.T
	dir string
}

func newProject(t *testing.T, name string) project {
	t.Helper()
	p := project{t, t.TempDir()}
	p.save("game.toml", gameFile(name, 10))
	p.save("yard.obj", yard(6))
	p.save("rules.ts", rulesThatSay(`"first"`))
	return p
}

func gameFile(name string, magazine int) string {
	return fmt.Sprintf(`name = %q
		level = { file = "yard.obj" }
		rules = { mode = "deathmatch", script = "rules.ts" }
		weapon = [{ name = "rifle", interval = "100ms", magazine = %d, damage = 1 }]`, name, magazine)
}

// yard is a floor between walls, which are so many metres from its middle.
func yard(half float64) string {
	var obj strings.Builder
	for _, y := range []int{0, 3} {
		fmt.Fprintf(&obj, "v -%[1]v %[2]d -%[1]v\nv -%[1]v %[2]d %[1]v\nv %[1]v %[2]d %[1]v\nv %[1]v %[2]d -%[1]v\n", half, y)
	}
	return obj.String() + "f 1 2 3 4\nf 1 5 6 2\nf 2 6 7 3\nf 3 7 8 4\nf 4 8 5 1\n"
}

// rulesThatSay have an expression on line 5, which each tick puts in the state.
func rulesThatSay(expression string) string {
	return `import { Deathmatch, type Room } from "hindsight";
		export default class extends Deathmatch {
			override tick(room: Room) {
				super.tick(room);
				room.setState("says", ` + expression + `);
			}
		}`
}

func (p project) save(name, text string) {
	p.t.Helper()
	check(p.t, os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o600))
}

func (p project) load() (*server.GameSource, room.Config) {
	p.t.Helper()
	var previous *room.Config
	source, cfg, err := server.LoadSource(func(reading func(string)) (room.Config, error) {
		cfg, err := game.Load(game.Options{Game: filepath.Join(p.dir, "game.toml"), Reading: reading, Previous: previous})
		if err == nil {
			previous = &cfg
		}
		return cfg, err
	})
	check(p.t, err)
	return source, cfg
}

func (p project) serverConfig(watch server.WatchPolicy) server.Config {
	p.t.Helper()
	source, cfg := p.load()
	rooms := map[string]room.Config{"main": cfg}
	return server.Config{Rooms: rooms, Sources: []*server.GameSource{source}, Watch: watch, AdminToken: adminToken}
}

func (s *testServer) says(roomName string) (text string) {
	s.t.Helper()
	check(s.t, s.Do(s.t.Context(), roomName, func(r *room.Room) {
		r.Tick()
		text = r.State("says")
	}))
	return text
}

func (s *testServer) problems() string {
	s.t.Helper()
	_, _, text := s.request("GET /problems", "", "")
	return text
}

const noProblems = `{"problems":[]}`

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // which empties the pools
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestAHundredSavesLoseNoPlayerAndLeaveTheHeapFlat(t *testing.T) {
	p := newProject(t, "yard")
	var first weak.Pointer[level.Level]
	synctest.Test(t, func(t *testing.T) {
		s := playtest.Start(t, p.serverConfig(server.WatchAlways))
		defer time.Sleep(time.Second) // a goroutine of esbuild outlasts each bundle
		defer s.Close()
		s.Link.RTT = 20 * time.Millisecond
		s.FrameRate = 30
		s.Timeout = time.Second // from a save to play on the new version
		players := []*playtest.Player{s.Join()}
		s.InProcess = true
		players = append(players, s.Join(), s.Join())
		var warm int64
		for i := 1; i <= 100; i++ {
			p.save("game.toml", gameFile("yard", 10+i))
			p.save("yard.obj", yard(6+float64(min(i, 60))/128)) // and then the level is kept
			p.save("rules.ts", rulesThatSay(fmt.Sprintf(`"save %d"`, i)))
			for _, player := range players {
				s.Until(fmt.Sprint("save ", i, " is played"), func() bool {
					said := slices.ContainsFunc(playtest.Got[*message.State](player), func(state *message.State) bool {
						return state.Value == fmt.Sprint("save ", i)
					})
					return said && player.Frame.Ready && player.Frame.Self.Health > 0
				})
				welcomes := playtest.Got[*message.Welcome](player)
				latest := welcomes[len(welcomes)-1]
				if player.Lost != nil || latest.You != player.ID || latest.Game.Weapons[0].Magazine != 10+i {
					t.Fatalf("after save %d player %d is lost: %v, or has the welcome %+v", i, player.ID, player.Lost, latest)
				}
				player.Events = nil
			}
			if i == 20 {
				s.Do(func(r *room.Room) { first = weak.Make(r.Config().Level) })
				warm = liveHeap()
			}
		}
		grown := liveHeap() - warm
		t.Logf("the heap has grown by %d bytes from %d", grown, warm)
		if grown > 80*2048 || first.Value() != nil {
			t.Errorf("80 reloads grew the heap by %d bytes; an old level is still held: %v", grown, first.Value() != nil)
		}
	})
}

func TestABrokenEditLeavesTheGameRunningAndShowsUntilItIsMended(t *testing.T) {
	p := newProject(t, "yard")
	synctest.Test(t, func(t *testing.T) {
		s := newTestServerOf(t, p.serverConfig(server.WatchAlways))
		for _, edit := range []struct{ file, text, undo, want string }{
			{"game.toml", gameFile("yard", 10) + "\nview = 'sideways'", gameFile("yard", 10), "game.toml:5"},
			{"yard.obj", yard(6) + "f 1 2 99\n", yard(6), "yard.obj"},
			{"rules.ts", rulesThatSay(`"first" +`), rulesThatSay(`"first"`), "rules.ts:5"},
			{"rules.ts", rulesThatSay(`JSON.parse("{")`), rulesThatSay(`"first"`), "rules.ts:5"},
			{"rules.ts", rulesThatSay(`(() => { for (;;); })()`), rulesThatSay(`"first"`), "rules.ts:5"},
		} {
			p.save(edit.file, edit.text)
			time.Sleep(time.Second)
			logged := s.logged("not reloaded, so the game plays on as it was")
			if got := s.problems(); !strings.Contains(got, edit.want) || !strings.Contains(fmt.Sprint(logged[len(logged)-1]), edit.want) {
				t.Errorf("the problems are %s and the log has %v, want %q", got, logged, edit.want)
			}
			p.save(edit.file, edit.undo)
			time.Sleep(time.Second)
			if got := s.problems(); got != noProblems || s.says("main") != "first" || len(s.logged("reloaded")) > 0 {
				t.Fatalf("after an undo the problems are %s, and the reloads %v", got, s.logged("reloaded"))
			}
		}

		p.save("rules.ts", `import { word } from "./words";`+rulesThatSay("word"))
		time.Sleep(time.Second)
		if got := s.problems(); !strings.Contains(got, "./words") {
			t.Errorf("the problems are %s", got)
		}
		p.save("words.ts", `export const word = "imported";`)
		time.Sleep(time.Second)
		if got := s.problems(); got != noProblems || s.says("main") != "imported" {
			t.Errorf("with the import there, the problems are %s", got)
		}
	})
}

func TestErrorsAtRunTimeShowUntilAReloadWhichAlsoOpensACrashedRoom(t *testing.T) {
	p := newProject(t, "yard")
	synctest.Test(t, func(t *testing.T) {
		s := newTestServerOf(t, p.serverConfig(server.WatchAlways))
		for _, fault := range []string{`JSON.parse("{")`, `(() => { for (;;); })()`} {
			p.save("rules.ts", rulesThatSay(`room.state("fail") ? `+fault+` : "fine"`))
			time.Sleep(time.Second)
			_ = s.Do(t.Context(), "main", func(r *room.Room) { // the loop ends the room
				_ = r.SetState("fail", "yes")
				r.Tick()
			})
			if got := s.problems(); !strings.Contains(got, `"room":"main"`) || !strings.Contains(got, "rules.ts:5") {
				t.Errorf("after %s the problems are %s", fault, got)
			}
			p.save("rules.ts", rulesThatSay(`"mended, and it says so at some length"`))
			time.Sleep(time.Second)
			if got := s.problems(); got != noProblems || !strings.HasPrefix(s.says("main"), "mended") {
				t.Errorf("after the cure of %s the problems are %s", fault, got)
			}
		}
	})
}

func TestTheAdminRouteReloadsWhatHasChangedInEveryRoomOfThatGame(t *testing.T) {
	main := newProject(t, "yard")
	more := newProject(t, "annex")
	more.save("yard.obj", yard(7))
	synctest.Test(t, func(t *testing.T) {
		cfg := main.serverConfig(server.WatchNever)
		source, annex := more.load()
		cfg.Games = append(cfg.Games, annex)
		cfg.Sources = append(cfg.Sources, source)
		s := newTestServerOf(t, cfg)
		before := s.call("POST /admin/rooms", `{"name":"before","game":"annex","judge":"shadow"}`)
		reload := func(query, want string) {
			t.Helper()
			if got := fmt.Sprint(s.call("POST /admin/reload"+query, "")); got != want {
				t.Errorf("the answer is %s, want %s", got, want)
			}
		}

		more.save("rules.ts", rulesThatSay(`"second"`))
		more.save("yard.obj", yard(8))
		more.save("game.toml", gameFile("renamed", 10))
		time.Sleep(2 * time.Second)
		if status, _, _ := s.request("POST /admin/reload", "", ""); status != http.StatusUnauthorized || s.says("before") != "first" {
			t.Errorf("a stranger's request has the status %d, and the room says %q", status, s.says("before"))
		}
		reload("", "map[reloaded:[renamed] unchanged:[yard]]")
		s.call("POST /admin/rooms", `{"name":"after","game":"renamed"}`)
		now := s.call("GET /rooms/before", "")
		if said := s.says("main") + s.says("before") + s.says("after"); said != "firstsecondsecond" || now["judge"] != "shadow" {
			t.Errorf("the rooms say %q, and one is %v", said, now)
		}
		for hash, want := range map[any]int{before["level"]: http.StatusNotFound, now["level"]: http.StatusOK} {
			if status, _, _ := s.request(fmt.Sprint("GET /levels/", hash), "", ""); status != want {
				t.Errorf("the level %s has the status %d, want %d", hash, status, want)
			}
		}
		reload("", "map[reloaded:[] unchanged:[yard renamed]]")
		reload("?force=true", "map[reloaded:[yard renamed] unchanged:[]]")
		s.wantRefused("POST /admin/reload?force=maybe", "", http.StatusBadRequest, "true or false")

		more.save("game.toml", gameFile("yard", 10))
		s.wantRefused("POST /admin/reload", "", http.StatusUnprocessableEntity, `two games are named "yard"`)
		main.save("rules.ts", rulesThatSay(`"third"`))
		s.wantRefused("POST /admin/reload", "", http.StatusUnprocessableEntity, `these were reloaded: ["yard"]`)
		if said := s.says("main") + s.says("after"); said != "thirdsecond" {
			t.Errorf("the rooms say %q", said)
		}
	})
}

func TestAServerThatOthersReachNeitherWatchesNorTellsThemItsProblems(t *testing.T) {
	p := newProject(t, "yard")
	synctest.Test(t, func(t *testing.T) {
		cfg := p.serverConfig(server.WatchOnLoopback)
		cfg.Open = true
		cfg.Advertise = "game.example"
		s := newTestServerOf(t, cfg)
		p.save("rules.ts", rulesThatSay(`"second"`))
		time.Sleep(2 * time.Second)
		p.save("rules.ts", "broken {")
		s.wantRefused("POST /admin/reload", "", http.StatusUnprocessableEntity, "rules.ts:1")
		if got := s.problems(); got != "" || s.says("main") != "first" {
			t.Errorf("the public problems are %s, and the room says %q", got, s.says("main"))
		}
		if got := fmt.Sprint(s.call("GET /admin/problems", "")); !strings.Contains(got, "rules.ts:1") {
			t.Errorf("the admin's problems are %s", got)
		}
	})
}

func TestOnLoopbackProblemsAreNotForATunnelOrAnotherSitesPage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestServerOf(t, server.Config{Rooms: map[string]room.Config{"main": load(t, "deathmatch")}, Origins: []string{"*"}})
		for _, c := range []struct {
			host, header, value string
			want                int
		}{
			{"127.0.0.1", "Origin", "http://localhost:5173", http.StatusOK},
			{"127.0.0.1", "Origin", "https://other.example", http.StatusNoContent},
			{"127.0.0.1", "X-Forwarded-For", "192.0.2.7", http.StatusNoContent},
			{"other.example", "Accept", "*/*", http.StatusNoContent},
		} {
			request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://127.0.0.1/problems", nil)
			check(t, err)
			request.Host = c.host
			request.Header.Set(c.header, c.value)
			response, err := s.web.Do(request)
			check(t, err)
			check(t, response.Body.Close())
			if response.StatusCode != c.want {
				t.Errorf("%+v has the status %d", c, response.StatusCode)
			}
		}
	})
}

func TestReloadChecksFirstAndWorksBeforeServing(t *testing.T) {
	s, err := server.New(server.Config{Rooms: map[string]room.Config{"main": load(t, "deathmatch")}, Games: []room.Config{load(t, "teams")}})
	check(t, err)
	legacy := load(t, "air")
	legacy.Game.Name = "teams"
	panics := load(t, "teams")
	panics.Rules = func() room.Rules { panic("no rules") }
	for want, cfg := range map[string]room.Config{`no game "coop"`: load(t, "coop"), "dialect": legacy, "no rules": panics} {
		if err := s.Reload(cfg); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
	_, next := newProject(t, "deathmatch").load()
	check(t, s.Reload(next))
	if found, err := s.FindLevel(t.Context(), next.Level.Hash()); found != next.Level {
		t.Errorf("the room lacks the new level: %v", err)
	}
}
