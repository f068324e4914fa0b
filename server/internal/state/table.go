package state

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"sync"
	"time"
)

// Timeout is how long a ban or a join should wait for a table's file.
const Timeout = 3 * time.Second

// Table is a map whose entries can expire, kept in a file. Its methods are safe for concurrent
// use. Get and Values never wait for the disk. It holds no file open, and needs no closing.
type Table[V any] struct {
	limit int // of entries

	mu      sync.RWMutex // which is never held while waiting for the disk
	entries map[string]record[V]
	version uint64 // counts the changes

	queue queue[V]

	// Only the holder of diskLock changes entries, or in a table without a file that of memoryLock.
	diskLock        chan struct{}
	memoryLock      sync.Mutex
	journal         journal[V]
	nextDropExpired time.Time
}

// NewTable returns an empty table of at most limit entries. It touches no file yet.
// With an empty path, the table is only in memory.
func NewTable[V any](path string, limit int) *Table[V] {
	return &Table[V]{
		limit:    limit,
		entries:  map[string]record[V]{},
		diskLock: make(chan struct{}, 1),
		journal:  journal[V]{path: path, write: writeDurably},
	}
}

// Get returns the value of a key, as of the last Refresh or Update.
func (t *Table[V]) Get(key string) (V, bool) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	r, found := t.entries[key]
	return r.Value, found && r.live(time.Now())
}

// Values returns a copy of the table.
func (t *Table[V]) Values() map[string]V {
	values := map[string]V{}
	for _, r := range t.liveRecords(nil) {
		values[r.Key] = r.Value
	}
	return values
}

// Version returns a number that grows when the table changes.
func (t *Table[V]) Version() uint64 {
	t.mu.RLock()
	defer t.mu.RUnlock()
	return t.version
}

// Load reads the file, or makes it, and checks that it can be written. On a read-only
// disk it returns an error, but the table has the file's entries.
func (t *Table[V]) Load() error {
	if err := t.Refresh(context.Background()); errors.Is(err, ErrUnreadable) {
		return err
	}
	return t.commit(func(*Tx[V]) {})
}

// Refresh reads what other processes have written, and writes nothing. If the file is
// missing, the error is fs.ErrNotExist and the table keeps its entries.
func (t *Table[V]) Refresh(ctx context.Context) error {
	if t.journal.path == "" {
		return nil
	}
	select {
	case t.diskLock <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	result := make(chan error, 1)
	go func() {
		defer func() { <-t.diskLock }()
		result <- t.refresh()
	}()
	select {
	case err := <-result:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (t *Table[V]) refresh() error {
	records, whole, err := t.journal.readNew()
	if err == nil {
		t.apply(records, whole)
	}
	return err
}

func (t *Table[V]) apply(records []record[V], replaceAll bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if replaceAll {
		clear(t.entries)
	}
	if replaceAll || len(records) > 0 {
		t.version++
	}
	now := time.Now()
	for _, r := range records {
		if r.live(now) {
			t.entries[r.Key] = r
		} else {
			delete(t.entries, r.Key)
		}
	}
}

// liveRecords returns what the table would hold after some changes.
func (t *Table[V]) liveRecords(changes map[string]record[V]) []record[V] {
	t.mu.RLock()
	all := maps.Clone(t.entries)
	t.mu.RUnlock()
	maps.Copy(all, changes)
	now := time.Now()
	return slices.DeleteFunc(slices.Collect(maps.Values(all)), func(r record[V]) bool { return !r.live(now) })
}

// dropExpired forgets the entries that have expired: every 10 s, or every second in a full table.
func (t *Table[V]) dropExpired() {
	const interval = 10 * time.Second
	now := time.Now()
	due := t.nextDropExpired
	if len(t.entries) >= t.limit {
		due = due.Add(time.Second - interval)
	}
	if now.Before(due) {
		return
	}
	t.nextDropExpired = now.Add(interval)
	t.mu.Lock()
	defer t.mu.Unlock()
	maps.DeleteFunc(t.entries, func(_ string, r record[V]) bool { return !r.live(now) })
}

// commit runs an edit on the latest entries, with other processes locked out, and saves its changes.
func (t *Table[V]) commit(edit func(*Tx[V])) error {
	t.diskLock <- struct{}{}
	defer func() { <-t.diskLock }()
	unlock, err := t.journal.lock()
	if err != nil {
		return err
	}
	defer unlock()
	err = t.refresh()
	missing := errors.Is(err, fs.ErrNotExist)
	if err != nil && !missing {
		return err
	}
	tx := t.begin()
	edit(tx)
	err = t.save(tx, missing)
	if err != nil {
		return err
	}
	t.apply(tx.records(), false)
	t.journal.keepReserve()
	return nil
}

// save writes a transaction's changes to the file. If that fails, it frees the reserve and tries once more.
func (t *Table[V]) save(tx *Tx[V], fileMissing bool) (err error) {
	// The file is compacted once most of its lines are outdated, which bounds its size.
	const spareLines = 1000
	outgrown := t.journal.read.lines+len(tx.changes) > 2*tx.size+spareLines
	if fileMissing || outgrown || t.journal.read.unfinished {
		err = t.journal.rewrite(t.liveRecords(tx.changes))
	} else {
		err = t.journal.append(tx.records())
	}
	if err == nil {
		return nil
	}
	freedSpace := t.journal.releaseReserve()
	if !freedSpace {
		return err
	}
	return t.journal.rewrite(t.liveRecords(tx.changes))
}

func (t *Table[V]) commitInMemory(edit func(*Tx[V]) error) error {
	t.memoryLock.Lock()
	defer t.memoryLock.Unlock()
	tx := t.begin()
	err := edit(tx)
	t.apply(tx.records(), false)
	return err
}

func (t *Table[V]) begin() *Tx[V] {
	t.dropExpired()
	return &Tx[V]{table: t, changes: map[string]record[V]{}, size: len(t.entries)}
}
