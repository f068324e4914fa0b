package agones

import (
	"time"

	"github.com/rs/zerolog"
)

// failureLog logs a job's failures: at most one warning a minute, and one line when the
// job works again after a warning.
type failureLog struct {
	log         zerolog.Logger
	failures    int // since the last warning
	nextWarning time.Time
	warned      bool
}

func (f *failureLog) record(now time.Time, err error) {
	if err == nil {
		if f.warned {
			f.log.Info().Msg("in step with Agones again")
		}
		f.warned = false
		return
	}
	f.failures++
	if now.Before(f.nextWarning) {
		return
	}
	f.log.Warn().Err(err).Int("failures", f.failures).Msg("out of step with Agones, and retrying")
	f.failures = 0
	f.nextWarning = now.Add(time.Minute)
	f.warned = true
}
