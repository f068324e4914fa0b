package cli

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

type replayShotsCmd struct {
	recording
	Player string   `placeholder:"ID|NAME" help:"Only those of this shooter."`
	Target string   `placeholder:"ID|NAME" help:"Only those that hurt this player, or were about it."`
	Result []string `placeholder:"WORD" help:"${result_help}"`
	From   moment   `placeholder:"TIME" help:"Only from this far into the recording, such as 2:30."`
	To     *moment  `placeholder:"TIME" help:"Only up to there."`
	Each   bool     `help:"List each shot of a beam, as --json does, and not one line for each time that it was held."`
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
			con.note(`no shot matches; "%s replay players" lists the shooters`, con.app.name())
		}
		err := out.Flush()
		return cmp.Or(err, failure)
	})
}

// printMatches prints the verdicts that pass a filter and the flags' range of time, and counts the lines.
// A beam's line comes when it is no longer held.
func (c *replayShotsCmd) printMatches(out io.Writer, f *replay.File, filter verdict.Filter) (shown int, err error) {
	list := shotList{out: out, file: f, json: c.JSON}
	for v, readErr := range f.Verdicts() {
		if readErr != nil {
			err = readErr
			break
		}
		list.printBeams(v.Tick)
		at := momentOf(f, v)
		switch inTime := at >= c.From && (c.To == nil || at <= *c.To); {
		case !inTime || !filter.Match(v):
		case v.BeamStart == 0 || c.Each || c.JSON:
			list.print(v, v.Sentence)
		default:
			list.addToBeam(v)
		}
		if list.err != nil {
			break
		}
	}
	list.printBeams(math.MaxInt64)
	return list.lines, cmp.Or(err, list.err)
}

// shotList prints verdicts as a table or as the items of a JSON array.
type shotList struct {
	out  io.Writer
	file *replay.File
	json bool

	beams []*verdict.BeamRun // that are not printed yet
	lines int
	err   error // of the last line
}

func (l *shotList) addToBeam(v *verdict.Verdict) {
	if i := slices.IndexFunc(l.beams, func(run *verdict.BeamRun) bool { return run.Has(v) }); i >= 0 {
		l.beams[i].Add(v)
		return
	}
	l.beams = append(l.beams, verdict.NewBeamRun(v))
}

// printBeams prints those that are over by a tick.
func (l *shotList) printBeams(now sim.Tick) {
	var held []*verdict.BeamRun
	for _, run := range l.beams {
		if run.Over(now, &l.file.Game) {
			l.print(&run.Shown, run.Sentence)
		} else {
			held = append(held, run)
		}
	}
	l.beams = held
}

func (l *shotList) print(v *verdict.Verdict, sentence func(*message.Game) string) {
	const columns = "%6v  %9v  %-16v  %-*v  %-11v  %v\n"
	game := &l.file.Game
	l.lines++
	if l.json {
		if l.lines > 1 {
			_, _ = io.WriteString(l.out, ",")
		}
		l.err = json.NewEncoder(l.out).Encode(newVerdictJSON(l.file, v))
		return
	}
	weaponWidth := 12
	for i := range game.Weapons {
		weaponWidth = max(weaponWidth, utf8.RuneCountInString(game.Weapons[i].Name))
	}
	if l.lines == 1 {
		_, _ = fmt.Fprintf(l.out, columns, "shot", "time", "player", weaponWidth, "weapon", "finding", "verdict")
	}
	weapon := "-"
	if v.Weapon != verdict.UnknownWeapon {
		weapon = game.Weapons[v.Weapon].Name
	}
	_, l.err = fmt.Fprintf(l.out, columns, v.Number, momentOf(l.file, v), v.Shooter, weaponWidth, weapon, v.Finding(), sentence(game))
}
