package cli

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/bench"
)

// realRows returns the part of the table of bench hitreg that is only for --real.
func realRows(r *bench.HitregReport) []row {
	table := []row{
		line("counted apart", "%d at a target and %d by a shooter that had already died on the server, in %d deaths",
			r.Gone, r.DeadShooter, r.Deaths),
		line("with those in", "%.5f of all %d shots", r.AgreementOfAll, r.Shots),
	}
	for _, kind := range []bench.WeaponTally{{Name: "hitscan", Tally: r.Hitscan}, {Name: "projectiles", Tally: r.Projectile}} {
		if kind.Shots > 0 {
			table = append(table, line(kind.Name, "%s", tallyText(&kind)))
		}
	}
	for i := range r.Weapons {
		table = append(table, line("  "+strconv.Quote(r.Weapons[i].Name), "%s", tallyText(&r.Weapons[i])))
	}
	if e := r.Ends; r.Projectile.Shots > 0 {
		table = append(table, line("projectile ends", "%d by the client's own trace, %d on a body at the server's word; "+
			"at most %.4f m apart, and %v m agrees", e.Own, e.Told, e.ErrorMax, e.Tolerance))
	}
	b := r.Bullets
	return append(table,
		line("bullets", "%d with spread, %d hit through a wall, %d through a body, %d bounced, %d healed",
			b.Spread, b.ThroughWall, b.ThroughBody, b.Bounced, b.Healed),
		line("shooters", "%s, %d with sights up, %d just pushed", stanceText(&r.Shooters), r.Shooters.Sights, r.Shooters.Pushed),
		line("targets", "%s, %d animated, %d in a fade", stanceText(&r.Targets), r.Targets.Animated, r.Targets.Fading),
	)
}

func tallyText(t *bench.WeaponTally) string {
	if t.Compared == 0 {
		return fmt.Sprintf("none compared, of %d shots", t.Shots)
	}
	return fmt.Sprintf("%.5f, %d of %d disagree%s; %d shots, %d hit, %d apart",
		t.Agreement, t.Disagreements, t.Compared, causesText(t.Causes), t.Shots, t.PredictedHits, t.Gone+t.DeadShooter+t.Unsent)
}

// causesText returns a list in brackets with a space before it, or nothing if there is no cause.
func causesText(causes bench.Causes) string {
	if len(causes) == 0 {
		return ""
	}
	var list []string
	for _, cause := range slices.Sorted(maps.Keys(causes)) {
		list = append(list, fmt.Sprintf("%d %s", causes[cause], cause))
	}
	return " (" + strings.Join(list, ", ") + ")"
}

func stanceText(c *bench.StanceCounts) string {
	return fmt.Sprintf("%d running, %d strafing, %d crouched, %d in the air, %d prone, %d leaning",
		c.Running, c.Strafing, c.Crouched, c.Airborne, c.Prone, c.Leaning)
}
