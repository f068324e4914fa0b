// Package server is the process around rooms: it listens, admits clients, keeps
// each room ticking on a goroutine of its own, and answers the HTTP routes.
package server

import (
	"context"
	"crypto/x509"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/server/internal/bans"
	"github.com/hindsight/hindsight/server/internal/certs"
	"github.com/hindsight/hindsight/server/internal/limit"
	"github.com/hindsight/hindsight/server/internal/observe"
	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/ticket"
	"github.com/hindsight/hindsight/transport"
)

// Config configures a server. On loopback it needs only a room.
type Config struct {
	// Rooms last as long as the server. A name is 1 to 64 letters, digits, '-' and '_'.
	Rooms map[string]room.Config
	// Games are what [Server.OpenRoom] can open besides the games of those, by their names.
	Games []room.Config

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

	// StateDir is where bans and used tickets are saved. By default that is the folder "hindsight" in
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
	// Recordings, if set, gets a file of each match. Serve returns once all are written.
	Recordings *replay.Folder
	// Log gets joins, departures and refusals, and kills and shots at debug and
	// trace level. Its writer and hooks run behind a bounded queue, so they may block.
	// The zero value logs nothing, and a panic is then printed on stderr.
	Log zerolog.Logger
}

// Server is a set of rooms. Its methods are safe for concurrent use.
type Server struct {
	log        *observe.Log
	admin      adminGuard
	limits     Limits
	site       site
	recordings *replay.Folder
	metrics    *observe.Metrics

	certificates     *certs.Store
	address          address
	proxies          trustedProxies
	untrustedProxies untrustedProxies
	origins          origins
	tickets          *ticket.Verifier
	isOpen           bool
	bans             *bans.List
	state            *stateFolder
	sessions         *limit.ConnLimiter
	localClients     atomic.Int64 // that have been given an id

	games     []room.Config
	levels    map[string]*servedLevel // by hash
	rooms     registry
	lateTicks lateTicks

	draining atomic.Bool
	drain    chan struct{} // closed by Drain
}

// New makes a server's rooms, and makes or reads its certificate. Nothing runs until Serve.
func New(cfg Config) (_ *Server, err error) {
	s := &Server{
		recordings: cfg.Recordings, tickets: cfg.Tickets, isOpen: cfg.Open,
		bans: bans.NewList(), levels: map[string]*servedLevel{}, rooms: registry{hosts: map[string]*host{}}, drain: make(chan struct{}),
	}
	s.log = observe.NewLog(cfg.Log)
	s.metrics = observe.NewMetrics(s.log, s.gauges)
	s.metrics.AdminRefusals(string(refusedWrong)) // so that an alert sees the first rise
	s.state = &stateFolder{dir: cfg.StateDir, stateless: cfg.Stateless}
	defer s.log.Flush()
	s.limits, err = cfg.Limits.withDefaults()
	if err != nil {
		return nil, err
	}
	s.sessions = limit.ForSessions(s.connLimits())
	s.admin.token = strings.TrimSpace(cfg.AdminToken)
	s.admin.allowPlainHTTP = cfg.AdminPlainHTTP
	s.proxies, err = parseTrustedProxies(cfg.TrustedProxies)
	if err != nil {
		return nil, err
	}
	s.origins, err = parseOrigins(cfg.Origins)
	if err != nil {
		return nil, err
	}
	if cfg.Advertise != "" {
		err = s.Advertise(cfg.Advertise)
	}
	if cfg.WebURL != "" && err == nil {
		err = s.address.setWeb(cfg.WebURL)
	}
	if err != nil {
		return nil, err
	}
	s.certificates, err = certs.New(cfg.CertFile, cfg.KeyFile, cfg.publicRoots, s.log.Logger)
	if err != nil {
		return nil, err
	}
	s.site, err = readSite(cfg.Site)
	if err != nil {
		return nil, fmt.Errorf("the site: %w", err)
	}
	for _, name := range slices.Sorted(maps.Keys(cfg.Rooms)) {
		s.logWarnings(cfg.Rooms[name])
		if err := s.open(name, cfg.Rooms[name], roomKind{permanent: true}); err != nil {
			return nil, err
		}
		s.addGame(cfg.Rooms[name])
	}
	for _, game := range cfg.Games {
		s.logWarnings(game)
		if _, err := room.New(game); err != nil {
			return nil, fmt.Errorf("game %q: %w", game.Game.Name, err)
		}
		if slices.ContainsFunc(s.games, func(c room.Config) bool { return c.Game.Name == game.Game.Name }) {
			return nil, fmt.Errorf("two games are named %q", game.Game.Name)
		}
		s.addGame(game)
	}
	return s, nil
}

