package scenario

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/nav"
)

// botClient is a client that plays to win, so that matches end: it runs at the nearest
// enemy and shoots on sight. It switches and reloads at random, which a bot would not.
type botClient struct {
	*client
	name   string // shared with the botClient that it resumes
	graph  *nav.Graph
	chance *rand.Rand

	since, until sim.Tick // of the first and the last snapshot for it

	route    nav.Route
	glanceAt time.Duration
}

func (f *botClient) fight() {
	now := f.simulation.now
	self := &f.Frame.Self
	if now < f.glanceAt {
		return
	}
	f.glanceAt = now + 50*ms
	if f.State("phase") == "lobby" && !slices.Contains(strings.Fields(f.State("ready")), fmt.Sprint(self.ID)) {
		f.simulation.must(f.Send("ready", ""))
	}

	slot := f.Slot
	toward := f.Aim
	inSight := false
	if f.chance.IntN(60) == 0 {
		slot = uint8(f.chance.IntN(len(f.simulation.cfg.Game.Loadouts[f.Frame.Arms.Loadout].Weapons)))
	}
	if enemy := f.nearestEnemy(); enemy != nil {
		chest := f.simulation.cfg.Game.Kinds[enemy.Kind].Shape.Chest(enemy.Pose)
		toward = geom.AimAlong(chest.Sub(f.Frame.Camera))
		inSight = f.simulation.InSight(f.Frame.Eye, chest)
		if f.route.Done() || f.chance.IntN(20) == 0 {
			f.route.Plan(now, f.graph, self.Pose.Pos, enemy.Pose.Pos)
		}
	}
	toward.Yaw += geom.Degrees(f.chance.NormFloat64())
	dir, jump := f.route.Steer(now, self.Pose.Pos)
	f.Input = f.simulation.cfg.Game.Physics.Run(dir, toward)
	f.Slot, f.Trigger = slot, inSight && f.chance.IntN(5) > 0
	if jump {
		f.Buttons |= sim.Jump
	}
	if f.chance.IntN(150) == 0 {
		f.Buttons |= sim.Reload
	}
}

func (f *botClient) nearestEnemy() (enemy *history.Body) {
	nearest := math.Inf(1)
	for i := range f.Frame.Others {
		other := &f.Frame.Others[i]
		if distance := other.Pose.Pos.Dist(f.Frame.Eye); other.Alive() && !other.Team.Allied(f.Frame.Self.Team) && distance < nearest {
			enemy = other
			nearest = distance
		}
	}
	return enemy
}
