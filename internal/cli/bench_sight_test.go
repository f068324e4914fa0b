package cli

import (
	"bytes"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/bench"
)

func TestBenchSightPrintsOneObject(t *testing.T) {
	status, out, errs := hindsight(t.Context(), "bench", "sight", "--game", "ctf", "--sight", "off", "--players", "4", "--sights", "5", "--json")
	report := object(t, out, "late_sights_percent", "late_ms_max", "hidden_positions", "us_per_player_tick")
	if status != 0 || errs != "" || report["first_sights"] != 5.0 || report["withheld_percent"] != 0.0 {
		t.Errorf("status %d: %s%s", status, out, errs)
	}
}

func TestBenchSightDescribesALateSight(t *testing.T) {
	late := bench.LateSight{Late: 33, After: 50, Tick: 700, Part: "head", Viewer: bench.SightedBody{ID: 3, Doing: []string{"dash"}}}
	var out bytes.Buffer
	if err := show(&out, false, nil, sightTable(&bench.SightReport{Worst: []bench.LateSight{late}})...); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"33 ms late", "tick 700, after 50 ms in sight", `"head"`, `"dash"`} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("%q is not in\n%s", want, &out)
		}
	}
}
