package replay

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/weapons"
)

func rocket(w *weapons.Spec) {
	w.Projectile = weapons.Projectile{Speed: 40, Lifetime: time.Second}
	w.Splash = weapons.Splash{Radius: 3, Damage: 40}
}

// chestAtTen is the pitch in degrees at which the shooter hits a torso 10 m off.
const chestAtTen = -2.5

func TestVerifyFindsTamperedBodiesAndDamage(t *testing.T) {
	const bystander = firstTarget + 1
	tamperings := map[string]func(v *verdict.Verdict){
		"where its weapon does":  func(v *verdict.Verdict) { v.Wounds[0].Damage++ },
		"and now is worth":       func(v *verdict.Verdict) { v.Wounds[0].Worth++; v.Wounds[0].Damage++ },
		"with no wound to that":  func(v *verdict.Verdict) { v.Wounds = nil },
		"wounding hitbox 0 of":   func(v *verdict.Verdict) { v.Wounds[0].Hitbox = 0 },
		"as healing body":        func(v *verdict.Verdict) { v.Wounds[0].Healed = 5 },
		"was recorded as ending": func(v *verdict.Verdict) { v.Contacts[0].Pose.Pos.X += 0.001 },
		"outside its cone":       func(v *verdict.Verdict) { v.Line.Yaw += geom.Degrees(0.01) },
		"and now does not": func(v *verdict.Verdict) {
			v.Wounds = append(v.Wounds, v.Wounds[0])
			v.Wounds[1].Victim.Body = bystander
		},
	}
	for name, weapon := range map[string]func(*weapons.Spec){"rifle": nil, "rocket": rocket} {
		for _, publishEvery := range []sim.Tick{1, 3} {
			t.Run(fmt.Sprint(name, "/", publishEvery), func(t *testing.T) {
				setup := rangeSetup{weapon: weapon, targets: []geom.Vec3{{X: 10}, {X: 5, Y: 10}}, pitch: chestAtTen}
				setup.config = func(cfg *room.Config) { cfg.Game.PublishEvery = publishEvery }
				withRange(t, setup, func(r *shootingRange) {
					f, _ := r.fireOnce()
					for problem, change := range tamperings {
						wantMismatch(t, f, problem, inVerdict(change))
					}
					wantMismatch(t, f, "from where the frames have that", movedInFrames(f, firstTarget, geom.Vec3{X: 10, Y: 0.3}))
					wantMismatch(t, f, "which the frames have in its way", movedInFrames(f, bystander, geom.Vec3{X: 7}))
				})
			})
		}
	}
}

func TestVerifyFindsATamperedFlight(t *testing.T) {
	const bystander = firstTarget + 1
	setup := rangeSetup{weapon: rocket, walls: []level.Group{wall("concrete", 0, 10, 1)}, targets: []geom.Vec3{{X: 9, Y: 1}, {Y: 10}}}
	withRange(t, setup, func(r *shootingRange) {
		f, v := r.fireOnce()
		if len(v.Wounds) != 1 || v.Bullets[0].Met != weapons.Wall {
			t.Fatal(v.Sentence(&f.Game))
		}
		for problem, change := range map[string]func(v *verdict.Verdict){
			"and now flies on":               func(v *verdict.Verdict) { v.Bullets[0].Landed -= sim.OneTick },
			"as flying on where it now ends": func(v *verdict.Verdict) { v.Bullets[0].Landed += sim.OneTick },
			"was recorded as ending":         func(v *verdict.Verdict) { v.Bullets[0].End.Z += 0.01 },
			"its weapon and direction give":  func(v *verdict.Verdict) { v.Bullets[0].Velocity.X++ },
			"and now is worth":               func(v *verdict.Verdict) { v.Contacts[0].Pose.Pos.Y += 0.07 },
			"as not reaching body":           func(v *verdict.Verdict) { v.Contacts, v.Wounds = nil, nil },
		} {
			wantMismatch(t, f, problem, inVerdict(change))
		}
		wantMismatch(t, f, "as not reaching body", movedInFrames(f, bystander, geom.Vec3{X: 9, Y: -1}))

		shielded, err := tampered(t, f, movedInFrames(f, bystander, geom.Vec3{X: 11.5})).Verify()
		if err != nil || shielded.Mismatches > 0 {
			t.Errorf("a body behind the wall gave %+v, %v", shielded, err)
		}
	})
}

