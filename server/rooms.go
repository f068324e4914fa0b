package server

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/hindsight/hindsight/server/internal/host"
	"github.com/hindsight/hindsight/server/internal/web"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// Why [Server.OpenRoom] may fail although its options are valid.
var (
	// ErrRoomExists means that a room of that name is open.
	ErrRoomExists = host.ErrRoomExists
	// ErrUnavailable means that the server has its limit of rooms, or is overloaded,
	// draining or stopped.
	ErrUnavailable = host.ErrUnavailable
)

// RoomOptions describe a room to open.
type RoomOptions struct {
	Name     string         `json:"name"`     // if empty, it is random, and the public list leaves the room out
	Game     string         `json:"game"`     // the name of one of the server's; if empty, its first
	Judge    *message.Judge `json:"judge"`    // in place of the game's
	Capacity int            `json:"capacity"` // likewise, unless it is 0
	Fill     *int           `json:"fill"`     // likewise
	Params   room.Params    `json:"params"`   // some of those that the game declares
}

// OpenRoom opens a room, and returns its name. It closes by itself when it has had no
// player for Limits.RoomIdle.
func (s *Server) OpenRoom(opts RoomOptions) (name string, err error) {
	s.opening.RLock()
	defer s.opening.RUnlock()
	game, err := s.findGame(opts.Game)
	switch {
	case err != nil:
		return "", err
	case s.rooms.Draining():
		return "", fmt.Errorf("%w: it is draining", ErrUnavailable)
	case s.rooms.Overloaded():
		return "", fmt.Errorf("%w: it is overloaded", ErrUnavailable)
	}
	game, err = game.With(room.Options{Capacity: opts.Capacity, Fill: opts.Fill, Params: opts.Params})
	if err != nil {
		return "", err
	}
	if opts.Judge != nil {
		game.Judge = *opts.Judge
	}
	game.Secret = weapons.Secret{} // so that the room gets one of its own
	name = cmp.Or(opts.Name, strings.ToLower(rand.Text()[:12]))
	err = s.rooms.OpenRecovering(host.Options{Name: name, Room: game, Unlisted: opts.Name == ""})
	if err != nil {
		return "", err
	}
	s.log.Info().Str("room", name).Str("game", game.Game.Name).Msg("room opened")
	return name, nil
}

// CloseRoom says goodbye to everyone in a room that [Server.OpenRoom] opened, and
// returns once it is gone. A room that has not closed after 2 s is abandoned. One of
// Config.Rooms can be closed only while it is stuck, and then opens afresh.
func (s *Server) CloseRoom(name string) error {
	h, err := s.rooms.Find(name)
	if err != nil {
		return err
	}
	if h.Permanent() && !h.Stuck() {
		return web.Conflict(fmt.Errorf("the room %q lasts as long as the server", name))
	}
	h.Close()
	return nil
}
