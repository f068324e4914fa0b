package host

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	"github.com/hindsight/hindsight/server/internal/observe"
	"github.com/hindsight/hindsight/server/room"
)

// This file gives a new version of a game to the rooms that play it, and notes the failures that it may mend.

// Replacement is a new game for some rooms.
type Replacement struct {
	registry *Registry
	hosts    []*Host
}

// PrepareReplacement gives a game to each room that plays the last, even a permanent one that
// has crashed and is yet to open again. It does not wait for any. A room keeps a judge of its own.
func (r *Registry) PrepareReplacement(last *room.Config, game room.Config) Replacement {
	r.reopening.Lock()
	defer r.reopening.Unlock()
	r.mu.Lock()
	defer r.mu.Unlock()
	replacement := Replacement{registry: r}
	for _, h := range slices.AppendSeq(slices.Collect(maps.Values(r.hosts)), maps.Values(r.crashed)) {
		played := h.latestConfig()
		if played.Game.Name != last.Game.Name {
			continue
		}
		next := game
		if game.Judge == last.Judge {
			next.Judge = played.Judge
		}
		h.next.Store(&next)
		replacement.hosts = append(replacement.hosts, h)
		select {
		case h.reloaded <- struct{}{}:
		default:
		}
	}
	return replacement
}

// Apply returns once each room that is not stuck plays the game, and says how many do.
func (p Replacement) Apply() int {
	var replaced atomic.Int32
	replace := func(h *Host) {
		if h.playNext() {
			replaced.Add(1)
		}
	}
	hasStarted := p.registry.beforeStart(p.hosts, replace)
	if hasStarted {
		callEach(context.Background(), p.hosts, replace)
	}
	return int(replaced.Load())
}

// beforeStart calls f for each room, unless those have goroutines of their own by now.
func (r *Registry) beforeStart(hosts []*Host, f func(*Host)) (hasStarted bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.serving != nil {
		return true
	}
	for _, h := range hosts {
		f(h)
	}
	return false
}

// latestConfig returns the game that the room has been given last, whether or not it plays that yet.
func (h *Host) latestConfig() *room.Config {
	if next := h.next.Load(); next != nil {
		return next
	}
	return h.Config()
}

// playNext changes to the game that a reload has left for the room, if there is one. That stays
// until the change is over, so that a room which crashes in it opens again on that game.
func (h *Host) playNext() bool {
	next := h.next.Load()
	if next == nil {
		return false
	}
	select {
	case <-h.reloaded:
	default:
	}
	h.cfg.Problems.ForgetOfRooms(func(p observe.Problem) bool { return p.Room == h.Name() })
	err := h.room.Replace(*next)
	h.next.CompareAndSwap(next, nil)
	if err != nil {
		h.log.Error().Err(err).Msg("the room plays on without the reload")
		h.noteProblem(fmt.Errorf("the room plays on without the reload: %w", err))
	}
	return err == nil
}

func (h *Host) noteProblem(err error) {
	h.cfg.Problems.AddOfRoom(h.Config().Game.Name, h.Name(), err.Error())
}
