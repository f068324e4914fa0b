package digest

import (
	"time"

	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// plan describes a run. Its name is its seed.
type plan struct {
	name     string
	game     string
	judge    message.Judge
	switches bool // to the next judge, six times
	crowded  bool // in its last second
	floods   bool // the clients that forge exceed the message rate too
	players  int
	length   time.Duration
	changes  []func(*run)
}

func plans() []plan {
	const (
		server = message.ServerJudge
		client = message.ClientJudge
		shadow = message.ShadowJudge
	)
	newPlan := func(name, game string, judge message.Judge, seconds time.Duration, changes ...func(*run)) plan {
		return plan{name: name, game: game, judge: judge, players: 4, length: seconds * time.Second, changes: changes}
	}
	switching := func(p plan) plan {
		p.switches = true
		return p
	}
	crowded := newPlan("crowded", "deathmatch", shadow, 3)
	crowded.crowded = true
	flooded := newPlan("flooded", "deathmatch", server, 10, func(r *run) { r.cfg.MessageRate = 200 })
	flooded.floods = true
	fullSync := newPlan("air-16", "air", server, 10, closeQuarters(8))
	fullSync.players = 16
	return []plan{
		newPlan("deathmatch", "deathmatch", server, 50),
		newPlan("deathmatch-client", "deathmatch", client, 30, lowBandwidth),
		newPlan("deathmatch-shadow", "deathmatch", shadow, 50, flat, moreHealth),
		switching(newPlan("teams", "teams", server, 60, pingGate)),
		switching(newPlan("coop", "coop", server, 37)),
		switching(newPlan("meddling-first", "deathmatch", server, 45, flat, meddling, doors)),
		switching(newPlan("meddling-third", "deathmatch", shadow, 60, flat, meddling, doors, lowBandwidth, view(sim.ThirdPerson, 30))),
		switching(newPlan("meddling-top", "deathmatch", client, 60, flat, meddling, projectiles(false), view(sim.TopDown, 20))),
		switching(newPlan("meddling-projectiles", "deathmatch", server, 30, flat, meddling, doors, projectiles(true), view(sim.FirstPerson, 128))),
		newPlan("projectiles-shadow", "deathmatch", shadow, 30, flat, moreHealth, projectiles(true)),
		crowded,
		flooded,
		newPlan("air-client", "air", client, 30, closeQuarters(2)),
		newPlan("air-shadow", "air", shadow, 30, closeQuarters(2), moreHealth),
		newPlan("aavs-server", "aavs", server, 30, closeQuarters(2)),
		switching(newPlan("aavs-strict", "aavs", client, 37, closeQuarters(2), strict)),
		switching(newPlan("heli-hitscan", "heli", shadow, 37, closeQuarters(2), hitscan)),
		fullSync,
	}
}

// shorten makes a built-in mode's matches and pauses short.
func shorten(rules room.Rules) {
	switch m := rules.(type) {
	case *modes.Deathmatch:
		m.KillLimit = 3
		m.RespawnDelay = 500 * ms
		m.Intermission = 500 * ms
	case *modes.Elimination:
		m.RoundsToWin = 2
		m.RoundTime = 4 * time.Second
		m.Countdown = 300 * ms
		m.DrawGrace = 200 * ms
		m.RoundDelay = 300 * ms
		m.Intermission = 500 * ms
	case *modes.Coop:
		m.Waves = 2
		m.FirstWave = 2
		m.WaveDelay = 300 * ms
		m.RespawnDelay = time.Second
		m.Intermission = 500 * ms
	}
}

func flat(r *run) {
	floor := geom.Triangle{A: geom.Vec3{X: -900, Y: -900}, B: geom.Vec3{X: 900, Y: -900}, C: geom.Vec3{Y: 900}}
	wall := geom.Triangle{A: geom.Vec3{X: 2, Y: 3}, B: geom.Vec3{X: 6, Y: 3}, C: geom.Vec3{X: 4, Y: 3, Z: 5}}
	var err error
	r.cfg.Level, err = level.New([]geom.Triangle{floor, wall}, nil)
	must(r.t, err)
	r.cfg.Spawns = []level.Spawn{{Pos: geom.Vec3{X: -6}}, {Pos: geom.Vec3{X: 6}}, {Pos: geom.Vec3{Y: -6}}, {Pos: geom.Vec3{Y: 6}}}
}

func doors(r *run) {
	door := geom.Box{Min: geom.Vec3{X: -0.5, Y: -6}, Max: geom.Vec3{X: 0.5, Y: -1, Z: 2.6}}
	lift := geom.Box{Min: geom.Vec3{X: -7, Y: -2, Z: -0.2}, Max: geom.Vec3{X: -3, Y: 2, Z: 0.02}}
	r.cfg.Game.Physics.Covers = []sim.Cover{
		{Box: door, Travel: geom.Vec3{Y: 4}, Move: 300 * ms, Wait: time.Second},
		{Box: lift, Travel: geom.Vec3{Z: 2}, Move: time.Second, Wait: time.Second},
	}
}

func moreHealth(r *run) {
	for i := range r.cfg.Game.Kinds {
		r.cfg.Game.Kinds[i].Health *= 8
	}
}

func lowBandwidth(r *run) {
	r.cfg.Game.PublishEvery = 2
	r.cfg.Game.Send = message.SendPolicy{AimThreshold: geom.Degrees(0.5), MinInterval: 33 * ms, MaxSilence: 100 * ms}
	r.cfg.Thresholds = room.Thresholds{Distance: 0.2, Angle: geom.Degrees(3), MaxInterval: 200 * ms}
	r.cfg.Claims.Tolerance = 2
}

func pingGate(r *run) { r.cfg.MaxPing = 120 * ms }

func strict(r *run) { r.cfg.Claims = room.ClaimChecks{Strict: true} }

func hitscan(r *run) {
	r.cfg.Game.Weapons[0].Projectile = weapons.Projectile{}
	r.cfg.Game.Weapons[0].Range = 600
	r.cfg.Game.Weapons[1].Projectile.Compensated = false
	r.cfg.MaxPing = 0
}

func meddling(r *run) {
	r.rules = &meddlingRules{rand: r.newRand(), out: r.out}
	r.cfg.Game.Physics.Solid = true
	r.cfg.Trades = true
	r.cfg.FriendlyFire = r.rand.IntN(2) == 0
	r.cfg.Start = 65_000 // so that 16-bit ticks wrap
}

func view(perspective sim.Perspective, rate sim.Rate) func(*run) {
	return func(r *run) {
		g := &r.cfg.Game
		g.TickRate = rate
		g.Physics.Perspective = perspective
		g.Camera = weapons.Camera{MaxBack: 3, MaxSide: 1}
		g.Weapons[2].FromMuzzle = perspective == sim.FirstPerson
	}
}

func projectiles(compensated bool) func(*run) {
	return func(r *run) {
		rifle := &r.cfg.Game.Weapons[0]
		rifle.Projectile = weapons.Projectile{Speed: 40, Gravity: 3, Lifetime: time.Second, Compensated: compensated}
		rifle.Pellets = 2
		rifle.Splash = weapons.Splash{Radius: 2, Damage: 10}
		r.cfg.Game.Weapons[1].Splash = weapons.Splash{Radius: 1, Damage: 4}
		r.cfg.Game.Weapons[2].Projectile.Fuse = 0.5
	}
}

// closeQuarters gives a legacy game teams of a size, which start near each other.
func closeQuarters(teamSize int) func(*run) {
	return func(r *run) {
		rules := r.rules.(*modes.Elimination)
		rules.TeamSize = teamSize
		rules.MinPlayers = 2
		r.cfg.Legacy.TeamSize = teamSize
		for team := range rules.Sides {
			side := &rules.Sides[team]
			height := min(side.Spawns[0].Pos.Z, 90)
			side.Spawns = nil
			for slot := range teamSize {
				side.Spawns = append(side.Spawns, level.Spawn{Pos: geom.Vec3{X: float64(100 + 90*team), Y: float64(-25 * slot), Z: height}})
			}
		}
	}
}
