package scenario

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// TestTheFaultRunsCatchBugs plants a bug in a run of ctf, which the run's checks must then name.
func TestTheFaultRunsCatchBugs(t *testing.T) {
	t.Parallel()
	onFlag := func(state string, bug func(s *faultRun, flag room.Entity)) func(*faultRun) {
		return func(s *faultRun) {
			for flag := range s.Entities("flag") {
				if s.Field(flag.ID, "state").Choice() == state {
					bug(s, flag)
					return
				}
			}
		}
	}
	for name, c := range map[string]struct {
		afterTick func(s *faultRun)
		want      string
	}{
		"a doubled flag": {onFlag("carried", func(s *faultRun, flag room.Entity) {
			id, _ := s.Create("flag", flag.Pos)
			s.must(s.SetEntityTeam(id, flag.Team))
		}), "has the flags"},
		"a removed flag": {onFlag("dropped", func(s *faultRun, flag room.Entity) {
			s.must(s.RemoveEntity(flag.ID))
		}), "has the flags []"},
		"a flag out of the level": {onFlag("dropped", func(s *faultRun, flag room.Entity) {
			s.must(s.Place(flag.ID, geom.Vec3{Z: -100}))
		}), "outside the level"},
		"a flag that is restored while it is carried": {onFlag("carried", func(s *faultRun, _ room.Entity) {
			if s.Now()%8 == 0 {
				s.must(s.RestoreEntities())
			}
		}), "for no reason"},
		"a pickup that stays": {func(s *faultRun) {
			for _, e := range s.audit.pickupsNow() {
				s.must(s.SetActive(e.Entity, true))
			}
		}, "taken twice"},
		"an item for the loser of a race": {func(s *faultRun) {
			if r := s.audit.race; r != nil {
				loser := r.players[slices.IndexFunc(r.players[:], func(id sim.BodyID) bool { return id != s.audit.pickupsNow()[0].Body })]
				_, _ = s.Grant(loser, entity.Gift{Armour: 50})
			}
		}, "armour, and its pickups and hits leave"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expectFailure(t, c.want, func(s *faultRun) {
				check := s.eachTick
				s.eachTick = func() {
					c.afterTick(s)
					check()
				}
				s.play(func() {})
			})
		})
	}
	t.Run("a client that misses a change", func(t *testing.T) {
		t.Parallel()
		expectFailure(t, "bot 1 has", func(s *faultRun) {
			s.addPlayer()
			s.bots[0].standStill()
			s.run(longestWait)
			for pickup := range s.Entities("armour") {
				s.must(s.Teleport(s.bots[0].ID, pickup.Pos.Add(geom.Vec3{X: 2})))
			}
			s.run(time.Second)
			s.bots[0].down.down = true
			for pickup := range s.Entities("armour") {
				s.must(s.SetActive(pickup.ID, false))
			}
			s.checkEntitiesRecover()
		})
	})
}

// firstFailure ends a run at its first failure, and keeps that from the test.
type firstFailure struct {
	testing.TB
	message string
}

func (f *firstFailure) Fatalf(format string, args ...any) {
	f.message = fmt.Sprintf(format, args...)
	panic(f)
}

// expect is deferred by a test whose run must fail with some words.
func (f *firstFailure) expect(t *testing.T, want string) {
	if stop := recover(); stop != nil && stop != f {
		panic(stop)
	}
	if !strings.Contains(f.message, want) {
		t.Errorf("the run failed with %q, want %q", f.message, want)
	}
}

func expectFailure(t *testing.T, want string, play func(s *faultRun)) {
	failure := &firstFailure{TB: t}
	defer failure.expect(t, want)
	play(newFaultRun(failure, uint64(slices.Index(faultGames, "ctf"))))
}
