package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// Why [Server.OpenRoom] may fail although its options are sound.
var (
	ErrRoomExists = errors.New("a room of that name is open")
	// ErrUnavailable means that the server has its limit of rooms, or is overloaded,
	// draining or stopped.
	ErrUnavailable = errors.New("the server opens no more rooms now")
)

// RoomOptions describe a room to open.
type RoomOptions struct {
	Name  string         `json:"name"`  // if empty, one is drawn, and the public list leaves the room out
	Game  string         `json:"game"`  // the name of one of the server's; if empty, its first
	Judge *message.Judge `json:"judge"` // in place of the game's
}

// OpenRoom opens a room, and returns its name. It closes by itself when it has had no
// player for Limits.RoomIdle.
func (s *Server) OpenRoom(opts RoomOptions) (name string, err error) {
	i := slices.IndexFunc(s.games, func(c room.Config) bool { return opts.Game == "" || c.Game.Name == opts.Game })
	if i < 0 {
		var names []string
		for _, c := range s.games {
			names = append(names, c.Game.Name)
		}
		return "", fmt.Errorf("the server has no game %.64q: it has %q", opts.Game, slices.Compact(names))
	}
	switch {
	case s.draining.Load():
		return "", fmt.Errorf("%w: it is draining", ErrUnavailable)
	case s.lateTicks.overloaded():
		return "", fmt.Errorf("%w: it is overloaded", ErrUnavailable)
	}
	cfg := s.games[i]
	cfg.Judge = *cmp.Or(opts.Judge, &cfg.Judge)
	cfg.Secret = weapons.Secret{}
	name = cmp.Or(opts.Name, strings.ToLower(rand.Text()[:12]))
	if err := s.openRecovering(name, cfg, roomKind{unlisted: opts.Name == ""}); err != nil {
		return "", err
	}
	s.log.Info().Str("room", name).Str("game", cfg.Game.Name).Msg("room opened")
	return name, nil
}

// CloseRoom says goodbye to everyone in a room that [Server.OpenRoom] opened, and
// returns once it is gone. A room that has not closed after 2 s is abandoned. One of
// Config.Rooms can be closed only while it is stuck, and then opens afresh.
func (s *Server) CloseRoom(name string) error {
	h, err := s.rooms.find(name)
	if err != nil {
		return err
	}
	if h.permanent && !h.stuck() {
		return conflictError{fmt.Errorf("the room %q lasts as long as the server", name)}
	}
	h.askToClose()
	<-h.ended
	return nil
}

// openRecovering opens a room on a server that others may be playing on, so a panic
// in the making of its rules or movers is only an error.
func (s *Server) openRecovering(name string, cfg room.Config, kind roomKind) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			s.log.ReportPanic("the room crashed", name, cause)
			err = fmt.Errorf("room %q crashed as it opened: %v", name, cause)
		}
	}()
	return s.open(name, cfg, kind)
}

// roomKind has the fields of a host that depend on how its room was opened.
type roomKind struct{ permanent, unlisted bool }

func (s *Server) open(name string, cfg room.Config, kind roomKind) error {
	if !regexp.MustCompile(`^[\w-]{1,64}$`).MatchString(name) {
		return fmt.Errorf("room %.80q: a name is 1 to 64 letters, digits, '-' and '_'", name)
	}
	h, err := s.newHost(name, cfg)
	if err != nil {
		return fmt.Errorf("room %q: %w", name, err)
	}
	h.permanent = kind.permanent
	h.unlisted = kind.unlisted
	return s.rooms.add(h, s.limits.Rooms)
}

// registry is the rooms that are open. Its methods are safe for concurrent use.
type registry struct {
	mu      sync.Mutex
	hosts   map[string]*host
	opened  int             // those of them that are not lasting
	serving context.Context // nil until the server runs
	sealed  bool            // no more are added
	running sync.WaitGroup
}

func (r *registry) add(h *host, most int) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.hosts[h.name] != nil:
		return fmt.Errorf("%w: %q", ErrRoomExists, h.name)
	case r.sealed:
		return fmt.Errorf("%w: it is stopping", ErrUnavailable)
	case h.permanent:
	case r.opened == most:
		return fmt.Errorf("%w: it has its limit of %d", ErrUnavailable, most)
	default:
		r.opened++
	}
	r.hosts[h.name] = h
	if r.serving != nil {
		r.running.Go(func() { h.run(r.serving) })
	}
	return nil
}

func (r *registry) remove(h *host) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.hosts, h.name)
	if !h.permanent {
		r.opened--
	}
}

// start runs the rooms, and those that are added later, until ctx ends.
func (r *registry) start(ctx context.Context) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.serving = ctx
	for _, h := range r.hosts {
		r.running.Go(func() { h.run(ctx) })
	}
}

// wait takes no more rooms, and returns once all have closed.
func (r *registry) wait() {
	r.mu.Lock()
	r.sealed = true
	r.mu.Unlock()
	r.running.Wait()
}

func (r *registry) find(name string) (*host, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if h := r.hosts[name]; h != nil {
		return h, nil
	}
	return nil, missingError{fmt.Errorf("no room is named %.64q, or it has closed", name)}
}

// list returns the rooms in the order of their names.
func (r *registry) list() []*host {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.SortedFunc(maps.Values(r.hosts), func(a, b *host) int { return cmp.Compare(a.name, b.name) })
}
