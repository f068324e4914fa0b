package verdict

import (
	"cmp"
	"fmt"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// swing says what a melee shot did.
func (s sentence) swing() string {
	const pointBlank = 0.1 // metres

	target := &s.Target
	b := &s.Bullets[target.Bullet]
	place := s.place(target.Player, target.Kind, target.Hitbox)
	switch wounds := s.wounds(); {
	case wounds != "" && target.Relation == Met && b.Distance < pointBlank:
		return fmt.Sprintf("swung, and %s, point-blank", wounds)
	case wounds != "" && target.Relation == Met:
		return fmt.Sprintf("swung, and %s, %s away%s", wounds, length(b.Distance), s.aside(b))
	case wounds != "":
		return fmt.Sprintf("swung, %s, and its blast %s", s.end(b), wounds)
	case target.Relation == Shielded:
		return fmt.Sprintf("swung, and was kept from %s by %s", place, cmp.Or(s.thing(&b.Way()[0]), "something between them"))
	case target.Relation == Passed && target.intended() && s.TargetBody() != nil:
		return fmt.Sprintf("swung, and missed %s by %s: %s", place, length(target.Gap), s.beyondSwing())
	case b.Met == weapons.Wall:
		return "swung, and " + s.end(b)
	}
	return "swung, and met nothing within its reach of " + length(s.spec().Range)
}

// aside says how far from its aim a swing met a body, if that is worth a mention.
func (s sentence) aside(b *Bullet) string {
	off := b.Aim.Dir().Angle(b.End.Sub(s.Origin)).Degrees()
	if off < 1 {
		return ""
	}
	return fmt.Sprintf(" and %.0f° from the aim", off)
}

// beyondSwing says on which side of a swing its target was.
func (s sentence) beyondSwing() string {
	spec := s.spec()
	body := s.TargetBody()
	hitboxes := s.game.Kinds[body.Kind].Shape.Place(nil, body.Pose)
	fan := NewFan(spec, geom.Ray{Origin: s.Origin, Dir: s.Bullets[s.Target.Bullet].Aim.Dir()})
	hitbox := hitboxes[min(int(s.Target.Hitbox), len(hitboxes)-1)]
	nearest := hitbox.Nearest(s.Origin)
	switch {
	case nearest.Dist(s.Origin)-hitbox.Radius >= spec.Range:
		return "beyond its reach of " + length(spec.Range)
	case !fan.Spans(nearest):
		return fmt.Sprintf("outside its arc of %.0f°", spec.Melee.Arc)
	case nearest.Sub(s.Origin).Dot(fan.Up()) < 0:
		return "it passed above"
	}
	return "it passed below"
}
