//go:build unix

package watchdog

import (
	"syscall"
	"time"
)

func processorTime() time.Duration {
	var used syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &used) // which fails only for a wrong argument
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}
