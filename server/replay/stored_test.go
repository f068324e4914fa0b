package replay_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/server/internal/storedtest"
	"github.com/hindsight/hindsight/server/replay"
)

// Release 1 wrote these files, and its reader the .txt beside each. See testdata/README.md.
func TestRecordingsOfRelease1OpenWholeAndVerify(t *testing.T) {
	for _, stored := range []struct {
		name, sha256          string
		shots, claims, traced int
	}{
		{"v1", "2e9cc6b5954d54c8", 12, 1, 9},
		{"release1/teams", "406afcb1ab05bdd2", 71, 0, 71},
		{"release1/coop", "01545a60ff779fce", 37, 0, 0},
		{"release1/shadow", "ad398535f39c889e", 15, 13, 9},
		{"release1/legacy", "9d45776f1fa774d9", 8, 8, 0},
	} {
		t.Run(strings.TrimPrefix(stored.name, "release1/"), func(t *testing.T) {
			path := "testdata/" + stored.name
			raw, err := os.ReadFile(path + ".hsr")
			if got := fmt.Sprintf("%.8x", sha256.Sum256(raw)); err != nil || got != stored.sha256 {
				t.Fatalf("%s.hsr has changed: restore it, and give a new format a file of its own (%v)", path, err)
			}
			f, err := replay.Open(path + ".hsr")
			if err != nil {
				t.Fatal(err)
			}
			t.Cleanup(func() { _ = f.Close() })
			storedtest.Check(t, path+".txt", content(t, f))

			got, err := f.Verify()
			if err != nil || got.Mismatches > 0 || got.Shots != stored.shots || got.Claims != stored.claims || got.Traced != stored.traced {
				t.Errorf("verifying gave %+v, %v", got, err)
			}
		})
	}
}
