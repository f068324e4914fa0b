//go:build !linux && !darwin && !freebsd

package bench

import (
	"syscall"
	"time"
)

// threadTime returns the system's real time, even in virtual time. This system has no fine clock of a thread's CPU time.
func threadTime() time.Duration {
	var now syscall.Timeval
	_ = syscall.Gettimeofday(&now) // it fails only for a bad address
	return time.Duration(now.Sec)*time.Second + time.Duration(now.Usec)*time.Microsecond
}
