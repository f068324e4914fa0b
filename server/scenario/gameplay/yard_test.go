package gameplay

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
)

// The weapons of the default game.
const (
	rifle = iota
	shotgun
	launcher
)

const dashButton = sim.GameButton

var forward = sim.Input{Forward: sim.FullAxis}

func v(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

func box(x0, y0, z0, x1, y1, z1 float64) geom.Box {
	return geom.Box{Min: v(x0, y0, z0), Max: v(x1, y1, z1)}
}

func faces(b geom.Box) []geom.Triangle {
	triangles := b.Triangles()
	return triangles[:]
}

// yard is a flat level and a game, to which a test adds what it is about. Player n starts at (0, 10n, 0), facing +X.
type yard struct {
	room.Config
	content level.Content
	rules   *journal
}

func newYard() *yard {
	y := &yard{Config: gametest.Deathmatch(), rules: &journal{}}
	y.content.Triangles = faces(box(-200, -200, -1, 200, 200, 0))
	y.Sight = room.SightOff // a test that is about sight sets it on
	y.Game.Physics.Covers = nil
	y.Game.Weapons[rifle].Spread = 0
	y.Game.Buttons = []string{"dash"}
	y.Spawns = []level.Spawn{{}}
	y.Rules = func() room.Rules { return y.rules }
	return y
}

func (y *yard) addState(state sim.State) {
	y.Game.Kinds[0].States = append(y.Game.Kinds[0].States, state)
}

func (y *yard) addBlock(b geom.Box) { y.content.Triangles = append(y.content.Triangles, faces(b)...) }

func (y *yard) addVolume(b geom.Box, volume level.Volume) {
	volume.Hull = level.BoxHull(b)
	y.content.Volumes = append(y.content.Volumes, volume)
}

// place declares a kind of entity, unless the game has it, and puts one in the level.
func (y *yard) place(kind sim.EntityKind, at entity.Placement) {
	if y.Game.EntityKind(kind.Name) < 0 {
		y.Game.Entities = append(y.Game.Entities, kind)
	}
	at.Kind = kind.Name
	y.Entities.Placed = append(y.Entities.Placed, at)
}

func (y *yard) addPickup(name string, pos geom.Vec3, gift entity.Gift, respawn time.Duration) {
	y.place(sim.EntityKind{Name: name, Reach: 0.5}, entity.Placement{Pos: pos})
	y.Entities.Behaviours = append(y.Entities.Behaviours, entity.Behaviour{Kind: name, Gives: &gift, Respawn: respawn})
}

// addDoor adds a door whose shape is a part of the level, 4 m wide and 3 m high, across the X axis.
func (y *yard) addDoor(t testing.TB, x float64, door entity.Door) {
	mesh, err := level.NewWith(level.Content{Triangles: faces(box(-0.1, -2, 0, 0.1, 2, 3))})
	if err != nil {
		t.Fatal(err)
	}
	y.content.Parts = append(y.content.Parts, level.Part{Name: "door", Origin: v(x, 0, 0), Mesh: mesh})
	kind := sim.EntityKind{Name: "door", Blocks: level.Everything, Reach: 2}
	y.place(kind, entity.Placement{Pos: v(x, 0, 0), Part: len(y.content.Parts), Door: &door})
}

func (y *yard) config(t testing.TB) room.Config {
	t.Helper()
	var err error
	y.content.Spawns = y.Spawns
	y.Level, err = level.NewWith(y.content)
	if err != nil {
		t.Fatal(err)
	}
	return y.Config
}

// play runs a test with some players who have settled on a link of 100 ms.
func (y *yard) play(t *testing.T, players int, test func(t *testing.T, s *playtest.Session, p ...*playtest.Player)) {
	t.Helper()
	playtest.Test(t, y.config(t), func(t *testing.T, s *playtest.Session) {
		s.Timeout = 20 * time.Second
		var joined []*playtest.Player
		for range players {
			joined = append(joined, s.Join())
		}
		s.Run(time.Second)
		test(t, s, joined...)
	})
}

// bare returns a room with no clients, and one NPC at the origin.
func (y *yard) bare(t testing.TB) (*room.Room, sim.BodyID) {
	t.Helper()
	r, err := room.New(y.config(t))
	if err != nil {
		t.Fatal(err)
	}
	npc, _ := r.Add(sim.NoTeam, room.Placement{})
	r.Tick()
	return r, npc
}

func runTicks(r *room.Room, d time.Duration) {
	for range r.Rate().Ticks(d) {
		r.Tick()
	}
}

func first(r *room.Room, kind string) room.Entity {
	for e := range r.Entities(kind) {
		return e
	}
	return room.Entity{}
}

// seen returns the first entity of a kind in a player's frame, or nil.
func seen(p *playtest.Player, kind string) *core.Entity {
	i := slices.IndexFunc(p.Frame.Entities, func(e core.Entity) bool { return e.KindName == kind })
	if i < 0 {
		return nil
	}
	return &p.Frame.Entities[i]
}

// journal is rules that spawn each player once, and write down what they hear.
type journal struct {
	room.BaseRules
	heard []string
}

func (j *journal) note(format string, args ...any) {
	j.heard = append(j.heard, fmt.Sprintf(format, args...))
}

func (j *journal) Join(r *room.Room, player sim.BodyID) {
	r.SpawnAs(player, room.Placement{Spawn: level.Spawn{Pos: v(0, 10*float64(player), 0)}})
}

func (j *journal) Enter(_ *room.Room, body sim.BodyID, volume level.Volume) {
	j.note("%d enters %s", body, volume.Name)
}

func (j *journal) Exit(_ *room.Room, body sim.BodyID, volume level.Volume) {
	j.note("%d exits %s", body, volume.Name)
}

func (j *journal) Touch(r *room.Room, body sim.BodyID, id sim.EntityID) {
	j.note("%d touches %s", body, kindOf(r, id))
}

func (j *journal) Drop(r *room.Room, id sim.EntityID, carrier sim.BodyID) {
	j.note("%d drops %s", carrier, kindOf(r, id))
}

func (j *journal) Break(r *room.Room, id sim.EntityID, attacker sim.BodyID) {
	j.note("%d breaks %s", attacker, kindOf(r, id))
}

func (j *journal) Kill(_ *room.Room, kill message.Kill) { j.note("%d dies", kill.Victim) }

func (j *journal) expect(t *testing.T, want ...string) {
	t.Helper()
	if !slices.Equal(j.heard, want) {
		t.Errorf("the rules heard %q, want %q", j.heard, want)
	}
}

func kindOf(r *room.Room, id sim.EntityID) string {
	e, _ := r.Entity(id)
	return e.Kind
}
