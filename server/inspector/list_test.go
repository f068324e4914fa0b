package inspector

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/hindsight/hindsight/sim"
)

// hour returns the fixture with its verdicts repeated to 100,000, two ticks apart.
func hour(t testing.TB) *match {
	m := readFixture(t)
	shots := make([]indexedVerdict, 100_000)
	for i := range shots {
		shots[i] = m.shots[i%len(m.shots)]
		shots[i].Number = int64(i + 1)
		shots[i].Tick = m.Start + sim.Tick(2*i)
	}
	m.shots, m.end = shots, shots[len(shots)-1].Tick
	return m
}

func TestListsOnePageAroundAPlace(t *testing.T) {
	h := route(hour(t).serveList)
	// Of each 13 verdicts, the 12th is the kill and the 13th the hostile name's.
	for query, want := range map[string]string{
		"":                    "50 of 100000 from #1, between 0 and 2",
		"row=99999":           "50 of 100000 from #99951, between 99999 and 0",
		"row=9999999":         "50 of 100000 from #99951, between 100000 and 0",
		"shot=50":             "50 of 100000 from #1, between 49 and 51",
		"shot=51":             "50 of 100000 from #51, between 50 and 52",
		"at=10.01":            "50 of 100000 from #301, between 321 and 322",
		"result=kill&shot=25": "50 of 7692 from #12, between 12 and 38",
		"result=kill&shot=26": "50 of 7692 from #12, between 25 and 38",
		"player=ada&shot=12":  "50 of 92308 from #1, between 11 and 14",
		"target=cy&row=15384": "35 of 15385 from #99778, between 99988 and 0",
	} {
		l := fetch[listing](t, h, "/?", query)
		if got := fmt.Sprintf("%d of %d from #%d, between %d and %d", len(l.Rows), l.Total, l.Rows[0].Number, l.Previous, l.Next); got != want {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
	if l := fetch[listing](t, h, "/?player=nobody&at=5"); l.Total != 0 || l.Rows == nil || l.Until != nil {
		t.Errorf("got %+v", l)
	}
}

func BenchmarkListAnHour(b *testing.B) {
	h := route(hour(b).serveList)
	r := httptest.NewRequest(http.MethodGet, "/?player=Ada&result=miss&shot=90000", nil)
	for b.Loop() {
		h.ServeHTTP(httptest.NewRecorder(), r)
	}
}
