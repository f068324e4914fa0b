package bench

import (
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/script"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/nav"
	"github.com/hindsight/hindsight/weapons"
)

// fitForTick makes a game one that seats some players, in which nobody dies and every gun
// can fire ten times a second for good. Pellets, projectiles, splash and spread stay.
func fitForTick(cfg *room.Config, players int, seed uint64) {
	game := &cfg.Game
	raiseHealth(game)
	game.Weapons = slices.Clone(game.Weapons)
	for i := range game.Weapons {
		w := &game.Weapons[i]
		w.Mode = weapons.Automatic
		w.Interval = min(w.Interval, shotEvery)
		w.Magazine = 1000
		w.Draw = 0
		w.Splash.Lethal = 0
	}
	cfg.MaxPing = 0
	cfg.FriendlyFire = true
	cfg.Hooks = room.Hooks{}
	binary.LittleEndian.PutUint64(cfg.Secret[:], seed+1)
	fitTeams(cfg, players, players)
}

// fitTeams makes a game's teams large enough for some players. Its first round starts once
// the fewest are ready, and no round runs out of time.
func fitTeams(cfg *room.Config, players, fewest int) {
	newRules := cfg.Rules
	cfg.Rules = func() room.Rules {
		rules := newRules()
		if mode, ok := script.Mode(rules).(*modes.Elimination); ok {
			mode.TeamSize = (players + 1) / 2
			mode.MinPlayers = fewest
			mode.RoundTime = 0
			mode.Countdown = 0
		}
		return rules
	}
	if cfg.Legacy != nil {
		dialect := *cfg.Legacy
		dialect.TeamSize = (players + 1) / 2
		cfg.Legacy = &dialect
	}
}

// pickWaypoints gives each player some places that are near each other, and from which it sees
// its partner's first. The pairs are spread over the level.
func pickWaypoints(r *room.Room, graph *nav.Graph, players int, random *rand.Rand) [][]geom.Vec3 {
	const (
		each              = 6     // waypoints
		roam              = 5     // metres from a player's first
		nearest, furthest = 6, 25 // metres between partners
		eye               = 1.4   // metres above the floor
	)
	find := func(fallback geom.Vec3, suits func(geom.Vec3) bool) geom.Vec3 {
		for range 5000 {
			if place := graph.Place(random.Uint64()); suits(place) {
				return place
			}
		}
		return fallback
	}
	sees := func(a, b geom.Vec3) bool { return r.InSight(a.Up(eye), b.Up(eye)) }
	waypoints := make([][]geom.Vec3, players)
	for i := range waypoints {
		home := graph.Place(random.Uint64())
		if other := waypoints[partnerOf(sim.BodyID(i), players)]; other != nil {
			home = find(other[0], func(p geom.Vec3) bool {
				return p.Dist(other[0]) >= nearest && p.Dist(other[0]) <= furthest && sees(p, other[0])
			})
		}
		waypoints[i] = []geom.Vec3{home}
	}
	for i := range waypoints {
		home := waypoints[i][0]
		across := waypoints[partnerOf(sim.BodyID(i), players)][0]
		suits := func(p geom.Vec3) bool { return p.Dist(home) <= roam && sees(p, home) && sees(p, across) }
		for range each - 1 {
			waypoints[i] = append(waypoints[i], find(home, suits))
		}
	}
	return waypoints
}
