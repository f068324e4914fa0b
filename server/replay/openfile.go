package replay

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
)

// openFile is a recording that is being written, within its folder's limit.
type openFile struct {
	folder *Folder
	stem   string
	grade  grade
	name   string
	file   diskFile
	size   int64
}

// add makes the file of a recording, with its first bytes. If it fails there is no file.
func (f *Folder) add(h *Header, g grade, first []byte) (*openFile, error) {
	f.lock()
	defer f.unlock()
	o := &openFile{folder: f, stem: h.Room + "-" + h.Started.UTC().Format("20060102T150405Z"), grade: g}
	if _, err := f.scan(); err != nil {
		return nil, err
	}
	if err := f.keepToLimit(o, int64(len(first))); err != nil {
		return nil, err
	}
	if err := o.create(); err != nil {
		return nil, err
	}
	if err := o.writeAll(first); err != nil {
		delete(f.open, o.name)
		f.used.Add(-o.size)
		return nil, cmp.Or(err, o.file.Close(), os.Remove(o.path()))
	}
	return o, nil
}

func (o *openFile) path() string { return o.folder.path(o.name) }

// extend appends to the file, whose grade is now g.
func (o *openFile) extend(g grade, more []byte) error {
	o.folder.lock()
	defer o.folder.unlock()
	o.grade = g
	if err := o.restoreIfDeleted(); err != nil {
		return err
	}
	o.renameToGrade()
	if err := o.folder.keepToLimit(o, int64(len(more))); err != nil {
		return err
	}
	return o.writeAll(more)
}

// close puts the file on the disk first. Some disks tell only then that a write has failed.
func (o *openFile) close() error {
	err := o.file.Sync() // without the lock, since it is slow
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
		err = nil // the file system cannot sync
	}
	o.folder.lock()
	defer o.folder.unlock()
	err = cmp.Or(err, o.file.Close())
	o.renameToGrade()
	delete(o.folder.open, o.name)
	return err
}

// create makes an empty file under the first name that is free, and the folder if that is gone.
func (o *openFile) create() error {
	f := o.folder
	return f.retryWhileFull(o, func() (int64, error) {
		const missing = 1 // deleting any one file frees an inode
		if err := os.MkdirAll(f.cfg.Dir, folderMode); err != nil {
			return missing, err
		}
		for number := 1; ; number++ {
			name := fileName(o.stem, number, o.grade)
			file, err := f.disk.create(f.path(name))
			if errors.Is(err, fs.ErrExist) {
				continue
			}
			if err != nil {
				return missing, err
			}
			delete(f.open, o.name)
			f.open[name] = true
			o.name = name
			o.file = file
			o.size = 0
			return 0, nil
		}
	})
}

// writeAll goes on where a full disk stopped it, so the file has no gap.
func (o *openFile) writeAll(rest []byte) error {
	f := o.folder
	f.keepHeadroom(o, int64(len(rest)))
	return f.retryWhileFull(o, func() (int64, error) {
		n, err := o.file.Write(rest)
		rest = rest[n:]
		o.size += int64(n)
		f.used.Add(int64(n))
		f.unscanned += int64(n)
		f.full.wrote(int64(n))
		return int64(len(rest)), err
	})
}

// restoreIfDeleted writes the file again if it has been deleted, or its folder has. Its
// bytes can be read for as long as it is open.
func (o *openFile) restoreIfDeleted() error {
	info, err := o.file.Stat()
	if err != nil || !isUnlinked(info) {
		return err
	}
	f := o.folder
	deleted := o.file
	content := io.NewSectionReader(deleted, 0, o.size)
	if _, err := f.scan(); err != nil {
		return err
	}
	if err := f.keepToLimit(o, o.size); err != nil {
		return err
	}
	if err := o.create(); err != nil {
		return err
	}
	f.cfg.Log.Warn().Str("file", o.path()).Msg("a running recording was deleted, and is written again")
	_, err = io.Copy(writerFunc(o.writeAll), content)
	return cmp.Or(err, deleted.Close())
}

// renameToGrade is tried again and again, since some systems cannot rename an open file.
// A file that its owner has renamed keeps that name.
func (o *openFile) renameToGrade() {
	if gradeOf(o.name) == o.grade {
		return
	}
	f := o.folder
	name := fileName(o.stem, 1, o.grade)
	for number := 2; exists(f.path(name)); number++ {
		name = fileName(o.stem, number, o.grade)
	}
	if err := os.Rename(o.path(), f.path(name)); err == nil {
		delete(f.open, o.name)
		f.open[name] = true
		o.name = name
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// writerFunc is an [io.Writer] that writes all or fails.
type writerFunc func([]byte) error

func (write writerFunc) Write(p []byte) (int, error) {
	if err := write(p); err != nil {
		return 0, err
	}
	return len(p), nil
}
