package server_test

import (
	"runtime/debug"
	"testing"

	"github.com/hindsight/hindsight/server"
)

func TestLimitGarbageYieldsToGOGC(t *testing.T) {
	const before = 300
	defer debug.SetGCPercent(debug.SetGCPercent(before))
	for variable, want := range map[string]int{"": 10, "300": before} {
		t.Setenv("GOGC", variable)
		server.LimitGarbage()
		if got := debug.SetGCPercent(before); got != want {
			t.Errorf("with GOGC=%q the collector is set to %d, want %d", variable, got, want)
		}
	}
}
