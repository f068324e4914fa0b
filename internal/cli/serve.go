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

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/logqueue"
	"github.com/hindsight/hindsight/server/script"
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
	warnOfUnservedProject(log, c.Game)
	madeToken := rand.Text()
	cfg.AdminToken = cmp.Or(strings.TrimSpace(os.Getenv(adminTokenVariable)), madeToken)
	if err := con.app.configure(&cfg); err != nil {
		return err
	}
	srv, err := server.New(cfg)
	if err != nil {
		return withFlagHint(err)
	}
	main := cfg.Rooms[mainRoom]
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
	if con.alone && script.Path(&main) == "" { // a script makes garbage in every tick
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
	c.printLinks(con.out, sockets.TCP.Addr().(*net.TCPAddr), cfg.AdminToken, cfg.AdminToken == madeToken)
	if sockets.Admin != nil {
		_, _ = fmt.Fprintf(con.out, "admin routes: http://%s/\n", sockets.Admin.Addr())
	}

	defer stop()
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
