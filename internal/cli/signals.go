package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/server"
)

// catchHangups keeps SIGHUP from ending the process, from now until it exits.
func catchHangups() <-chan os.Signal {
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP)
	return hangups
}

// reloadOnHangup reads the certificate files again at each SIGHUP, until ctx ends.
func reloadOnHangup(ctx context.Context, hangups <-chan os.Signal, srv *server.Server, log zerolog.Logger) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-hangups:
		}
		if err := srv.ReloadCertificates(); err != nil {
			log.Error().Err(err).Msg("SIGHUP: the certificate in use stays in use")
		} else {
			log.Info().Msg("SIGHUP: any certificate files have been read again")
		}
	}
}

// stopOnSignal drains a server on SIGTERM. The context ends on Ctrl-C or a second
// SIGTERM, and a signal after that ends the process at once.
func stopOnSignal(parent context.Context, srv *server.Server) (context.Context, context.CancelFunc) {
	ctx, stop := context.WithCancel(parent)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		defer stop()
		defer signal.Stop(signals)
		for first := true; ; first = false {
			select {
			case <-ctx.Done():
				return
			case got := <-signals:
				if got != syscall.SIGTERM || !first {
					return
				}
				srv.Drain()
			}
		}
	}()
	return ctx, stop
}
