package agones

import (
	"time"

	"github.com/rs/zerolog"
)

// outage logs a job's failures: at most one warning a minute, and one line when the
// job works again after a warning.
type outage struct {
	log      zerolog.Logger
	failures int // since the last warning
	quietTo  time.Time
	warned   bool
}

func (o *outage) note(now time.Time, err error) {
	if err == nil {
		if o.warned {
			o.log.Info().Msg("in step with Agones again")
		}
		o.warned = false
		return
	}
	o.failures++
	if now.Before(o.quietTo) {
		return
	}
	o.log.Warn().Err(err).Int("failures", o.failures).Msg("out of step with Agones, and retrying")
	o.failures = 0
	o.quietTo = now.Add(time.Minute)
	o.warned = true
}
