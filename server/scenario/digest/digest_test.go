package digest

import (
	"flag"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
)

var (
	update  = flag.Bool("update", false, "rewrite "+pinnedFile)
	dumpDir = flag.String("dump", "", "write each stream as text to this `folder`")
)

const pinnedFile = "testdata/digests.txt"

func TestSeededRunsGiveThePinnedDigests(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("the scripted players round differently where multiplications and additions are fused")
	}
	if testing.Short() {
		t.Skip("a long run on one goroutine")
	}
	file, err := os.ReadFile(pinnedFile)
	if err != nil && !*update {
		t.Fatal(err)
	}
	pinned := slices.Collect(strings.Lines(string(file)))
	plans := plans()
	digests := make([][]string, len(plans))
	for i, plan := range plans {
		digests[i] = slices.DeleteFunc(slices.Clone(pinned), func(line string) bool { return !strings.HasPrefix(line, plan.name+" ") })
		t.Run(plan.name, func(t *testing.T) {
			t.Parallel()
			want := digests[i]
			digests[i] = play(t, plan).digests(plan.name)
			if !*update {
				compare(t, digests[i], want)
			}
		})
	}
	t.Cleanup(func() {
		if *update && !t.Failed() {
			must(t, os.WriteFile(pinnedFile, []byte(strings.Join(slices.Concat(digests...), "")), 0o644))
		}
	})
}

func compare(t *testing.T, got, want []string) {
	for _, line := range got {
		if !slices.Contains(want, line) {
			t.Errorf("got  %s", strings.TrimSpace(line))
		}
	}
	for _, line := range want {
		if !slices.Contains(got, line) {
			t.Errorf("want %s", strings.TrimSpace(line))
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
