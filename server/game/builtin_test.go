package game

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/legacy"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// The tests of this file hold the legacy games to the numbers that their clients
// have built in, so places are written as clients have them: Y-up.

func sides(cfg room.Config) [2]modes.Side { return cfg.Rules().(*modes.Elimination).Sides }

func TestLegacyGamesShareTheirSettings(t *testing.T) {
	for _, name := range []string{"air", "aavs", "heli"} {
		cfg := mustLoad(t, Options{Game: name})
		want := loadText(t, leastLegacy)
		want.Game.Name = name
		want.Game.Kinds = cfg.Game.Kinds
		want.Game.Weapons = cfg.Game.Weapons
		want.Game.Loadouts = cfg.Game.Loadouts
		want.Legacy.Units = cfg.Legacy.Units
		want.Legacy.Weapons = cfg.Legacy.Weapons
		want.Legacy.Maps = []legacy.Map{{Name: "island"}, {Name: "city"}, {Name: "base"}}
		want.Judge = message.ClientJudge
		want.Claims = room.ClaimChecks{Tolerance: 40, Memory: 5 * time.Second}
		want.MaxPing = 80 * ms
		want.FriendlyFire = true
		want.Trades = true
		same(t, want, cfg)
		same(t, &modes.Elimination{
			TeamSize: 1, MinPlayers: 2, RoundsToWin: 3, Countdown: 2500 * ms, DrawGrace: 800 * ms, RoundDelay: 3200 * ms,
			Intermission: 8 * time.Second, Unattended: true, Sides: sides(cfg),
		}, cfg.Rules())
	}
}

func TestLegacyTeamsPlayAsClientsExpect(t *testing.T) {
	type arm struct {
		weapons.Spec
		legacy.Weapon
	}
	type unit struct {
		legacy.Unit
		Health   int
		Eye      float64
		Hitboxes []sim.Hitbox
		Arms     []arm
	}
	sphere := func(part string, x, y, z, radius, multiplier float64, follows sim.Follows) sim.Hitbox {
		at := geom.Segment{A: geom.FromYUp(x, y, z), B: geom.FromYUp(x, y, z)}
		return sim.Hitbox{Part: part, Follows: follows, Radius: radius, Standing: at, Crouched: at, Multiplier: multiplier}
	}
	weapon := func(name string, interval time.Duration, damage, rounds int, p weapons.Projectile, s weapons.Splash, w legacy.Weapon) arm {
		p.Compensated = true
		return arm{weapons.Spec{
			Name: name, Interval: interval, Damage: damage, Magazine: rounds, NoReload: rounds < 1e6, Reload: 1500 * ms, Range: 500, Projectile: p, Splash: s,
		}, w}
	}
	gun := func(name string, interval time.Duration, damage, rounds int, inherit float64) arm {
		return weapon(name, interval, damage, rounds, weapons.Projectile{Speed: 520, Inherit: inherit, Lifetime: 3400 * ms},
			weapons.Splash{Radius: 9.6, Damage: 4}, legacy.Weapon{SplashPart: "溅射"})
	}
	rocket := weapon("rocket", 100*ms, 150, 1, weapons.Projectile{Speed: 260, Straight: 500, Drag: 0.12, Gravity: 38, Fuse: 10, Lifetime: 9 * time.Second},
		weapons.Splash{Radius: 40, Damage: 150}, legacy.Weapon{Form: legacy.Rocket, SplashPart: "火箭弹"})
	bomb := weapon("bomb", 100*ms, 300, 2, weapons.Projectile{Speed: 2, Inherit: 1, Gravity: 38, Lifetime: 30 * time.Second},
		weapons.Splash{Radius: 40, Lethal: 20, Damage: 300}, legacy.Weapon{Form: legacy.Bomb, SplashPart: "航空炸弹"})

	const hull, turret = sim.FollowsFacing, sim.FollowsYaw
	plane := unit{legacy.Unit{TopSpeed: 170, Damage: 7, Floor: new(0.9)}, 100, 0, []sim.Hitbox{
		sphere("驾驶舱", 0, 0.55, 0.9, 1.05, 3, hull),
		sphere("发动机", 0, 0, -3.6, 1.15, 2.5, hull),
		sphere("左翼", -3.6, 0, 0.2, 1.35, 2, hull),
		sphere("右翼", 3.6, 0, 0.2, 1.35, 2, hull),
		sphere("机身", 0, 0, 1.2, 2, 1, hull),
	}, []arm{gun("cannon", 90*ms, 7, 1e6, 1), gun("high explosive", 120*ms, 14, 30, 1), rocket, bomb}}
	helicopter := unit{legacy.Unit{TopSpeed: 120, Damage: 7, Floor: new(0.9)}, 100, 0, []sim.Hitbox{
		sphere("驾驶舱", 0, 0.3, -1.8, 2.3, 3, hull),
		sphere("发动机", 0, 0.72, 0.35, 2.1, 2, hull),
		sphere("尾梁", 0, 0.16, 4.6, 2.6, 1.5, hull),
	}, []arm{gun("helicopter gun", 42*ms, 7, 1e6, 1), rocket}}
	vehicle := unit{legacy.Unit{Ground: true, TopSpeed: 40, Damage: 4, Range: 430}, 150, 2.6, []sim.Hitbox{
		sphere("弹药箱", 0, 2.75, 0.1, 1.25, 2, turret),
		sphere("炮塔", 0, 2.6, -0.2, 1.55, 1.3, turret),
		sphere("车体", 0, 1.35, 0, 2.65, 1, hull),
	}, []arm{gun("anti-air gun", 80*ms, 4, 1e6, 0)}}

	for name, want := range map[string][2]unit{"air": {plane, plane}, "aavs": {plane, vehicle}, "heli": {helicopter, helicopter}} {
		t.Run(name, func(t *testing.T) {
			cfg := mustLoad(t, Options{Game: name})
			for team, side := range sides(cfg) {
				kind := cfg.Game.Kinds[side.Kind]
				got := unit{cfg.Legacy.Units[side.Kind], kind.Health, kind.Shape.Eye.Standing, kind.Shape.Hitboxes, nil}
				for _, w := range cfg.Game.Loadouts[side.Loadout].Weapons {
					got.Arms = append(got.Arms, arm{cfg.Game.Weapons[w], cfg.Legacy.Weapons[w]})
				}
				same(t, want[team], got)
			}
		})
	}
}

func TestLegacyTeamsOfAnySizeSpawnAsClientsExpect(t *testing.T) {
	type line struct{ step, y, z float64 }
	for name, lines := range map[string][2]line{
		"air":  {{140, 280, 900}, {140, 280, -900}},
		"aavs": {{140, 280, 900}, {25, 0, -100}},
		"heli": {{140, 120, 330}, {140, 120, -330}},
	} {
		for _, size := range []int{1, 3, 5, 32} {
			text := strings.Replace(contents(t, "builtin/"+name+".toml"), "team_size = 1", fmt.Sprint("team_size = ", size), 1)
			cfg := loadText(t, text)
			same(t, [2]int{size, 2 * size}, [2]int{cfg.Legacy.TeamSize, cfg.Rules().(*modes.Elimination).MinPlayers})
			for team, l := range lines {
				var want []level.Spawn
				for slot := range size {
					x := l.step * (float64(slot) - float64(size-1)/2)
					want = append(want, level.Spawn{Pos: geom.FromYUp(x, l.y, l.z), Yaw: geom.Degrees(180 * float64(team))})
				}
				same(t, want, sides(cfg)[team].Spawns)
			}
		}
	}
}
