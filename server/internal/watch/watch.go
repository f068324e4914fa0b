// Package watch loads something again when the files that it came from have changed.
//
// It polls, which works alike on every system and across mounts, and follows a path whatever file is put there.
// It compares content, so a save that changes nothing does nothing.
package watch

import (
	"context"
	"slices"
	"sync"
	"time"
)

const (
	pollEvery = 100 * time.Millisecond
	// Files are loaded once they have been quiet for shortQuiet, or for longQuiet if a save looks unfinished.
	// An error waits for longQuiet too, since the rest of the save may mend it.
	shortQuiet = 150 * time.Millisecond
	longQuiet  = 550 * time.Millisecond
	// writerQuiet is how long a program that keeps a file open for writing may pause.
	writerQuiet = 5 * time.Second
)

// Loader reads and checks files, and calls reading with each path before it reads that.
type Loader[T any] func(reading func(path string)) (T, error)

// Target takes what has been loaded again. Its functions are never called at the same time.
type Target[T any] struct {
	// Apply puts it to use. After an error the previous one must still be in use.
	Apply func(T) error
	// Report gets the error of the files as they are now, whenever that changes, and nil once they are mended.
	Report func(error)
}

// Source is something that is loaded from files. Its methods are safe for concurrent use.
type Source[T any] struct {
	load Loader[T]

	mu       sync.Mutex
	inUse    *files
	latest   *files // of the latest load; those in use, unless that failed
	err      error  // of the latest load
	reported error
	save     save
}

// save is the writes that have been seen since the latest load.
type save struct {
	written    []*file
	quietSince time.Time
	lastWrite  time.Time // of a file, in this save or an earlier one
	slow       bool      // it has gone on over several polls
}

// Load loads something for the first time.
func Load[T any](load Loader[T]) (*Source[T], T, error) {
	read := &files{}
	value, err := load(read.note)
	return &Source[T]{load: load, inUse: read, latest: read}, value, err
}

// HasFiles reports whether what is in use came from any file.
func (s *Source[T]) HasFiles() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.inUse.all()) > 0
}

// Reload loads and applies the files now, if they differ from those in use, or with force in any case.
func (s *Source[T]) Reload(to Target[T], force bool) (applied bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.save = save{}
	if force || s.inUse.differ() {
		value := s.loadAgain()
		applied = s.apply(to, value)
	} else {
		s.keepWhatIsInUse()
	}
	s.report(to)
	return applied, s.err
}

// Watch applies each save until ctx ends.
func (s *Source[T]) Watch(ctx context.Context, to Target[T]) {
	polls := time.Tick(pollEvery)
	for {
		select {
		case <-ctx.Done():
			return
		case <-polls:
			s.poll(to)
		}
	}
}

func (s *Source[T]) poll(to Target[T]) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.save.add(s.latest.poll())
	if s.save.isOver() {
		s.save = save{lastWrite: s.save.lastWrite}
		s.takeSave(to)
	}
	if s.err == nil || time.Since(s.save.lastWrite) >= longQuiet && !s.save.hasFiles() {
		s.report(to)
	}
}

func (s *Source[T]) takeSave(to Target[T]) {
	switch {
	case !s.inUse.differ():
		s.keepWhatIsInUse()
	case s.latest == s.inUse || s.isUnfinished() || s.latest.differ():
		value := s.loadAgain()
		s.save.add(s.latest.poll())
		if !s.save.hasFiles() { // or else it may have read two versions, and the next load takes its place
			s.apply(to, value)
		}
	}
}

// isUnfinished reports whether the latest load was neither applied nor refused.
func (s *Source[T]) isUnfinished() bool { return s.err == nil && s.latest != s.inUse }

func (s *Source[T]) keepWhatIsInUse() {
	s.latest = s.inUse
	s.err = nil
}

// loadAgain sets latest and err. A load that fails may lack a file whose name it cannot tell, as for an import, so it
// also depends on the folders around the first file.
func (s *Source[T]) loadAgain() (value T) {
	folders := &files{}
	if before := s.inUse.all(); len(before) > 0 {
		folders.noteFoldersAround(before[0].path)
	}
	read := &files{}
	value, s.err = s.load(read.note)
	s.latest = read
	if s.err != nil {
		s.latest = &files{list: slices.Concat(read.all(), folders.all())}
	}
	return value
}

// apply puts the latest load to use, unless that has failed.
func (s *Source[T]) apply(to Target[T], value T) bool {
	if s.err == nil {
		s.err = to.Apply(value)
	}
	if s.err == nil {
		s.inUse = s.latest
	}
	return s.err == nil
}

func (s *Source[T]) report(to Target[T]) {
	isSame := s.err == nil && s.reported == nil || s.err != nil && s.reported != nil && s.err.Error() == s.reported.Error()
	if !isSame && !s.isUnfinished() {
		s.reported = s.err
		to.Report(s.err)
	}
}

// add takes what a poll has found. A folder starts a save but never prolongs one, since some are never quiet.
func (s *save) add(written []*file) {
	for _, f := range written {
		if !f.isFolder() {
			s.lastWrite = time.Now()
		}
		if !f.isFolder() || len(s.written) == 0 {
			s.quietSince = time.Now()
		}
		if !slices.Contains(s.written, f) {
			s.written = append(s.written, f)
		} else if !f.isFolder() {
			s.slow = true
		}
	}
}

func (s *save) hasFiles() bool {
	return slices.ContainsFunc(s.written, func(f *file) bool { return !f.isFolder() })
}

// isOver reports whether there has been a save, and its writer seems to be done.
func (s *save) isOver() bool {
	quiet := time.Since(s.quietSince)
	switch {
	case len(s.written) == 0 || quiet < shortQuiet:
		return false
	case quiet < longQuiet && (s.slow || slices.ContainsFunc(s.written, (*file).looksCut)):
		return false
	}
	isOpen := func(f *file) bool { return f.stamp.mode.IsRegular() && hasWriter(f.path) }
	return quiet >= writerQuiet || !slices.ContainsFunc(s.written, isOpen)
}
