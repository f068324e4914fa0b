package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
)

type replayCmd struct {
	Shots    replayShotsCmd    `cmd:"" help:"List the shots and claims."`
	Explain  replayExplainCmd  `cmd:"" help:"Show all that is known of one shot or claim."`
	Players  replayPlayersCmd  `cmd:"" help:"Show each player's clamps, refusals, allowances, aim gap and shadow disagreement."`
	Events   replayEventsCmd   `cmd:"" help:"List the events: joins, hits, kills, pickups, damage to entities and more."`
	Entities replayEntitiesCmd `cmd:"" help:"Show every entity and its fields at one moment."`
	Verify   replayVerifyCmd   `cmd:"" help:"Resolve every shot again, and check its segments, damage and spread."`
	View     replayViewCmd     `cmd:"" help:"Serve a page that shows the match and its shots."`
}

// recording is the arguments that the commands which print share.
type recording struct {
	File string `arg:"" help:"A .hsr file from serve --record."`
	JSON bool   `help:"Print one JSON object."`
}

// read runs a command on the file, and says afterwards if that was cut short.
func (r *recording) read(con console, command func(*replay.File) error) error {
	f, err := replay.Open(r.File)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	if err := command(f); err != nil {
		return err
	}
	noteStalls(con, f)
	if f.CutShort {
		con.note("the recording stops at %v without an end: its match is still running, or was cut off", moment(f.Duration()))
	}
	return nil
}

// noteStalls says so if the server lost time during a recording.
func noteStalls(con console, f *replay.File) {
	stalls := slices.Collect(f.Stalls())
	if len(stalls) == 0 {
		return
	}
	var lost sim.Tick
	for _, stall := range stalls {
		lost += stall.Lost
	}
	first := moment(f.Elapsed((stalls[0].Tick - 1).Time()))
	con.note("the server stalled for %v in all (stalls: %d, the first at %v); what that affected counts in no player's figures",
		f.Game.TickRate.Duration(lost.Time()).Round(time.Millisecond), len(stalls), first)
}

type replayVerifyCmd struct{ recording }

func (c *replayVerifyCmd) Run(con console) error {
	return c.read(con, func(f *replay.File) error {
		v, err := f.Verify()
		if err != nil {
			return err
		}
		table := []row{
			line("shots", "%d", v.Shots),
			line("claims", "%d", v.Claims),
			line("traced again", "%d hitscan shots", v.Traced),
			line("flown again", "%d shots of projectiles", v.Flown),
			line("segments", "%d as recorded", v.Segments),
			line("damage", "%d wounds as their weapons give", v.Wounds),
			line("mismatches", "%d", v.Mismatches),
		}
		for _, m := range v.First {
			table = append(table, line(fmt.Sprint("  ", m.Number), "%s", m.Problem))
		}
		for _, u := range v.Unchecked {
			table = append(table, line("not checked", "%s (%d of them, from number %d)", u.What, u.Verdicts, u.First))
		}
		var caveat string
		if v.OtherRevision {
			caveat = fmt.Sprintf("the file is from simulation revision %d and this release has %d, so shots may trace differently",
				v.Revision, sim.Revision)
		}
		if err := show(con.out, c.JSON, v, table...); err != nil {
			return err
		}
		if v.Mismatches > 0 {
			if caveat != "" {
				caveat = "; " + caveat
			}
			return fmt.Errorf("%d of %d shots do not trace as they were recorded%s", v.Mismatches, v.Traced+v.Flown, caveat)
		}
		if v.Traced+v.Flown == 0 {
			con.note("nothing was checked, as the server traced no shot in this match")
		}
		if v.OtherRevision {
			con.note("%s", caveat)
		}
		return nil
	})
}

type replayPlayersCmd struct{ recording }

func (c *replayPlayersCmd) Run(con console) error {
	return c.read(con, func(f *replay.File) error {
		var ledger verdict.Ledger
		for v, err := range f.Verdicts() {
			if err != nil {
				return err
			}
			ledger.Add(v)
		}
		if c.JSON {
			return show(con.out, true, map[string]any{"players": ledger.Players()})
		}
		return printFigures(con.out, ledger.Players())
	})
}

func printFigures(out io.Writer, players []verdict.Figures) error {
	columns := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	// Flush reports any error of these writes.
	_, _ = fmt.Fprintln(columns, "id\tname\tshots\thits\theals\trtt\tclamped\taim gap\trefused\tallowances\t"+
		"claims\tnot settled\tshadow disputes")
	for _, p := range players {
		clamped, disputes := "-", "-"
		heals := "-"
		hits := fmt.Sprint(p.Hits)
		if p.UnseenHits > 0 {
			hits += fmt.Sprintf(" (%d unseen)", p.UnseenHits)
		}
		if p.Heals > 0 {
			heals = fmt.Sprintf("%d (%d health)", p.Heals, p.Healed)
		}
		if len(p.Clamps) > 0 {
			clamped = fmt.Sprintf("%.1f%% (%s)", 100*p.ClampRate, countsText(p.Clamps))
		}
		if p.Weighed > 0 {
			disputes = fmt.Sprintf("%.1f%% (%d of %d)", 100*p.Disagreement, p.Disputed, p.Weighed)
		}
		_, _ = fmt.Fprintf(columns, "%s\t%s\t%d\t%s\t%s\t%.0f ms\t%s\t%.2f°, max %.1f°\t%s\t%s\t%d\t%s\t%s\n",
			p.ID, p.Name, p.Shots, hits, heals, p.RTTMean, clamped, p.AimGapMean, p.AimGapMax,
			countsText(p.Refusals), allowancesText(&p), p.Claims, countsText(p.Rejections), disputes)
	}
	return columns.Flush()
}

func allowancesText(p *verdict.Figures) string {
	switch {
	case p.OverBudget > 0:
		return fmt.Sprintf("%d (%.0f ms, %d over budget)", p.Allowances, p.AllowanceSpent, p.OverBudget)
	case p.Allowances > 0:
		return fmt.Sprintf("%d (%.0f ms)", p.Allowances, p.AllowanceSpent)
	}
	return "-"
}

func countsText(counts map[string]int) string {
	if len(counts) == 0 {
		return "-"
	}
	return listCounts(counts)
}

// moment is a time from the start of a recording. It is shown as 12:03.250, and typed
// so, or with hours before that, or as a duration such as 12m3s.
type moment time.Duration

func (m moment) String() string {
	millis := time.Duration(m).Milliseconds()
	return fmt.Sprintf("%d:%02d.%03d", millis/60_000, millis/1000%60, millis%1000)
}

func (m *moment) UnmarshalText(text []byte) error {
	typed := strings.TrimSpace(string(text))
	switch strings.Count(typed, ":") {
	case 1:
		typed = strings.Replace(typed, ":", "m", 1) + "s"
	case 2:
		typed = strings.Replace(strings.Replace(typed, ":", "h", 1), ":", "m", 1) + "s"
	}
	d, err := time.ParseDuration(typed)
	if err != nil || d < 0 {
		return fmt.Errorf("%q is not a time from the start of the recording, such as 2:30 or 150s", text)
	}
	*m = moment(d)
	return nil
}
