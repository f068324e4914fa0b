package agones

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/rs/zerolog"
)

func TestFailuresAreLoggedOnceAMinute(t *testing.T) {
	for _, c := range []struct {
		name                 string
		failEvery            int // seconds
		warnings, recoveries int
	}{{"absent", 1, 10, 0}, {"flapping", 2, 10, 10}} {
		var log strings.Builder
		trouble := failureLog{log: zerolog.New(&log)}
		for second := range 600 {
			var err error
			if second%c.failEvery == 0 {
				err = errors.New("refused")
			}
			trouble.record(time.Unix(int64(second), 0), err)
		}
		if strings.Count(log.String(), `"warn"`) != c.warnings || strings.Count(log.String(), `"info"`) != c.recoveries {
			t.Errorf("%s logged:\n%s", c.name, &log)
		}
	}
}