// logWarnings comes before a game's first room is made, which is slow in a level that is far too large.
func (s *Server) logWarnings(game room.Config) {
	for _, warning := range game.Warnings {
		logged := func(c room.Config) bool { return c.Game.Name == game.Game.Name && slices.Contains(c.Warnings, warning) }
		if !slices.ContainsFunc(s.games, logged) { // for another room of the same game
			s.log.Warn().Str("game", game.Game.Name).Msg(warning)
		}
	}
	s.log.Flush()
}

func (s *Server) addGame(game room.Config) {
	s.games = append(s.games, game)
	if hash := game.Level.Hash().String(); s.levels[hash] == nil {
		s.levels[hash] = newServedLevel(game.Level)
	}
}

// Connect returns the client's end of a session with a room in this process. The room
// treats it as it does any other, but it needs no ticket and never holds up a drain.
func (s *Server) Connect(roomName string) (transport.Session, error) {
	h, err := s.rooms.find(roomName)
	if err != nil {
		return nil, err
	}
	clientEnd, roomEnd := transport.Pipe()
	h.enqueue(&clientConn{session: roomEnd, local: true})
	return clientEnd, nil
}

// Do calls f between two ticks of a room, on that room's goroutine, and waits for
// it to return. That is the way to read or change a running room, as with
// [room.Room.SetJudge]. Rules and hooks have their room already, and must not call Do.
//
// The error is nil exactly if f has returned. ctx bounds only the wait for f to start.
// A panic in f closes the room. A room that is stuck gives [ErrStuck].
func (s *Server) Do(ctx context.Context, roomName string, f func(*room.Room)) error {
	h, err := s.rooms.find(roomName)
	if err != nil {
		return err
	}
	return h.doWatching(ctx, func() { f(h.room) }, nil)
}

// Drain stops the server gently. It takes no new players or rooms, each room closes when
// its match ends or its players have left, and Serve returns after the last, or after
// Limits.DrainTime. Drain itself returns at once.
func (s *Server) Drain() {
	if !s.draining.Swap(true) {
		s.log.Info().Stringer("at_most", s.limits.DrainTime).Msg("draining")
		close(s.drain)
	}
}

// Status is how a server stands.
type Status struct {
	Rooms    int `json:"rooms"` // that OpenRoom has opened
	MaxRooms int `json:"max_rooms"`
	Players  int `json:"players"` // seated from the network, in all rooms
	Sessions int `json:"sessions"`

	Healthy    bool `json:"healthy"` // no room has been stuck in one tick for 5 s
	Draining   bool `json:"draining"`
	Overloaded bool `json:"overloaded"` // most ticks of the last seconds started late

	// RecordingsLost counts the recordings that were cut short, or not written at all.
	RecordingsLost int64 `json:"recordings_lost"`

	// CertHashes are those by which clients can trust the server: of its self-signed certificate, of
	// the next, and of one from files. There are none under a public authority.
	CertHashes []string `json:"certHashes"`
}

// Status returns how the server stands. It waits for no room.
func (s *Server) Status() Status {
	status := Status{
		MaxRooms: s.limits.Rooms, Sessions: s.sessions.Count(), CertHashes: s.certificates.Hashes(),
		Healthy: true, Draining: s.draining.Load(), Overloaded: s.lateTicks.overloaded(),
		RecordingsLost: s.recordingStats().Lost,
	}
	for _, h := range s.rooms.list() {
		status.Players += int(h.remotePlayers.Load())
		if !h.permanent {
			status.Rooms++
		}
		status.Healthy = status.Healthy && !h.stuck()
	}
	return status
}

// ReloadCertificates reads Config.CertFile and Config.KeyFile again now, without waiting
// for the next periodic check. It does nothing on a server that has no such files.
// After an error the certificate in use stays in use.
func (s *Server) ReloadCertificates() error {
	return s.certificates.Reload()
}
