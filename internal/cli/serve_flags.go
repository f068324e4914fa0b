package cli

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/client/web"
	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/server/ticket"
)

type serveCmd struct {
	gameFlags
	MoreGames []string `placeholder:"NAME|FILE" help:"Other games that quick play and the admin routes can open rooms of."`

	Watch server.WatchPolicy `placeholder:"auto|on|off" help:"Reload a game when its files are saved (default auto: only on loopback)."`

	roomFlags      `group:"The room"`
	addressFlags   `group:"Addresses"`
	admissionFlags `group:"Admission"`
	limitFlags     `group:"Limits"`
	recordFlags    `group:"Records"`
	resultFlags    `group:"Records"`
}

type addressFlags struct {
	Addr      string `default:"127.0.0.1:4433" placeholder:"HOST:PORT" help:"Where to listen, on UDP and TCP (default 127.0.0.1:4433)."`
	Advertise string `placeholder:"HOST[:PORT]" help:"Where to tell clients that the server is."`
	WebURL    string `name:"web-url" placeholder:"URL" help:"Where a proxy serves the TCP side, such as https://game.example/eu1."`

	AdminAddr      string   `placeholder:"HOST:PORT" help:"Move the admin routes, metrics and profiles to this address."`
	AdminPlainHTTP bool     `name:"admin-plain-http" help:"Offer the admin routes to other machines without TLS, on a private network."`
	TrustedProxy   []string `placeholder:"IP|CIDR" help:"Proxies whose X-Forwarded-For or Forwarded header gives a client's address."`

	TLSCert string `name:"tls-cert" placeholder:"FILE" help:"${tls_cert_help}"`
	TLSKey  string `name:"tls-key" placeholder:"FILE" help:"Its key."`
}

type admissionFlags struct {
	TicketKey string             `placeholder:"FILE" help:"Admit only clients with a ticket that one of these public keys signed."`
	Server    string             `placeholder:"NAME" help:"This server's name, which a ticket must give as its audience."`
	Open      bool               `help:"Admit anybody, on an address beyond loopback."`
	Origins   []string           `placeholder:"ORIGIN" help:"Whose pages may use it, such as https://game.example or https://*.game.example."`
	Models    server.ModelPolicy `placeholder:"auto|on|off" help:"Offer the level and characters to anybody (default auto: not with tickets)."`
	State     string             `placeholder:"DIR" help:"${state_help}"`
}

type recordFlags struct {
	Record      string   `placeholder:"DIR" help:"Write each match to a file in this folder."`
	RecordLimit byteSize `placeholder:"SIZE" help:"Delete the oldest recordings beyond this size (default 10GB)."`

	LogLevel  string `default:"info" enum:"error,warn,info,debug,trace" help:"error, warn, info, debug (adds kills) or trace (adds shots)."`
	LogFormat string `default:"text" enum:"text,json" help:"text or json."`
}

// limitFlags are nil where the server's default stands.
type limitFlags struct {
	MaxSessions   *int `placeholder:"N" help:"Sessions at once (default 2048)."`
	MaxPerAddress *int `placeholder:"N" help:"Sessions from one address (default 256, and no limit for loopback)."`
	MaxRooms      *int `placeholder:"N" help:"Rooms besides \"main\" (default 64)."`
	MaxHeldSeats  *int `placeholder:"N" help:"Seats that quick play holds for one address (default 32, and no limit for loopback)."`
	HandshakeRate *int `placeholder:"N" help:"QUIC handshakes a second, beyond which each must prove its address first (default 64)."`
	MessageRate   *int `placeholder:"N" help:"Messages a second from one client (default 1024)."`

	HelloTimeout *time.Duration `placeholder:"D" help:"Time for a client to say hello (default 5s)."`
	RoomIdle     *time.Duration `placeholder:"D" help:"Close a room other than \"main\" that has been empty for so long (default 5m)."`
	SeatHold     *time.Duration `placeholder:"D" help:"How long quick play holds seats (default 15s)."`
	DrainTime    *time.Duration `placeholder:"D" help:"How long matches may go on after SIGTERM (default 25s)."`
}

