package playtest_test

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// From the front, a figure's arms are in the way of the middle of its chest.
func TestShootHitsEachPartOfAnAnimatedFigure(t *testing.T) {
	cfg, err := game.Load(game.Options{Game: "ctf"})
	if err != nil {
		t.Fatal(err)
	}
	rifle := &cfg.Game.Weapons[0]
	rifle.Spread = 0
	rifle.Bloom = weapons.Bloom{}
	rifle.Damage = 1
	rifle.Magazine = 100
	hitboxes := cfg.Game.Kinds[0].Shape.Hitboxes
	playtest.Test(t, cfg, func(t *testing.T, s *playtest.Session) {
		s.InProcess = true
		shooter, target := s.Join(), s.Join()
		for _, stance := range []sim.Buttons{0, sim.Crouch, sim.LeanLeft, sim.Prone} {
			for _, yaw := range []float64{180, 90} {
				s.Do(func(r *room.Room) {
					_ = r.Teleport(shooter.ID, geom.Vec3{X: 11, Y: -3})
					_ = r.Teleport(target.ID, geom.Vec3{X: 14, Y: -3})
				})
				target.Aim = geom.Aim{Yaw: geom.Degrees(yaw)}
				target.Buttons = stance
				s.Run(1500 * time.Millisecond)
				for _, part := range []string{"head", "torso", "arms", "legs"} {
					if ack := shooter.Shoot(target.ID, part).Ack; ack.Result != weapons.Hit || hitboxes[ack.Hitbox].Part != part {
						t.Errorf("with buttons %b and a yaw of %v°, a shot at the %s got %+v", stance, yaw, part, ack)
					}
				}
			}
		}
	})
}
