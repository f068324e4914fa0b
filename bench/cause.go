package bench

import (
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// Causes counts disagreements by what explains them. The keys are those below, and
// "refused_" followed by the reason for a refusal.
type Causes map[string]int

// The causes of a disagreement. A shot has the first that fits it.
const (
	causeUnacked = "unacked"
	causeClamped = "clamped" // the server did not allow the view that was drawn
	causeEye     = "eye"     // the client had mispredicted its own body
	causePose    = "pose"    // the server tested other hitboxes than were drawn
	causeUnsent  = "unsent"  // it met a body in the open that had not been sent
	causeEntity  = "entity"  // one end met an entity where the other did not
	causeGone    = "gone"    // the target had died or left
	causeDamage  = "damage"  // both met the same hitboxes, for different damage
	causeBody    = "projectile_body"
	causeFlight  = "projectile_flight"
	causeNoEnd   = "projectile_unended"
	causeOther   = "other"
)

func (c *Causes) add(cause string) {
	if *c == nil {
		*c = Causes{}
	}
	(*c)[cause]++
}

func refusalCause(why weapons.Result) string { return "refused_" + why.String() }

// sceneErrors is how far the server's picture of a shot was from its shooter's, in metres.
// It comes from the server's evidence, so it explains disagreements, and decides only which shots are counted apart as unsent.
type sceneErrors struct {
	origin, pose float64
	unsent       unsentHit
}

// measureErrors compares a verdict with the origin and the bodies that were drawn.
func measureErrors(game *message.Game, origin geom.Vec3, drawn []history.Body, v *verdict.Verdict) sceneErrors {
	errs := sceneErrors{origin: origin.Dist(v.Origin)}
	if !game.Weapons[v.Weapon].Hitscan() { // its bodies are of a later time
		if landedOnUnsent(v) {
			errs.unsent = unsentBehindWall
		}
		return errs
	}
	errs.unsent = findUnsentHit(drawn, v)
	for _, seen := range drawn {
		i := slices.IndexFunc(v.Bodies, func(b history.Body) bool { return b.ID == seen.ID })
		if i < 0 || v.Bodies[i].Pose == seen.Pose {
			continue
		}
		shape := &game.Kinds[seen.Kind].Shape
		tested := shape.Place(nil, v.Bodies[i].Pose)
		for j, box := range shape.Place(nil, seen.Pose) {
			errs.pose = max(errs.pose, box.A.Dist(tested[j].A), box.B.Dist(tested[j].B))
		}
	}
	return errs
}

// explain returns the cause of a disagreement: what the ack or the errors show, or else the one given.
func (e sceneErrors) explain(ack *message.FireAck, otherwise string) string {
	const rounding = 1e-4 // metres

	switch {
	case ack.Result.Refused():
		return refusalCause(ack.Result)
	case ack.Clamp != history.Unclamped:
		return causeClamped
	case e.origin > rounding:
		return causeEye
	case e.pose > rounding:
		return causePose
	case e.unsent == unsentInTheOpen:
		return causeUnsent
	}
	return otherwise
}

func (r *HitregReport) noteErrors(errs sceneErrors) {
	r.OriginErrorMax = max(r.OriginErrorMax, errs.origin)
	r.PoseErrorMax = max(r.PoseErrorMax, errs.pose)
}

// deny counts a hit on screen that the server did not count.
func (r *HitregReport) deny(cause string) {
	r.Denied++
	r.DeniedCauses.add(cause)
}
