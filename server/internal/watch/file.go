package watch

import (
	"crypto/sha256"
	"io"
	"os"
	"strings"
	"time"
)

const (
	// coarsestClock is a little more than the step of FAT's time stamps. For so long after
	// one save, a second one may leave the stamp as it is, so the content is compared too.
	coarsestClock = 2500 * time.Millisecond
	// maxClockSkew is how far behind a file server's clock is taken to be, at most.
	maxClockSkew = time.Minute
	// smallFile is the most bytes that are compared at every poll in that time. A larger file is compared at its end.
	smallFile = 1 << 20
	// maxDigestBytes is more than any load reads of a file.
	maxDigestBytes = 2 << 30
)

// stamp is what the file system says of a file. It is zero for one that is missing.
type stamp struct {
	mode     os.FileMode
	size     int64
	modified int64 // Unix nanoseconds
	identity identity
}

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{mode: info.Mode(), size: info.Size(), modified: info.ModTime().UnixNano(), identity: identityOf(path)}
}

// digest stands for a file's content, or for the names in a folder. It is zero for what cannot be read.
type digest [sha256.Size]byte

func digestOf(path string) digest {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return digest{}
	case info.IsDir():
		return digestOfFolder(path)
	case !info.Mode().IsRegular() || info.Size() > maxDigestBytes: // reading a pipe would take the load's bytes
		return digest{}
	}
	content, err := os.Open(path)
	if err != nil {
		return digest{}
	}
	defer func() { _ = content.Close() }()
	hash := sha256.New()
	if _, err := io.CopyN(hash, content, info.Size()); err != nil {
		return digest{}
	}
	return digest(hash.Sum(nil))
}

func digestOfFolder(path string) digest {
	names := []byte("/")
	for _, entry := range visibleEntries(path) {
		names = append(names, entry.Name()+"/"...)
	}
	return sha256.Sum256(names)
}

// visibleEntries leaves out what is hidden, and editors' backups.
func visibleEntries(folder string) (visible []os.DirEntry) {
	entries, _ := os.ReadDir(folder) // or as many as it could read
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") && !strings.HasSuffix(entry.Name(), "~") {
			visible = append(visible, entry)
		}
	}
	return visible
}

// file is one file or folder that a load depends on.
type file struct {
	path       string
	loaded     digest // as it was just before the load read it
	loadedSize int64

	stamp        stamp
	latest       digest
	touched      bool      // the stamp has changed since latest was taken
	compareUntil time.Time // zero once the stamp can be trusted
}

func newFile(path string) *file {
	f := &file{path: path, stamp: stampOf(path)}
	f.loaded = digestOf(path)
	f.loadedSize = f.stamp.size
	f.latest = f.loaded
	if time.Since(time.Unix(0, f.stamp.modified)) < maxClockSkew {
		f.compareUntil = time.Now().Add(coarsestClock)
	}
	return f
}

// poll reports whether the file has been written since the last poll.
func (f *file) poll() bool {
	if stamp := stampOf(f.path); stamp != f.stamp {
		f.stamp = stamp
		f.touched = true
		f.compareUntil = time.Now().Add(coarsestClock)
		return true
	}
	if f.touched || f.compareUntil.IsZero() {
		return false
	}
	if time.Now().After(f.compareUntil) {
		f.compareUntil = time.Time{}
	} else if f.stamp.size > smallFile {
		return false
	}
	before := f.latest
	f.latest = digestOf(f.path)
	return f.latest != before
}

// differs reports whether the content is not what the load read.
func (f *file) differs() bool {
	if f.touched || !f.compareUntil.IsZero() || stampOf(f.path) != f.stamp {
		f.latest = digestOf(f.path)
		f.touched = false
	}
	return f.latest != f.loaded
}

// looksCut reports whether the file has lost so much that the rest may still be on its way.
func (f *file) looksCut() bool { return !f.isFolder() && 4*f.stamp.size < 3*f.loadedSize }

func (f *file) isFolder() bool { return f.stamp.mode.IsDir() }
