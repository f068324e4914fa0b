package worker

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// startPinned starts a command on the first core, or on all others, and returns their number.
// A child has the cores of the thread that starts it, so its runtime sees no more from the start.
func startPinned(cmd *exec.Cmd, first bool) (int, error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var all, own unix.CPUSet
	if err := unix.SchedGetaffinity(0, &all); err != nil {
		return 0, err
	}
	if all.Count() < 2 {
		return 0, errors.New("the network benchmark needs two cores: one for the server, and one for its clients")
	}
	lowest := 0
	for !all.IsSet(lowest) {
		lowest++
	}
	if first {
		own.Set(lowest)
	} else {
		own = all
		own.Clear(lowest)
	}
	if err := unix.SchedSetaffinity(0, &own); err != nil {
		return 0, err
	}
	cmd.Env = append(os.Environ(), fmt.Sprint("GOMAXPROCS=", own.Count()))
	return own.Count(), errors.Join(cmd.Start(), unix.SchedSetaffinity(0, &all))
}

// Usage reads the worker's usage without waking it.
func (p *Process) Usage() (Usage, error) {
	pid := p.cmd.Process.Pid
	var cpu unix.Timespec
	if err := unix.ClockGettime(int32(^pid<<3|2), &cpu); err != nil { // the id that clock_getcpuclockid(3) gives
		return Usage{}, fmt.Errorf("the clock of the %s: %w", p.name, err)
	}
	u := Usage{At: time.Now(), CPU: time.Duration(cpu.Nano())}
	pages, err := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	if err == nil {
		_, err = fmt.Sscan(string(pages), new(int), &u.Resident)
	}
	u.Resident *= os.Getpagesize()
	u.WakeUps = wakeUps(pid)
	return u, err
}

// wakeUps sums the voluntary context switches of a process's threads.
func wakeUps(pid int) (sum int) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/status", pid)) // the pattern is well formed
	for _, thread := range threads {
		status, _ := os.ReadFile(thread) // a thread may just have ended
		_, rest, _ := strings.Cut(string(status), "\nvoluntary_ctxt_switches:")
		count := 0
		_, _ = fmt.Sscan(rest, &count)
		sum += count
	}
	return sum
}
