package replay

import (
	"errors"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/weapontest"
)

// withCrates records a game on a floor, with a crate 10 m ahead of the origin, and a rifle and a rocket launcher.
func withCrates(t *testing.T, test func(s *recordedRoom, crate sim.EntityID)) {
	cfg := gametest.Deathmatch()
	floor := geom.Box{Min: geom.Vec3{X: -50, Y: -50, Z: -1}, Max: geom.Vec3{X: 50, Y: 50}}.Triangles()
	var err error
	cfg.Level, err = level.New(floor[:], nil)
	check(t, err)
	cfg.Spawns = []level.Spawn{{Pos: geom.Vec3{X: -20, Y: 20}}}
	rocket := weapontest.Rifle()
	rocket.Name = "rocket"
	rocket.Projectile = weapons.Projectile{Speed: 60, Lifetime: time.Second}
	cfg.Game.Weapons = []weapons.Spec{weapontest.Rifle(), rocket}
	cfg.Game.Loadouts = []weapons.Loadout{{Weapons: []uint8{0}}, {Weapons: []uint8{1}}}
	cfg.Game.PublishEvery = 3
	cfg.Game.Entities = []sim.EntityKind{{
		Name:   "crate",
		Box:    geom.Box{Min: geom.Vec3{X: -1, Y: -1}, Max: geom.Vec3{X: 1, Y: 1, Z: 3}},
		Blocks: level.Everything,
		Fields: []sim.Field{{Name: "count", Max: 1e6}, {Name: "code", Max: 1e6, SeenBy: sim.SeenByNobody}},
	}}
	withRecordedGame(t, cfg, 0, func(s *recordedRoom) {
		crate, err := s.Create("crate", geom.Vec3{X: 10})
		check(t, err)
		test(s, crate)
	})
}

func (s *recordedRoom) tick() {
	s.Tick()
	synctest.Wait()
}

func (s *recordedRoom) addCrates(count int) {
	for i := range count {
		_, err := s.Create("crate", geom.Vec3{X: float64(i%64) * 3, Y: 60 + float64(i/64)*3})
		check(s.t, err)
	}
}

func stateAt(t *testing.T, f *File, id sim.EntityID, tick sim.Tick) *sim.Entity {
	t.Helper()
	table, err := f.Entities(tick, tick)
	check(t, err)
	return table.At(id.Slot(), tick)
}

func TestASeekGivesAnEntityAsItWasAtEachTick(t *testing.T) {
	withCrates(t, func(s *recordedRoom, crate sim.EntityID) {
		resting, _ := s.Create("crate", geom.Vec3{Y: 30})
		s.run(3) // so the file begins long after both were made
		s.startMatch()
		counts := map[sim.Tick]int32{}
		for count := range int32(20 * s.Rate()) {
			check(t, s.SetField(crate, "count", count))
			s.tick()
			counts[s.Now()] = count
		}
		f := s.files()[0]
		for tick := f.Start + 1; tick <= f.End-3; tick += 7 {
			if e := stateAt(t, f, crate, tick); e == nil || e.Fields[0] != counts[tick] || stateAt(t, f, resting, tick) == nil {
				t.Fatalf("tick %d has %+v, want the count %d and the other crate", tick, e, counts[tick])
			}
		}
	})
}

func TestAHiddenFieldIsRecordedFromWhenItChanged(t *testing.T) {
	withCrates(t, func(s *recordedRoom, crate sim.EntityID) {
		s.startMatch()
		s.run(1)
		before := s.Now()
		check(t, s.SetField(crate, "code", 4711))
		s.run(1)
		check(t, s.RemoveEntity(crate))
		s.run(1)
		f := s.files()[0]
		was, is := stateAt(t, f, crate, before), stateAt(t, f, crate, before+3)
		gone := stateAt(t, f, crate, f.End)
		if was.Fields[1] != 0 || is.Fields[1] != 4711 || gone != nil {
			t.Errorf("got %+v, then %+v, then %+v", was, is, gone)
		}
	})
}

func TestEntitiesAtRestAreWrittenOnce(t *testing.T) {
	withCrates(t, func(s *recordedRoom, _ sim.EntityID) {
		s.addCrates(sim.MaxEntities - 1)
		s.run(1)
		s.startMatch()
		s.run(20)
		states := 0
		for _, c := range all(t, s.files()[0].Chunks(0)) {
			states += len(c.Entities)
		}
		if states != sim.MaxEntities {
			t.Errorf("the file has %d states", states)
		}
	})
}

func TestAFrameWithMoreChangesThanAChunkHoldsIsWhole(t *testing.T) {
	withCrates(t, func(s *recordedRoom, _ sim.EntityID) {
		s.addCrates(sim.MaxEntities - 1)
		s.startMatch()
		for count := 1; count <= 6; count++ {
			for e := range s.Entities("") {
				check(t, s.SetField(e.ID, "count", count))
			}
			s.tick()
		}
		table, err := s.files()[0].Entities(s.Now(), s.Now())
		check(t, err)
		for e := range s.Entities("") {
			if got := table.At(e.ID.Slot(), s.Now()); got == nil || got.Fields[0] != 6 {
				t.Fatalf("entity %d is %+v", e.ID, got)
			}
		}
	})
}

