package link

import (
	"fmt"
	"strings"
	"time"
)

// Names returns the names that [Named] knows.
func Names() []string { return []string{"wifi", "mobile", "congested"} }

// Named returns a link as some players have it: "wifi", "mobile" or "congested". Its Seed is 0.
func Named(name string) (Conditions, error) {
	const ms = time.Millisecond

	switch strings.ToLower(name) {
	case "wifi":
		return Conditions{
			RTT:     30 * ms,
			Jitter:  5 * ms,
			Loss:    0.01,
			LossRun: Run{Min: 2, Max: 4},
			Stall:   Stall{Min: 50 * ms, Max: 250 * ms, Every: 5 * time.Second},
		}, nil
	case "mobile":
		return Conditions{
			RTT:     60 * ms,
			Jitter:  15 * ms,
			Loss:    0.005,
			LossRun: Run{Min: 2, Max: 6},
			Stall:   Stall{Min: 40 * ms, Max: 150 * ms, Every: 10 * time.Second},
			Queue:   Queue{Delay: 40 * ms, Every: 15 * time.Second},
			Reroute: Reroute{Delay: 20 * ms, Every: 30 * time.Second},
		}, nil
	case "congested":
		return Conditions{
			RTT:     40 * ms,
			Jitter:  5 * ms,
			Loss:    0.02,
			LossRun: Run{Min: 2, Max: 6},
			Queue:   Queue{Delay: 150 * ms, Every: 10 * time.Second},
		}, nil
	}
	return Conditions{}, fmt.Errorf("no link is named %q: the names are %s", name, strings.Join(Names(), ", "))
}
