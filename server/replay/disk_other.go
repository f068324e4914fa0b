//go:build !(linux || darwin || freebsd)

package replay

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"syscall"
)

func isDiskFull(err error) bool {
	if runtime.GOOS == "windows" {
		const (
			handleDiskFull = syscall.Errno(39)
			diskFull       = syscall.Errno(112)
			quotaExceeded  = syscall.Errno(1295)
		)
		return errors.Is(err, handleDiskFull) || errors.Is(err, diskFull) || errors.Is(err, quotaExceeded)
	}
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT)
}

func freeBytes(string) (bytes int64, known bool) { return 0, false }

// Windows itself refuses to delete an open file, so these have nothing to do.

func markInUse(*os.File)          {}
func inUse(string) bool           { return false }
func isUnlinked(fs.FileInfo) bool { return false }
