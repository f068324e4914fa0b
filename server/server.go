// Package server runs rooms for clients on a network. [New] makes a server from a [Config], [Listen] opens
// its sockets, and [Server.Serve] admits clients, ticks each room on a goroutine of its own, and answers the
// HTTP routes. [Server.Do] reads or changes a running room, and [Server.Drain] stops the server gently.
package server

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/hindsight/hindsight/server/internal/bans"
	"github.com/hindsight/hindsight/server/internal/certs"
	"github.com/hindsight/hindsight/server/internal/host"
	"github.com/hindsight/hindsight/server/internal/limit"
	"github.com/hindsight/hindsight/server/internal/matchmaker"
	"github.com/hindsight/hindsight/server/internal/observe"
	"github.com/hindsight/hindsight/server/internal/web"
	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/ticket"
	"github.com/hindsight/hindsight/transport"
)

// Server is a set of rooms. Its methods are safe for concurrent use.
type Server struct {
	log        *observe.Log
	metrics    *observe.Metrics
	recordings *replay.Folder // or nil
	results    *results
	limits     Limits

	gamesMu    sync.RWMutex
	games      []room.Config // that OpenRoom can open
	rooms      *host.Registry
	matchmaker *matchmaker.Matchmaker

	sources   []*GameSource
	watch     WatchPolicy
	opening   sync.RWMutex // is held for reading while a room opens, so that no reload misses that room
	reloading sync.Mutex
	problems  observe.Problems

	exposure     *web.Exposure
	web          *web.Service
	models       modelFilter
	certificates *certs.Store
	sessions     *limit.ConnLimiter

	tickets      *ticket.Verifier // or nil
	isOpen       bool
	playsBots    bool
	adminToken   string
	bans         *bans.List
	state        stateFolder
	localClients atomic.Int64 // that have been given an id

	drainOnce sync.Once
	drain     chan struct{} // closed by Drain
}

// New makes a server's rooms, and makes or reads its certificate. Nothing runs until Serve.
func New(cfg Config) (*Server, error) {
	limits, err := cfg.Limits.withDefaults()
	if err != nil {
		return nil, err
	}
	if err := cfg.checkBots(); err != nil {
		return nil, err
	}
	s := &Server{
		log:        observe.NewLog(cfg.Log),
		recordings: cfg.Recordings,
		sources:    cfg.Sources,
		watch:      cfg.Watch,
		limits:     limits,
		models:     newModelFilter(&cfg),
		tickets:    cfg.Tickets,
		isOpen:     cfg.Open,
		playsBots:  cfg.PlayBot != nil,
		adminToken: strings.TrimSpace(cfg.AdminToken),
		bans:       bans.NewList(),
		state:      stateFolder{dir: cfg.StateDir, stateless: cfg.Stateless},
		drain:      make(chan struct{}),
	}
	defer s.log.Flush()
	s.results, err = newResults(&cfg, s.log)
	if err != nil {
		return nil, err
	}
	s.metrics = observe.NewMetrics(s.log, s.gauges)
	s.sessions = limit.ForSessions(s.connLimits())
	s.rooms = host.NewRegistry(host.Config{
		Log:          s.log,
		Metrics:      s.metrics,
		Problems:     &s.problems,
		Recordings:   cfg.Recordings,
		Admission:    admission{s},
		PlayBot:      s.botPlayer(cfg.PlayBot),
		ReportResult: s.results.reporter(),
		MaxRooms:     limits.Rooms,
		RoomIdle:     limits.RoomIdle,
		Drain:        s.drain,
	})
	s.matchmaker = s.newMatchmaker()
	if err := s.setExposure(&cfg); err != nil {
		return nil, err
	}
	s.certificates, err = certs.New(cfg.CertFile, cfg.KeyFile, cfg.publicRoots, s.log.Logger)
	if err != nil {
		return nil, err
	}
	routes := s.webConfig(&cfg)
	s.web, err = web.New(routes)
	if err != nil {
		return nil, err
	}
	if err := s.openPermanentRooms(cfg.Rooms, cfg.Bots); err != nil {
		return nil, err
	}
	if err := s.addGames(cfg.Games); err != nil {
		return nil, err
	}
	if cfg.Routes != nil {
		cfg.Routes(routes.Own, s)
	}
	return s, nil
}

func (s *Server) webConfig(cfg *Config) web.Config {
	return web.Config{
		Exposure:       s.exposure,
		AdminToken:     s.adminToken,
		AdminPlainHTTP: cfg.AdminPlainHTTP,
		Site:           cfg.Site,
		Own:            http.NewServeMux(),
		NeedsTickets:   s.tickets != nil,
		Limits:         s.connLimits(),
		Rooms:          s.rooms,
		Bans:           s.bans,
		Certificates:   s.certificates,
		Log:            s.log,
		Metrics:        s.metrics,
		Problems:       &s.problems,
		Actions: web.Actions{
			Status:    func() any { return s.Status() },
			Drain:     s.Drain,
			Reload:    s.reloadSources,
			OpenRoom:  func(opts web.RoomOptions) (string, error) { return s.OpenRoom(RoomOptions(opts)) },
			CloseRoom: s.CloseRoom,
			Ban:       func(ban bans.Ban) error { return s.Ban(Ban(ban)) },
			Unban:     s.unban,

			QuickPlay:       s.matchmaker.Place,
			RedeemPlayToken: s.tickets.RedeemPlayToken,
		},
	}
}

// Connect returns the client's end of a session with a room in this process. The room
// treats it as it does any other, but it needs no ticket and never holds up a drain.
func (s *Server) Connect(roomName string) (transport.Session, error) {
	h, err := s.rooms.Find(roomName)
	if err != nil {
		return nil, err
	}
	clientEnd, roomEnd := transport.Pipe()
	h.AcceptLocal(roomEnd)
	return localSession{clientEnd, s}, nil
}

// ErrStuck means that a room has been in one tick or call for 5 s. [Server.CloseRoom] ends it.
var ErrStuck = host.ErrStuck

// Do calls f between two ticks of a room, on that room's goroutine, and waits for
// it to return. That is the way to read or change a running room, as with
// [room.Room.SetJudge]. Rules and hooks have their room already, and must not call Do.
//
// The error is nil exactly if f has returned. ctx bounds only the wait for f to start.
// A panic in f closes the room. A room that is stuck gives [ErrStuck].
func (s *Server) Do(ctx context.Context, roomName string, f func(*room.Room)) error {
	h, err := s.rooms.Find(roomName)
	if err != nil {
		return err
	}
	return h.Do(ctx, f)
}

// Drain stops the server gently. It takes no new players or rooms, each room closes when
// its match ends or its players have left, and Serve returns after the last, or after
// Limits.DrainTime. Drain itself returns at once.
func (s *Server) Drain() {
	s.drainOnce.Do(func() {
		s.log.Info().Stringer("at_most", s.limits.DrainTime).Msg("draining")
		close(s.drain)
	})
}

// ReloadCertificates reads Config.CertFile and Config.KeyFile again now, without waiting
// for the next periodic check. It does nothing on a server that has no such files.
// After an error the certificate in use stays in use.
func (s *Server) ReloadCertificates() error {
	return s.certificates.Reload()
}
