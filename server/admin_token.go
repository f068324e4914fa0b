package server

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/hindsight/hindsight/server/internal/guess"
	"github.com/hindsight/hindsight/server/internal/limit"
)

// ErrGuessableToken is why a server does not serve where strangers could try admin tokens.
var ErrGuessableToken = errors.New("the admin token is guessable")

// What a public server needs of its admin token. At one guess a second from each of a million
// addresses, 40 bits last for days, and the 256 of the recommended command for ever. The bar is
// no higher so that a password manager's short passwords, and its passphrases, pass.
const (
	minTokenLength = 12
	minTokenBits   = 40
)

// checkPublicToken returns ErrGuessableToken, wrapped, unless a public server may use a
// token. Without a token there is nothing to guess. The error never holds the token.
func checkPublicToken(token string) error {
	fault := ""
	switch {
	case token == "":
		return nil
	case utf8.RuneCountInString(token) < minTokenLength:
		fault = fmt.Sprintf("it has fewer than %d characters", minTokenLength)
	case guess.Bits(token) < minTokenBits:
		fault = "it is made of common words, sequences or repeats"
	default:
		return nil
	}
	return fmt.Errorf("%w, and the server is public: %s. Make one with: openssl rand -hex 32", ErrGuessableToken, fault)
}

// isPublic reports whether anything in the configuration or the sockets leads other
// machines to the server or to its admin routes.
func (rt routes) isPublic() bool {
	s := rt.server
	switch {
	case s.address.advertised.Load() != nil || s.address.webURL != nil:
		return true
	case s.admin.allowPlainHTTP:
		return true
	}
	return rt.adminBeyondLoopback() || !rt.onLoopback()
}

func (rt routes) adminBeyondLoopback() bool {
	if rt.admin == nil {
		return false
	}
	host := limit.ParseHost(rt.admin.String())
	return host.IsValid() && !host.IsLoopback()
}
