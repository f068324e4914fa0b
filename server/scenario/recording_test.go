package scenario

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// yard is a small level with a wall and a door, and a weapon of each sort.
func yard(c *room.Config) {
	withoutSight(c)
	up := func(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }
	c.Level, _ = level.New([]geom.Triangle{
		{A: at(-10, -25), B: at(40, -25), C: at(40, 25)}, {A: at(-10, -25), B: at(40, 25), C: at(-10, 25)},
		{A: up(10, 3, 0), B: up(10, 7, 0), C: up(10, 7, 3)}, {A: up(10, 3, 0), B: up(10, 7, 3), C: up(10, 3, 3)},
	}, nil)
	c.Game.Physics.Covers = []sim.Cover{{Name: "door", Box: geom.Box{Min: up(10, -7, 0), Max: up(10.2, -3, 3)}, Travel: up(0, -0.5, 0), Move: time.Second}}
	rifle := c.Game.Weapons[0]
	shotgun, rocket := rifle, rifle
	shotgun.Name = "shotgun"
	shotgun.Pellets = 6
	shotgun.Spread = geom.Degrees(0.3)
	shotgun.Damage = 2
	rocket.Name = "rocket"
	rocket.Projectile = weapons.Projectile{Speed: 60, Lifetime: time.Second}
	rocket.Splash = weapons.Splash{Radius: 3, Damage: 20}
	c.Game.Weapons = []weapons.Spec{rifle, shotgun, rocket}
	c.Game.Loadouts[0].Weapons = []uint8{0, 1, 2}
}

// playEachSortOfShot plays a shot or claim of most sorts, and checks how each is told.
func (s *simulation) playEachSortOfShot() {
	named := func(name string, pos geom.Vec3, yaw float64) *client {
		a := s.joinUnspawned(s.link, core.Config{Name: name})
		a.spawn(pos, yaw)
		return a
	}
	ada := named("Ada", at(0, 0), 0)
	bob := named("<img src=x onerror=alert(1)>", at(20, 0), 180)
	cy := named("Cy", at(20, 10), 180)
	s.run(time.Second)
	told := func(result verdict.Result, sentence string) {
		s.Helper()
		s.run(600 * ms)
		v := &s.verdicts[len(s.verdicts)-1]
		got := strings.ReplaceAll(v.Sentence(s.Game()), s.Room.Name(bob.ID), "Bob")
		if v.Result() != result || !strings.HasPrefix(got, sentence) {
			s.Errorf("got %s: %q, want %s: %q", v.Result(), got, result, sentence)
		}
	}
	fire := func(toward geom.Aim) {
		ada.Aim = toward
		ada.fireAlong(toward)
	}
	beside := func(other *client, gap float64) geom.Aim {
		box := ada.hitbox(other, head)
		return geom.AimAlong(box.B.Up(box.Radius + gap).Sub(ada.Frame.Eye))
	}
	draw := func(slot uint8) {
		ada.Slot = slot
		s.run(100 * ms)
	}

	bob.Right = 1
	s.run(200 * ms)
	fire(ada.aimAt(bob, torso))
	told(verdict.Hit, "Hit Bob's torso for 22; rewound ")
	bob.Right = -1
	s.run(800 * ms)
	fire(beside(bob, 0.03))
	bob.Right = 0
	told(verdict.Miss, "Missed Bob's head by 3 cm; rewound ")
	fire(ada.aimAt(cy, torso))
	told(verdict.Blocked, "Ended in the level, 11.0 m short of Cy's torso; ")
	s.Teleport(cy.ID, at(20, -10))
	fire(aim(90, 30))
	told(verdict.Miss, "Met nothing in 500 m, and came no nearer to an enemy than 20.4 m from Cy")
	fire(ada.aimAt(cy, head))
	told(verdict.Blocked, `Ended in the cover "door", 11.1 m short of Cy's head`)
	fire(ada.aimAt(bob, head))
	s.Teleport(bob.ID, at(20, 1))
	told(verdict.Gone, "Met Bob's head in a life that was over, or before a teleport")

	draw(1)
	fire(ada.aimAt(bob, torso))
	told(verdict.Hit, "Hit Bob's torso for 12, with 6 of 6 pellets; rewound ")
	draw(2)
	fire(geom.AimAlong(s.Body(bob.ID).Pos.Add(at(-1, 0)).Sub(ada.Frame.Eye)))
	told(verdict.Hit, "Ended in the level after 19.1 m, and its blast hit Bob for 14; not rewound.")
	fire(beside(bob, 0.5))
	s.run(time.Second)
	told(verdict.Miss, "Missed Bob's head by 50 cm; not rewound.")

	draw(0)
	s.SetJudge(message.ShadowJudge)
	s.run(300 * ms)
	fire(ada.aimAt(bob, leftLeg))
	told(verdict.Settled, "Claimed a hit on Bob's legs, which did 17; the server's own trace agrees.")
	s.SetJudge(message.ServerJudge)
	s.run(300 * ms)
	fire(ada.aimAt(bob, head))
	s.run(60 * ms)
	bob.fireAlong(bob.aimAt(ada, head))
	told(verdict.Refused, "Refused: the shooter was already dead.")
	kill := s.verdicts[len(s.verdicts)-2].Sentence(s.Game())
	s.expect(strings.Contains(kill, "'s head for 55, a kill; "), "got %q", kill)
}

// record starts to record, and returns a function that ends that and opens the files.
func (s *simulation) record() (files func() []*replay.File) {
	dir := s.TempDir()
	folder, err := replay.OpenFolder(replay.FolderConfig{Dir: dir})
	s.must(err)
	recorder := folder.Record("main", s.Room)
	return func() []*replay.File {
		recorder.Close()
		folder.Wait()
		return openAll(s.TB, dir)
	}
}

// openAll returns a folder's recordings in the order of their matches.
func openAll(t testing.TB, dir string) (files []*replay.File) {
	t.Helper()
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		f, err := replay.Open(filepath.Join(dir, e.Name()))
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = f.Close() })
		files = append(files, f)
	}
	slices.SortFunc(files, func(a, b *replay.File) int { return int(a.Start - b.Start) })
	return files
}

// checkRecorded checks that some whole recordings have the verdicts that a hook got, to
// the bit, and that their shots trace again. It returns how many were traced.
func checkRecorded(t testing.TB, files []*replay.File, want []verdict.Verdict) (traced int) {
	t.Helper()
	read := 0
	for _, f := range files {
		for v, err := range f.Verdicts() {
			if err != nil || read == len(want) {
				t.Fatalf("after %d of %d verdicts: %v", read, len(want), err)
			}
			var got, given verdict.Verdict // copies, in which every empty list is nil
			got.Set(v)
			given.Set(&want[read])
			if !reflect.DeepEqual(got, given) {
				t.Fatalf("verdict %d differs:\n%s", v.Number, cmp.Diff(given, got))
			}
			read++
		}
		check, err := f.Verify()
		traced += check.Traced
		if err != nil || check.Mismatches != 0 || f.CutShort {
			t.Fatalf("verifying gave %+v, %v; cut short: %v", check, err, f.CutShort)
		}
	}
	if read != len(want) {
		t.Fatalf("%d of %d verdicts were recorded", read, len(want))
	}
	return traced
}

func TestEachSortOfShotIsToldAndRecorded(t *testing.T) {
	t.Parallel()
	s := newSimulation(t, link.Conditions{RTT: 100 * ms}, yard)
	files := s.record()
	s.playEachSortOfShot()
	s.expect(checkRecorded(t, files(), s.verdicts) == 9 && len(s.verdicts) == 13, "%d verdicts", len(s.verdicts))
}
