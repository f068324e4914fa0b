package weapons

import "testing"

func TestResultsHaveTheirWireValuesAndNames(t *testing.T) {
	for value, want := range map[Result]string{
		0: "miss", 1: "wall", 2: "hit", 3: "gone", 4: "spared", 5: "launched", 6: "deferred", 7: "unknown", 15: "unknown",
		16: "too_fast", 17: "empty", 18: "reloading", 19: "dead",
		20: "stale", 21: "too_late", 22: "too_early", 23: "uncounted",
		24: "switching", 25: "bad_camera", 26: "crowded", 27: "bad_origin", 28: "no_weapon", 29: "stalled", 30: "disabled", 31: "unknown", 255: "unknown",
	} {
		if got := value.String(); got != want || value.Refused() != (value >= 16) {
			t.Errorf("result %d is %q, want %q; refused is %v", uint8(value), got, want, value.Refused())
		}
	}
}
