//go:build !unix && !windows

package watchdog

import "time"

var started = time.Now()

// processorTime is the real time where the system does not tell.
func processorTime() time.Duration { return time.Since(started) }
