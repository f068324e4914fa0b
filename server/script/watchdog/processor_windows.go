package watchdog

import (
	"syscall"
	"time"
)

func processorTime() time.Duration {
	var created, exited, kernel, user syscall.Filetime
	self, _ := syscall.GetCurrentProcess() // neither fails for the process itself
	_ = syscall.GetProcessTimes(self, &created, &exited, &kernel, &user)
	return span(kernel) + span(user)
}

func span(t syscall.Filetime) time.Duration {
	return time.Duration(int64(t.HighDateTime)<<32|int64(t.LowDateTime)) * 100 * time.Nanosecond
}
