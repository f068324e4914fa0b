package server

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/hindsight/hindsight/server/internal/watch"
	"github.com/hindsight/hindsight/server/internal/web"
	"github.com/hindsight/hindsight/server/room"
)

// This file reads games again from their files: when those are saved, and at POST /admin/reload.

// WatchPolicy says whether a server reloads a game when one of its files is saved. As text it is "auto", "on" or "off".
type WatchPolicy uint8

const (
	// WatchOnLoopback watches if only loopback can reach the server.
	WatchOnLoopback WatchPolicy = iota
	// WatchAlways watches wherever the server is.
	WatchAlways
	// WatchNever leaves it to POST /admin/reload.
	WatchNever
)

// UnmarshalText takes "auto", "on" or "off".
func (p *WatchPolicy) UnmarshalText(text []byte) error {
	index := slices.Index([]string{"auto", "on", "off"}, string(text))
	if index < 0 {
		return fmt.Errorf("must be auto, on or off, not %.40q", text)
	}
	*p = WatchPolicy(index)
	return nil
}

// GameSource is a game's files, and how to load them. It is for the Config.Sources of one server.
type GameSource struct {
	files *watch.Source[room.Config]

	mu   sync.Mutex
	name string // of the game that the server has from it
}

// LoadSource loads a game in a way that a server can repeat. load passes reading on as game.Options.Reading,
// and calls it before it reads any file of its own.
func LoadSource(load func(reading func(path string)) (room.Config, error)) (*GameSource, room.Config, error) {
	first := true
	files, game, err := watch.Load(func(reading func(string)) (game room.Config, err error) {
		if !first { // by when people may be playing
			defer panicAsError(&err)
		}
		first = false
		return load(reading)
	})
	if err != nil {
		return nil, room.Config{}, err
	}
	return &GameSource{files: files, name: game.Game.Name}, game, nil
}

func panicAsError(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("loading the game panicked: %v", cause)
	}
}

func (g *GameSource) gameName() string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.name
}

func (g *GameSource) rename(name string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.name = name
}

// targetOf returns what takes a source's later loads.
func (s *Server) targetOf(source *GameSource) watch.Target[room.Config] {
	apply := func(game room.Config) error {
		name := source.gameName()
		if last, err := s.findGame(name); err == nil && reflect.ValueOf(game.Hooks).IsZero() {
			game.Hooks = last.Hooks // which the program added after the first load
		}
		if err := s.replaceGame(name, game); err != nil {
			return err
		}
		s.problems.SetOfFiles(name, nil)
		source.rename(game.Game.Name)
		return nil
	}
	report := func(err error) {
		name := source.gameName()
		s.problems.SetOfFiles(name, err)
		if err != nil {
			s.log.Error().Str("game", name).Err(err).Msg("not reloaded, so the game plays on as it was")
		} else {
			s.log.Info().Str("game", name).Msg("the error is mended")
		}
	}
	return watch.Target[room.Config]{Apply: apply, Report: report}
}

// watchSources reloads games as their files are saved, if the policy allows that, until ctx ends.
func (s *Server) watchSources(ctx context.Context, onLoopback bool) {
	if s.watch == WatchNever || s.watch == WatchOnLoopback && !onLoopback {
		return
	}
	var watchers sync.WaitGroup
	for _, source := range s.sources {
		if source.files.HasFiles() {
			s.log.Info().Str("game", source.gameName()).Msg("watching its files: a save reloads it")
			watchers.Go(func() { source.files.Watch(ctx, s.targetOf(source)) })
		}
	}
	watchers.Wait()
}

// reloadSources reloads each game whose files have changed, or with force every game. One that fails holds up no other.
func (s *Server) reloadSources(force bool) (web.Reloaded, error) {
	if len(s.sources) == 0 {
		return web.Reloaded{}, web.Conflict(errors.New("this server cannot read its games again: its Config has no Sources"))
	}
	answer := web.Reloaded{Reloaded: []string{}, Unchanged: []string{}}
	var failures []error
	for _, source := range s.sources {
		applied, err := source.files.Reload(s.targetOf(source), force)
		switch {
		case err != nil:
			failures = append(failures, fmt.Errorf("the game %q was not reloaded: %w", source.gameName(), err))
		case applied:
			answer.Reloaded = append(answer.Reloaded, source.gameName())
		default:
			answer.Unchanged = append(answer.Unchanged, source.gameName())
		}
	}
	if len(failures) > 0 && len(answer.Reloaded) > 0 {
		failures = append(failures, fmt.Errorf("these were reloaded: %q", answer.Reloaded))
	}
	return answer, web.Unprocessable(errors.Join(failures...))
}
