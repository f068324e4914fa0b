package server

import (
	"context"
	"fmt"

	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport"
)

// FindLevel returns the level with a hash, if an open room plays it or can change to it. It gives a client in
// this process what /levels gives one on the network.
func (s *Server) FindLevel(_ context.Context, hash level.Hash) (*level.Level, error) {
	for _, h := range s.rooms.List() {
		if l := h.FindLevel(hash); l != nil {
			return l, nil
		}
	}
	return nil, fmt.Errorf("no room has the level %v", hash)
}

// localSession is the client's end of a session in this process. Package client finds levels through it.
type localSession struct {
	transport.Session
	server *Server
}

func (s localSession) FindLevel(ctx context.Context, hash level.Hash) (*level.Level, error) {
	return s.server.FindLevel(ctx, hash)
}
