package virtual

import (
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestRunInATest(t *testing.T) {
	var end time.Time
	Run(func() {
		time.Sleep(24 * time.Hour)
		end = time.Now()
	})
	if want := time.Date(2000, 1, 2, 0, 0, 0, 0, time.UTC); !end.Equal(want) {
		t.Errorf("the clock reads %v, want %v", end, want)
	}
}

func TestRunInAnOrdinaryProgram(t *testing.T) {
	output, err := exec.CommandContext(t.Context(), "go", "run", "./testdata/hour").CombinedOutput()
	if want := "welcome 1h0m0s 150ms\nreturned with 0 flags\nrecovered broken\n"; err != nil || string(output) != want {
		t.Errorf("%s BREAKS `hindsight bench hitreg`: Run does not work outside a test\ngot %q, %v\nwant %q",
			runtime.Version(), output, err, want)
	}
}

func TestOnlyTheTestKitAlsoUsesSynctestInTheCommand(t *testing.T) {
	const importers = `{{range .Imports}}{{if eq . "testing/synctest"}}{{$.Name}} {{end}}{{end}}`
	output, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", importers, "../../cmd/hindsight").Output()
	if err != nil || !slices.Equal(slices.Sorted(strings.FieldsSeq(string(output))), []string{"playtest", "virtual"}) {
		t.Errorf("it is imported by %q, %v", output, err)
	}
}

func TestPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if got := recover(); got != "broken" {
			t.Errorf("recovered %v, want the panic of f", got)
		}
	}()
	Run(func() { panic("broken") })
}
