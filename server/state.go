package server

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/hindsight/hindsight/server/internal/bans"
	"github.com/hindsight/hindsight/server/internal/state"
	"github.com/hindsight/hindsight/server/ticket"
	"github.com/hindsight/hindsight/transport/shaper"
)

// syncInterval is how often bans are read from the folder, which other servers may write.
const syncInterval = time.Second

var (
	// ErrNotSaved marks a change to the bans that has taken effect, but that a restart would undo.
	ErrNotSaved = bans.ErrNotSaved
	// ErrNoStateFolder is why a server does not start without the place for its bans and used tickets.
	ErrNoStateFolder = errors.New("the state folder cannot be written")
)

// stateFolder is where a server keeps its bans and used tickets.
type stateFolder struct {
	dir       string // as the Config names it
	stateless bool

	load    sync.Once
	loadErr error
	// usedTickets is set by loading, before any room runs. It is nil if the server keeps nothing on disk.
	usedTickets *state.Table[struct{}]
}

// LoadState reads the bans and used tickets from the state folder, if a server on these sockets has one.
// Serve does that itself. Call it earlier to learn of a failure, or to change saved bans, before serving.
func (s *Server) LoadState(sockets Sockets) error {
	s.state.load.Do(func() {
		switch {
		case s.state.stateless:
		case s.state.dir != "":
			s.state.loadErr = s.loadFolder(s.state.dir)
		case !testing.Testing() && !sockets.inMemory():
			s.state.loadErr = s.loadDefaultFolder()
		}
	})
	return s.state.loadErr
}

// inMemory reports whether no other process can reach a server on these sockets.
func (s Sockets) inMemory() bool { return shaper.InMemory(s.UDP) && s.TCP == nil && s.Admin == nil }

// loadDefaultFolder lets a server without tickets or results start though it cannot write, since it has nothing
// to save until the first ban, which then says so.
func (s *Server) loadDefaultFolder() error {
	dir, err := state.DefaultFolder()
	if err != nil {
		s.bans.FailSaves(err)
		err = fmt.Errorf("%w: %w", ErrNoStateFolder, err)
	} else {
		err = s.loadFolder(dir)
	}
	if s.tickets == nil && s.results.outbox == nil && errors.Is(err, ErrNoStateFolder) {
		s.log.Warn().Err(err).Msg("bans cannot be saved: name a state folder that can be written")
		return nil
	}
	return err
}

func (s *Server) loadFolder(dir string) error {
	if err := s.results.useFolder(dir); err != nil {
		return err
	}
	name := ""
	if s.tickets != nil {
		name = s.tickets.Server()
	}
	dir, err := filepath.Abs(filepath.Join(dir, state.Subfolder(name)))
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNoStateFolder, err)
	}
	s.state.usedTickets = state.NewTable[struct{}](filepath.Join(dir, "tickets"), ticket.MaxUsed)

	err = s.bans.UseFile(filepath.Join(dir, "bans"))
	if err == nil && s.tickets != nil {
		err = s.state.usedTickets.Load()
	}
	if errors.Is(err, state.ErrUnreadable) {
		return err
	}
	if err == nil {
		err = s.bans.Save(context.Background())
	}
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNoStateFolder, err)
	}
	s.log.Info().Str("folder", dir).Int("bans", len(s.bans.All())).Msg("state loaded")
	return nil
}

// syncState runs until ctx ends. It enforces the bans that other servers save in the same folder,
// and saves what could not be saved before or has been deleted from the disk.
func (s *Server) syncState(ctx context.Context) {
	if s.state.usedTickets == nil {
		return
	}
	enforced := s.bans.Version()
	failing := false
	ticker := time.NewTicker(syncInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		bansErr := s.bans.Sync(ctx)
		ticketsErr := s.restoreTickets(ctx)
		err := errors.Join(bansErr, ticketsErr)
		if err != nil && ctx.Err() == nil {
			s.metrics.StateFailed()
			if !failing {
				s.log.Error().Err(err).Msg("the state folder cannot be kept up to date")
			}
		}
		failing = err != nil
		if version := s.bans.Version(); version != enforced {
			enforced = version
			s.rooms.KickBanned(ctx)
		}
	}
}

// restoreTickets writes the file of used tickets again if it has been deleted.
func (s *Server) restoreTickets(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, state.Timeout)
	defer cancel()
	used := s.state.usedTickets
	err := used.Refresh(ctx)
	if errors.Is(err, fs.ErrNotExist) && len(used.Values()) > 0 {
		return used.Update(ctx, func(*state.Tx[struct{}]) error { return nil })
	}
	return nil
}

// notSaved logs and returns the failure to save a change to the bans, if there was one.
func (s *Server) notSaved(effect string, cause error) error {
	if cause == nil {
		return nil
	}
	err := fmt.Errorf("%s, but %w: %w", effect, ErrNotSaved, cause)
	s.metrics.StateFailed()
	s.log.Error().Err(err).Msg("the state folder cannot be written")
	return err
}
