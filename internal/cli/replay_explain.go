package cli

import (
	"cmp"
	"fmt"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim/geom"
)

type replayExplainCmd struct {
	recording
	Shot int64 `arg:"" help:"Its number, as \"replay shots\" lists it."`
}

func (c *replayExplainCmd) Run(con console) error {
	return c.read(con, func(f *replay.File) error {
		var first, last int64
		for v, err := range f.Verdicts() {
			if err != nil {
				return err
			}
			first = cmp.Or(first, v.Number)
			last = v.Number
			if v.Number != c.Shot {
				continue
			}
			e := newVerdictJSON(f, v)
			if !c.JSON {
				_, _ = fmt.Fprintf(con.out, "%s\n\n", e.Sentence) // show reports an error
			}
			return show(con.out, c.JSON, e, append(requestRows(f, v, &e), evidenceRows(v, &e)...)...)
		}
		if first == 0 {
			return fmt.Errorf("%s has no shots", c.File)
		}
		return fmt.Errorf("%s has no shot %d: its shots are %d to %d", c.File, c.Shot, first, last)
	})
}

// requestRows returns the rows that say who asked for what.
func requestRows(f *replay.File, v *verdict.Verdict, e *verdictJSON) []row {
	rows := []row{
		line(e.Type, "%d, which its client numbered %d", v.Number, v.Shot),
		line("time", "%v (%s), tick %d", momentOf(f, v), e.Time.Format(time.DateTime+".000 MST"), v.Tick),
		line("shooter", "%v (id %s, body %d), with a round trip of %.0f ms", v.Shooter, cmp.Or(v.Shooter.ID, "-"), v.Shooter.Body, e.RTT),
		line("weapon", "%s, under the judge %v", cmp.Or(e.Weapon, "unknown"), v.Judge),
		line("result", "%s", e.Result),
	}
	if e.Finding != e.Result {
		rows = append(rows, line("finding", "%s", e.Finding))
	}
	if e.Reason != "" {
		rows = append(rows, line("reason", "%s", e.Reason))
	}
	if v.Asked != (history.View{}) {
		rows = append(rows, line("view asked", "%s", viewText(v.Asked)))
	}
	if v.Used != (history.View{}) {
		rows = append(rows, line("view used", "%s: %.0f ms back, clamp %v", viewText(v.Used), e.Rewind-e.FarRewind, v.Clamp))
	}
	if v.FarRewind > 0 {
		rows = append(rows, line("far target", "%.0f ms further back, as it was sent less often", e.FarRewind))
	}
	if v.Camera != (geom.Vec3{}) {
		rows = append(rows, line("aim", "%s from %s, %.2f° from its view aim", aimText(v.Aim), placeText(v.Camera), e.AimGap))
	}
	return rows
}

