package server_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim/geom"
)

func TestTheShadowReportIsLoggedAtMatchEnd(t *testing.T) {
	if testing.Short() {
		t.Skip("shorter tests cover the same goroutines")
	}
	// One name would pass for a number, and the other would add a field if it were not escaped.
	const number, forgery = "1e3", `","x":"飞行员`
	synctest.Test(t, func(t *testing.T) {
		s := newTestServer(t, infantryFile)
		a, b := s.joinSoldiers(number, forgery)
		b.invents = true
		fight(t, a, b, "a match ends", func() bool { return len(a.all("matchEnd")) == 1 })
		over := s.logged("match over")
		reports := s.logged("shadow report")
		if len(over) != 1 || len(reports) != 0 {
			t.Fatalf("under the client judge the log has %v and %v", over, reports)
		}

		s.setJudge("shadow")
		fight(t, a, b, "another ends", func() bool { return len(a.all("matchEnd")) == 2 })
		report := s.report()
		whole := s.logged("shadow report")
		players := s.logged("shadow report of a player")
		if len(whole) != 1 || len(players) != 2 || report.number("confirmed") == 0 || report.number("wild") == 0 {
			t.Fatalf("the log has %v and %v, and the report is %v", whole, players, report)
		}
		wantFields(t, whole[0], string(encode(object{"room": "main", "advice": report["advice"], "reason": report["reason"]})))
		wantFields(t, players[0], string(encode(object{"level": "info", "id": "a", "name": number, "suspect": false})))
		wantFields(t, players[1], string(encode(object{"level": "warn", "id": "b", "name": forgery, "suspect": true, "x": nil})))
		for _, key := range []string{"confirmed", "overclaimed", "missed", "wild", "baseless", "unclaimed", "refused_shots"} {
			if whole[0][key] != report[key] || players[0][key] != report.find("players", "a")[key] || players[1][key] != report.find("players", "b")[key] {
				t.Errorf("%s differs between the report %v and the log %v, %v", key, report, whole, players)
			}
		}
	})
}

func TestARefusedPlaceIsLoggedOnceASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newTestServer(t, "deathmatch")
		err := s.Do(t.Context(), "main", func(r *room.Room) {
			for range 3 {
				r.Add(1, room.Placement{Vel: geom.Vec3{X: math.NaN()}})
			}
		})
		if entries := s.logged("refused a change to the match"); err != nil || len(entries) != 1 || !strings.Contains(fmt.Sprint(entries[0]["error"]), "velocity") {
			t.Errorf("the log has %v: %v", entries, err)
		}
	})
}
