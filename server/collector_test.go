package server

import (
	"runtime/debug"
	"testing"
)

func TestServingSetsTheCollectorUnlessSomeoneElseHas(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(defaultGCPercent))
	percent := func() int {
		now := debug.SetGCPercent(defaultGCPercent)
		debug.SetGCPercent(now)
		return now
	}
	for _, c := range []struct {
		gogc         string
		before, want int
	}{{"", 100, servingGCPercent}, {"100", 100, 100}, {"", 300, 300}, {"", -1, -1}} {
		t.Setenv("GOGC", c.gogc)
		debug.SetGCPercent(c.before)
		undo := collectSooner()
		serving := percent()
		undo()
		if serving != c.want || percent() != c.before {
			t.Errorf("%+v: it is %d while serving, and then %d", c, serving, percent())
		}
	}
}
