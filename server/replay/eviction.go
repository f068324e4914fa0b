package replay

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"
)

const (
	// Solo recordings displace matches only until they take 1/soloShare of the folder.
	soloShare = 10
	// The folder is scanned after each 1/scanShare of its limit, to see what other servers wrote.
	scanShare = 64

	// On a full disk, the folder leaves 1/headroomShare of its size free, up to maxHeadroom.
	headroomShare = 16
	maxHeadroom   = 16 << 20

	// visitBytesPerMinute bounds how fast visits write copies of their levels.
	visitBytesPerMinute = 1_000_000

	// maxFutileDeletions is how often in a row deleting may gain no room on a full disk.
	// Once proves little: a file that somebody is reading keeps its blocks.
	maxFutileDeletions = 2
	// freeingTime is allowed to file systems that free blocks in the background.
	freeingTime = time.Second
	// firstPause is how long nothing is deleted for a disk that something else is
	// filling. It doubles each time, until there has been no pause for pauseMemory.
	firstPause  = 10 * time.Minute
	pauseMemory = 24 * time.Hour
)

var (
	errNoRoom        = errors.New("deleting recordings would not make enough room")
	errOutranked     = errors.New("the rest of the folder is kept for matches")
	errFilledByOther = errors.New("something else is filling the disk, so no more recordings are deleted for now")
)

// keepToLimit makes room under the limit for more bytes of a file.
func (f *Folder) keepToLimit(file *openFile, bytes int64) error {
	if f.used.Load()+bytes <= f.cfg.Limit && f.unscanned < f.cfg.Limit/scanShare {
		return nil
	}
	files, err := f.scan()
	if err != nil {
		return err
	}
	if err := f.evict(files, file, f.used.Load()+bytes-f.cfg.Limit, "to keep to the limit"); err != nil {
		return fmt.Errorf("the folder has reached its limit of %d bytes: %w", f.cfg.Limit, err)
	}
	return nil
}

// keepHeadroom deletes recordings so that more bytes of a file leave some of the disk free.
// The server's state may be on that disk too, and a ticket that cannot be saved is refused.
func (f *Folder) keepHeadroom(file *openFile, bytes int64) {
	free, known := f.disk.freeBytes(f.cfg.Dir)
	if !known || free < bytes { // retryWhileFull then sees whether deleting gains anything
		return
	}
	headroom := min(f.used.Load()/headroomShare, maxHeadroom)
	if missing := bytes + headroom - free; missing > 0 {
		_ = f.freeDisk(file, missing) // the bytes fit all the same
	}
}

// retryWhileFull calls attempt until the disk has room for it, and deletes recordings
// to that end. attempt returns how many bytes it has yet to write.
func (f *Folder) retryWhileFull(file *openFile, attempt func() (missing int64, err error)) error {
	missing, err := attempt()
	for futile := 0; isDiskFull(err); {
		if futile == maxFutileDeletions {
			f.full.pause(time.Now())
		}
		if why := f.freeDisk(file, missing); why != nil {
			return fmt.Errorf("%w: %w", err, why)
		}
		before := missing
		missing, err = attempt()
		if isDiskFull(err) && missing == before {
			time.Sleep(freeingTime)
			missing, err = attempt()
		}
		if missing == before {
			futile++
		} else {
			futile = 0
		}
	}
	return err
}

func (f *Folder) freeDisk(file *openFile, bytes int64) error {
	files, err := f.scan()
	if err != nil {
		return err
	}
	before := f.used.Load()
	if !f.full.mayDelete(time.Now(), before) {
		return errFilledByOther
	}
	err = f.evict(files, file, bytes, "because the disk is full")
	f.full.lostToOthers += before - f.used.Load()
	return err
}

