package scenario

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// depot has, 10 m ahead of the origin and from right to left, a door, a crate, a pane of glass and a fence. A lift is behind the origin.
func depot(c *room.Config) {
	box := func(x0, y0, z0, x1, y1, z1 float64) geom.Box {
		return geom.Box{Min: geom.Vec3{X: x0, Y: y0, Z: z0}, Max: geom.Vec3{X: x1, Y: y1, Z: z1}}
	}
	faces := func(b geom.Box) []geom.Triangle { return new(b.Triangles())[:] }
	yard(c)
	gate, _ := level.New(faces(box(-0.1, -1.5, 0, 0.1, 1.5, 3)), nil)
	c.Level, _ = level.NewWith(level.Content{
		Triangles: faces(box(-15, -25, -1, 40, 25, 0)),
		Groups: []level.Group{
			{Surface: level.Surface{Name: "glass", Blocks: level.Bodies | level.Shots}, Triangles: faces(box(10, 3, 0, 10.1, 6, 3))},
			{Surface: level.Surface{Name: "fence", Blocks: level.Bodies}, Triangles: faces(box(10, 7, 0, 10.1, 10, 3))},
		},
		Parts: []level.Part{{Name: "gate_a", Origin: at(10, -5), Mesh: gate}},
	})
	c.Game.Physics.Covers = nil
	c.Game.Kinds[0].Vitals = sim.Vitals{MaxArmour: 100, SpawnArmour: 100, Absorbs: 0.5}
	c.Game.Weapons[2].Splash.Damage = 40
	c.Game.PlayerFields = []sim.Field{{Name: "gold", Max: 99, SeenBy: sim.SeenByOwner}}
	c.Game.Entities = []sim.EntityKind{
		{Name: "door", Blocks: level.Everything},
		{Name: "crate", Box: box(-1, -1, 0, 1, 1, 2), Blocks: level.Everything, Health: 40, Fields: []sim.Field{
			{Name: "code", Max: 9999, SeenBy: sim.SeenByNobody},
		}},
		{Name: "lift", Box: box(-2, -2, 0, 2, 2, 0.2), Blocks: level.Everything},
		{Name: "medkit", Box: box(-0.2, -0.2, 0, 0.2, 0.2, 0.4), Reach: 0.5},
	}
	c.Entities = entity.Setup{
		Behaviours: []entity.Behaviour{
			{Kind: "crate", Respawn: 700 * ms},
			{Kind: "medkit", Gives: &entity.Gift{Health: 10}, Respawn: time.Second},
		},
		Placed: []entity.Placement{
			{Kind: "door", Pos: at(10, -5), Part: 1, Door: &entity.Door{Travel: at(0, -3), Move: 600 * ms, Wait: 200 * ms}},
			{Kind: "crate", Pos: at(10, 0), Yaw: geom.Degrees(30), Fields: []entity.FieldValue{{Name: "code", Value: 4711}}},
			{Kind: "lift", Pos: at(-6, 0), Door: &entity.Door{Travel: geom.Vec3{Z: 2}, Move: time.Second, Wait: 100 * ms}},
			{Kind: "medkit", Pos: at(20, 16)},
		},
	}
}

func (s *simulation) onlyEntity(kind string) sim.EntityID {
	return slices.Collect(s.Entities(kind))[0].ID
}

// fightInDepot has two players and an NPC sweep their fire across the depot with each weapon, while its door and lift run.
func (s *simulation) fightInDepot(d time.Duration) {
	ada := s.join(at(0, 0), 0)
	rider := s.join(geom.Vec3{X: -6, Z: 0.3}, 0)
	for _, y := range []float64{-10, 0, 9, 16} {
		s.Add(sim.NoTeam, room.Placement{Spawn: level.Spawn{Pos: at(20, y)}})
	}
	npc, _ := s.Add(sim.NoTeam, room.Placement{Spawn: level.Spawn{Pos: at(2, -2)}})
	s.run(500 * ms)
	chance := rand.New(rand.NewPCG(1, 2))
	for step := range int(d / (150 * ms)) {
		if step%11 == 0 {
			s.must(s.OpenDoor(s.onlyEntity("door")))
		}
		if step%16 == 0 {
			s.must(s.OpenDoor(s.onlyEntity("lift")))
		}
		for id := range s.Alive().All() {
			s.must(s.SetArmour(id, 100))
		}
		ada.Slot = uint8(step / 20 % 3)
		ada.Aim = aim(80*chance.Float64()-35, -2)
		rider.Aim = aim(-10*chance.Float64(), []float64{-80, -8}[step%2])
		ada.Fire(ada.Aim)
		rider.Fire(rider.Aim)
		s.Drive(npc, sim.Input{Aim: aim(60*chance.Float64()-35, -2), Buttons: sim.Fire})
		s.run(150 * ms)
	}
	s.Drive(npc, sim.Input{})
	s.run(1500 * ms)
}

