package replay

import (
	"encoding/binary"
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/weapons"
	"github.com/hindsight/hindsight/weapons/weapontest"
)

var brawlSeconds = flag.Int("brawl", 4, "how many seconds TestAnHonestBrawlVerifies plays of each game")

// brawlWeapons returns a weapon of each sort.
func brawlWeapons() (all []weapons.Spec) {
	for i, change := range []func(w *weapons.Spec){
		func(w *weapons.Spec) { w.Penetration.Bodies = 1 },
		rocket,
		grenade,
		func(w *weapons.Spec) { grenade(w); w.Damage = 20; w.Projectile.Inherit = 1 },
		func(w *weapons.Spec) { w.Range = 2.5; w.Melee = weapons.Melee{Arc: 90, Radius: 0.2} },
		func(w *weapons.Spec) { w.Beam = true; w.Damage = 2; w.Heal = 3 },
		func(w *weapons.Spec) { w.Splash = weapons.Splash{Radius: 2, Damage: 20, Lethal: 0.2, Push: 6} },
		func(w *weapons.Spec) { rocket(w); w.Projectile.Fuse = 0.5; w.Splash.Heal = 10; w.Splash.Push = 8 },
		func(w *weapons.Spec) {
			w.Pellets = 5
			w.Spread = geom.Degrees(4)
			w.Penetration.Bodies = 1
			w.Projectile = weapons.Projectile{Speed: 30, Gravity: 3, Lifetime: 700 * time.Millisecond, Compensated: true}
		},
	} {
		w := weapontest.Rifle()
		w.Name = fmt.Sprint("weapon ", i)
		w.Interval = 200 * time.Millisecond
		change(&w)
		all = append(all, w)
	}
	return all
}

// brawlSetup has every sort of weapon, a wall of plywood, a door and a kind of crate.
func brawlSetup(change func(cfg *room.Config)) rangeSetup {
	return rangeSetup{walls: []level.Group{wall("plywood", 0.5, 5, 0.05)}, config: func(cfg *room.Config) {
		cfg.Game.Weapons = brawlWeapons()
		cfg.Game.Loadouts = nil
		for i := range cfg.Game.Weapons {
			cfg.Game.Loadouts = append(cfg.Game.Loadouts, weapons.Loadout{Weapons: []uint8{uint8(i)}})
		}
		box := geom.Box{Min: geom.Vec3{X: -0.5, Y: -0.5}, Max: geom.Vec3{X: 0.5, Y: 0.5, Z: 2}}
		cfg.Game.Entities = []sim.EntityKind{{Name: "crate", Box: box, Blocks: level.Everything, Health: 300}}
		cfg.Game.Physics.Covers = []sim.Cover{{Name: "door", Box: box, Travel: geom.Vec3{X: 4}, Move: time.Second}}
		change(cfg)
	}}
}

// brawl has NPCs run, jump and fire at each other at random, among crates that are moved and broken.
func (r *shootingRange) brawl(seconds int) {
	random := rand.New(rand.NewPCG(7, 7))
	somewhere := func() geom.Vec3 { return geom.Vec3{X: 14*random.Float64() - 2, Y: 10*random.Float64() - 5} }
	var fighters []sim.BodyID
	for i := range 2 * len(r.Game().Weapons) {
		fighters = append(fighters, r.place(sim.Team(1+i%2), somewhere()))
		r.Damage(sim.Nobody, fighters[i], weapons.Fatal)
	}
	var crates [5]sim.EntityID
	for tick := range seconds * int(r.Rate()) {
		for i, id := range fighters {
			if !r.Alive().Has(id) || r.Body(id).Pos.Len() > 20 {
				check(r.t, r.SpawnAs(id, room.Placement{Loadout: uint8(i / 2), Spawn: level.Spawn{Pos: somewhere()}}))
			}
			if random.IntN(12) > 0 {
				continue
			}
			toward := r.Body(fighters[random.IntN(len(fighters))]).Pos.Sub(r.Body(id).Pos).Up(-0.5)
			stance := [...]sim.Buttons{0, 0, sim.Jump, sim.Crouch}[random.IntN(4)]
			r.Drive(id, sim.Input{Aim: geom.AimAlong(toward), Forward: sim.FullAxis, Right: int8(random.IntN(255) - 127), Buttons: sim.Fire | stance})
		}
		if crate := &crates[tick/20%len(crates)]; tick%20 == 0 {
			takes := time.Duration(random.IntN(3)) * time.Second
			if _, exists := r.Entity(*crate); exists {
				check(r.t, r.MoveTo(*crate, somewhere(), takes))
			} else {
				*crate, _ = r.Create("crate", somewhere())
			}
		}
		r.tick()
	}
}

func TestAnHonestBrawlVerifies(t *testing.T) {
	figure, err := game.Load(game.Options{Character: game.BuiltinFigure})
	check(t, err)
	for name, change := range map[string]func(cfg *room.Config){
		"capsules":    func(*room.Config) {},
		"a character": func(cfg *room.Config) { cfg.Game.Kinds = figure.Game.Kinds },
		"coarse frames": func(cfg *room.Config) {
			cfg.Game.PublishEvery = 3
			cfg.Game.Physics.Solid = true
			cfg.Thresholds = room.Thresholds{Distance: 0.02, Angle: geom.Degrees(1), MaxInterval: time.Second}
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			withRange(t, brawlSetup(change), func(r *shootingRange) {
				r.brawl(*brawlSeconds)
				f := r.files()[0]
				got, err := f.Verify()
				t.Logf("%+v", got)
				if err != nil || got.Mismatches > 0 || min(got.Traced, got.Flown, got.Wounds) < 50 {
					t.Errorf("got %+v, %v", got, err)
				}
			})
		})
	}
}

var mutations = flag.Int("mutations", 150, "how many damaged chunks TestADamagedVerdictOnAnyWeaponIsSafeToUse tries")

func TestADamagedVerdictOnAnyWeaponIsSafeToUse(t *testing.T) {
	withRange(t, brawlSetup(func(*room.Config) {}), func(r *shootingRange) {
		r.brawl(3)
		f := r.files()[0]
		chunks := all(t, f.Chunks(0))
		chunk := chunks[len(chunks)-2]
		random := rand.New(rand.NewPCG(3, 3))
		parsed := 0
		for range *mutations {
			encoder := chunkEncoder{verdictCodec: verdictCodec{game: &f.Game}}
			encoder.start(new(chunkBuffer))
			for i := range chunk.Frames {
				encoder.frame(&chunk.Frames[i])
			}
			for i := range chunk.Entities {
				encoder.entity(&chunk.Entities[i])
			}
			encoder.verdict(&chunk.Verdicts[random.IntN(len(chunk.Verdicts))])
			encoder.verdicts.bytes[random.IntN(len(encoder.verdicts.bytes))] ^= byte(1 + random.IntN(127))
			var payload []byte
			for _, s := range encoder.sections() {
				payload = append(binary.AppendUvarint(payload, uint64(s.items)), s.bytes...)
			}
			useChunk(t, f, payload)
			if _, err := decodeChunk(f.decoder, payload); err == nil {
				parsed++
			}
		}
		if parsed < *mutations/2 {
			t.Errorf("only %d of them parse", parsed)
		}
	})
}
