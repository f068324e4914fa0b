package state

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	maxLineBytes = 1 << 20
	lockRetry    = 2 * time.Millisecond
	lockTimeout  = 2 * time.Second
)

// journal is the file of a table. Writers hold its lock, and either append to it or replace it by
// a rename. So a reader needs no lock, and a crash can leave only an unfinished last line.
// It keeps no file open, and is not safe for concurrent use.
type journal[V any] struct {
	path  string
	write func(path string, flags int, text []byte) error // writeDurably, but in tests

	read        position
	nextReserve time.Time
}

// position is how far a file has been read.
type position struct {
	generation string
	offset     int64 // of the end of the last whole line
	lines      int
	unfinished bool // something follows offset, so the file must be rewritten before it grows
}

// lock makes the folder if need be, and waits for other writers.
func (j *journal[V]) lock() (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(j.path), 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	lock := flock.New(j.path+".lock", flock.SetPermissions(0o600))
	_, err = lock.TryLockContext(ctx, lockRetry)
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("another process has held %s for %v", lock.Path(), lockTimeout)
	}
	return func() { _ = lock.Unlock() }, err
}

// open tells another user's file, which is ErrUnreadable, from a folder that cannot be entered.
func (j *journal[V]) open() (*os.File, error) {
	file, err := os.Open(j.path)
	if !errors.Is(err, fs.ErrPermission) {
		return file, err
	}
	if _, statErr := os.Stat(j.path); statErr == nil {
		return nil, fmt.Errorf("%w, and %w: give it to this user", err, ErrUnreadable)
	}
	return nil, err
}

// readNew returns the records that were added since the last call. If whole is set,
// they are all that the file has, and replace those from before.
func (j *journal[V]) readNew() (records []record[V], whole bool, err error) {
	file, err := j.open()
	if err != nil {
		return nil, false, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return nil, false, err
	}
	headerLine, err := bufio.NewReader(file).ReadSlice('\n')
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull) {
		return nil, false, err
	}
	h, err := parseHeader(headerLine)
	if err != nil {
		return nil, false, fmt.Errorf("%s: %w", j.path, err)
	}
	if h.Generation == j.read.generation && j.read.offset <= info.Size() {
		if records, err := j.readFrom(file, j.read, info.Size()); err == nil {
			return records, false, nil
		}
		// An editor may have moved the lines, so only a reading from the start shows damage.
	}
	start := position{generation: h.Generation, offset: int64(len(headerLine)), lines: 1}
	records, err = j.readFrom(file, start, info.Size())
	j.read.unfinished = j.read.unfinished || !bytes.HasSuffix(headerLine, []byte("\n"))
	return records, true, err
}

func (j *journal[V]) readFrom(file *os.File, at position, size int64) ([]record[V], error) {
	var records []record[V]
	rest := max(size-at.offset, 0)
	lines := bufio.NewReaderSize(io.NewSectionReader(file, at.offset, rest), int(min(rest+1, maxLineBytes)))
	for {
		line, err := lines.ReadSlice('\n')
		atEnd := errors.Is(err, io.EOF)
		if err != nil && !atEnd && !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
		r, ok := parseRecord[V](line)
		if ok {
			records = append(records, r)
		}
		if atEnd { // A write that a crash has cut short was never confirmed to anybody.
			at.unfinished = at.unfinished && len(records) == 0 || len(line) > 0
			j.read = at
			return records, nil
		}
		at.offset += int64(len(line))
		at.lines++
		if !ok && len(bytes.TrimSpace(line)) > 0 {
			return nil, fmt.Errorf("%s: line %d is damaged, and %w: restore it, or delete that line to keep the others",
				j.path, at.lines, ErrUnreadable)
		}
	}
}

// append adds records to a file that has been read to its end, and returns once the disk has them.
func (j *journal[V]) append(records []record[V]) error {
	text, err := appendRecords(nil, records)
	if err != nil {
		return err
	}
	if err := j.write(j.path, os.O_APPEND, text); err != nil {
		return err
	}
	j.read.offset += int64(len(text))
	j.read.lines += len(records)
	return nil
}

// rewrite replaces the file in one step, and returns once the disk has the new one.
func (j *journal[V]) rewrite(records []record[V]) error {
	generation := rand.Text()
	text, err := appendRecords(appendHeader(nil, generation), records)
	if err != nil {
		return err
	}
	temporary := j.path + ".new"
	_ = os.Remove(temporary) // which a crash may have left
	defer func() { _ = os.Remove(temporary) }()
	if err := j.write(temporary, os.O_CREATE|os.O_EXCL, text); err != nil {
		return err
	}
	if err := os.Rename(temporary, j.path); err != nil {
		return err
	}
	j.read = position{generation: generation, offset: int64(len(text)), lines: 1 + len(records)}
	folder := filepath.Dir(j.path)
	syncFolder(folder)
	syncFolder(filepath.Dir(folder)) // in which the folder itself may be new
	return nil
}

func writeDurably(path string, flags int, text []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|flags, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	syncErr := file.Sync()
	closeErr := file.Close()
	return cmp.Or(err, syncErr, closeErr)
}

// syncFolder makes a rename last through a loss of power. Windows and some file systems cannot.
func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}
