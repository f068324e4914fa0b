package scripttest

import (
	"testing"
	"time"

	"github.com/dop251/goja"
)

func TestTheWatchdogAbandonsWhatItCannotInterrupt(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	w := &watchdog{vm: goja.New(), patience: 20 * time.Millisecond}
	if w.run(func() { <-release }) {
		t.Error("a function that never returns was said to have")
	}
}

func TestPlayingTakesBackAnInterrupt(t *testing.T) {
	w := &watchdog{vm: goja.New()}
	for _, plays := range []bool{false, true} {
		for range looks {
			w.look()
		}
		if plays {
			w.played()
		}
		if _, err := w.vm.RunString("1"); (err == nil) != plays {
			t.Errorf("plays is %v, and the script ended with %v", plays, err)
		}
	}
}
