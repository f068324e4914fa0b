package server

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
)

const (
	// maxRecent is how many verdicts a room keeps for the admin routes. One more
	// pushes out the oldest.
	maxRecent    = 1024
	defaultShown = 100
)

// verdictLog is what a room's goroutine keeps of them.
type verdictLog struct {
	recent []verdict.Verdict // a ring
	oldest int
	ledger verdict.Ledger
}

// add keeps a verdict, with only its target's pose: all would take 7 kB in a full room.
func (k *verdictLog) add(v *verdict.Verdict) {
	k.ledger.Add(v)
	slot := k.oldest
	if len(k.recent) < maxRecent {
		slot = len(k.recent)
		k.recent = append(k.recent, verdict.Verdict{})
	} else {
		k.oldest = (k.oldest + 1) % maxRecent
	}
	brief := *v
	target := [1]history.Body{}
	brief.Bodies = target[:0]
	brief.Blended = false
	if v.TargetBody() != nil {
		brief.Bodies = target[:]
		target[0] = *v.TargetBody()
	}
	k.recent[slot].Set(&brief)
}

// latest returns copies of the last verdicts that a filter picks, oldest first.
func (k *verdictLog) latest(filter *verdict.Filter, after int64, most int) (picked []verdict.Verdict) {
	for i := len(k.recent) - 1; i >= 0 && len(picked) < most; i-- {
		if v := &k.recent[(k.oldest+i)%len(k.recent)]; v.Number > after && filter.Match(v) {
			picked = append(picked, verdict.Verdict{})
			picked[len(picked)-1].Set(v)
		}
	}
	slices.Reverse(picked)
	return picked
}

// getShots answers with recent verdicts. The room's goroutine only copies them.
func (s *Server) getShots(r *http.Request, _ noBody) (any, error) {
	filter, after, most, err := shotsQuery(r)
	if err != nil {
		return nil, err
	}
	var picked []verdict.Verdict
	h, err := s.rooms.find(r.PathValue("room"))
	if err == nil {
		err = h.do(r.Context(), func() { picked = h.verdicts.latest(&filter, after, int(most)) })
	}
	if err != nil {
		return nil, err
	}
	shots := make([]verdict.Explanation, len(picked))
	for i := range picked {
		shots[i] = verdict.Explain(&picked[i], h.room.Game()) // which never changes
	}
	return map[string]any{"shots": shots}, nil
}

func shotsQuery(r *http.Request) (filter verdict.Filter, after, most int64, err error) {
	most = defaultShown
	for key, values := range r.URL.Query() {
		switch value := values[0]; key {
		case "player":
			filter.Player = value
		case "target":
			filter.Target = value
		case "result":
			filter.Results = strings.Split(strings.Join(values, ","), ",")
		case "after":
			after, err = strconv.ParseInt(value, 10, 64)
			if err != nil {
				return filter, 0, 0, fmt.Errorf("after is %.40q, and must be a verdict's number", value)
			}
		case "limit":
			most, _ = strconv.ParseInt(value, 10, 64)
			if most < 1 || most > maxRecent {
				return filter, 0, 0, fmt.Errorf("limit is %.40q, and must be from 1 to %d", value, maxRecent)
			}
		default:
			return filter, 0, 0, fmt.Errorf("there is no parameter %.40q: there are player, target, result, after and limit", key)
		}
	}
	return filter, after, most, filter.Check()
}

func getFigures(h *host, _ *http.Request, _ noBody) (any, error) {
	return map[string]any{"players": h.verdicts.ledger.Players()}, nil
}
