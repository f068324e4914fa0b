//go:build linux || darwin || freebsd

package replay

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// visit has one player stay for some seconds, and waits for the recording to end.
func (s *recordedRoom) visit(seconds int, fires bool) {
	c := s.join("Visitor")
	if fires {
		s.fire(c)
	}
	s.run(seconds)
	c.Close()
	s.run(6)
}

func (s *recordedRoom) playShortMatch() {
	ada := s.join("Ada")
	bob := s.join("Bob")
	s.fire(ada)
	s.run(1)
	ada.Close()
	bob.Close()
	s.run(6)
}

// inRoom returns another recordedRoom that records to the same folder.
func (s *recordedRoom) inRoom(name string) *recordedRoom {
	cfg := gametest.Deathmatch()
	cfg.Secret = secret
	cfg.Rules = func() room.Rules { return room.BaseRules{} }
	r, err := room.New(cfg)
	check(s.t, err)
	return &recordedRoom{Room: r, t: s.t, folder: s.folder, recorder: s.folder.Record(name, r)}
}

func TestVisitsWriteALargeLevelOnlyNowAndThen(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	point := func() geom.Vec3 { return geom.Vec3{X: random.Float64(), Y: random.Float64(), Z: random.Float64()} }
	triangles := []geom.Triangle{{A: geom.Vec3{X: -99, Y: -99}, B: geom.Vec3{X: 99, Y: -99}, C: geom.Vec3{Y: 99}}}
	for range 25_000 {
		triangles = append(triangles, geom.Triangle{A: point(), B: point(), C: point()})
	}
	cfg := gametest.Deathmatch()
	var err error
	cfg.Level, err = level.New(triangles, []level.Spawn{{Pos: geom.Vec3{X: -9}}, {Pos: geom.Vec3{X: 9}}})
	check(t, err)

	withRecordedGame(t, cfg, 0, func(s *recordedRoom) {
		for range 8 { // within a minute
			s.visit(1, false)
		}
		s.playShortMatch()
		s.visit(1, true)
		s.wantFiles("6s 6s 6s 6s")
		if visits := s.paths("*-visit-*"); len(visits) != 2 {
			t.Errorf("the visits' files are %v", visits)
		}
		s.wantLost(0, "")
	})
}

func TestNoPatternOfVisitsDisplacesAMatch(t *testing.T) {
	for _, bound := range []string{"limit", "disk"} {
		const bytes = 40_000
		limit := map[string]int64{"limit": bytes}[bound]
		withRecordedRoom(t, limit, func(s *recordedRoom) {
			if bound == "disk" {
				s.disk.change(func() { s.disk.size = bytes })
			}
			s.playShortMatch()
			matches := append(s.paths("*"), s.addOld(3, 5000)...)
			random := rand.New(rand.NewPCG(3, 4))
			for i := range 12 {
				other := s.inRoom(fmt.Sprint("room", i))
				for range 3 {
					other.visit(1<<random.IntN(6), random.IntN(2) == 0)
				}
				other.recorder.Close()
			}
			if left := remaining(matches); len(left) != 4 || s.folder.Stats().Deleted < 10 {
				t.Errorf("%s: %v are left, after %+v", bound, left, s.folder.Stats())
			}
			s.wantLost(0, "")
		})
	}
}

func TestAFolderFullOfMatchesTakesShotsButNoVisit(t *testing.T) {
	withRecordedRoom(t, 100_000, func(s *recordedRoom) {
		old := s.addOld(100, 1000)
		s.visit(90, false)
		if left := remaining(old); len(left) != len(old) || len(s.paths("main-*")) > 0 {
			t.Fatalf("a visit has left %d matches", len(left))
		}

		s.visit(1, true)
		solo := s.paths("main-*-solo-*")
		for range 5 {
			s.visit(1, false)
		}
		if len(remaining(solo)) != 1 {
			t.Fatalf("the solo recording is gone: %v", s.paths("main-*"))
		}

		for range 30 {
			s.visit(1, true)
		}
		if left := remaining(old); len(left) < 85 {
			t.Errorf("solo recordings have left only %d matches", len(left))
		}
		s.wantLost(0, "")
	})
}

