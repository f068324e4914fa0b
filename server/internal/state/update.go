package state

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"
)

// ErrFull is why a table at its limit takes no new key.
var ErrFull = errors.New("the table is full")

// Tx is a table during an update.
type Tx[V any] struct {
	table   *Table[V]
	changes map[string]record[V]
	size    int // of the table, with the changes
}

// Has reports whether a key has a value that has not expired.
func (tx *Tx[V]) Has(key string) bool {
	r, found := tx.find(key)
	return found && r.live(time.Now())
}

// Put sets the value of a key. With a zero expiry it lasts until it is deleted.
func (tx *Tx[V]) Put(key string, value V, expiry time.Time) error {
	if _, found := tx.find(key); !found {
		if tx.size >= tx.table.limit {
			return ErrFull
		}
		tx.size++
	}
	tx.changes[key] = record[V]{Key: key, Value: value, Expiry: expiry.UTC()}
	return nil
}

// Delete removes a key, if it is there.
func (tx *Tx[V]) Delete(key string) {
	if _, found := tx.find(key); found {
		tx.size--
		tx.changes[key] = record[V]{Key: key, Deleted: true}
	}
}

func (tx *Tx[V]) records() []record[V] { return slices.Collect(maps.Values(tx.changes)) }

func (tx *Tx[V]) find(key string) (record[V], bool) {
	if r, changed := tx.changes[key]; changed {
		return r, !r.Deleted
	}
	r, found := tx.table.entries[key]
	return r, found
}

// queue holds the updates that wait for the disk. They are committed together, so that
// a thousand players who join at once do not wait for a thousand flushes.
type queue[V any] struct {
	mu       sync.Mutex
	waiting  []*update[V]
	draining bool
}

type update[V any] struct {
	edit   func(*Tx[V]) error
	result chan error
}

// Update calls edit with the table as all processes have left it, and returns once its changes are
// on the disk. It returns the disk's error, or else that of edit, whose changes are saved either way.
// It makes the file if that is missing. If ctx ends first, an edit that has begun may still be saved.
func (t *Table[V]) Update(ctx context.Context, edit func(*Tx[V]) error) error {
	if t.journal.path == "" {
		return t.commitInMemory(edit)
	}
	u := &update[V]{edit: edit, result: make(chan error, 1)}
	mustStart := t.queue.add(u)
	if mustStart {
		go t.drain()
	}
	select {
	case err := <-u.result:
		return err
	case <-ctx.Done():
		t.queue.remove(u)
		return fmt.Errorf("%s was not written in time: %w", t.journal.path, ctx.Err())
	}
}

func (t *Table[V]) drain() {
	for batch := t.queue.take(); len(batch) > 0; batch = t.queue.take() {
		results := make([]error, len(batch))
		err := t.commit(func(tx *Tx[V]) {
			for i, u := range batch {
				results[i] = u.edit(tx)
			}
		})
		for i, u := range batch {
			if err != nil {
				results[i] = err
			}
			u.result <- results[i]
		}
	}
}

// add reports whether the caller must start to drain the queue.
func (q *queue[V]) add(u *update[V]) (start bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = append(q.waiting, u)
	start = !q.draining
	q.draining = true
	return start
}

func (q *queue[V]) remove(u *update[V]) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = slices.DeleteFunc(q.waiting, func(other *update[V]) bool { return other == u })
}

// take empties the queue. If it was empty already, the caller must stop draining it.
func (q *queue[V]) take() []*update[V] {
	q.mu.Lock()
	defer q.mu.Unlock()
	batch := q.waiting
	q.waiting = nil
	q.draining = len(batch) > 0
	return batch
}