func TestShotsAmongEntitiesAreRecordedAndVerify(t *testing.T) {
	t.Parallel()
	for _, every := range []sim.Tick{1, 3} {
		t.Run(fmt.Sprint("a frame every ", every), func(t *testing.T) {
			t.Parallel()
			s := newSimulation(t, link.Conditions{RTT: 100 * ms, Jitter: 20 * ms}, depot, func(c *room.Config) { c.Game.PublishEvery = every })
			files := s.record()
			s.fightInDepot(18 * time.Second)
			checkRecorded(t, files(), s.verdicts)

			seen := map[string]int{}
			for i := range s.verdicts {
				v := &s.verdicts[i]
				sort := map[bool]string{true: "rewound ", false: "present "}[v.Blended]
				if len(v.Bullets) > 0 && v.Launched != 0 {
					sort = "rocket "
				}
				for _, e := range v.Entities {
					seen[sort+s.Game().Entities[e.Kind].Name]++
				}
				if slices.ContainsFunc(v.EntityWounds, func(w verdict.EntityWound) bool { return w.Broken }) {
					seen[sort+"break"]++
				}
				if slices.ContainsFunc(v.Wounds, func(w verdict.Wound) bool { return w.Absorbed > 0 }) {
					seen["armour"]++
				}
			}
			for _, want := range []string{
				"rewound door", "rewound crate", "rewound lift", "rewound break", "present door", "present crate", "present break", "rocket door", "armour",
			} {
				s.expect(seen[want] > 0, "no shot was of the sort %q: %v", want, seen)
			}
		})
	}
}

func TestAShootersExplanationHasNoHiddenField(t *testing.T) {
	t.Parallel()
	s := newSimulation(t, link.Conditions{RTT: 50 * ms}, depot)
	ada := s.joinUnspawned(s.link, core.Config{Evidence: true})
	ada.spawn(at(0, 0), 0)
	s.run(time.Second)
	ada.fireAlong(aim(0, -2))
	s.run(time.Second)
	told := received[*message.Explanation](ada)
	s.expect(len(told) == 1 && strings.Contains(told[0].Sentence, "crate"), "the shooter was told %v", told)
	s.expect(s.verdicts[0].Entities[0].Fields[0] == 4711, "the verdict has %+v", s.verdicts[0].Entities)
	all, err := json.Marshal(ada.Events)
	s.must(err)
	s.expect(!bytes.Contains(all, []byte("4711")), "the shooter was sent %s", all)
}

// Such rockets catch up through the past, and break crates in the very tick in which others pass them.
func TestCompensatedRocketsAmongEntitiesVerify(t *testing.T) {
	t.Parallel()
	s := newSimulation(t, link.Conditions{RTT: 150 * ms, Jitter: 30 * ms, Loss: 0.05}, depot, func(c *room.Config) {
		c.Game.PublishEvery = 4
		c.Game.Loadouts[0].Weapons = []uint8{2, 1, 0}
		rocket := &c.Game.Weapons[2]
		rocket.Pellets = 3
		rocket.Spread = geom.Degrees(3)
		rocket.Projectile = weapons.Projectile{Speed: 25, Lifetime: 410 * ms, Compensated: true}
		c.Game.Entities[1].Health = 20
		c.Entities.Behaviours[0].Respawn = 100 * ms
	}, immortal)
	files := s.record()
	s.fightInDepot(12 * time.Second)
	checkRecorded(t, files(), s.verdicts)
	s.expect(slices.ContainsFunc(s.verdicts, func(v verdict.Verdict) bool { return len(v.Entities) > 0 }), "no rocket met an entity")
}
