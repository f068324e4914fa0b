package web

import (
	"testing"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/server/internal/observe"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newService returns one without rooms. The routes that need a running server are tested in package server.
func newService(t *testing.T) *Service {
	t.Helper()
	log := observe.NewLog(zerolog.Nop())
	metrics := observe.NewMetrics(log, func() observe.Gauges { return observe.Gauges{} })
	service, err := New(Config{Exposure: &Exposure{}, Log: log, Metrics: metrics})
	check(t, err)
	return service
}
