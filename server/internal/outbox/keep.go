package outbox

import (
	"context"
	"io/fs"
	"maps"
	"slices"
	"time"

	"github.com/hindsight/hindsight/server/result"
)

// scanInterval is how often the folder is read, and a save that has failed is tried again.
const scanInterval = 5 * time.Second

// keep saves each new result, and keeps the entries in step with the folder, until ctx ends.
func (o *Outbox) keep(ctx context.Context) {
	ticker := time.NewTicker(scanInterval)
	defer ticker.Stop()
	o.scan()
	for {
		o.mu.Lock()
		changed := o.changed
		o.mu.Unlock()
		o.saveAll(false)
		select {
		case <-ctx.Done():
			return
		case <-changed:
		case <-ticker.C:
			o.saveAll(true)
			o.scan()
		}
	}
}

// saveAll saves the results that are new, and with again also those that could not be saved before.
func (o *Outbox) saveAll(again bool) {
	var unsaved []*entry
	o.mu.Lock()
	for _, e := range o.entries {
		if e.fresh || again && e.body != nil && !e.busy {
			e.busy = true
			unsaved = append(unsaved, e)
		}
	}
	o.mu.Unlock()
	for _, e := range unsaved {
		o.save(e)
	}
}

func (o *Outbox) save(e *entry) {
	var err error
	if o.folder != nil {
		err = o.folder.write(e.id, e.body)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if err != nil && e.fresh {
		o.log.Error().Err(err).Str("result", e.id).Msg("a result cannot be saved, so a restart before it is posted would lose it")
	}
	if err == nil && o.folder != nil {
		e.body = nil
	}
	e.fresh = false
	e.busy = false
	o.notify()
}

// scan takes in the results that others have saved, and forgets those that others have posted.
func (o *Outbox) scan() {
	if o.folder == nil {
		return
	}
	files, err := o.folder.list()
	if err != nil {
		return // the next save says what is wrong
	}
	abandoned := map[string]bool{}
	for _, id := range o.unknown(files) {
		abandoned[id] = o.folder.outcome(id) == result.Abandoned
	}

	o.mu.Lock()
	for id, e := range o.entries {
		if _, found := files[id]; !found && e.body == nil && !e.busy {
			delete(o.entries, id)
		}
	}
	var unwanted []string
	for id, file := range files {
		if e := o.entries[id]; e == nil {
			o.entries[id] = &entry{id: id, created: file.ModTime(), size: file.Size(), abandoned: abandoned[id]}
		} else if e.settled {
			unwanted = append(unwanted, id)
		}
	}
	unwanted = append(unwanted, o.dropOldest()...)
	o.notify()
	o.mu.Unlock()
	for _, id := range unwanted {
		_ = o.folder.remove(id) // or else the next scan finds it again
	}
}

// unknown returns the ids of the files that have no entry.
func (o *Outbox) unknown(files map[string]fs.FileInfo) (ids []string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for id := range files {
		if o.entries[id] == nil {
			ids = append(ids, id)
		}
	}
	return ids
}

// dropOldest keeps the entries within their bounds, and returns the ids that it has dropped. Abandoned
// matches go first, so that a stranger's visits cannot push out those that were played. It needs the lock.
func (o *Outbox) dropOldest() (dropped []string) {
	var size int64
	for _, e := range o.entries {
		size += e.size
	}
	within := func() bool { return len(o.entries) <= maxPending && size <= maxPendingBytes }
	if within() {
		return nil
	}
	var abandoned, others []string
	for _, id := range slices.Sorted(maps.Keys(o.entries)) {
		if o.entries[id].abandoned {
			abandoned = append(abandoned, id)
		} else {
			others = append(others, id)
		}
	}
	for _, id := range slices.Concat(abandoned, others) {
		if e := o.entries[id]; !within() && !e.busy && !e.settled {
			size -= e.size
			dropped = append(dropped, id)
			o.lose(id, "too many are waiting for the backend")
		}
	}
	return dropped
}
