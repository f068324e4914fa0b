package watch

import (
	"path/filepath"
	"slices"
	"sync"
)

// maxFolders is how many folders are watched for a file that a failed load may have missed.
const maxFolders = 256

// files are those that one load depends on. A load may note them from any goroutine, even after it has returned.
type files struct {
	mu     sync.Mutex
	list   []*file
	listed map[string]bool
}

// note takes a file's state, unless it has that already. It must come before the file is read, or a save between the two is missed.
func (s *files) note(path string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.listed[path] {
		return
	}
	if s.listed == nil {
		s.listed = map[string]bool{}
	}
	s.listed[path] = true
	s.list = append(s.list, newFile(path))
}

func (s *files) all() []*file {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.list
}

// poll returns those that have been written since the last poll.
func (s *files) poll() (written []*file) {
	for _, f := range s.all() {
		if f.poll() {
			written = append(written, f)
		}
	}
	return written
}

// differ reports whether any has other content than the load read.
func (s *files) differ() bool { return slices.ContainsFunc(s.all(), (*file).differs) }

// noteFoldersAround notes the folder of a file and those below it, nearest first, but not the inside of packages.
func (s *files) noteFoldersAround(path string) {
	folders := []string{filepath.Dir(path)}
	for i := 0; i < len(folders); i++ {
		s.note(folders[i])
		if filepath.Base(folders[i]) == "node_modules" {
			continue
		}
		for _, entry := range visibleEntries(folders[i]) {
			if entry.IsDir() && len(folders) < maxFolders {
				folders = append(folders, filepath.Join(folders[i], entry.Name()))
			}
		}
	}
}
