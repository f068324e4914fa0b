package inspector

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"github.com/hindsight/hindsight/server/verdict"
)

const pageSize = 50

// listing is one page of the shots that a filter picks.
type listing struct {
	Total  int   `json:"total"`
	Offset int   `json:"offset"` // of the first row among them
	Rows   []row `json:"rows"`
	// Until is the time of the next page's first row.
	Until *float64 `json:"until"`
	// Previous and Next are the numbers of the picked shots on either side of the
	// place that was asked for, or 0.
	Previous int64 `json:"previous"`
	Next     int64 `json:"next"`
}

type row struct {
	Number   int64          `json:"number"`
	Seconds  float64        `json:"seconds"`
	Shooter  string         `json:"shooter"`
	Finding  verdict.Result `json:"finding"`
	Kill     bool           `json:"kill"`
	Sentence string         `json:"sentence"`
}

func (m *match) serveList(r *http.Request) (any, error) {
	query := r.URL.Query()
	filter := verdict.Filter{Player: query.Get("player"), Target: query.Get("target"), Results: query["result"]}
	if err := filter.Check(); err != nil {
		return nil, badRequest("%v", err)
	}
	var picked []int
	for i := range m.shots {
		if filter.Match(&m.shots[i].Verdict) {
			picked = append(picked, i)
		}
	}
	rows := m.foldBeams(picked)
	picked = picked[:len(rows)]
	for i := range rows {
		picked[i] = rows[i].shot
	}
	before, after, err := m.parsePlace(query, picked)
	if err != nil {
		return nil, err
	}

	l := listing{Total: len(picked), Offset: max(after-1, 0) / pageSize * pageSize, Rows: []row{}}
	end := min(l.Offset+pageSize, len(picked))
	for _, item := range rows[l.Offset:end] {
		v := &m.shots[item.shot]
		sentence := v.Sentence
		if item.run != nil {
			sentence = item.run.Sentence
		}
		kill := slices.ContainsFunc(v.Wounds, func(w verdict.Wound) bool { return w.Fatal })
		l.Rows = append(l.Rows, row{
			Number:   v.Number,
			Seconds:  m.seconds(v.Tick.Time()),
			Shooter:  v.Shooter.String(),
			Finding:  v.Finding(),
			Kill:     kill,
			Sentence: sentence(&m.Game),
		})
	}
	if end < len(picked) {
		l.Until = new(m.seconds(m.shots[picked[end]].Tick.Time()))
	}
	if before > 0 {
		l.Previous = m.shots[picked[before-1]].Number
	}
	if after < len(picked) {
		l.Next = m.shots[picked[after]].Number
	}
	return l, nil
}

// parsePlace finds the shot, moment or row that a query asks for among the indexes
// of some shots. picked[:before] come before it, and picked[after:] after it.
func (m *match) parsePlace(query url.Values, picked []int) (before, after int, err error) {
	countBefore := func(index int) int {
		n, _ := slices.BinarySearch(picked, index)
		return n
	}
	switch {
	case query.Has("shot"):
		i, err := m.parseShot(query.Get("shot"))
		return countBefore(i), countBefore(i + 1), err
	case query.Has("at"):
		t, err := m.parseTime(query.Get("at"))
		n := countBefore(m.shotsBy(t))
		return n, n, err
	}
	n, err := strconv.Atoi(cmp.Or(query.Get("row"), "0"))
	if err != nil || n < 0 {
		return 0, 0, badRequest("row is %.40q, and must be a whole number from 0 up", query.Get("row"))
	}
	n = min(n, len(picked))
	return n, min(n+1, len(picked)), nil
}
