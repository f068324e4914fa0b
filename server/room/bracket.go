package room

import (
	"sync"

	"github.com/hindsight/hindsight/server/refusal"
)

// WatchUnder calls watch. The hooks that it adds with [Room.Watch] will run with lock held,
// which lets another goroutine take over what they use if the rules never return.
func (r *Room) WatchUnder(lock sync.Locker, watch func()) {
	r.watchLock = lock
	watch()
	r.watchLock = nil
}

// guarded returns hooks that count toward MaxCallDepth, and hold the lock of WatchUnder.
func (r *Room) guarded(hooks Hooks) Hooks {
	if lock := r.watchLock; lock != nil {
		hooks = bracket{enter: func(string) { lock.Lock() }, leave: lock.Unlock}.around(hooks)
	}
	return bracket{enter: r.depth.enter, leave: r.depth.leave}.around(hooks)
}

// bracket is what runs before and after a hook, even one that panics.
type bracket struct {
	enter func(hook string)
	leave func()
}

// around brackets each hook that is set.
func (b bracket) around(h Hooks) Hooks {
	h.Joined = bracketed(b, "Hooks.Joined", h.Joined)
	h.Resumed = bracketed(b, "Hooks.Resumed", h.Resumed)
	h.Left = bracketed(b, "Hooks.Left", h.Left)
	h.Killed = bracketed(b, "Hooks.Killed", h.Killed)
	h.Healed = bracketed(b, "Hooks.Healed", h.Healed)
	h.MatchEnded = bracketed(b, "Hooks.MatchEnded", h.MatchEnded)
	h.Failed = bracketed(b, "Hooks.Failed", h.Failed)
	h.Logged = bracketed(b, "Hooks.Logged", h.Logged)
	h.Judged = bracketed(b, "Hooks.Judged", h.Judged)
	h.Published = bracketed(b, "Hooks.Published", h.Published)
	h.Announced = bracketed(b, "Hooks.Announced", h.Announced)
	h.Entered = bracketed(b, "Hooks.Entered", h.Entered)
	if refused := h.Refused; refused != nil {
		h.Refused = func(c *Conn, why refusal.Reason) {
			b.enter("Hooks.Refused")
			defer b.leave()
			refused(c, why)
		}
	}
	h.MatchBegan = b.plain("Hooks.MatchBegan", h.MatchBegan)
	h.Replaced = b.plain("Hooks.Replaced", h.Replaced)
	return h
}

// plain is bracketed for a hook that takes nothing.
func (b bracket) plain(name string, hook func()) func() {
	if hook == nil {
		return nil
	}
	return func() {
		b.enter(name)
		defer b.leave()
		hook()
	}
}

func bracketed[T any](b bracket, name string, hook func(T)) func(T) {
	if hook == nil {
		return nil
	}
	return func(v T) {
		b.enter(name)
		defer b.leave()
		hook(v)
	}
}
