package inspector

import (
	"testing"

	"github.com/hindsight/hindsight/sim"
)

func TestShowsEveryShotAndSecondOfRelease1sRecordings(t *testing.T) {
	for name, verdicts := range map[string]int{"teams": 71, "coop": 37, "shadow": 28, "legacy": 16} {
		t.Run(name, func(t *testing.T) {
			f := openFile(t, "../replay/testdata/release1/"+name+".hsr")
			f.Revision = sim.Revision // which leaves only the warnings of damage
			h := serve(t, f)
			s := fetch[summary](t, h, "/api/match")
			if total := fetch[listing](t, h, "/api/shots").Total; total != verdicts || len(s.Warnings) > 0 {
				t.Fatalf("got %d of %d verdicts, and the warnings %q", total, verdicts, s.Warnings)
			}
			for v, err := range f.Verdicts() {
				if err != nil {
					t.Fatal(err)
				}
				if shown := fetch[struct{ Scene scene }](t, h, "/api/shots/", v.Number); len(shown.Scene.Bodies) == 0 {
					t.Errorf("shot %d is shown without bodies", v.Number)
				}
			}
			bodies := 0
			for second := range int(s.Seconds) + 1 {
				bodies += len(fetch[scene](t, h, "/api/scene?at=", second).Bodies)
			}
			if bodies < int(s.Seconds) {
				t.Errorf("%v seconds show %d bodies in all", s.Seconds, bodies)
			}
		})
	}
}
