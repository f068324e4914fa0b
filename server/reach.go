package server

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/hindsight/hindsight/server/internal/guess"
	"github.com/hindsight/hindsight/server/internal/web"
)

// This file keeps a server that strangers can reach from being open to them by mistake.

// ErrNoTickets is why a server does not serve where strangers could reach it.
var ErrNoTickets = errors.New("anybody could join")

// ErrGuessableToken is why a server does not serve where strangers could try admin tokens.
var ErrGuessableToken = errors.New("the admin token is guessable")

// What a public server needs of its admin token. At one guess a second from each of a million
// addresses, 40 bits last for days, and the 256 of the recommended command for ever. The bar is
// no higher so that a password manager's short passwords, and its passphrases, pass.
const (
	minTokenLength = 12
	minTokenBits   = 40
)

// CheckReach returns ErrNoTickets or ErrGuessableToken, wrapped, if Serve would refuse these sockets.
func (s *Server) CheckReach(sockets Sockets) error {
	routes := s.routesOn(sockets)
	if err := s.checkTickets(routes.OnLoopback()); err != nil {
		return err
	}
	if routes.IsPublic() {
		return checkPublicToken(s.adminToken)
	}
	return nil
}

// Advertise sets the HOST or HOST:PORT at which room descriptors say that the server
// is, in place of the address that it is bound to. That is for a name, a NAT or a container.
// One beyond loopback needs Config.Tickets or Config.Open, and any needs an admin token
// that is not guessable.
func (s *Server) Advertise(hostPort string) error {
	return s.exposure.Advertise(hostPort, func(onLoopback bool) error {
		if err := s.checkTickets(onLoopback); err != nil {
			return err
		}
		return checkPublicToken(s.adminToken)
	})
}

func (s *Server) setExposure(cfg *Config) (err error) {
	s.exposure, err = web.NewExposure(cfg.TrustedProxies, cfg.Origins)
	if err != nil {
		return err
	}
	if cfg.Advertise != "" {
		if err := s.Advertise(cfg.Advertise); err != nil {
			return err
		}
	}
	if cfg.WebURL != "" {
		return s.exposure.SetWebURL(cfg.WebURL)
	}
	return nil
}

func (s *Server) checkTickets(onlyLoopback bool) error {
	if s.tickets == nil && !s.isOpen && !onlyLoopback {
		return fmt.Errorf("%w: the server can be reached from beyond loopback, so it needs tickets, or to be open by choice", ErrNoTickets)
	}
	return nil
}

// checkPublicToken returns ErrGuessableToken, wrapped, unless a public server may use a
// token. Without a token there is nothing to guess. The error never holds the token.
func checkPublicToken(token string) error {
	weakness := ""
	switch {
	case token == "":
		return nil
	case utf8.RuneCountInString(token) < minTokenLength:
		weakness = fmt.Sprintf("it has fewer than %d characters", minTokenLength)
	case guess.Bits(token) < minTokenBits:
		weakness = "it is made of common words, sequences or repeats"
	default:
		return nil
	}
	return fmt.Errorf("%w, and the server is public: %s. Make one with: openssl rand -hex 32", ErrGuessableToken, weakness)
}
