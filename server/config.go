package server

import (
	"context"
	"crypto/x509"
	"io/fs"
	"net/http"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/result"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/ticket"
)

// Config configures a server. On loopback it needs only a room.
type Config struct {
	// Rooms last as long as the server. A name is 1 to 64 letters, digits, '-' and '_'.
	Rooms map[string]room.Config
	// Games are what [Server.OpenRoom] can open besides the games of those, by their names.
	Games []room.Config
	// Sources are the files of any of those games, from [LoadSource]. POST /admin/reload reads them again.
	Sources []*GameSource
	// Watch says whether a save of such a file does that too.
	Watch WatchPolicy

	// PlayBot plays one bot until its session or ctx ends. A game that has a Fill needs it, as Bots do. Package housebot has one.
	PlayBot func(ctx context.Context, bot Bot) error
	// Bots is how many bots play in each of Rooms even without a person. They give way to people when it is full.
	Bots map[string]int

	// Tickets, if set, admits only clients that have a ticket.
	Tickets *ticket.Verifier
	// Open lets a server without Tickets be reached from beyond loopback, by anybody.
	Open bool
	// Origins are those whose pages may use the server, besides its own: as in
	// https://game.example, https://*.game.example or *. A server that only loopback
	// can reach also allows pages from there.
	Origins []string
	// AdminToken is the bearer token of /admin, /metrics and /debug/pprof. Without one
	// they refuse everybody. White space around it is ignored. A public server refuses
	// one that is guessable: see [ErrGuessableToken].
	AdminToken string
	// AdminPlainHTTP offers those routes to other machines without TLS, for a network on
	// which nobody can read the token.
	AdminPlainHTTP bool
	Limits         Limits

	// StateDir is where bans, used tickets and results are saved. By default that is the folder "hindsight" in
	// the user's state folder, except in a test binary or on a [transport.Network], where nothing is saved.
	StateDir string
	// Stateless saves nothing, so a restart lifts every ban and revives used tickets. It overrides StateDir.
	Stateless bool

	// CertFile and KeyFile are a certificate chain and its key in PEM, for both UDP and TCP.
	// They are read again every 10 s. Without them the server makes and rotates certificates
	// that clients trust by their hashes, and TCP is plain HTTP.
	// Unless a public authority has signed the files, browsers get such certificates on UDP too.
	CertFile, KeyFile string
	publicRoots       *x509.CertPool // tests set it
	// Advertise is as for [Server.Advertise].
	Advertise string
	// WebURL is where a proxy serves the TCP side, as in https://game.example/eu1. It
	// takes the place of Advertise in the WebSocket's address.
	WebURL string
	// TrustedProxies are the addresses or CIDR ranges of the proxies in front of the TCP side.
	// A request from one has the client address that its X-Forwarded-For or Forwarded header gives.
	TrustedProxies []string

	// Site holds files to serve beside the routes, with its index.html at "/".
	// New reads those at its top, but for hidden ones. Its pages may load only
	// these files, and connect only to this server. It may be nil.
	Site fs.FS
	// Routes adds the program's own to a mux. New calls it once. A route whose path is under /admin/ needs
	// AdminToken, and moves with the other admin routes; any other is public. The server's own routes come first.
	Routes func(mux *http.ServeMux, s *Server)
	// Models says whether the games' textured levels and characters are served.
	Models ModelPolicy
	// Recordings, if set, gets a file of each match. Serve returns once all are written.
	Recordings *replay.Folder
	// Results, if set, is posted the result of each match. Those that it has yet to take are saved in StateDir.
	Results *result.Backend
	// OnResult, if set, gets each result once, in order, on a goroutine that no room waits for.
	OnResult func(result.Result)
	// Log gets joins, departures and refusals, and kills and shots at debug and
	// trace level. Its writer and hooks run behind a bounded queue, so they may block.
	// The zero value logs nothing, and a panic is then printed on stderr.
	Log zerolog.Logger
}
