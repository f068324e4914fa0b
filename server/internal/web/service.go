// Package web is a server's HTTP side: room descriptors, levels, models, the site and the admin routes,
// and the rules on which origins, proxies and tokens are believed. It hands /play to the transport.
//
// routes.go lists the public routes, and admin.go those that need the token.
package web

import (
	"context"
	"fmt"
	"io/fs"
	"net"
	"net/http"

	"github.com/hindsight/hindsight/server/internal/bans"
	"github.com/hindsight/hindsight/server/internal/certs"
	"github.com/hindsight/hindsight/server/internal/host"
	"github.com/hindsight/hindsight/server/internal/limit"
	"github.com/hindsight/hindsight/server/internal/matchmaker"
	"github.com/hindsight/hindsight/server/internal/observe"
	"github.com/hindsight/hindsight/transport/message"
)

// Config is what the routes need of a server.
type Config struct {
	Exposure       *Exposure
	AdminToken     string
	AdminPlainHTTP bool
	Site           fs.FS // or nil
	NeedsTickets   bool  // which descriptors tell
	Limits         limit.Config
	Own            *http.ServeMux // the program's own routes, or nil

	Rooms        *host.Registry
	Bans         *bans.List // which the routes only read
	Certificates *certs.Store
	Log          *observe.Log
	Metrics      *observe.Metrics
	Problems     *observe.Problems
	Actions      Actions
}

// Actions are what the admin routes can ask of the whole server. An error is answered
// with the status that statusOf gives it.
type Actions struct {
	Status    func() any // returns the body of GET /admin/status
	Drain     func()
	Reload    func(force bool) (Reloaded, error)
	OpenRoom  func(RoomOptions) (name string, err error)
	CloseRoom func(name string) error
	Ban       func(bans.Ban) error
	Unban     func(bans.Ban) (found bool, err error)

	// These are for POST /play. The second is called only on a server that needs tickets.
	QuickPlay       func(context.Context, matchmaker.Caller, message.PlayRequest) (matchmaker.Placement, error)
	RedeemPlayToken func(token string) error
}

// Service is the state behind a server's routes. Its methods are safe for concurrent use.
type Service struct {
	exposure     *Exposure
	needsTickets bool
	limits       limit.Config
	rooms        *host.Registry
	bans         *bans.List
	certificates *certs.Store
	log          *observe.Log
	metrics      *observe.Metrics
	problems     *observe.Problems
	actions      Actions
	own          *http.ServeMux

	site             site
	offered          *offered
	guard            adminGuard
	untrustedProxies untrustedProxies
}

// New reads the site. It has no levels yet.
func New(cfg Config) (*Service, error) {
	site, err := readSite(cfg.Site)
	if err != nil {
		return nil, fmt.Errorf("the site: %w", err)
	}
	cfg.Metrics.AdminRefusals(string(refusedWrong)) // so that an alert sees the first rise
	return &Service{
		exposure:     cfg.Exposure,
		needsTickets: cfg.NeedsTickets,
		limits:       cfg.Limits,
		rooms:        cfg.Rooms,
		bans:         cfg.Bans,
		certificates: cfg.Certificates,
		log:          cfg.Log,
		metrics:      cfg.Metrics,
		problems:     cfg.Problems,
		actions:      cfg.Actions,
		own:          cfg.Own,
		site:         site,
		offered:      newOffered(),
		guard:        adminGuard{token: cfg.AdminToken, allowPlainHTTP: cfg.AdminPlainHTTP},
	}, nil
}

// Routes is a service on certain sockets, whose addresses its answers and its checks depend on.
type Routes struct {
	*Service
	udp   net.Addr
	tcp   net.Addr // or nil
	admin net.Addr // or nil
}

// On returns the routes on the sockets that have these addresses. tcp and admin may be nil.
func (s *Service) On(udp, tcp, admin net.Addr) Routes {
	return Routes{Service: s, udp: udp, tcp: tcp, admin: admin}
}
