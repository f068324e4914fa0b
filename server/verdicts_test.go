package server_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/room"
)

func (s *testServer) shots(query string) (shots []object) {
	s.t.Helper()
	for _, shot := range s.call(shotsRoute+query, "")["shots"].([]any) {
		shots = append(shots, shot.(map[string]any))
	}
	return shots
}

func TestAnOperatorFindsALiarsShotsLiveAndInTheRecording(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		recordings, err := replay.OpenFolder(replay.FolderConfig{Dir: dir})
		check(t, err)
		s := newTestServerOf(t, server.Config{Rooms: map[string]room.Config{"main": load(t, infantryFile)}, AdminToken: adminToken, Recordings: recordings})
		s.setJudge("shadow")
		a, b := s.joinSoldiers("Ada", "Bob")
		b.invents = true
		fight(t, a, b, "both have claimed", func() bool { return len(a.claimed) >= 4 && len(b.claimed) >= 4 && len(a.claims)+len(b.claims) == 0 })
		time.Sleep(time.Second)

		lies := s.shots("?player=bob&result=settled")
		if len(lies) != len(b.claimed) || !strings.HasPrefix(lies[0]["sentence"].(string), "Claimed a hit on Ada's torso, which did 22; the server's own trace missed by 3.") {
			t.Errorf("%d claims are told as %v", len(b.claimed), lies)
		}
		for query, want := range map[string]int{
			"?result=disputed": len(b.claimed), "?result=missed&player=bob": len(b.claimed), "?result=confirmed": len(a.claimed),
			"?result=miss&player=bob": b.fid, "?result=hit": len(a.claimed), "?result=deferred": a.fid + b.fid,
		} {
			if got := s.shots(query); len(got) != want {
				t.Errorf("%s picks %d verdicts, want %d", query, len(got), want)
			}
		}
		wantFields(t, lies[0], `{"result":"settled","finding":"disputed"}`)
		all := s.shots("")
		last := s.shots(fmt.Sprintf("?after=%v&limit=1&target=a", all[0]["number"]))
		if len(all) != a.fid+b.fid+len(a.claimed)+len(b.claimed) || len(last) != 1 || last[0]["number"] != lies[len(lies)-1]["number"] || len(last[0]["poses"].([]any)) != 1 {
			t.Errorf("there are %d verdicts, and the last about Ada is %v", len(all), last)
		}
		figures := s.call(figuresRoute, "")
		wantFields(t, figures.find("players", "a"), fmt.Sprintf(`{"name":"Ada","shots":%d,"shadow_weighed":%d,"shadow_disagreement":0}`, a.fid, len(a.claimed)))
		wantFields(t, figures.find("players", "b"), `{"name":"Bob","shadow_disagreement":1}`)
		for query, words := range map[string]string{"?result=hits": `no result is called "hits"`, "?limit=0": "from 1 to 1024", "?after=x": "number", "?shooter=a": `no parameter "shooter"`} {
			s.wantRefused(shotsRoute+query, "", http.StatusBadRequest, words)
		}
		s.wantRefused("GET /admin/rooms/other/shots", "", http.StatusNotFound, "no room")
		s.wantRefused("GET /admin/rooms/other/figures", "", http.StatusNotFound, "no room")

		s.stop()
		paths, _ := filepath.Glob(filepath.Join(dir, "main-*.hsr"))
		f, err := replay.Open(paths[0])
		check(t, err)
		defer func() { check(t, f.Close()) }()
		read := 0
		for v, err := range f.Verdicts() {
			check(t, err)
			if v.Sentence(&f.Game) != all[read]["sentence"] {
				t.Errorf("the file says %q, and the route %q", v.Sentence(&f.Game), all[read]["sentence"])
			}
			read++
		}
		if read != len(all) || f.CutShort {
			t.Errorf("the file has %d of %d verdicts; cut short: %v", read, len(all), f.CutShort)
		}
	})
}

func TestOnlyRecentVerdictsAreKept(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestServer(t, infantryFile)
		a := s.join("a", "Ada")
		for fid := 1; fid <= 1100; fid++ {
			a.event(object{"t": "fire", "fid": fid, "o": vec{}, "d": vec{0, 0, 1}})
			time.Sleep(10 * time.Millisecond)
		}
		time.Sleep(time.Second)
		if all := s.shots("?limit=1024"); len(all) != 1024 || all[0]["number"] != 77.0 || all[1023]["shot"] != 1100.0 || len(s.shots("")) != 100 {
			t.Errorf("%d verdicts are kept, from %v", len(all), all[0])
		}
		wantFields(t, s.call(figuresRoute, "").find("players", "a"), `{"shots":1100,"refusals":{"stale":1100}}`)
	})
}

func TestAKillIsLoggedWithItsWeapon(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestServer(t, infantryFile)
		a, b := s.joinSoldiers("Ada", "Bob")
		fight(t, a, b, "one dies", func() bool { return len(a.all("kill")) > 0 })
		wantFields(t, s.logged("kill")[0], `{"weapon":"rifle"}`)
	})
}
