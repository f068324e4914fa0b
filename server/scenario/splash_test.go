package scenario

import (
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

func TestEveryJudgeLetsABlastOverAStep(t *testing.T) {
	const height = 0.18
	step := func(c *room.Config) {
		a := geom.Vec3{X: 10, Y: -5}
		b := geom.Vec3{X: 10, Y: 5}
		riserAndTread := []geom.Triangle{
			{A: a, B: b, C: b.Up(height)}, {A: a, B: b.Up(height), C: a.Up(height)},
			{A: a.Up(height), B: geom.Vec3{X: 20, Z: height}, C: b.Up(height)},
		}
		var err error
		c.Level, err = level.New(slices.AppendSeq(riserAndTread, c.Level.Triangles()), nil)
		if err != nil {
			t.Error(err)
		}
	}
	rocket := gun(func(w *weapons.Spec) {
		w.Projectile = weapons.Projectile{Speed: 35, Lifetime: 5 * time.Second}
		w.Splash = weapons.Splash{Radius: 4, Damage: 80}
	})
	t.Parallel()
	for _, judge := range []message.Judge{message.ServerJudge, message.ClientJudge, message.ShadowJudge} {
		t.Run(judge.String(), func(t *testing.T) {
			play(t, func(s *simulation) {
				a, b := s.join(at(0, 0), 0), s.join(at(11, 0).Up(height), 0)
				s.run(2 * time.Second)
				a.fireAlong(geom.AimAlong(geom.Vec3{X: 10, Z: 0.03}.Sub(a.Frame.Eye)))
				s.run(4 * time.Second)
				damage := 100 - s.Status(b.ID).Health
				report := s.Report()
				s.expect(damage >= 53 && damage <= 57, "%d damage", damage)
				s.expect(judge != message.ShadowJudge || report.Confirmed == 1 && report.Weighed() == 1, "the report is %+v", report.Tally)
			}, step, rocket, judgedBy(judge))
		})
	}
}
