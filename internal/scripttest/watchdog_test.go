package scripttest

import (
	"testing"
	"time"

	"github.com/dop251/goja"
)

func TestTheWatchdogAbandonsWhatItCannotInterrupt(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	w := &watchdog{patience: 2 * time.Millisecond}
	if w.run(func() { <-release }) {
		t.Error("a function that never returns was said to have")
	}
}

func TestPlayingTakesBackAnInterrupt(t *testing.T) {
	for _, plays := range []bool{false, true} {
		rt := newRuntime(1, time.Hour, func(string) {})
		program, err := compile("testdata/loops.test.ts")
		if err == nil {
			_, err = rt.load(program)
		}
		if err != nil {
			t.Fatal(err)
		}
		_, err = rt.script.Call(func(goja.Value, ...goja.Value) (goja.Value, error) {
			rt.vm.Interrupt(nil)
			if plays {
				rt.played()
			}
			return rt.vm.RunString("1")
		}, nil)
		if (err == nil) != plays {
			t.Errorf("plays is %v, and the script ended with %v", plays, err)
		}
	}
}
