package main

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/sim"
)

func TestALateJoinerCanCountDownTheFuse(t *testing.T) {
	play(t, func(t *testing.T, m match) {
		m.plant()
		planted := time.Now()
		m.Run(5 * time.Second)
		cat := m.Join()
		m.Run(time.Second)
		end := sim.Tick(cat.Nearest("bomb").Field("explodes_at").Int())
		left := cat.Welcome().Game.TickRate.Duration(end.Time() - cat.Frame.View.Time())
		if want := fuseTime - time.Since(planted); (left - want).Abs() > 200*time.Millisecond {
			t.Errorf("cat counts %v, and %v are left", left, want)
		}
	})
}
