package server

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/server/internal/observe"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/script"
)

// Reload replaces the server's game of the same name, or its only game whatever the name. Each room that
// plays it starts a new match as by [room.Room.Replace], with the players that it has, and later rooms open on it.
//
// It first plays a moment of each map in a scratch room, and after an error nothing has changed. It
// returns once the rooms have the game. Rules and hooks must not call it.
func (s *Server) Reload(game room.Config) error {
	name := game.Game.Name
	if names := s.gameNames(); len(names) == 1 {
		name = names[0]
	}
	if name == "" {
		return errors.New("the game has no name")
	}
	return s.replaceGame(name, game)
}

// replaceGame is Reload of the game that has a name now.
func (s *Server) replaceGame(name string, game room.Config) error {
	s.reloading.Lock()
	defer s.reloading.Unlock()
	last, err := s.findGame(name)
	if err != nil {
		return err
	}
	if err := s.checkSuccessor(&last, &game); err != nil {
		return err
	}
	s.logWarnings(game)
	s.offerFiles(game)

	s.problems.ForgetOfRooms(func(p observe.Problem) bool { return p.Game == name })
	s.opening.Lock()
	s.setGame(name, game)
	replacement := s.rooms.PrepareReplacement(&last, game)
	s.opening.Unlock()

	rooms := replacement.Apply()
	s.withdrawUnusedFiles()
	s.log.Info().Str("game", game.Game.Name).Int("rooms", rooms).Msg("reloaded")
	return nil
}

// checkSuccessor returns why a game cannot take the place of the last.
func (s *Server) checkSuccessor(last, game *room.Config) error {
	name := game.Game.Name
	if game.Fill > 0 && !s.playsBots {
		return fmt.Errorf("game %q: it is to have bots, and %w", name, ErrNoBots)
	}
	if name != last.Game.Name && slices.Contains(s.gameNames(), name) {
		return fmt.Errorf("two games are named %q", name)
	}
	if (game.Legacy != nil) != (last.Legacy != nil) {
		return errors.New("the dialect of a game cannot change while it is served, since its clients speak only one: restart the server")
	}
	return script.Trial(*game)
}

// withdrawUnusedFiles lets go of the levels and models that no game or room has any more.
func (s *Server) withdrawUnusedFiles() {
	var used []*room.Config
	for _, game := range s.allGames() {
		used = append(used, &game)
	}
	for _, h := range s.rooms.List() {
		used = append(used, h.Config())
	}
	s.web.KeepFilesOf(used)
}
