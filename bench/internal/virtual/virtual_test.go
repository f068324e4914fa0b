package virtual

import (
	"os/exec"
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

// Run leans on how the testing package treats a zero T, which a new version of
// Go could change.
func TestRunInAnOrdinaryProgram(t *testing.T) {
	output, err := exec.CommandContext(t.Context(), "go", "run", "./testdata/hour").CombinedOutput()
	if want := "welcome 1h0m0s 150ms\nreturned\n"; err != nil || string(output) != want {
		t.Errorf("got %q, %v; want %q", output, err, want)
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
