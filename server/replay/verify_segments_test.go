package replay

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/weapons"
)

func grenade(w *weapons.Spec) {
	w.Damage = 0
	w.Projectile = weapons.Projectile{Speed: 10, Gravity: 20, Lifetime: 2 * time.Second, Bounces: true, Bounce: 0.5, Friction: 0.2, Radius: 0.05}
	w.Splash = weapons.Splash{Radius: 8, Damage: 90}
}

func TestVerifyFindsEachTamperedSegment(t *testing.T) {
	plywood := []level.Group{wall("plywood", 0.5, 3, 0.04), wall("plaster", 0.5, 5, 0.1)}
	throughBodies := func(w *weapons.Spec) { w.Penetration.Bodies = 1 }
	inLine := []geom.Vec3{{X: 10}, {X: 12}}
	for name, setup := range map[string]rangeSetup{
		"a ray":  {weapon: throughBodies, walls: plywood, targets: inLine, pitch: chestAtTen},
		"a ball": {weapon: grenade, targets: inLine},
		"a projectile": {walls: plywood, targets: inLine, pitch: chestAtTen, weapon: func(w *weapons.Spec) {
			throughBodies(w)
			w.Projectile = weapons.Projectile{Speed: 40, Lifetime: time.Second}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			withRange(t, setup, func(r *shootingRange) {
				f, v := r.fireOnce()
				segments := v.Bullets[0].Segments
				if got, _ := f.Verify(); len(segments) < 4 || got.Segments != len(segments) || got.Wounds != 2 || len(got.Unchecked) > 0 {
					t.Fatalf("%s gave %+v", v.Sentence(&f.Game), got)
				}
				for i := range segments {
					for fact, change := range map[string]func(s *weapons.Segment){
						"its thickness":            func(s *weapons.Segment) { s.Thickness += 0.001 },
						"its surface":              func(s *weapons.Segment) { s.Surface = "paper" },
						"its effect":               func(s *weapons.Segment) { s.Effect = (s.Effect + 1) % 3 },
						"its end":                  func(s *weapons.Segment) { s.Point.Y += 0.001 },
						"the share of damage left": func(s *weapons.Segment) { s.Left += 0.01 },
						"the velocity after it":    func(s *weapons.Segment) { s.Velocity.Z++ },
						"it was recorded as":       func(s *weapons.Segment) { s.Normal.Y++ },
					} {
						problem := fmt.Sprintf("segment %d: %s", i, fact)
						wantMismatch(t, f, problem, inVerdict(func(v *verdict.Verdict) { change(&v.Bullets[0].Segments[i]) }))
					}
				}
				wantMismatch(t, f, "with other segments", inVerdict(func(v *verdict.Verdict) { v.Bullets[0].Segments = nil }))
				wantMismatch(t, f, "and now is worth", inVerdict(func(v *verdict.Verdict) { v.Wounds[1].Worth++ }))
			})
		})
	}
}

func TestVerifyFindsATamperedSwing(t *testing.T) {
	knife := func(w *weapons.Spec) {
		w.Range = 2
		w.Melee = weapons.Melee{Arc: 70, Radius: 0.15}
	}
	withRange(t, rangeSetup{weapon: knife, targets: []geom.Vec3{{X: 1.3, Y: 0.6}}, pitch: -15}, func(r *shootingRange) {
		f, _ := r.fireOnce()
		wantMismatch(t, f, "was recorded as ending", inVerdict(func(v *verdict.Verdict) { v.Bullets[0].End.Y += 0.01 }))
	})
	withRange(t, rangeSetup{weapon: knife, targets: []geom.Vec3{{X: 2.5}, {Y: 20}}, pitch: -15}, func(r *shootingRange) {
		f, _ := r.fireOnce()
		wantMismatch(t, f, "and now comes within", inVerdict(func(v *verdict.Verdict) { v.Target.Gap /= 2 }))
		wantMismatch(t, f, "which the frames have in its way", movedInFrames(f, firstTarget+1, geom.Vec3{X: 1.3, Y: 0.6}))
	})
}

