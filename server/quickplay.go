package server

import (
	"context"
	"errors"

	"github.com/hindsight/hindsight/server/internal/matchmaker"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport/message"
)

// mainRoom is the room whose game is the server's main one.
const mainRoom = "main"

// PlayRequest asks for seats. Its zero value asks for one in the main game: that of the room "main", or else the first.
type PlayRequest = message.PlayRequest

// Placement is the seats that a room is holding for a party.
type Placement struct {
	Room string // its name
	room.Held
}

// QuickPlay finds a room of a game that has space for a party, or opens one, and holds the seats for
// Limits.SeatHold. It offers the rooms of the Config and those that it has opened, which close once they
// are empty. It is POST /play as the game's backend calls it, so no limit by address applies.
//
// On a server that is full, draining or overloaded the error is [ErrUnavailable].
// It waits for rooms, so rules and hooks must call it on another goroutine.
func (s *Server) QuickPlay(ctx context.Context, request PlayRequest) (Placement, error) {
	placed, err := s.matchmaker.Place(ctx, matchmaker.Caller{Backend: true}, request)
	if err != nil {
		return Placement{}, err
	}
	return Placement{Room: placed.Host.Name(), Held: room.Held{Keys: placed.Keys, Team: placed.Team, For: placed.HoldTime}}, nil
}

func (s *Server) newMatchmaker() *matchmaker.Matchmaker {
	return matchmaker.New(matchmaker.Config{
		Rooms:           s.rooms,
		Metrics:         s.metrics,
		FindGame:        s.findGameToPlay,
		OpenRoom:        s.openRoomToPlay,
		Admission:       admission{s},
		NeedsTickets:    s.tickets != nil,
		MaxRooms:        s.limits.Rooms,
		HoldTime:        s.limits.SeatHold,
		SeatsPerAddress: s.limits.SeatsPerAddress,
	})
}

func (s *Server) findGameToPlay(name string) (room.Config, error) {
	main, err := s.rooms.Find(mainRoom)
	if name == "" && err == nil && main.Permanent() {
		name = main.Describe().Game
	}
	return s.findGame(name)
}

// openRoomToPlay logs why it fails, since a stranger is not told.
func (s *Server) openRoomToPlay(game string, params room.Params) (string, error) {
	name, err := s.OpenRoom(RoomOptions{Game: game, Params: params})
	if err != nil && !errors.Is(err, ErrUnavailable) {
		s.log.Error().Err(err).Str("game", game).Msg("quick play could not open a room")
	}
	return name, err
}