func TestABodyThatOnlyItsRoundedPoseHasInTheWayIsNoMismatch(t *testing.T) {
	withRange(t, rangeSetup{weapon: rocket, targets: []geom.Vec3{{X: 10, Y: 0.12}}}, func(r *shootingRange) {
		f, v := r.fireOnce() // which passes the head by 5 mm
		got, err := tampered(t, f, movedInFrames(f, firstTarget, geom.Vec3{X: 10, Y: 0.11})).Verify()
		if len(v.Wounds) > 0 || err != nil || got.Mismatches > 0 {
			t.Errorf("%s gave %+v, %v", v.Sentence(&f.Game), got, err)
		}
	})
}

type halvingRules struct{ room.BaseRules }

func (halvingRules) Damage(_ *room.Room, d room.Damage) int { return d.Amount / 2 }

func TestVerifySaysThatItCannotCheckWhatTheRulesChanged(t *testing.T) {
	setup := rangeSetup{targets: []geom.Vec3{{X: 10}}, pitch: chestAtTen}
	setup.config = func(cfg *room.Config) { cfg.Rules = func() room.Rules { return halvingRules{} } }
	withRange(t, setup, func(r *shootingRange) {
		f, v := r.fireOnce()
		got, _ := f.Verify()
		if w := v.Wounds[0]; w.Damage != 11 || w.Worth != 22 || !slices.Equal(got.Unchecked, []Unchecked{{uncheckedAdjusted, 1, v.Number}}) {
			t.Errorf("%+v gave %+v", w, got)
		}
		wantMismatch(t, f, "and now is worth 22", inVerdict(func(v *verdict.Verdict) { v.Wounds[0].Worth = 11 }))
		wantMismatch(t, f, "the rules changed nothing", inVerdict(func(v *verdict.Verdict) { v.Wounds[0].Adjusted = false }))
	})
}

func TestVerifyFindsTamperedDamageToAnEntity(t *testing.T) {
	for name, weapon := range map[string]func(*weapons.Spec){"rifle": nil, "rocket": rocket} {
		t.Run(name, func(t *testing.T) {
			setup := rangeSetup{weapon: weapon, config: func(cfg *room.Config) {
				box := geom.Box{Min: geom.Vec3{X: -1, Y: -1}, Max: geom.Vec3{X: 1, Y: 1, Z: 3}}
				cfg.Game.Entities = []sim.EntityKind{{Name: "crate", Box: box, Blocks: level.Everything, Health: 100}}
			}}
			withRange(t, setup, func(r *shootingRange) {
				_, err := r.Create("crate", geom.Vec3{X: 10})
				check(t, err)
				r.run(1)
				f, _ := r.fireOnce()
				wantMismatch(t, f, "where its weapon does", inVerdict(func(v *verdict.Verdict) { v.EntityWounds[0].Damage-- }))
				wantMismatch(t, f, "and now is worth", inVerdict(func(v *verdict.Verdict) { v.EntityWounds[0].Worth-- }))
				wantMismatch(t, f, "and now does not", inVerdict(func(v *verdict.Verdict) { v.EntityWounds[0].Entity++ }))
			})
		})
	}
}

func TestVerifySaysWhatFormat1Lacks(t *testing.T) {
	f, err := openBytes(fixtureBytes(t))
	check(t, err)
	got, err := f.Verify()
	var left []string
	for _, u := range got.Unchecked {
		left = append(left, u.What)
	}
	if err != nil || got.Wounds != 4 || !slices.Contains(left, uncheckedFormat1Bodies) || !slices.Contains(left, uncheckedClaim) {
		t.Errorf("got %+v, %v", got, err)
	}
}
