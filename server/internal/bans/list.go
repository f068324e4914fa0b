package bans

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/hindsight/hindsight/server/internal/state"
)

// maxBans is how many a list holds.
const maxBans = 10_000

var (
	// ErrFull is why a list takes no new ban.
	ErrFull = fmt.Errorf("the server already holds %d bans", maxBans)
	// ErrNotSaved is server.ErrNotSaved.
	ErrNotSaved = errors.New("it is not saved, so a restart would undo it")
)

// List is the bans that a table has saved, with the changes that it has not saved yet laid over them.
// Its methods are safe for concurrent use.
type List struct {
	mu      sync.Mutex // which is never held while waiting for the disk
	table   *state.Table[Ban]
	unsaved map[string]*banChange
	noDisk  error // why nothing can ever be saved, or nil
}

type banChange struct {
	ban     Ban
	lifted  bool
	refused bool // by a table that was full
}

// NewList returns an empty list that is only in memory.
func NewList() *List {
	return &List{table: state.NewTable[Ban]("", maxBans), unsaved: map[string]*banChange{}}
}

// UseFile loads the bans in a file, and makes it the place where all are saved from now on, even after an error.
func (l *List) UseFile(path string) error {
	table := state.NewTable[Ban](path, maxBans)
	l.moveTo(table, nil)
	return table.Load()
}

// FailSaves is for a server that has no place for the file. Each change then returns the cause.
func (l *List) FailSaves(cause error) { l.moveTo(state.NewTable[Ban]("", maxBans), cause) }

// moveTo replaces the table in memory with another. The bans so far are saved there next.
func (l *List) moveTo(table *state.Table[Ban], noDisk error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for key, ban := range l.table.Values() {
		if l.unsaved[key] == nil {
			l.unsaved[key] = &banChange{ban: ban}
		}
	}
	l.table = table
	l.noDisk = noDisk
}

// Find returns the ban that has a key, if it is in force. It never waits for the disk.
func (l *List) Find(key string) (Ban, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if change := l.unsaved[key]; change != nil {
		return change.ban, !change.lifted && !change.ban.expired(time.Now())
	}
	return l.table.Get(key)
}

// All returns the bans that are in force, in order.
func (l *List) All() []Ban {
	table, unsaved, _ := l.snapshot()
	all := table.Values()
	for key, change := range unsaved {
		all[key] = change.ban
		if change.lifted || change.ban.expired(time.Now()) {
			delete(all, key)
		}
	}
	list := slices.AppendSeq([]Ban{}, maps.Values(all))
	slices.SortFunc(list, func(a, b Ban) int { return cmp.Or(cmp.Compare(a.Player, b.Player), a.Address.Compare(b.Address)) })
	return list
}

func (l *List) snapshot() (table *state.Table[Ban], unsaved map[string]*banChange, noDisk error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.table, maps.Clone(l.unsaved), l.noDisk
}

// Put adds or replaces a ban, and returns when that is saved. It is in force after any error but [ErrFull].
func (l *List) Put(ban Ban) error {
	return l.apply(&banChange{ban: ban, lifted: ban.expired(time.Now())})
}

// Lift removes the ban with the same key, even if that cannot be saved, and returns when it is.
func (l *List) Lift(ban Ban) error { return l.apply(&banChange{ban: ban, lifted: true}) }

// apply takes effect at once, and returns when it is saved. With ErrFull it has no effect.
func (l *List) apply(change *banChange) error {
	key := change.ban.Key()
	l.mu.Lock()
	full := len(l.unsaved) >= maxBans && l.unsaved[key] == nil && !change.lifted
	if !full {
		l.unsaved[key] = change
	}
	l.mu.Unlock()
	if full {
		return ErrFull
	}

	err := l.Save(context.Background())
	l.mu.Lock()
	defer l.mu.Unlock()
	if change.refused {
		return ErrFull
	}
	return err
}

// Save writes the unsaved changes, and makes the table's file if that is missing.
func (l *List) Save(ctx context.Context) error {
	table, _, noDisk := l.snapshot()
	if noDisk != nil {
		return noDisk
	}
	ctx, cancel := context.WithTimeout(ctx, state.Timeout)
	defer cancel()
	var written map[string]*banChange
	refused := map[string]bool{}
	err := table.Update(ctx, func(tx *state.Tx[Ban]) error {
		_, written, _ = l.snapshot() // only now, so that an older change is never written over a newer one
		for key, change := range written {
			if change.lifted {
				tx.Delete(key)
			} else {
				err := tx.Put(key, change.ban, change.ban.Until)
				refused[key] = err != nil
			}
		}
		return nil
	})
	if err != nil {
		return err
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	for key, change := range written {
		if l.unsaved[key] == change && l.table == table {
			change.refused = refused[key]
			delete(l.unsaved, key)
		}
	}
	return nil
}

// Refresh reads what other servers have saved.
func (l *List) Refresh(ctx context.Context) error {
	table, _, _ := l.snapshot()
	ctx, cancel := context.WithTimeout(ctx, state.Timeout)
	defer cancel()
	return table.Refresh(ctx)
}

// Sync reads what other servers have saved, and saves what is unsaved or has been deleted from the disk.
func (l *List) Sync(ctx context.Context) error {
	err := l.Refresh(ctx)
	table, unsaved, _ := l.snapshot()
	missing := errors.Is(err, fs.ErrNotExist)
	switch {
	case len(unsaved) > 0 || missing && len(table.Values()) > 0:
		return l.Save(ctx)
	case errors.Is(err, state.ErrUnreadable):
		return err
	}
	return nil // a folder that cannot be reached is reported when there is something to save
}

// Version returns a number that grows when the saved bans change.
func (l *List) Version() uint64 {
	table, _, _ := l.snapshot()
	return table.Version()
}
