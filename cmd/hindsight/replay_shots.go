package main

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"time"
	"unicode/utf8"

	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/verdict"
)

type replayShotsCmd struct {
	recording
	Player string   `placeholder:"ID|NAME" help:"Only those of this shooter."`
	Target string   `placeholder:"ID|NAME" help:"Only those that hurt this player, or were about it."`
	Result []string `placeholder:"WORD" help:"${result_help}"`
	From   moment   `placeholder:"TIME" help:"Only from this far into the recording, such as 2:30."`
	To     *moment  `placeholder:"TIME" help:"Only up to there."`
}

// verdictJSON is a verdict as the replay commands give it to programs.
type verdictJSON struct {
	verdict.Explanation
	Seconds float64   `json:"seconds"` // into the recording
	Time    time.Time `json:"time"`
}

func newVerdictJSON(f *replay.File, v *verdict.Verdict) verdictJSON {
	elapsed := time.Duration(momentOf(f, v))
	return verdictJSON{verdict.Explain(v, &f.Game), elapsed.Seconds(), f.Started.Add(elapsed)}
}

// momentOf counts a projectile that was in the air when the file began as fired then.
func momentOf(f *replay.File, v *verdict.Verdict) moment {
	return moment(max(f.Elapsed(v.Tick.Time()).Truncate(time.Millisecond), 0))
}

// Run prints each verdict as it is read, so that memory does not grow with the file.
func (c *replayShotsCmd) Run(con console) error {
	filter := verdict.Filter{Player: c.Player, Target: c.Target, Results: c.Result}
	if err := filter.Check(); err != nil {
		return fmt.Errorf("--result: %w", err)
	}
	if c.To != nil && *c.To < c.From {
		return fmt.Errorf("--to is %v, which is before --from at %v", *c.To, c.From)
	}
	return c.read(con, func(f *replay.File) error {
		out := bufio.NewWriter(con.out)
		if c.JSON {
			_, _ = out.WriteString(`{"shots":[`) // Flush reports an error
		}
		shown, failure := c.printMatches(out, f, filter)
		if c.JSON {
			_, _ = out.WriteString("]}\n")
		} else if shown == 0 && failure == nil {
			_, _ = fmt.Fprintln(con.err, `hindsight: no shot matches; "hindsight replay players" lists the shooters`)
		}
		err := out.Flush()
		return cmp.Or(err, failure)
	})
}

// printMatches prints the verdicts that pass a filter and the flags' range of time, and counts them.
func (c *replayShotsCmd) printMatches(out io.Writer, f *replay.File, filter verdict.Filter) (shown int, err error) {
	for v, err := range f.Verdicts() {
		if err != nil {
			return shown, err
		}
		at := momentOf(f, v)
		inTime := at >= c.From && (c.To == nil || at <= *c.To)
		if !inTime || !filter.Match(v) {
			continue
		}
		if err := c.print(out, f, v, at, shown == 0); err != nil {
			return shown, err
		}
		shown++
	}
	return shown, nil
}

func (c *replayShotsCmd) print(out io.Writer, f *replay.File, v *verdict.Verdict, at moment, first bool) error {
	const columns = "%6v  %9v  %-16v  %-*v  %-11v  %v\n"
	if c.JSON {
		if !first {
			_, _ = io.WriteString(out, ",")
		}
		return json.NewEncoder(out).Encode(newVerdictJSON(f, v))
	}
	weaponWidth := 12
	for i := range f.Game.Weapons {
		weaponWidth = max(weaponWidth, utf8.RuneCountInString(f.Game.Weapons[i].Name))
	}
	if first {
		_, _ = fmt.Fprintf(out, columns, "shot", "time", "player", weaponWidth, "weapon", "finding", "verdict")
	}
	weapon := "-"
	if v.Weapon != verdict.UnknownWeapon {
		weapon = f.Game.Weapons[v.Weapon].Name
	}
	_, err := fmt.Fprintf(out, columns, v.Number, at, v.Shooter, weaponWidth, weapon, v.Finding(), v.Sentence(&f.Game))
	return err
}