func (c *serveCmd) config(log zerolog.Logger) (cfg server.Config, err error) {
	cfg = server.Config{
		Open:           c.Open,
		Origins:        c.Origins,
		CertFile:       c.TLSCert,
		KeyFile:        c.TLSKey,
		Advertise:      c.Advertise,
		WebURL:         c.WebURL,
		TrustedProxies: c.TrustedProxy,
		AdminPlainHTTP: c.AdminPlainHTTP,
		StateDir:       c.State,
		Site:           web.Site(),
		Models:         c.Models,
		Watch:          c.Watch,
		Log:            log,
	}
	err = cmp.Or(
		applyLimit("--max-sessions", c.MaxSessions, &cfg.Limits.Sessions, 1, 1_000_000),
		applyLimit("--max-per-address", c.MaxPerAddress, &cfg.Limits.SessionsPerAddress, 1, 1_000_000),
		applyLimit("--max-rooms", c.MaxRooms, &cfg.Limits.Rooms, 1, 100_000),
		applyLimit("--max-held-seats", c.MaxHeldSeats, &cfg.Limits.SeatsPerAddress, 1, 1_000_000),
		applyLimit("--seat-hold", c.SeatHold, &cfg.Limits.SeatHold, time.Second, 5*time.Minute),
		applyLimit("--handshake-rate", c.HandshakeRate, &cfg.Limits.HandshakeRate, 1, 1_000_000),
		applyLimit("--room-idle", c.RoomIdle, &cfg.Limits.RoomIdle, time.Second, 1000*time.Hour),
		applyLimit("--drain-time", c.DrainTime, &cfg.Limits.DrainTime, time.Millisecond, 1000*time.Hour),
	)
	if err != nil {
		return cfg, err
	}
	cfg.Results, err = c.backend()
	if err != nil {
		return cfg, err
	}
	cfg.Tickets, err = c.tickets()
	if err != nil {
		return cfg, err
	}
	if err := c.loadGames(&cfg); err != nil {
		return cfg, err
	}
	if err := c.addBots(&cfg); err != nil {
		return cfg, err
	}
	cfg.Recordings, err = c.recordings(log)
	return cfg, err
}

// loadGames gives a server its games, and the way to load them again with the same flags.
func (c *serveCmd) loadGames(cfg *server.Config) error {
	opts, err := c.options()
	if err != nil {
		return err
	}
	source, main, err := c.loadSource(opts, c.withRoomFlags)
	if err != nil {
		return err
	}
	cfg.Rooms = map[string]room.Config{mainRoom: main}
	cfg.Sources = []*server.GameSource{source}
	for _, name := range c.MoreGames {
		source, more, err := c.loadSource(game.Options{Game: name}, nil)
		if err != nil {
			return fmt.Errorf("--more-games: %w", err)
		}
		cfg.Games = append(cfg.Games, more)
		cfg.Sources = append(cfg.Sources, source)
	}
	return nil
}

// loadSource takes what changes the game after each load, or nil.
func (c *serveCmd) loadSource(opts game.Options, adjust func(room.Config) (room.Config, error)) (*server.GameSource, room.Config, error) {
	return server.LoadSource(func(reading func(string)) (room.Config, error) {
		opts.Reading = reading
		cfg, err := c.app.Load(opts)
		if err == nil && adjust != nil {
			cfg, err = adjust(cfg)
		}
		if err != nil {
			return cfg, err
		}
		opts.Previous = &cfg
		return c.withLimits(cfg)
	})
}

// withLimits gives a game the limits of a connection. It refuses one that this program cannot run.
func (c *serveCmd) withLimits(cfg room.Config) (room.Config, error) {
	if cfg.Rules == nil {
		return cfg, fmt.Errorf("the game %q has custom rules, so it needs a program of its own: see docs/rules.md", cfg.Game.Name)
	}
	err := cmp.Or(
		applyLimit("--message-rate", c.MessageRate, &cfg.MessageRate, 1, 1_000_000),
		applyLimit("--hello-timeout", c.HelloTimeout, &cfg.HelloTimeout, 100*time.Millisecond, time.Minute),
	)
	return cfg, err
}

// applyLimit takes a flag's value, if it was given.
func applyLimit[T ~int | ~int64](flag string, given, value *T, lo, hi T) error {
	if given == nil {
		return nil
	}
	*value = *given
	return inRange(flag, *given, lo, hi)
}

func (c *serveCmd) tickets() (*ticket.Verifier, error) {
	switch {
	case c.TicketKey == "" && c.Server != "" && !c.Open:
		return nil, errors.New("--server is the name in tickets, and needs --ticket-key")
	case c.TicketKey == "":
		return nil, nil
	case c.Open:
		return nil, errors.New("--ticket-key admits only your players and --open anybody: give one of them")
	case c.Server == "":
		return nil, errors.New("--ticket-key needs --server: the name that tickets give as their audience")
	}
	keys, err := readKey("--ticket-key", c.TicketKey, ticket.ParsePublicKeys)
	if err != nil {
		return nil, err
	}
	return ticket.NewVerifier(c.Server, keys...)
}

func (c *serveCmd) recordings(log zerolog.Logger) (*replay.Folder, error) {
	switch {
	case c.Record == "" && c.RecordLimit != 0:
		return nil, errors.New("--record-limit needs --record")
	case c.Record == "":
		return nil, nil
	}
	folder, err := replay.OpenFolder(replay.FolderConfig{Dir: c.Record, Limit: int64(c.RecordLimit), Log: log})
	if err != nil {
		return nil, fmt.Errorf("--record: %w", err)
	}
	return folder, nil
}
