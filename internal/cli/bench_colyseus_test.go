package cli

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/bench"
)

// withColyseus runs a benchmark beside the peer, and reads its JSON. That takes real time, so callers assert nothing that needs speed.
func withColyseus(t *testing.T, args string, report any) {
	needTwoCores(t)
	folder := os.Getenv("COLYSEUS")
	if folder == "" {
		t.Skip("set COLYSEUS to the path of bench/colyseus, after npm ci")
	}
	status, out, errs := hindsight(t.Context(), append(strings.Fields(args), "--colyseus", folder, "--json")...)
	if status != 0 {
		t.Fatal(errs)
	}
	if err := json.Unmarshal([]byte(out), report); err != nil {
		t.Fatal(err)
	}
}

func TestColyseusClientsMoveShootAndHit(t *testing.T) {
	var r bench.NetReport
	withColyseus(t, "bench net --clients 10 --duration 5s", &r)
	f := r.Peers["colyseus"]
	if min(f.CPU, f.Up.Messages, f.Up.Bytes, f.Down.Messages, f.Down.Bytes, f.Hits, r.Hits) <= 0 || f.Speed < 1 {
		t.Errorf("too little was counted in %+v, beside %.1f hits of our own", f, r.Hits)
	}
	if f.Shots < r.Shots/2 || f.Shots > 2*r.Shots {
		t.Errorf("its clients fire %.1f shots a second, and ours %.1f", f.Shots, r.Shots)
	}
}

func TestColyseusRewindsShotsAtEdges(t *testing.T) {
	var r hitregAndPeer
	withColyseus(t, "bench hitreg --shots 600 --rtt 100ms --loss 1", &r)
	c := r.Colyseus
	// Without rewind, little more than a third of the shots agree.
	if c.Shots != 600 || c.EdgeShots < 400 || c.PredictedHits < 200 || c.Agreement < 0.6 || c.RewindMean < 190 || c.Falls > 0 {
		t.Errorf("%+v", c)
	}
}

func TestHitregSaysWhatThePeerCannotPlay(t *testing.T) {
	for args, want := range map[string]string{
		"--colyseus .":                     "npm ci",
		"--colyseus . --real":              "only the plain benchmark",
		"--colyseus . --game air":          "only the plain benchmark",
		"--colyseus . --colyseus-delay 1s": "--colyseus-delay is 1s",
		"--colyseus-delay 50ms":            "needs --colyseus",
	} {
		status, _, errs := hindsight(t.Context(), strings.Fields("bench hitreg "+args)...)
		if status == 0 || !strings.Contains(errs, want) {
			t.Errorf("%s: status %d, stderr %q; want %q", args, status, errs, want)
		}
	}
}