// evidenceRows returns the rows that say what the server found.
func evidenceRows(v *verdict.Verdict, e *verdictJSON) (rows []row) {
	if len(v.Bullets) > 0 {
		rows = append(rows, line("gun", "%s from %s, after %.2f° of recoil", aimText(v.Line), placeText(v.Origin), e.Recoil))
	}
	if cone := e.Cone; cone.Angle > 0 {
		rows = append(rows, line("cone", "%.2f°: (%.2f° + %.2f° moving + %.2f° in the air + %.2f° firing) × %.2f, with sights %.0f%% up",
			cone.Angle, cone.Base, cone.Moving, cone.InAir, cone.Firing, cone.Scale, 100*cone.Sights))
	}
	for i, b := range e.Bullets {
		met := b.Met
		switch {
		case b.Body != nil:
			met = fmt.Sprint("body ", *b.Body)
		case b.Cover != "":
			met = fmt.Sprintf("cover %q", b.Cover)
		case b.Entity != nil:
			met = fmt.Sprintf("entity %d (%s)", b.Entity.ID, b.Entity.Kind)
		}
		rows = append(rows, line(fmt.Sprint("bullet ", i), "%s, after %.2f° of spread; met %s after %.3f m, at %s",
			aimText(v.Bullets[i].Aim), b.Spread, met, b.Distance, placeText(v.Bullets[i].End)))
		for j := 0; j < len(b.Segments) && (len(v.Bullets[i].Segments) > 0 || b.WentOff); j++ {
			rows = append(rows, line(fmt.Sprint("  segment ", j), "%s", segmentText(&b.Segments[j], b.WentOff)))
		}
	}
	if v.Claim != nil {
		rows = append(rows, line("claimed at", "%s; shadow judge: %v", placeText(v.Claim.Pos), v.Claim.Opinion))
	}
	if t := e.Target; t != nil {
		rows = append(rows, line("target", "%v (body %d), %s: %s, with a gap of %.3f m",
			t.Player, t.Body, cmp.Or(t.Part, "as a whole"), t.Relation, t.Gap))
		if t.Ended != "" {
			rows = append(rows, line("gone", "%s, in tick %d", endText(&v.Target), t.EndedTick))
		}
	}
	for _, w := range e.Wounds {
		amount := fmt.Sprint(w.Damage, " damage")
		if w.Healed > 0 {
			amount = fmt.Sprint(w.Healed, " healed")
		}
		if w.Adjusted {
			amount += fmt.Sprintf(" (%d before the rules)", w.Worth)
		}
		if w.Absorbed > 0 {
			amount += fmt.Sprint(", of which armour absorbed ", w.Absorbed)
		}
		if w.Unseen {
			amount += ", unseen by the shooter"
		}
		rows = append(rows, line("wound", "%v, %s: %s, %s", w.Victim, cmp.Or(w.Part, "as a whole"), w.Result, amount))
	}
	for _, w := range e.EntityWounds {
		outcome := "damaged"
		if w.Broken {
			outcome = "broke"
		}
		rows = append(rows, line(outcome, "entity %d (%s): %d damage", w.ID, w.Kind, w.Damage))
	}
	for i := range e.Entities {
		rows = append(rows, entityRow(&e.Entities[i]))
	}
	for i, b := range v.Bodies {
		stance := fmt.Sprintf("crouch %.2f", b.Pose.Crouch)
		if b.Pose.Prone != 0 || b.Pose.Lean != 0 {
			stance += fmt.Sprintf(", prone %.2f, lean %.2f", b.Pose.Prone, b.Pose.Lean)
		}
		for _, clip := range e.Poses[i].Clips {
			stance += fmt.Sprintf(", %.0f%% of clip %q at %.2f", 100*clip.Weight, clip.Name, clip.Phase)
		}
		rows = append(rows, line(fmt.Sprint("body ", b.ID), "at %s, aiming %s, %s, health %d",
			placeText(b.Pose.Pos), aimText(b.Pose.Aim), stance, b.Health))
	}
	return rows
}

func segmentText(s *verdict.SegmentExplanation, wentOff bool) string {
	var effect string
	switch {
	case s.Exit != nil:
		effect = fmt.Sprintf("through %.3f m of %s, with %.0f%% of its damage left", s.Thickness, s.Name, 100*s.Left)
	case s.Velocity != nil:
		effect = fmt.Sprintf("bounced off %s at %.1f m/s", s.Name, vecOf(*s.Velocity).Len())
	case s.Thickness > 0:
		effect = fmt.Sprintf("stopped %.3f m into %s", s.Thickness, s.Name)
	case s.Name != "":
		effect = "ended in " + s.Name
	case wentOff:
		effect = "went off on its fuse"
	default:
		effect = "met nothing more"
	}
	when := ""
	if s.Flight > 0 {
		when = fmt.Sprintf(" and %.0f ms", s.Flight)
	}
	return fmt.Sprintf("after %.3f m%s, at %s: %s", s.Distance, when, placeText(vecOf(s.To)), effect)
}

func vecOf(p [3]float64) geom.Vec3 { return geom.Vec3{X: p[0], Y: p[1], Z: p[2]} }

func endText(target *verdict.Target) string {
	if target.KilledByClaim {
		return "killed by this shot's claim"
	}
	return target.Ended.Cause.String()
}

func viewText(v history.View) string {
	if v.From == v.To {
		return fmt.Sprint("tick ", v.From)
	}
	return fmt.Sprintf("%.3f of the way from tick %d to %d", v.Fraction.Float(), v.From, v.To)
}

func aimText(a geom.Aim) string {
	return fmt.Sprintf("yaw %.2f° pitch %.2f°", a.Yaw.Degrees(), a.Pitch.Degrees())
}

func placeText(p geom.Vec3) string { return fmt.Sprintf("(%.3f, %.3f, %.3f)", p.X, p.Y, p.Z) }
