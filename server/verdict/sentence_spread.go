package verdict

import (
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// spreadClause says how far the spread moved a shot. For a near miss it also says what made the cone, if
// more than the weapon did, and whether the gun's own line would have hit.
func (s sentence) spreadClause() string {
	moved := s.spread(&s.Bullets[s.Target.Bullet]).Degrees()
	single := len(s.Bullets) == 1
	if single && moved < minMentionedTurn {
		return ""
	}
	missed := s.Finding() == Miss && s.Target.intended() && s.Cone.Angle > 0
	pointedAt := s.pointedAt()
	causes := s.coneCauses()
	switch explained := missed && (pointedAt != "" || causes != ""); {
	case !explained && single:
		return fmt.Sprintf("spread moved the shot %.1f°", moved)
	case !explained:
		return ""
	}

	clause := "spread scattered the pellets"
	if single {
		clause = fmt.Sprintf("spread moved the shot %.1f°,", moved)
	}
	if pointedAt != "" {
		clause = fmt.Sprintf("the gun pointed at %s, but %s", pointedAt, clause)
	}
	clause += fmt.Sprintf(" within a cone of %.1f°", s.Cone.Angle.Degrees())
	if causes != "" {
		clause += " (" + causes + ")"
	}
	return clause
}

func (v *Verdict) spread(b *Bullet) geom.Angle { return v.Line.Dir().Angle(b.Aim.Dir()) }

// pointedAt returns the part of a hitscan shot's target that is on the gun's own line, or else nothing.
func (s sentence) pointedAt() string {
	body := s.TargetBody()
	if body == nil || !s.spec().Hitscan() || s.spec().IsMelee() {
		return ""
	}
	line := geom.Ray{Origin: s.Origin, Dir: s.Line.Dir()}
	nearest := s.spec().Range
	place := ""
	for i, hitbox := range s.game.Kinds[body.Kind].Shape.Place(nil, body.Pose) {
		if distance, ok := line.Capsule(hitbox); ok && distance < nearest {
			nearest = distance
			place = s.place(s.Target.Player, body.Kind, uint8(i))
		}
	}
	return place
}

// coneCauses lists what besides the weapon made the shot's cone, as in "1.2° from moving, sights down".
func (s sentence) coneCauses() string {
	cone := &s.Cone
	from := func(part geom.Angle, cause string) string {
		degrees := float64(part.Degrees() * cone.Scale)
		if degrees < minMentionedTurn {
			return ""
		}
		return fmt.Sprintf("%.1f° from %s", degrees, cause)
	}
	causes := []string{from(cone.Moving, "moving"), from(cone.InAir, "being in the air"), from(cone.Firing, "firing")}
	if cone.Sights == 0 && math.Abs(cone.Scale-1) >= 0.005 {
		causes = append(causes, fmt.Sprintf("%.0f%% of its size in that stance or state", 100*cone.Scale))
	}
	switch {
	case cone.Sights >= 0.995:
		causes = append(causes, "sights up")
	case cone.Sights > 0:
		causes = append(causes, fmt.Sprintf("sights %.0f%% up", 100*cone.Sights))
	case s.hasSights():
		causes = append(causes, "sights down")
	}
	return listOf(causes, ", ")
}

// hasSights reports whether some body of the game can aim the shot's weapon.
func (s sentence) hasSights() bool {
	sights := &s.spec().Sights
	return sights.Own || !sights.None && slices.ContainsFunc(s.game.Kinds, func(k sim.Kind) bool {
		i := k.SightsIndex()
		return i >= 0 && k.States[i].Sights == sim.AnyWeapon
	})
}
