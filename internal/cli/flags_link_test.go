package cli

import (
	"strings"
	"testing"
	"time"

	"github.com/alecthomas/kong"

	"github.com/hindsight/hindsight/transport/link"
)

func parseLink(args string) (link.Conditions, error) {
	var flags linkFlags
	if _, err := kong.Must(&flags).Parse(strings.Fields(args)); err != nil {
		return link.Conditions{}, err
	}
	return flags.conditions()
}

func TestLinkFlagsAdjustANamedLink(t *testing.T) {
	const ms = time.Millisecond
	wifi, _ := link.Named("wifi")
	wifi.RTT = 80 * ms
	wifi.Loss = 0
	stalls := link.Conditions{Stall: link.Stall{Min: 100 * ms, Max: 300 * ms}}
	for args, want := range map[string]link.Conditions{
		"--link WiFi --rtt 80ms --loss 0": wifi,
		"--stall 100ms-300ms":             stalls,
		"--stall 100-300ms":               stalls,
		"--stall 0":                       {},
		"--stall 1s --stall-every 5s":     {Stall: link.Stall{Min: time.Second, Max: time.Second, Every: 5 * time.Second}},
		"--loss 5% --loss-run 4-8":        {Loss: 0.05, LossRun: link.Run{Min: 4, Max: 8}},
		"--queue 90ms --reroute 30ms":     {Queue: link.Queue{Delay: 90 * ms}, Reroute: link.Reroute{Delay: 30 * ms}},
	} {
		want.Seed = 1
		if got, err := parseLink(args); got != want || err != nil {
			t.Errorf("%s: got %+v, %v", args, got, err)
		}
	}
	for _, name := range link.Names() {
		if got, err := parseLink("--link " + name); got.Perfect() || err != nil {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestBadLinkFlagsAreNamed(t *testing.T) {
	for args, want := range map[string]string{
		"--link dsl":                    "the names are wifi, mobile, congested",
		"--loss-run 4-8":                "--loss-run needs --loss",
		"--loss 5 --loss-run 8-4":       "rising range",
		"--stall 200":                   "such as 200ms",
		"--stall 4s":                    "--stall-every is 3s, and must be from 4s",
		"--stall-every 2s":              "--stall-every needs --stall",
		"--queue 1s --queue-every 2s":   "--queue-every is 2s, and must be from 4s",
		"--reroute=-1ms":                "--reroute is -1ms",
		"--link mobile --stall-every 0": "--stall-every is 0s",
	} {
		if _, err := parseLink(args); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", args, err, want)
		}
	}
}
