package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"sync"
	"time"
)

// reopenAfter is how long after its end a permanent room is back, which also paces its log.
const reopenAfter = 5 * time.Second

// These are the errors of the same names in package server.
var (
	ErrRoomExists  = errors.New("a room of that name is open")
	ErrUnavailable = errors.New("the server opens no more rooms now")
)

// NoRoomError says that a room was never opened, or has closed.
type NoRoomError struct{ error }

// Registry has the rooms that are open. Its methods are safe for concurrent use.
type Registry struct {
	cfg       Config
	lateTicks lateTicks
	running   sync.WaitGroup
	reopening sync.Mutex // keeps a reload from missing a room that is opening again; it is taken before mu

	mu        sync.Mutex
	hosts     map[string]*Host
	crashed   map[string]*Host // the permanent ones that are yet to open again
	temporary int              // how many of them are not permanent
	serving   context.Context  // nil until Start
	stopping  bool             // no more are added
}

// NewRegistry returns one without rooms. No room runs until Start.
func NewRegistry(cfg Config) *Registry {
	return &Registry{cfg: cfg, hosts: map[string]*Host{}, crashed: map[string]*Host{}}
}

// Open makes a room. A panic in the making of its rules or movers reaches the caller.
func (r *Registry) Open(options Options) error {
	if !regexp.MustCompile(`^[\w-]{1,64}$`).MatchString(options.Name) {
		return fmt.Errorf("room %.80q: a name is 1 to 64 letters, digits, '-' and '_'", options.Name)
	}
	h, err := newHost(&r.cfg, options, &r.lateTicks, r.remove)
	if err != nil {
		return fmt.Errorf("room %q: %w", options.Name, err)
	}
	return r.add(h)
}

// OpenRecovering is Open for a server that others may be playing on, so a panic is only an error.
func (r *Registry) OpenRecovering(options Options) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			r.cfg.Log.ReportPanic("the room crashed", options.Name, cause)
			err = fmt.Errorf("room %q crashed as it opened: %v", options.Name, cause)
		}
	}()
	return r.Open(options)
}

// Start runs the rooms, and those that are opened later, until ctx ends.
func (r *Registry) Start(ctx context.Context) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.serving = ctx
	for _, h := range r.hosts {
		r.running.Go(func() { r.run(ctx, h) })
	}
}

// Wait refuses further rooms, and returns once all have closed.
func (r *Registry) Wait() {
	r.mu.Lock()
	r.stopping = true
	r.mu.Unlock()
	r.running.Wait()
}

// Find returns the room that has a name, or a [NoRoomError].
func (r *Registry) Find(name string) (*Host, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if h := r.hosts[name]; h != nil {
		return h, nil
	}
	return nil, NoRoomError{fmt.Errorf("no room is named %.64q, or it has closed", name)}
}

// List returns the rooms in the order of their names.
func (r *Registry) List() []*Host {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.SortedFunc(maps.Values(r.hosts), func(a, b *Host) int { return cmp.Compare(a.Name(), b.Name()) })
}

// Healthy reports whether no room is stuck.
func (r *Registry) Healthy() bool { return !slices.ContainsFunc(r.List(), (*Host).Stuck) }

// Overloaded reports whether most of the latest ticks, of all rooms together, started late.
func (r *Registry) Overloaded() bool { return r.lateTicks.overloaded() }

// Draining reports whether [Config.Drain] is closed.
func (r *Registry) Draining() bool { return r.cfg.draining() }

// KickBanned kicks from every room whomever a ban covers, and waits for that.
func (r *Registry) KickBanned(ctx context.Context) {
	// In an empty room, whoever is seated from now on is checked then.
	occupied := slices.DeleteFunc(r.List(), func(h *Host) bool { return h.players.Load() == 0 })
	callEach(ctx, occupied, (*Host).kickBanned)
}

// CloseDrained makes each room without remote players close, once [Config.Drain] is closed.
// A room that sleeps would not notice that by itself.
func (r *Registry) CloseDrained(ctx context.Context) { callEach(ctx, r.List(), (*Host).closeIfDrained) }

// callEach calls f on the goroutine of each room, and waits for all. A room that has
// closed is left out, and one that is stuck holds up no other.
func callEach(ctx context.Context, hosts []*Host, f func(*Host)) {
	var calls sync.WaitGroup
	for _, h := range hosts {
		calls.Go(func() { _ = h.call(ctx, func() { f(h) }) })
	}
	calls.Wait()
}

func (r *Registry) add(h *Host) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.hosts[h.Name()] != nil:
		return fmt.Errorf("%w: %q", ErrRoomExists, h.Name())
	case r.stopping:
		return fmt.Errorf("%w: it is stopping", ErrUnavailable)
	case h.Permanent():
	case r.temporary == r.cfg.MaxRooms:
		return fmt.Errorf("%w: it has its limit of %d", ErrUnavailable, r.cfg.MaxRooms)
	default:
		r.temporary++
	}
	r.hosts[h.Name()] = h
	delete(r.crashed, h.Name())
	if r.serving != nil {
		r.running.Go(func() { r.run(r.serving, h) })
	}
	return nil
}

func (r *Registry) remove(h *Host) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.hosts, h.Name())
	if h.Permanent() {
		r.crashed[h.Name()] = h
	} else {
		r.temporary--
	}
}

// run runs a room to its end. A permanent one that has ended early is opened afresh, and at once after a reload.
func (r *Registry) run(ctx context.Context, h *Host) {
	h.run(ctx)
	h.endBots()
	if !h.Permanent() {
		return
	}
	due := time.After(reopenAfter)
	for {
		select {
		case <-due:
		case <-h.reloaded:
		case <-r.cfg.Drain:
			return
		case <-ctx.Done():
			return
		}
		if ctx.Err() != nil || r.Draining() || r.reopen(h) {
			return
		}
	}
}

func (r *Registry) reopen(h *Host) bool {
	r.reopening.Lock()
	defer r.reopening.Unlock()
	err := r.OpenRecovering(h.reopening())
	if err != nil {
		h.log.Error().Err(err).Msg("the room could not be opened again")
		h.noteProblem(err)
	}
	return err == nil
}
