package watch

import (
	"errors"

	"golang.org/x/sys/unix"
)

// hasWriter reports whether some process has a file open for writing, which is when Linux refuses
// a read lease. A lease that is granted ends at once. It is false wherever leases are not to be had.
func hasWriter(path string) bool {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer func() { _ = unix.Close(fd) }()
	var fs unix.Statfs_t
	err = unix.Fstatfs(fd, &fs)
	if err != nil || isNetworkFileSystem(uint32(fs.Type)) {
		return false
	}
	_, err = unix.FcntlInt(uintptr(fd), unix.F_SETLEASE, unix.F_RDLCK)
	return errors.Is(err, unix.EAGAIN)
}

// isNetworkFileSystem picks out those that refuse a lease for reasons of their own.
func isNetworkFileSystem(magic uint32) bool {
	return magic == unix.NFS_SUPER_MAGIC || magic == unix.CIFS_SUPER_MAGIC || magic == unix.SMB2_SUPER_MAGIC
}
