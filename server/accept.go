package server

import "github.com/hindsight/hindsight/transport"

// Accept hands a room the server's end of a session that the caller has made, such as one over a simulated link.
// Unlike a client of [Server.Connect], this one is a stranger from the address in the session's Stats: tickets and
// bans apply to it. After an error the session is still the caller's.
func (s *Server) Accept(roomName string, session transport.Session) error {
	h, err := s.rooms.Find(roomName)
	if err != nil {
		return err
	}
	h.Accept(session)
	return nil
}
