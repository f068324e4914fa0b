package scripttest

import (
	"testing"
	"time"

	"github.com/hindsight/hindsight/transport/shaper"
)

func FuzzParseLink(f *testing.F) {
	f.Add(`"wifi"`)
	f.Add(`{"rtt":0.1,"jitter":0.02,"loss":0.5,"lossRun":{"min":2,"max":4},"stall":{"min":0.1,"max":0.3,"every":1}}`)
	f.Add(`{"queue":{"delay":0.2,"every":0.1},"reroute":{"delay":2},"loss":1,"duplicate":1}`)
	f.Fuzz(func(t *testing.T, text string) {
		conditions, err := parseLink(text)
		if err != nil {
			return
		}
		queue := shaper.NewQueue[int](conditions)
		queue.PushReliable(time.Second, 1)
		if arrival, ok := queue.NextArrival(); !ok || arrival < time.Second {
			t.Errorf("over %+v, a packet that is sent after 1s arrives at %v", conditions, arrival)
		}
	})
}
