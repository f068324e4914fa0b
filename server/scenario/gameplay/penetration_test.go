package gameplay

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

func TestABulletGoesThroughAWallAndTwoPlayers(t *testing.T) {
	for name, delivery := range map[string]string{
		"hitscan":     "",
		"projectile":  "projectile = { speed = 40, lifetime = '1s' }",
		"compensated": "projectile = { speed = 300, lifetime = '1s', compensated = true }",
	} {
		for _, judge := range judges {
			t.Run(name+" "+judge.String(), func(t *testing.T) { shootThrough(t, delivery, judge) })
		}
	}
}

func shootThrough(t *testing.T, delivery string, judge message.Judge) {
	a := newArmoury(t, "interval = '200ms'\ndamage = 50\nbody_penetration = 1\n"+delivery)
	a.Judge = judge
	a.addPlywood(box(5, -2, 0, 5.1, 2, 3))
	a.addBlock(box(20, -2, 0, 21, 2, 3))
	a.playAt(t, []geom.Vec3{{}, v(10, 0, 0), v(12, 0, 0), v(0, 9, 0)}, func(t *testing.T, s *playtest.Session, p ...*watcher) {
		shooter := p[0]
		shot := shooter.ShootAt(v(10, 0, 1.3))
		s.Run(1500 * time.Millisecond)
		if got := healthOf(p...); got != "[100 60 78 100]" {
			t.Errorf("the players have %s", got)
		}

		judged := a.shot(t, 0)
		b := judged.Bullets[0]
		if len(b.Segments) != 4 || b.Body != p[1].ID || judged.Target.Body != p[1].ID || len(judged.Wounds) != 2 {
			t.Fatalf("the verdict is %+v", judged)
		}
		seen := slices.Concat(shot.Impacts, shooter.impacts)
		same := func(i core.Impact, s weapons.Segment) bool {
			return i.Point.Dist(s.Point) < 0.01 && i.Exit.Dist(s.Exit) < 0.01 && i.Surface == s.Surface && i.Effect == s.Effect
		}
		if !slices.EqualFunc(seen, b.Segments, same) {
			t.Errorf("the shooter saw %+v, and the server %+v", seen, b.Segments)
		}
		if preview := shooter.Preview(shot.Aim); preview.Target != p[1].ID || preview.Blocked {
			t.Errorf("the preview is %+v", preview)
		}
		if delivery == "" {
			tracer := playtest.Got[*message.Fired](p[3].Player)[0]
			if shot.Surprise() || shot.Ack.Target != p[1].ID || math.Abs(tracer.Origin.X+tracer.Bullets[0].X-20) > 0.04 {
				t.Errorf("the shot is %+v, and its tracer %+v", shot, tracer)
			}
		} else if landed := playtest.Got[*message.Landed](p[3].Player); len(landed) != 1 || landed[0].Result != weapons.Wall {
			t.Errorf("it landed as %+v", landed)
		}
		expectHonestClaims(t, s, 2)
	})
}

func TestASettledShotHasTheImpactsOfItsSpread(t *testing.T) {
	a := newArmoury(t, "interval = '200ms'\ndamage = 5\nspread = 5\npellets = 6")
	a.addPlywood(box(5, -9, 0, 5.1, 9, 9))
	a.addBlock(box(8, -9, 0, 9, 9, 9))
	a.playAt(t, []geom.Vec3{{}}, func(t *testing.T, _ *playtest.Session, p ...*watcher) {
		shot := p[0].ShootAt(v(5, 0, 2))
		if len(shot.Impacts) != 12 {
			t.Fatalf("got %+v", shot.Impacts)
		}
		for i, impact := range shot.Impacts {
			if want := a.shot(t, 0).Bullets[impact.Index].Segments[i%2]; impact.Exit.Dist(want.Exit) > 0.001 {
				t.Errorf("got %+v, want %+v", impact, want)
			}
		}
	})
}

func TestASwingHitsARunnerWhereItWasDrawn(t *testing.T) {
	for _, judge := range judges {
		t.Run(judge.String(), func(t *testing.T) {
			a := newArmoury(t, "interval = '300ms'\ndamage = 10\nmelee = { arc = 40 }")
			a.Judge = judge
			a.link = poorLink
			a.playAt(t, []geom.Vec3{{}, v(1.5, 9, 0)}, func(t *testing.T, s *playtest.Session, p ...*watcher) {
				swordsman, runner := p[0], p[1]
				for i := range 3 {
					s.Do(func(r *room.Room) { r.Teleport(runner.ID, v(1.5, 4, 0)) })
					s.Run(500 * time.Millisecond)
					runner.Right = sim.FullAxis
					s.Until("the runner is drawn at the end of the arc", func() bool { return swordsman.Sees(runner.ID).Pose.Pos.Y < -0.4 })
					shot, _ := swordsman.Fire(geom.Aim{})
					s.Run(600 * time.Millisecond)
					runner.Right = 0
					if want := 90 - 10*i; shot.Predicted.Target != runner.ID || runner.Frame.Self.Health != want {
						t.Errorf("swing %d is %+v, and leaves %d health", i, shot, runner.Frame.Self.Health)
					}
				}
				if arms := swordsman.Frame.Confirmed; arms.Ammo[0].Rounds != 1 || arms.ReloadLeft != 0 {
					t.Errorf("its arms are %+v", arms)
				}
				expectHonestClaims(t, s, 3)
			})
		})
	}
}
