package colyseus

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/weapons"
)

// defaultRespawnDelay is for rules that do not tell theirs.
const defaultRespawnDelay = 2 * time.Second

// Game is as much of a game as the peer plays: its rates, its first kind of body, and one weapon. Lengths are metres.
type Game struct {
	RoomSize    int     `json:"roomSize"`
	TickRate    int     `json:"tickRate"`
	PublishRate float64 `json:"publishRate"`
	MaxRewindMs int64   `json:"maxRewindMs"`
	RespawnMs   int64   `json:"respawnMs"`

	Walker   sim.Walker  `json:"walker"`
	Health   int         `json:"health"`
	Eye      sim.Heights `json:"eye"`
	Pivot    sim.Heights `json:"pivot"`
	Hitboxes []Hitbox    `json:"hitboxes"`
	Reach    float64     `json:"reach"` // of the hitboxes, from the feet
	Weapon   Weapon      `json:"weapon"`

	KillZ       float64    `json:"killZ"`
	ShotsDiffer bool       `json:"shotsDiffer"` // other triangles stop shots than stop bodies
	Spawns      []spawn    `json:"spawns"`
	Waypoints   []waypoint `json:"waypoints"`

	level *level.Level
}

// Hitbox is a capsule that turns with a body's yaw.
type Hitbox struct {
	Part     string   `json:"part"`
	Radius   float64  `json:"radius"`
	Standing [2]point `json:"standing"`
	Crouched [2]point `json:"crouched"`
	Pitches  bool     `json:"pitches"` // with the aim
	Damage   int      `json:"damage"`  // that the weapon does to it
}

// Weapon fires one ray a shot.
type Weapon struct {
	IntervalTicks sim.Tick `json:"intervalTicks"`
	ReloadTicks   sim.Tick `json:"reloadTicks"`
	Magazine      int      `json:"magazine"`
	Range         float64  `json:"range"`
	Spread        float64  `json:"spread"` // radians
}

type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
	Z float64 `json:"z"`
}

type spawn struct {
	point
	Yaw float64 `json:"yaw"`
}

// A waypoint is on the way to the place where the peer's clients meet.
type waypoint struct {
	point
	Jump bool `json:"jump"` // to get here
	Next int  `json:"next"` // an index, or -1 at that place
}

// GameOf returns what the peer plays of a game, in rooms of some size, with the first weapon that isGun accepts.
func GameOf(cfg *room.Config, roomSize int, isGun func(*weapons.Spec) bool) (*Game, error) {
	game := &cfg.Game
	at := slices.IndexFunc(game.Weapons, func(w weapons.Spec) bool { return isGun(&w) })
	if cfg.Legacy != nil || at < 0 {
		return nil, fmt.Errorf("the Colyseus peer needs a binary game with a hitscan weapon, and %q is none", game.Name)
	}
	kind := &game.Kinds[0]
	walker, walks := kind.Walking()
	if !walks || kind.Shape.Character != nil {
		return nil, fmt.Errorf("the Colyseus peer needs bodies that walk and have fixed hitboxes, and those of %q do not", game.Name)
	}
	gun := &game.Weapons[at]
	g := &Game{
		RoomSize:    roomSize,
		TickRate:    int(game.TickRate),
		PublishRate: float64(game.TickRate) / float64(game.PublishEvery),
		MaxRewindMs: game.MaxRewind.Milliseconds(),
		RespawnMs:   respawnDelayOf(cfg).Milliseconds(),
		Walker:      walker,
		Health:      min(kind.Health, math.MaxUint16),
		Eye:         kind.Shape.Eye,
		Pivot:       kind.Shape.Pivot,
		Reach:       kind.Shape.Reach(),
		Weapon: Weapon{
			IntervalTicks: game.TickRate.Ticks(gun.Interval),
			ReloadTicks:   game.TickRate.Ticks(max(gun.Reload, gun.Interval)),
			Magazine:      min(max(gun.Magazine, 1), math.MaxUint16),
			Range:         gun.Range,
			Spread:        gun.Spread.Radians(),
		},
		KillZ:       cfg.Level.KillZ(),
		ShotsDiffer: cfg.Level.For(level.Shots) != cfg.Level.For(level.Bodies),
		Waypoints:   waypointsOf(cfg),
		level:       cfg.Level,
	}
	for i := range kind.Shape.Hitboxes {
		g.Hitboxes = append(g.Hitboxes, hitboxOf(&kind.Shape.Hitboxes[i], gun))
	}
	for _, s := range cfg.Spawns {
		g.Spawns = append(g.Spawns, spawn{point(s.Pos), s.Yaw.Radians()})
	}
	return g, nil
}

func respawnDelayOf(cfg *room.Config) time.Duration {
	if cfg.Rules == nil {
		return defaultRespawnDelay
	}
	if rules, ok := cfg.Rules().(interface{ RespawnsAfter() time.Duration }); ok {
		return rules.RespawnsAfter()
	}
	return defaultRespawnDelay
}

func hitboxOf(box *sim.Hitbox, gun *weapons.Spec) Hitbox {
	damage := float64(gun.Damage) * cmp.Or(box.Multiplier, 1)
	for _, m := range gun.Multipliers {
		if m.Part == box.Part {
			damage *= m.Factor
		}
	}
	return Hitbox{
		Part:     box.Part,
		Radius:   box.Radius,
		Standing: [2]point{point(box.Standing.A), point(box.Standing.B)},
		Crouched: [2]point{point(box.Crouched.A), point(box.Crouched.B)},
		Pitches:  box.Follows == sim.FollowsAim,
		Damage:   int(math.Round(damage)),
	}
}

// waypointsOf returns the ways to one place from the spawns and from all over the level, so that the peer needs no pathfinder.
func waypointsOf(cfg *room.Config) []waypoint {
	const otherStarts = 150

	graph := nav.Build(cfg.Level, nav.Agent{})
	meeting := graph.Place(0)
	var starts []geom.Vec3
	for _, s := range cfg.Spawns {
		starts = append(starts, s.Pos)
	}
	random := rand.New(rand.NewPCG(0, 0))
	for range otherStarts {
		starts = append(starts, graph.Place(random.Uint64()))
	}
	all := []waypoint{{point: point(meeting), Next: -1}}
	for _, start := range starts {
		path, found := graph.Path(nil, start, meeting)
		if !found || len(path) == 0 {
			continue
		}
		all = append(all, waypoint{point: point(start), Next: len(all) + 1})
		for _, w := range path {
			all = append(all, waypoint{point(w.Pos), w.Jump, len(all) + 1})
		}
		all[len(all)-1].Next = -1
	}
	return all
}
