//go:build unix

package watch

import "golang.org/x/sys/unix"

// identity tells two versions of a file apart where a tool has given them one size and one time of modification.
type identity struct {
	inode   uint64
	changed unix.Timespec
}

func identityOf(path string) identity {
	var stat unix.Stat_t
	if err := unix.Stat(path, &stat); err != nil {
		return identity{}
	}
	return identity{inode: stat.Ino, changed: stat.Ctim}
}
