package replay

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/server/logqueue"
)

// defaultLimit is a folder's limit in bytes, unless it is given another.
const defaultLimit = 10_000_000_000

// Recordings name their players, so only the owner may read them.
const (
	folderMode fs.FileMode = 0o700
	fileMode   fs.FileMode = 0o600
)

// FolderConfig says where recordings go.
type FolderConfig struct {
	Dir string // it is made whenever it is missing
	// Limit is the most bytes that the folder's recordings take; 0 for 10 GB.
	// The oldest are deleted to keep to it, and when the disk is full. A file that has
	// been given another name neither counts nor is deleted.
	Limit int64
	// Log gets each file's start and end, and as an error each recording that is lost.
	// It is written behind a bounded queue, so it may block.
	Log zerolog.Logger
}

// Folder holds the recordings of any number of rooms. Its methods are safe for concurrent use.
type Folder struct {
	logQueue  *logqueue.Queue // behind cfg.Log
	cfg       FolderConfig
	disk      disk
	deflaters sync.Pool
	writing   sync.WaitGroup
	visits    visitBudget

	lost    atomic.Int64
	deleted atomic.Int64
	used    atomic.Int64 // bytes as of the last scan, and all that were written since

	// busy is held for each change to the folder, so that the room which one file
	// makes is not taken by another. It guards what follows.
	busy      chan struct{}
	open      map[string]bool // the names of the files that are being written
	unscanned int64           // bytes written since the last scan
	full      fullDisk
}

// FolderStats say what has happened to a folder since it was opened.
type FolderStats struct {
	Lost    int64 // recordings that were cut short, or not written at all
	Deleted int64 // to make room
	Bytes   int64 // that its recordings take
}

// OpenFolder returns a folder that has been found writable. It takes away other users'
// access to the recordings that are there.
func OpenFolder(cfg FolderConfig) (*Folder, error) {
	cfg.Limit = cmp.Or(cfg.Limit, defaultLimit)
	if cfg.Limit < 0 {
		return nil, errors.New("the limit on recordings must not be negative")
	}
	if err := os.MkdirAll(cfg.Dir, folderMode); err != nil {
		return nil, err
	}
	if err := probe(cfg.Dir); err != nil && !isDiskFull(err) { // on a full disk, the first match makes room
		return nil, err
	}
	log, logQueue := logqueue.Wrap(cfg.Log)
	defer logQueue.Flush()
	cfg.Log = log
	f := &Folder{
		cfg:      cfg,
		logQueue: logQueue,
		disk:     disk{create: createLocked, freeBytes: freeBytes},
		busy:     make(chan struct{}, 1),
		open:     map[string]bool{},
	}
	if _, err := f.scan(); err != nil {
		return nil, err
	}
	if err := makePrivate(cfg.Dir); err != nil {
		cfg.Log.Warn().Err(err).Msg("could not make the earlier recordings private")
	}
	return f, nil
}

// Wait returns once the files of all recorders that have been closed are written out.
// Every recorder must have been closed.
func (f *Folder) Wait() {
	f.writing.Wait()
	f.logQueue.Flush()
}

// Stats never waits for the disk.
func (f *Folder) Stats() FolderStats {
	return FolderStats{Lost: f.lost.Load(), Deleted: f.deleted.Load(), Bytes: f.used.Load()}
}

func (f *Folder) lock()   { f.busy <- struct{}{} }
func (f *Folder) unlock() { <-f.busy }

func (f *Folder) path(name string) string { return filepath.Join(f.cfg.Dir, name) }

func (f *Folder) reportLoss(log *zerolog.Logger, err error) {
	f.lost.Add(1)
	log.Error().Err(err).Msg("RECORDING LOST: the match goes on unrecorded, and another file is tried in a minute")
}

// capacity returns how many bytes of recordings the limit and the disk allow.
func (f *Folder) capacity() int64 {
	free, known := f.disk.freeBytes(f.cfg.Dir)
	if !known {
		return f.cfg.Limit
	}
	return min(f.cfg.Limit, f.used.Load()+free)
}

// scan counts the folder's bytes afresh, since others may have added or taken files.
// It returns the recordings, oldest first.
func (f *Folder) scan() ([]fs.FileInfo, error) {
	entries, err := os.ReadDir(f.cfg.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var files []fs.FileInfo
	for _, entry := range entries {
		if !entry.Type().IsRegular() || !hasChecksum(entry.Name()) {
			continue
		}
		if info, err := entry.Info(); err == nil { // or else it has just been deleted
			files = append(files, info)
		}
	}
	slices.SortStableFunc(files, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	f.used.Store(totalSize(files))
	f.unscanned = 0
	return files, nil
}

func totalSize(files []fs.FileInfo) (bytes int64) {
	for _, file := range files {
		bytes += file.Size()
	}
	return bytes
}

func probe(dir string) error {
	file, err := os.CreateTemp(dir, ".probe")
	if err != nil {
		return err
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

// makePrivate closes the recordings in dir to other users. It closes dir too, unless
// that has other uses.
func makePrivate(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	onlyRecordings := len(entries) > 0
	for _, entry := range entries {
		if !entry.Type().IsRegular() || filepath.Ext(entry.Name()) != extension {
			onlyRecordings = false
		} else if hasChecksum(entry.Name()) {
			err = cmp.Or(err, closeToOthers(filepath.Join(dir, entry.Name())))
		}
	}
	if err != nil || !onlyRecordings {
		return err
	}
	return closeToOthers(dir)
}

// closeToOthers spares a folder that is set up to be shared, as /tmp or a group's volume is.
func closeToOthers(path string) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) { // another server has just deleted it
		return nil
	}
	if err != nil {
		return err
	}
	const others = 0o077
	if info.Mode()&others == 0 || info.Mode()&(fs.ModeSticky|fs.ModeSetgid) != 0 {
		return nil
	}
	return os.Chmod(path, info.Mode()&^others)
}
