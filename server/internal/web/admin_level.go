package web

import (
	"errors"
	"net/http"

	"github.com/hindsight/hindsight/server/internal/host"
)

// levelAnswer says which of its game's maps a room plays.
type levelAnswer struct {
	Level  string   `json:"level"`
	Levels []string `json:"levels"`
}

func getLevel(c host.Control, _ *http.Request, _ noBody) (any, error) {
	return levelAnswer{Level: c.Room().LevelName(), Levels: append([]string{}, c.Room().LevelNames()...)}, nil
}

func putLevel(c host.Control, r *http.Request, body struct {
	Level string `json:"level"`
}) (any, error) {
	if body.Level == "" {
		return nil, errors.New("the body names no level")
	}
	if err := c.Room().ChangeLevel(body.Level); err != nil {
		return nil, err
	}
	return getLevel(c, r, noBody{})
}
