package history

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/hindsight/hindsight/sim"
)

// moment is a time given in ticks.
func moment(ticks float64) sim.Time { return sim.Time(ticks * float64(sim.OneTick)) }

func TestViewAt(t *testing.T) {
	const maxSpan = 4
	snapshots := []sim.Tick{10, 11, 15, 20, 21}
	has := func(tick sim.Tick) bool { return slices.Contains(snapshots, tick) }
	for _, c := range []struct {
		name  string
		ticks float64
		want  View
	}{
		{"on a snapshot", 10, View{From: 10, To: 11, Fraction: 0}},
		{"between neighbours", 10.25, View{From: 10, To: 11, Fraction: 64}},
		{"across the widest gap allowed", 14, View{From: 11, To: 15, Fraction: 192}},
		{"on the snapshot before a wider gap", 15, View{From: 15, To: 15, Fraction: 0}},
		{"inside that gap", 15.5, View{From: 20, To: 20, Fraction: 0}},
		{"before the oldest", 3, View{From: 10, To: 10, Fraction: 0}},
		{"on the newest", 21, View{From: 21, To: 21, Fraction: 0}},
		{"past the newest", 99.5, View{From: 21, To: 21, Fraction: 0}},
	} {
		if got := ViewAt(moment(c.ticks), 21, maxSpan, has); got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
}

func TestViewsAreDrawableAndNeverRunBackwards(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		maxSpan := sim.Tick(rapid.IntRange(1, 8).Draw(t, "span"))
		snapshots := []sim.Tick{5}
		for _, gap := range rapid.SliceOfN(rapid.IntRange(1, 10), 0, 8).Draw(t, "gaps") {
			snapshots = append(snapshots, snapshots[len(snapshots)-1]+sim.Tick(gap))
		}
		newest := slices.Max(snapshots)
		has := func(tick sim.Tick) bool { return slices.Contains(snapshots, tick) }

		var last View
		for now := sim.Time(0); now < (newest + 2).Time(); now += 13 {
			view := ViewAt(now, newest, maxSpan, has)
			span := view.To - view.From
			switch {
			case !has(view.From) || !has(view.To) || span < 0 || span > maxSpan:
				t.Fatalf("at %d, %+v cannot be drawn", now, view)
			case span > 0 && (view.Time() > now || view.Time() <= now-sim.Time(span)):
				t.Fatalf("at %d, %+v shows %d", now, view, view.Time())
			case view.Time() < last.Time():
				t.Fatalf("at %d, %+v follows %+v", now, view, last)
			}
			last = view
		}
	})
}
