package web

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log"
	"net"
	"net/http"
	"net/netip"
	"time"

	"github.com/hindsight/hindsight/server/internal/limit"
	"github.com/hindsight/hindsight/server/internal/observe"
)

// shutdownGrace is how long answers that are being written get when the server stops,
// so that whoever asked for a drain hears of it.
const shutdownGrace = 250 * time.Millisecond

// ServePublic serves the public routes until ctx ends, and the admin routes unless those have
// a socket of their own. play upgrades a request to a WebSocket session.
func (rt Routes) ServePublic(ctx context.Context, socket net.Listener, play http.Handler) error {
	limited := limit.ForTCP(rt.limits, rt.exposure.proxies.contain).Listen(socket)
	return serveHTTP(ctx, rt.log, rt.publicHandler(play), rt.withTLS(limited))
}

// ServeAdmin serves the admin routes as plain HTTP until ctx ends.
func (rt Routes) ServeAdmin(ctx context.Context, socket net.Listener) error {
	if rt.adminBeyondLoopback() && !rt.guard.allowPlainHTTP && len(rt.exposure.proxies) == 0 {
		rt.log.Warn().Msg("the admin address is plain HTTP, so it refuses other machines: " +
			"on a private network, allow them with --admin-plain-http")
	}
	return serveHTTP(ctx, rt.log, rt.adminHandler(), socket)
}

// withTLS puts TLS on a socket, if the certificate is one that a browser takes for that.
func (s *Service) withTLS(socket net.Listener) net.Listener {
	if !s.certificates.FromFiles() {
		return socket
	}
	return tls.NewListener(socket, &tls.Config{
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return s.certificates.Current(), nil },
		NextProtos:     []string{"http/1.1"}, // which a WebSocket needs
	})
}

// serveHTTP serves until ctx ends.
func serveHTTP(ctx context.Context, logger *observe.Log, handler http.Handler, socket net.Listener) error {
	server := &http.Server{
		Handler:        reportPanics(logger, handler),
		ReadTimeout:    10 * time.Second,
		WriteTimeout:   30 * time.Second,
		IdleTimeout:    time.Minute,
		MaxHeaderBytes: 16 << 10,
		ErrorLog:       log.New(httpLog{logger}, "", 0),
	}
	closed := make(chan struct{})
	cancelShutdown := context.AfterFunc(ctx, func() {
		defer close(closed)
		grace, cancel := context.WithTimeout(context.Background(), shutdownGrace)
		defer cancel()
		_ = server.Shutdown(grace)
		_ = server.Close()
	})
	defer cancelShutdown()
	err := server.Serve(socket)
	if errors.Is(err, http.ErrServerClosed) {
		<-closed
		return nil
	}
	return errors.Join(err, server.Close())
}

// httpLog takes the lines of net/http, which any stranger can cause with a bad handshake.
type httpLog struct{ log *observe.Log }

func (l httpLog) Write(line []byte) (int, error) {
	text := fmt.Sprintf("%.200s", bytes.TrimSpace(line))
	l.log.Limited(netip.IPv4Unspecified(), l.log.Warn).Str("error", text).Msg("http")
	return len(line), nil
}

// reportPanics reports a handler's panic as a fault. To net/http it is a line like any that a stranger causes.
func reportPanics(logger *observe.Log, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer func() {
			cause := recover()
			if cause == nil {
				return
			}
			if err, _ := cause.(error); !errors.Is(err, http.ErrAbortHandler) {
				logger.ReportPanic("an HTTP request crashed", "", cause)
			}
			panic(http.ErrAbortHandler) // which closes the connection, and is not logged
		}()
		next.ServeHTTP(w, r)
	})
}
