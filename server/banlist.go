package server

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/hindsight/hindsight/server/internal/state"
)

// bans are those that a table has saved, with the changes that it has not saved yet laid over them.
type bans struct {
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

func newBans() *bans {
	return &bans{table: state.NewTable[Ban]("", maxBans), unsaved: map[string]*banChange{}}
}

// moveTo replaces the table in memory with another. The bans so far are saved there next.
func (b *bans) moveTo(table *state.Table[Ban], noDisk error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for key, ban := range b.table.Values() {
		if b.unsaved[key] == nil {
			b.unsaved[key] = &banChange{ban: ban}
		}
	}
	b.table = table
	b.noDisk = noDisk
}

func (b *bans) find(key string) (Ban, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if change := b.unsaved[key]; change != nil {
		return change.ban, !change.lifted && !change.ban.expired(time.Now())
	}
	return b.table.Get(key)
}

func (b *bans) list() []Ban {
	table, unsaved, _ := b.snapshot()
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

func (b *bans) snapshot() (table *state.Table[Ban], unsaved map[string]*banChange, noDisk error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.table, maps.Clone(b.unsaved), b.noDisk
}

// change takes effect at once, and returns when it is saved. With state.ErrFull it has no effect.
func (b *bans) change(change *banChange) error {
	key := change.ban.key()
	b.mu.Lock()
	full := len(b.unsaved) >= maxBans && b.unsaved[key] == nil && !change.lifted
	if !full {
		b.unsaved[key] = change
	}
	b.mu.Unlock()
	if full {
		return state.ErrFull
	}

	err := b.save(context.Background())
	b.mu.Lock()
	defer b.mu.Unlock()
	if change.refused {
		return state.ErrFull
	}
	return err
}

// save writes the unsaved changes, and makes the table's file if that is missing.
func (b *bans) save(ctx context.Context) error {
	table, _, noDisk := b.snapshot()
	if noDisk != nil {
		return noDisk
	}
	ctx, cancel := context.WithTimeout(ctx, diskTimeout)
	defer cancel()
	var written map[string]*banChange
	refused := map[string]bool{}
	err := table.Update(ctx, func(tx *state.Tx[Ban]) error {
		_, written, _ = b.snapshot() // only now, so that an older change is never written over a newer one
		for key, change := range written {
			if change.lifted {
				tx.Delete(key)
			} else {
				refused[key] = tx.Put(key, change.ban, change.ban.Until) != nil
			}
		}
		return nil
	})
	if err != nil {
		return err
	}

	b.mu.Lock()
	defer b.mu.Unlock()
	for key, change := range written {
		if b.unsaved[key] == change && b.table == table {
			change.refused = refused[key]
			delete(b.unsaved, key)
		}
	}
	return nil
}

// refresh reads what other servers have saved.
func (b *bans) refresh(ctx context.Context) error {
	table, _, _ := b.snapshot()
	ctx, cancel := context.WithTimeout(ctx, diskTimeout)
	defer cancel()
	return table.Refresh(ctx)
}