func TestEachLaterFileStartsWithEveryEntity(t *testing.T) {
	for name, interrupt := range map[string]func(s *recordedRoom){
		"the next match": func(s *recordedRoom) { s.NextMatch() },
		"a lost recording": func(s *recordedRoom) {
			s.setFault(func() error { return syscall.EIO })
			s.run(3)
			s.setFault(nil)
			s.run(60)
		},
	} {
		t.Run(name, func(t *testing.T) {
			withCrates(t, func(s *recordedRoom, crate sim.EntityID) {
				ada := s.startMatch()
				s.run(2)
				check(t, s.SetField(crate, "count", 7))
				interrupt(s)
				s.run(1)
				s.fire(ada)
				s.run(1)
				files := s.files()
				last := files[len(files)-1]
				if e := stateAt(t, last, crate, last.End); len(files) != 2 || e == nil || e.Fields[0] != 7 {
					t.Errorf("the last of %d files has %+v", len(files), e)
				}
			})
		})
	}
}

func TestVerifyFindsTamperedEntities(t *testing.T) {
	eachState := func(change func(e *sim.Entity)) func(*Chunk) {
		return func(c *Chunk) {
			for i := range c.Entities {
				change(&c.Entities[i])
			}
		}
	}
	aside := sim.RestingAt(geom.Vec3{X: 10, Y: 20})
	tamperings := map[string]func(*Chunk){
		"moved":    eachState(func(e *sim.Entity) { e.Path = aside }),
		"inactive": eachState(func(e *sim.Entity) { e.Inactive = true }),
		"left out": func(c *Chunk) { c.Entities = nil },
		"another in the way": func(c *Chunk) {
			if len(c.Entities) > 0 {
				other := c.Entities[0]
				other.ID++
				other.Path = sim.RestingAt(geom.Vec3{X: 5})
				c.Entities = append(c.Entities, other)
			}
		},
		"moved in the verdicts too": func(c *Chunk) {
			eachState(func(e *sim.Entity) { e.Path = aside })(c)
			for _, v := range c.Verdicts {
				for i := range v.Entities {
					v.Entities[i].Path = aside
				}
			}
		},
	}
	for loadout, weapon := range []string{"rifle", "rocket"} {
		t.Run(weapon, func(t *testing.T) {
			withCrates(t, func(s *recordedRoom, _ sim.EntityID) {
				s.startMatch()
				npc, _ := s.Add(sim.NoTeam, room.Placement{Loadout: uint8(loadout)})
				s.run(1)
				s.Drive(npc, sim.Input{Buttons: sim.Fire})
				s.run(1)
				s.Drive(npc, sim.Input{})
				s.run(1)
				f := s.files()[0]
				if got, err := f.Verify(); err != nil || got.Mismatches > 0 || got.Traced+got.Flown == 0 {
					t.Fatalf("as recorded: %+v, %v", got, err)
				}
				for name, tamper := range tamperings {
					got, err := tampered(t, f, tamper).Verify()
					if err != nil || got.Mismatches != got.Traced+got.Flown {
						t.Errorf("%s: %+v, %v", name, got, err)
					}
				}
			})
		})
	}
}

func tampered(t *testing.T, f *File, tamper func(*Chunk)) *File {
	changed, err := openBytes(rewrite(t, f, func(write func(*Chunk)) {
		for _, c := range all(t, f.Chunks(0)) {
			tamper(c)
			write(c)
		}
	}))
	check(t, err)
	return changed
}

func TestAnEntityThatTheGameCannotHaveIsDamage(t *testing.T) {
	withCrates(t, func(s *recordedRoom, _ sim.EntityID) {
		s.startMatch()
		s.run(1)
		f := s.files()[0]
		for name, change := range map[string]func(e *sim.Entity){
			"part":    func(e *sim.Entity) { e.Part = 1 },
			"slot":    func(e *sim.Entity) { e.ID = sim.EntitySlots },
			"kind":    func(e *sim.Entity) { e.Kind = sim.PlayerKind },
			"carrier": func(e *sim.Entity) { e.Carrier = sim.MaxBodies },
			"path":    func(e *sim.Entity) { e.Path.Ticks = -1 },
		} {
			broken := tampered(t, f, func(c *Chunk) {
				for i := range c.Entities {
					change(&c.Entities[i])
				}
			})
			_, verifyErr := broken.Verify()
			_, seekErr := broken.Entities(f.End, f.End)
			if !errors.Is(verifyErr, ErrDamaged) || !errors.Is(seekErr, ErrDamaged) {
				t.Errorf("a bad %s gave %v and %v", name, verifyErr, seekErr)
			}
		}
	})
}
