package web

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/server/internal/host"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/transport/message"
)

// defaultShots is how many verdicts an answer has if the request sets no limit.
const defaultShots = 100

// getShots answers with recent verdicts. The room's goroutine only copies them.
func (s *Service) getShots(r *http.Request, _ noBody) (any, error) {
	query, err := parseShotsQuery(r.URL.Query())
	if err != nil {
		return nil, err
	}
	var verdicts []verdict.Verdict
	var game *message.Game // which never changes
	err = s.command(r, func(c host.Control) {
		verdicts = c.Verdicts(query)
		game = c.Room().Game()
	})
	if err != nil {
		return nil, err
	}
	shots := make([]verdict.Explanation, len(verdicts))
	for i := range verdicts {
		shots[i] = verdict.Explain(&verdicts[i], game)
	}
	return map[string]any{"shots": shots}, nil
}

func parseShotsQuery(parameters url.Values) (*host.VerdictQuery, error) {
	query := &host.VerdictQuery{Limit: defaultShots}
	for key, values := range parameters {
		value := values[0]
		switch key {
		case "player":
			query.Filter.Player = value
		case "target":
			query.Filter.Target = value
		case "result":
			query.Filter.Results = strings.Split(strings.Join(values, ","), ",")
		case "after":
			after, err := strconv.ParseInt(value, 10, 64)
			if err != nil {
				return nil, fmt.Errorf("after is %.40q, and must be a verdict's number", value)
			}
			query.After = after
		case "limit":
			query.Limit, _ = strconv.Atoi(value) // 0 if it is malformed
			if query.Limit < 1 || query.Limit > host.MaxVerdicts {
				return nil, fmt.Errorf("limit is %.40q, and must be from 1 to %d", value, host.MaxVerdicts)
			}
		default:
			return nil, fmt.Errorf("there is no parameter %.40q: there are player, target, result, after and limit", key)
		}
	}
	return query, query.Filter.Check()
}

func getFigures(c host.Control, _ *http.Request, _ noBody) (any, error) {
	return map[string]any{"players": c.Figures()}, nil
}
