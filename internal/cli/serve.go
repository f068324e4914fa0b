package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"sync"

	"github.com/hindsight/hindsight/bench"
	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/logqueue"
	"github.com/hindsight/hindsight/server/room"
)

const mainRoom = "main"

var errNoTickets = errors.New("the server can be reached from beyond loopback: " +
	"give --ticket-key to admit only your players, or --open to admit anybody")

func (c *serveCmd) Run(ctx context.Context, con console) error {
	hangups := catchHangups()
	log, logQueue, err := c.logger(con)
	if err != nil {
		return err
	}
	defer logQueue.Flush()
	stdout := logqueue.New(con.out)
	defer stdout.Flush()
	con.out = stdout
	cfg, err := c.config(log)
	if err != nil {
		return err
	}
	given := strings.TrimSpace(os.Getenv(adminTokenVariable))
	cfg.AdminToken = cmp.Or(given, rand.Text())
	if err := con.app.configure(&cfg); err != nil {
		return err
	}
	srv, err := server.New(cfg)
	if err != nil {
		return withFlagHint(err)
	}
	// The level's warnings are logged by now, and may say why the bots' graph takes long to build.
	main := cfg.Rooms[mainRoom]
	play, err := c.botRunner(&main)
	if err != nil {
		return err
	}
	sockets, err := c.listen(srv)
	if err != nil {
		return err
	}
	leave, err := joinFleet(srv, c.Advertise != "", log)
	if err != nil {
		sockets.Close()
		return err
	}
	defer leave()
	if con.alone {
		server.LimitGarbage()
	}
	ctx, stop := stopOnSignal(ctx, srv)
	go reloadOnHangup(ctx, hangups, srv, log)
	log.Info().
		Str("game", main.Game.Name).
		Stringer("judge", main.Judge).
		Int("triangles", main.Level.Len()).
		Int("spawns", len(main.Spawns)).
		Bool("tickets", cfg.Tickets != nil).
		Msg("serving")
	logQueue.Flush() // so that on a terminal the links come last
	c.printLinks(con.out, sockets.TCP.Addr().(*net.TCPAddr), cfg.AdminToken, given == "")
	if sockets.Admin != nil {
		_, _ = fmt.Fprintf(con.out, "admin routes: http://%s/\n", sockets.Admin.Addr())
	}

	var bots sync.WaitGroup
	defer bots.Wait()
	defer stop()
	for i := range c.Bots {
		bots.Go(func() {
			session, err := srv.Connect(mainRoom)
			if err == nil {
				_, err = play(ctx, session, botIdentity{name: fmt.Sprint("house bot ", i+1), seed: uint64(i)})
			}
			if err != nil && ctx.Err() == nil && !srv.Status().Draining {
				log.Warn().Err(err).Msg("a bot stopped")
			}
		})
	}
	return srv.Serve(ctx, sockets)
}

// listen opens the sockets, unless the server must not be served on them.
func (c *serveCmd) listen(srv *server.Server) (server.Sockets, error) {
	sockets, err := server.Listen(c.Addr)
	if err != nil {
		return sockets, fmt.Errorf("--addr %q: %w", c.Addr, err)
	}
	if err := loadState(srv, sockets); err != nil {
		sockets.Close()
		return sockets, err
	}
	if c.AdminAddr != "" {
		sockets.Admin, err = net.Listen("tcp", c.AdminAddr)
		if err != nil {
			sockets.Close()
			return sockets, fmt.Errorf("--admin-addr %q: %w", c.AdminAddr, err)
		}
	}
	if err := srv.CheckReach(sockets); err != nil {
		sockets.Close()
		return sockets, withFlagHint(err)
	}
	return sockets, nil
}

// withFlagHint names the flags or the variable that cure a server's refusal to start.
func withFlagHint(err error) error {
	switch {
	case errors.Is(err, server.ErrNoTickets):
		return errNoTickets
	case errors.Is(err, server.ErrGuessableToken):
		return fmt.Errorf("%s: %w", adminTokenVariable, err)
	}
	return err
}

// printLinks prints the room's address and the playground's, and the admin token
// if the server made it. A link that may be passed on to others never holds it.
func (c *serveCmd) printLinks(out io.Writer, addr *net.TCPAddr, token string, made bool) {
	scheme := "http"
	if c.TLSCert != "" {
		scheme = "https"
	}
	proxied := c.Advertise != "" || c.WebURL != "" || len(c.TrustedProxy) > 0
	private := addr.IP.IsLoopback() && !proxied
	rest := ""
	if made && private && c.AdminAddr == "" {
		rest = "#token=" + token
	} else if made {
		rest = "\nadmin token: " + token
	}
	if public := cmp.Or(c.WebURL, c.Advertise); public != "" {
		rest += "\nadvertised as: " + public
	}
	_, _ = fmt.Fprintf(out, "%s://%s/rooms/%s\n%[1]s://%[2]s/%[4]s\n", scheme, addr, mainRoom, rest)
}

// botRunner returns the bot that plays in the server's own room, if any is asked for.
func (c *serveCmd) botRunner(cfg *room.Config) (botRunner, error) {
	err := inRange("--bots", c.Bots, 0, room.MaxPlayers)
	switch {
	case err != nil || c.Bots == 0:
		return nil, err
	case cfg.Legacy == nil:
		return binaryBotRunner(cfg.Level, cfg.Movers), nil
	case c.Bots > 2*cfg.Legacy.TeamSize:
		return nil, fmt.Errorf("--bots is %d, and the game %q has %d seats", c.Bots, cfg.Game.Name, 2*cfg.Legacy.TeamSize)
	}
	bot, err := bench.LegacyBot(cfg)
	return legacyBotRunner(bot), err
}
