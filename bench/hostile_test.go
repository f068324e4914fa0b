package bench

import (
	"strings"
	"testing"
	"testing/synctest"

	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/transport"
)

// It measures the process's heap, so it does not run in parallel.
func TestHonestClientsKeepTheirAgreementBesideRogues(t *testing.T) {
	if testing.Short() {
		t.Skip("a long run, and the short soak covers the same server")
	}
	synctest.Test(t, func(t *testing.T) {
		r, err := hostileOn(t.Context(), HostileConfig{Room: gametest.Deathmatch(), Shots: 500, Rogues: 1}, new(transport.Network))
		if err != nil {
			t.Fatal(err)
		}
		// A stray shot can meet a hostile client that has just been dropped, and one in so few would be
		// below 0.999. Every other shot must agree.
		if h := &r.Honest; h.Shots != 500 || h.PredictedHits < 200 || h.Disagreements != h.Gone || h.Gone > 4 || h.Clamped > 0 {
			t.Errorf("got %+v", h)
		}
		if r.HeapPeak > r.HeapLimit || r.HeapPeak < r.HeapBefore {
			t.Errorf("the heap went from %v MB to %v MB", r.HeapBefore, r.HeapPeak)
		}
		for _, v := range r.Vices {
			if v.Endings[v.Expected] == 0 || len(v.Endings) > 1 {
				t.Errorf("got %+v", v)
			}
		}
		for _, reason := range []string{"flood", "over_limit", "no_hello", "bad_datagram", "bad_event", "bad_ticket"} {
			if r.Refusals[reason] == 0 {
				t.Errorf("the room refused nothing as %s", reason)
			}
		}
	})
}

func TestAHostileReportNamesWhatFailed(t *testing.T) {
	for want, spoil := range map[string]func(*HostileReport){
		"never dropped": func(r *HostileReport) { r.Vices[0].Endings["never dropped"]++ },
		"agreement":     func(r *HostileReport) { r.Honest.Agreement = 0.9989 },
		"heap":          func(r *HostileReport) { r.HeapPeak = 21 },
	} {
		r := HostileReport{Honest: HitregReport{Agreement: 0.999}, Vices: []ViceReport{{"flood", "flooding", map[string]int{"flooding": 3}}}, HeapPeak: 20, HeapLimit: 20}
		if err := r.Check(); err != nil {
			t.Fatal(err)
		}
		spoil(&r)
		if r.Check() == nil || !strings.Contains(r.Check().Error(), want) {
			t.Errorf("got %v, want %q in it", r.Check(), want)
		}
	}
}
