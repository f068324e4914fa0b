package verdict

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// SegmentExplanation is a stretch of a bullet's way as JSON has it.
type SegmentExplanation struct {
	From point `json:"from"`
	To   point `json:"to"`

	Met     string      `json:"met"`  // "nothing", "level", "cover", "entity" or "body"
	Name    string      `json:"name"` // of that, as a sentence has it; empty for nothing
	Body    *sim.BodyID `json:"body,omitempty"`
	Part    string      `json:"part,omitempty"`
	Cover   string      `json:"cover,omitempty"`
	Entity  *entityJSON `json:"entity,omitempty"`
	Surface string      `json:"surface,omitempty"`

	Effect    string  `json:"effect"`
	Distance  float64 `json:"distance_m"` // from the origin to To
	Thickness float64 `json:"thickness_m"`
	Left      float64 `json:"damage_left"`
	Exit      *point  `json:"exit,omitempty"`      // if it pierced
	Normal    point   `json:"normal,omitzero"`     // at To
	Velocity  *point  `json:"velocity,omitempty"`  // if it bounced
	Flight    float64 `json:"flight_ms,omitempty"` // of a projectile, up to the end of that step
}

// ExplainSegments returns the way of one of a verdict's bullets, with names in place of indexes.
func ExplainSegments(v *Verdict, b *Bullet, game *message.Game) []SegmentExplanation {
	words := sentence{v, game}
	var all []SegmentExplanation
	from := v.Origin
	for _, s := range b.Way() {
		told := SegmentExplanation{
			From:      pointOf(from),
			To:        pointOf(s.Point),
			Met:       "nothing",
			Name:      words.thing(&s),
			Surface:   s.Surface,
			Effect:    s.Effect.String(),
			Distance:  s.Distance,
			Thickness: s.Thickness,
			Left:      s.Left,
			Normal:    pointOf(s.Normal),
		}
		switch {
		case s.Result == weapons.Hit:
			told.Met = "body"
			told.Body = &s.Target
			_, told.Part = words.bodyOf(&s)
		case s.Entity != sim.NoEntity:
			told.Met = "entity"
			told.Entity = &entityJSON{ID: s.Entity, Kind: words.entityKind(s.Entity)}
		case s.Result == weapons.Wall && s.Prop != 0:
			told.Met = "cover"
			told.Cover = game.Physics.Covers[s.Prop-1].Name
		case s.Result == weapons.Wall:
			told.Met = "level"
		}
		switch s.Effect {
		case weapons.Pierced:
			told.Exit = new(pointOf(s.Exit))
		case weapons.Bounced:
			told.Velocity = new(pointOf(s.Velocity))
		case weapons.Stopped:
		}
		if !game.Weapons[v.Weapon].Hitscan() {
			told.Flight = milliseconds(game, s.Time-v.Launched)
		}
		all = append(all, told)
		from = s.Exit
	}
	return all
}

// TellSegments returns the way of one of a verdict's bullets, as its shooter is told it.
func TellSegments(v *Verdict, b *Bullet, game *message.Game) []message.ExplainedSegment {
	var told []message.ExplainedSegment
	from := v.Origin
	for _, s := range b.Way() {
		told = append(told, message.ExplainedSegment{
			Way:       geom.Segment{A: from, B: s.Point},
			Exit:      s.Exit,
			Effect:    s.Effect.String(),
			Name:      sentence{v, game}.thing(&s),
			Thickness: s.Thickness,
			Left:      s.Left,
		})
		from = s.Exit
	}
	return told
}
