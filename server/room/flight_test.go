package room_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// revival spawns each body again where it died.
type revival struct{ room.BaseRules }

func (revival) Kill(r *room.Room, kill message.Kill) {
	_ = r.SpawnAs(kill.Victim, room.Placement{Spawn: level.Spawn{Pos: r.Body(kill.Victim).Pos}})
}

// barrage is a room of enemies on a bare floor, who run in circles and fire 20 shots a second
// that fly for 5 s.
type barrage struct {
	*room.Room
	results map[verdict.Result]int
}

func newBarrage(t testing.TB, shooters int) *barrage {
	b := &barrage{results: map[verdict.Result]int{}}
	cfg := gametest.Deathmatch()
	floor, err := level.New([]geom.Triangle{{A: geom.Vec3{X: -900, Y: -900}, B: geom.Vec3{X: 900, Y: -900}, C: geom.Vec3{Y: 900}}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	cfg.Level = floor
	cfg.Rules = func() room.Rules { return revival{} }
	cfg.Game.Weapons = []weapons.Spec{{
		Name: "plasma", Interval: 50 * time.Millisecond, Magazine: 1_000_000, Range: 500, Damage: 5,
		Projectile: weapons.Projectile{Speed: 40, Lifetime: 5 * time.Second},
	}}
	cfg.Game.Loadouts = []weapons.Loadout{{Weapons: []uint8{0}}}
	cfg.Hooks.Judged = func(v *verdict.Verdict) { b.results[v.Result()]++ }
	b.Room = newRoom(t, cfg)
	chance := rand.New(rand.NewPCG(1, 1))
	for range shooters {
		b.Add(sim.NoTeam, room.Placement{Spawn: level.Spawn{Pos: geom.Vec3{X: 120 * chance.Float64(), Y: 60 * chance.Float64()}}})
	}
	for range b.Rate().Ticks(12 * time.Second) {
		b.step()
	}
	return b
}

func (b *barrage) step() {
	for id := range b.Alive().All() {
		yaw := geom.Degrees(float64((int(b.Now()) + 47*int(id)) % 360))
		b.Drive(id, sim.Input{Forward: sim.FullAxis, Aim: geom.Aim{Yaw: yaw}, Buttons: sim.Fire})
	}
	b.Tick()
}

func TestThousandsOfProjectilesAreAllFiredAndAllocateNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("it has one goroutine")
	}
	b := newBarrage(t, 64)
	allocs := testing.AllocsPerRun(10, func() {
		for range 30 {
			b.step()
		}
	})
	if allocs != 0 || b.results[verdict.Refused] != 0 || b.results[verdict.Hit] < 500 || b.results[verdict.Gone] == 0 {
		t.Errorf("%v allocations in 30 ticks, and the results %v", allocs, b.results)
	}
}

// The time for each shooter should be the same however many there are.
func BenchmarkProjectiles(b *testing.B) {
	for _, shooters := range []int{8, 16, 32, 64} {
		b.Run(fmt.Sprint(shooters, " shooters"), func(b *testing.B) {
			r := newBarrage(b, shooters)
			for b.Loop() {
				r.step()
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*shooters), "µs/shooter")
		})
	}
}