// evict deletes at least so many bytes of files for the sake of an open one. It deletes
// none if that cannot be done.
func (f *Folder) evict(files []fs.FileInfo, forFile *openFile, bytes int64, reason string) error {
	var refused error
	for bytes > 0 {
		evicted, err := f.chooseEvictions(files, forFile, bytes)
		if err != nil {
			return errors.Join(err, refused)
		}
		for _, file := range evicted {
			path := f.path(file.Name())
			err := os.Remove(path)
			switch {
			case err == nil:
				f.deleted.Add(1)
				f.cfg.Log.Info().Str("file", path).Msg("deleted the oldest recording, " + reason)
			case !errors.Is(err, fs.ErrNotExist):
				refused = err // as for another user's file, so the next oldest is tried
				continue
			}
			f.used.Add(-file.Size())
			bytes -= file.Size()
		}
		files = slices.DeleteFunc(files, func(file fs.FileInfo) bool { return slices.Contains(evicted, file) })
	}
	return nil
}

// chooseEvictions picks from files, which are oldest first: visits, then solo recordings
// beyond their share, and then any. A visit displaces only visits.
func (f *Folder) chooseEvictions(files []fs.FileInfo, forFile *openFile, bytes int64) ([]fs.FileInfo, error) {
	var otherSoloBytes int64
	for _, file := range files {
		if gradeOf(file.Name()) == soloGrade && file.Name() != forFile.name {
			otherSoloBytes += file.Size()
		}
	}
	allowed := f.used.Load() / soloShare
	if forFile.grade == soloGrade { // which counts too, though one always has its place
		allowed = max(allowed-forFile.size-bytes, 0)
	}

	var evicted []fs.FileInfo
	chosen := map[string]bool{}
	choose := func(eligible func(grade) bool) {
		for _, file := range files {
			if bytes <= 0 {
				return
			}
			name := file.Name()
			if chosen[name] || f.open[name] || !eligible(gradeOf(name)) || inUse(f.path(name)) {
				continue
			}
			chosen[name] = true
			evicted = append(evicted, file)
			bytes -= file.Size()
			if gradeOf(name) == soloGrade {
				otherSoloBytes -= file.Size()
			}
		}
	}

	choose(func(g grade) bool { return g == visitGrade })
	if forFile.grade != visitGrade {
		choose(func(g grade) bool { return g == soloGrade && otherSoloBytes > allowed })
	}
	outranked := forFile.grade == visitGrade || forFile.grade == soloGrade && otherSoloBytes > allowed
	if !outranked {
		choose(func(grade) bool { return true })
	}
	switch {
	case bytes <= 0:
		return evicted, nil
	case outranked:
		return nil, errOutranked
	}
	return nil, errNoRoom
}

// fullDisk tells a disk that is merely small from one that something else is filling.
// On a small disk, new recordings take all the room of the deleted ones.
type fullDisk struct {
	// lostToOthers is how many bytes were deleted for the disk's sake and have not been
	// written again. When the disk is full, something else has them.
	lostToOthers int64
	pausedUntil  time.Time
	lastPause    time.Duration
}

func (d *fullDisk) wrote(bytes int64) { d.lostToOthers = max(d.lostToOthers-bytes, 0) }

// mayDelete starts a pause once the folder has lost half of its size to others.
func (d *fullDisk) mayDelete(now time.Time, folderBytes int64) bool {
	if d.lostToOthers > folderBytes {
		d.pause(now)
	}
	return !now.Before(d.pausedUntil)
}

func (d *fullDisk) pause(now time.Time) {
	if now.Sub(d.pausedUntil) > pauseMemory {
		d.lastPause = firstPause
	} else {
		d.lastPause *= 2
	}
	d.pausedUntil = now.Add(d.lastPause)
	d.lostToOthers = 0
}

// visitBudget spaces out the visits that get a file, in all of a folder's rooms.
type visitBudget struct {
	mu     sync.Mutex
	paidAt time.Time // when the levels that were written so far are paid for
}

// allow reports whether a visit may be written, and if so charges for its level. The
// budget may be overdrawn by one level, so that one of any size gets its turn.
func (b *visitBudget) allow(now time.Time, levelBytes func() int) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.paidAt.Sub(now) > time.Minute {
		return false
	}
	if b.paidAt.Before(now) {
		b.paidAt = now
	}
	b.paidAt = b.paidAt.Add(time.Duration(levelBytes()) * (time.Minute / visitBytesPerMinute))
	return true
}
