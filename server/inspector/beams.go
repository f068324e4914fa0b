package inspector

import (
	"cmp"
	"slices"

	"github.com/hindsight/hindsight/server/verdict"
)

// listed is a row of the list: one verdict, or those of one pull of a beam's trigger.
type listed struct {
	shot int              // the index of the one that it opens
	run  *verdict.BeamRun // or nil
}

// foldBeams returns the rows of the indexes of some shots, in their order.
func (m *match) foldBeams(picked []int) []listed {
	var rows []listed
	var open []int // the indexes of the rows whose runs may go on
	for _, i := range picked {
		v := &m.shots[i].Verdict
		if v.BeamStart == 0 {
			rows = append(rows, listed{shot: i})
			continue
		}
		open = slices.DeleteFunc(open, func(row int) bool { return rows[row].run.Over(v.Tick, &m.Game) })
		same := slices.IndexFunc(open, func(row int) bool { return rows[row].run.Has(v) })
		if same < 0 {
			open = append(open, len(rows))
			rows = append(rows, listed{shot: i, run: verdict.NewBeamRun(v)})
			continue
		}
		row := &rows[open[same]]
		row.run.Add(v)
		if row.run.Shown.Number == v.Number {
			row.shot = i
		}
	}
	slices.SortFunc(rows, func(a, b listed) int { return cmp.Compare(a.shot, b.shot) })
	return rows
}

// beamNeighbours returns the numbers of the shots just before and after a beam's, in the same pull of its trigger.
func (m *match) beamNeighbours(v *verdict.Verdict) []int64 {
	const eachSide = 3
	if v.BeamStart == 0 || v.Claim != nil {
		return nil
	}
	run := verdict.NewBeamRun(v)
	var numbers []int64
	for i := range m.shots {
		if other := &m.shots[i].Verdict; run.Has(other) {
			numbers = append(numbers, other.Number)
		}
	}
	own := slices.Index(numbers, v.Number)
	return slices.Concat(numbers[max(own-eachSide, 0):own], numbers[own+1:min(own+1+eachSide, len(numbers))])
}
