package server

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hindsight/hindsight/server/internal/host"
	"github.com/hindsight/hindsight/server/room"
)

// openPermanentRooms opens Config.Rooms, and lets OpenRoom open more of their games.
func (s *Server) openPermanentRooms(rooms map[string]room.Config, bots map[string]int) error {
	for _, name := range slices.Sorted(maps.Keys(rooms)) {
		game := rooms[name]
		s.logWarnings(game)
		err := s.rooms.Open(host.Options{Name: name, Room: game, Permanent: true, Bots: bots[name]})
		if err != nil {
			return err
		}
		s.addGame(game)
	}
	return nil
}

// addGames checks Config.Games, and lets OpenRoom open them.
func (s *Server) addGames(games []room.Config) error {
	for _, game := range games {
		name := game.Game.Name
		s.logWarnings(game)
		if _, err := room.New(game); err != nil {
			return fmt.Errorf("game %q: %w", name, err)
		}
		if slices.ContainsFunc(s.games, func(other room.Config) bool { return other.Game.Name == name }) {
			return fmt.Errorf("two games are named %q", name)
		}
		s.addGame(game)
	}
	return nil
}

func (s *Server) addGame(game room.Config) {
	s.games = append(s.games, game)
	s.offerFiles(game)
}

func (s *Server) offerFiles(game room.Config) {
	for _, l := range game.Levels() {
		s.web.AddLevel(l)
	}
	s.addModels(game)
}

// setGame puts a game in the place of each that has a name.
func (s *Server) setGame(name string, game room.Config) {
	s.gamesMu.Lock()
	defer s.gamesMu.Unlock()
	for i := range s.games {
		if s.games[i].Game.Name == name {
			s.games[i] = game
		}
	}
}

func (s *Server) allGames() []room.Config {
	s.gamesMu.RLock()
	defer s.gamesMu.RUnlock()
	return slices.Clone(s.games)
}

// gameNames returns each name once.
func (s *Server) gameNames() (names []string) {
	for _, game := range s.allGames() {
		if !slices.Contains(names, game.Game.Name) {
			names = append(names, game.Game.Name)
		}
	}
	return names
}

// findGame returns the game that has a name, or for no name the first.
func (s *Server) findGame(name string) (room.Config, error) {
	s.gamesMu.RLock()
	defer s.gamesMu.RUnlock()
	var names []string
	for _, game := range s.games {
		if name == "" || game.Game.Name == name {
			return game, nil
		}
		names = append(names, game.Game.Name)
	}
	return room.Config{}, fmt.Errorf("the server has no game %.64q: it has %q", name, slices.Compact(names))
}

// logWarnings comes before a game's first room is made, which is slow in a level that is far too large.
func (s *Server) logWarnings(game room.Config) {
	for _, warning := range game.Warnings {
		logged := func(c room.Config) bool { return c.Game.Name == game.Game.Name && slices.Contains(c.Warnings, warning) }
		if !slices.ContainsFunc(s.allGames(), logged) { // for another room of the same game, or before a reload
			s.log.Warn().Str("game", game.Game.Name).Msg(warning)
		}
	}
	s.log.Flush()
}