func TestAMatchDisplacesAVisitBeforeAnOlderMatch(t *testing.T) {
	withRecordedRoom(t, 0, func(s *recordedRoom) {
		old := s.addOld(2, 1000)
		s.visit(30, false)
		s.disk.change(func() { s.disk.size = bytesIn(s.disk.dir) })
		s.playShortMatch()
		s.wantFiles("6s")
		if left := remaining(old); len(left) != len(old) {
			t.Errorf("only %v are left", left)
		}
	})
}

func TestARecordingThatBecomesAMatchIsWholeAndNamedAsOne(t *testing.T) {
	withRecordedRoom(t, 0, func(s *recordedRoom) {
		ada := s.join("Ada")
		s.run(70)
		s.fire(ada)
		s.run(2)
		if solo := s.paths("main-*-solo-*"); len(solo) != 1 {
			t.Fatalf("after a shot, the files are %v", s.paths("*"))
		}
		s.join("Bob")
		s.fire(ada)
		s.run(2)
		s.wantFiles("1m14s")
		if want := s.folder.path(withChecksum("main-" + time.Now().Add(-74*time.Second).UTC().Format("20060102T150405Z"))); !exists(want) {
			t.Errorf("the files are %v, want %s", s.paths("*"), want)
		}
	})
}

func TestOnePlayerAgainstNPCsIsAMatchOnceThePlayerHits(t *testing.T) {
	withRecordedRoom(t, 0, func(s *recordedRoom) {
		s.join("Ada")
		ada := verdict.Player{ID: "ada"}
		for want, v := range map[grade]*verdict.Verdict{
			visitGrade: {Wounds: []verdict.Wound{{Victim: ada}}},
			soloGrade:  {Shooter: ada, Wounds: []verdict.Wound{{Victim: ada, Own: true}}},
			matchGrade: {Shooter: ada, Wounds: []verdict.Wound{{}}},
		} {
			if got := s.recorder.gradeOfShot(v); got != want {
				t.Errorf("%+v has the grade %d, want %d", v, got, want)
			}
		}
	})
}

// A file that is there while its recording runs is also there after a crash.
func TestPlayWithoutAShotIsWrittenAsItGoesAndDisplacesOlderMatches(t *testing.T) {
	for name, c := range map[string]struct {
		players, seconds int
		ends             bool
		want             grade
	}{
		"two for a while":     {players: 2, seconds: 11, want: matchGrade},
		"two to the end":      {players: 2, seconds: 1, ends: true, want: matchGrade},
		"one for a long time": {players: 1, seconds: 121, want: soloGrade},
		"one to the end":      {players: 1, seconds: 1, ends: true, want: soloGrade},
	} {
		withRecordedRoom(t, 1_000_000, func(s *recordedRoom) {
			s.addOld(10, 100_000)
			for i := range c.players {
				s.join(fmt.Sprint("Runner", i))
			}
			s.run(c.seconds)
			if c.ends {
				s.EndMatch(sim.NoTeam, sim.Nobody)
			}
			s.run(2)
			if paths := s.paths("main-*"); len(paths) != 1 || gradeOf(filepath.Base(paths[0])) != c.want {
				t.Errorf("%s: the files are %v, want one of grade %d", name, paths, c.want)
			}
		})
	}
}

func TestVisitorsWhoOverlapBrieflyMakeNoMatch(t *testing.T) {
	withRecordedRoom(t, 0, func(s *recordedRoom) {
		ada := s.join("Ada")
		s.visit(1, false)
		s.run(20)
		ada.Close()
		s.run(6)
		if len(s.paths("*")) != 1 || len(s.paths("*-visit-*")) != 1 {
			t.Errorf("the files are %v", s.paths("*"))
		}
	})
}