func TestVerifyFindsTamperedHealing(t *testing.T) {
	medigun := func(w *weapons.Spec) { w.Heal = 5 }
	withRange(t, rangeSetup{weapon: medigun, allies: []geom.Vec3{{X: 10}}, pitch: chestAtTen}, func(r *shootingRange) {
		f, _ := r.fireOnce()
		wantMismatch(t, f, "as healing body", inVerdict(func(v *verdict.Verdict) { v.Wounds[0].Healed++ }))
		wantMismatch(t, f, "and now is worth 5", inVerdict(func(v *verdict.Verdict) { v.Wounds[0].Worth++ }))
		wantMismatch(t, f, "and now is worth", inVerdict(func(v *verdict.Verdict) { v.Shooter.Team = 2 }))
	})
}

func TestVerifyFindsATamperedCone(t *testing.T) {
	blooming := func(w *weapons.Spec) {
		w.Spread = geom.Degrees(1)
		w.Bloom = weapons.Bloom{PerSpeed: geom.Degrees(0.5), Max: geom.Degrees(4)}
	}
	withRange(t, rangeSetup{weapon: blooming}, func(r *shootingRange) {
		r.Drive(r.shooter, sim.Input{Forward: sim.FullAxis})
		r.run(1)
		f, v := r.fireOnce()
		if got, _ := f.Verify(); v.Cone.Moving == 0 || len(got.Unchecked) != 1 || got.Unchecked[0].What != uncheckedDraw {
			t.Fatalf("%+v gave %+v", v.Cone, got)
		}
		for problem, change := range map[string]func(v *verdict.Verdict){
			"outside its cone":        func(v *verdict.Verdict) { v.Bullets[0].Aim.Yaw = v.Line.Yaw + v.Cone.Angle + geom.Degrees(0.01) },
			"and its parts come to":   func(v *verdict.Verdict) { v.Cone.Angle += geom.Degrees(0.01) },
			"and its weapon has 1.00": func(v *verdict.Verdict) { v.Cone.Base *= 2 },
			"and its weapon allows":   func(v *verdict.Verdict) { v.Cone.Firing = geom.Degrees(4) },
		} {
			wantMismatch(t, f, problem, inVerdict(change))
		}
	})
}

func TestVerifyFindsATamperedGapOfAProjectile(t *testing.T) {
	for name, weapon := range map[string]func(*weapons.Spec){"rocket": rocket, "grenade": grenade} {
		t.Run(name, func(t *testing.T) {
			withRange(t, rangeSetup{weapon: weapon, targets: []geom.Vec3{{X: 25, Y: 1}}}, func(r *shootingRange) {
				f, _ := r.fireOnce()
				wantMismatch(t, f, "as passing body", inVerdict(func(v *verdict.Verdict) { v.Target.Gap -= 0.2 }))
			})
		})
	}
}

func TestAGrenadeThatBouncesOffAnEntityVerifies(t *testing.T) {
	setup := rangeSetup{weapon: grenade, config: func(cfg *room.Config) {
		box := geom.Box{Min: geom.Vec3{X: -1, Y: -1}, Max: geom.Vec3{X: 1, Y: 1, Z: 3}}
		cfg.Game.Entities = []sim.EntityKind{{Name: "crate", Box: box, Blocks: level.Everything, Health: 10}}
	}}
	withRange(t, setup, func(r *shootingRange) {
		_, err := r.Create("crate", geom.Vec3{X: 4})
		check(t, err)
		r.run(1)
		f, v := r.fireOnce()
		told := v.Sentence(&f.Game)
		if got, _ := f.Verify(); !strings.Contains(told, "off the crate and the level") || !strings.Contains(told, "broke the crate") || len(got.Unchecked) > 0 {
			t.Errorf("%s gave %+v", told, got)
		}
		wantMismatch(t, f, "did not have in tick", func(c *Chunk) { c.Entities = nil })
	})
}
