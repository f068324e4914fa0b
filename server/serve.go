package server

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
	"strings"
	"sync"
	"time"

	"github.com/hindsight/hindsight/server/internal/limit"
	"github.com/hindsight/hindsight/transport"
)

// ErrNoTickets is why a server does not serve where strangers could reach it.
var ErrNoTickets = errors.New("anybody could join")

// Serve runs the rooms until ctx ends or a drain is over, then says goodbye to every
// client and closes the sockets. It may be called once.
func (s *Server) Serve(ctx context.Context, sockets Sockets) error {
	defer s.log.Flush()
	defer sockets.Close()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	public := s.routesOn(sockets)
	listeners, err := s.listen(sockets, public)
	if err != nil {
		stop() // and the rooms close at once, which frees whoever waits in Do or on a session from Connect
	}
	s.rooms.start(ctx)
	if s.recordings != nil {
		defer s.recordings.Wait()
	}
	if err != nil {
		s.rooms.wait()
		return err
	}

	var helpers sync.WaitGroup
	var failures [2]error
	serve := func(failure *error, handler http.Handler, socket net.Listener) {
		helpers.Go(func() {
			defer stop()
			*failure = s.serveHTTP(ctx, handler, socket)
		})
	}
	if sockets.TCP != nil {
		places := limit.ForTCP(s.connLimits(), s.proxies.contain)
		serve(&failures[0], public.handler(listeners[0], sockets.Admin == nil), s.withTLS(places.Listen(sockets.TCP)))
	}
	if public.adminBeyondLoopback() && !s.admin.allowPlainHTTP && len(s.proxies) == 0 {
		s.log.Warn().Msg("the admin address is plain HTTP, so it refuses other machines: on a private network, allow them with --admin-plain-http")
	}
	if sockets.Admin != nil {
		serve(&failures[1], public.adminHandler(), sockets.Admin)
	}
	helpers.Go(func() { s.certificates.KeepFresh(ctx) })
	helpers.Go(func() { s.syncState(ctx) })

	select {
	case <-ctx.Done():
	case <-s.drain:
		defer time.AfterFunc(s.limits.DrainTime, stop).Stop()
		for _, h := range s.rooms.list() {
			helpers.Go(func() { _ = h.do(ctx, h.checkDrain) }) // which wakes a room that sleeps
		}
	}
	s.rooms.wait()
	stop()
	helpers.Wait()
	return errors.Join(failures[0], failures[1], closeListeners(listeners))
}

// CheckReach returns ErrNoTickets or ErrGuessableToken, wrapped, if Serve would refuse these sockets.
func (s *Server) CheckReach(sockets Sockets) error { return s.routesOn(sockets).check() }

// listen serves WebTransport on each UDP socket, once the server is fit to serve.
func (s *Server) listen(sockets Sockets, public routes) ([]*transport.Listener, error) {
	if err := public.check(); err != nil {
		return nil, err
	}
	if err := s.LoadState(sockets); err != nil {
		return nil, err
	}
	s.growBuffers(sockets.allUDP()...)
	var listeners []*transport.Listener
	for _, socket := range sockets.allUDP() {
		listener, err := transport.Listen(socket, s.listenConfig(public))
		if err != nil {
			return nil, errors.Join(err, closeListeners(listeners))
		}
		listeners = append(listeners, listener)
	}
	return listeners, nil
}

func closeListeners(listeners []*transport.Listener) (err error) {
	for _, listener := range listeners {
		err = errors.Join(err, listener.Close())
	}
	return err
}

func (s *Server) listenConfig(public routes) transport.ListenConfig {
	return transport.ListenConfig{
		Certificate:       s.certificates.Current,
		PinnedCertificate: s.certificates.ForPinning,
		AllowOrigin:       public.allowOrigin,
		RefusedOrigin:     s.refusedOrigin,
		// On loopback any other name for this server is one that a stranger has pointed here.
		AllowOwnOrigin: !public.onLoopback(),
		Enter:          s.sessions.Enter,
		HandshakeRate:  s.limits.HandshakeRate,
		Route: func(path string) (func(transport.Session), bool) {
			name, ok := strings.CutPrefix(path, "/play/")
			h, err := s.rooms.find(name)
			return h.accept, ok && err == nil
		},
	}
}

func (rt routes) check() error {
	if err := rt.server.checkTickets(rt.onLoopback()); err != nil {
		return err
	}
	if rt.isPublic() {
		return checkPublicToken(rt.server.admin.token)
	}
	return nil
}

func (s *Server) checkTickets(onlyLoopback bool) error {
	if s.tickets == nil && !s.isOpen && !onlyLoopback {
		return fmt.Errorf("%w: the server can be reached from beyond loopback, so it needs tickets, or to be open by choice", ErrNoTickets)
	}
	return nil
}

// withTLS puts TLS on a socket, if the certificate is one that a browser takes for that.
func (s *Server) withTLS(socket net.Listener) net.Listener {
	if !s.certificates.FromFiles() {
		return socket
	}
	return tls.NewListener(socket, &tls.Config{
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return s.certificates.Current(), nil },
		NextProtos:     []string{"http/1.1"}, // which a WebSocket needs
	})
}

// serveHTTP serves until ctx ends. Answers that are being written then get a moment,
// so that whoever asked for a drain hears of it.
func (s *Server) serveHTTP(ctx context.Context, handler http.Handler, socket net.Listener) error {
	web := &http.Server{
		Handler:        s.reportPanics(handler),
		ReadTimeout:    10 * time.Second,
		WriteTimeout:   30 * time.Second,
		IdleTimeout:    time.Minute,
		MaxHeaderBytes: 16 << 10,
		ErrorLog:       log.New(httpLog{s}, "", 0),
	}
	closed := make(chan struct{})
	defer context.AfterFunc(ctx, func() {
		defer close(closed)
		grace, cancel := context.WithTimeout(context.Background(), 250*time.Millisecond)
		defer cancel()
		_, _ = web.Shutdown(grace), web.Close()
	})()
	err := web.Serve(socket)
	if errors.Is(err, http.ErrServerClosed) {
		<-closed
		return nil
	}
	return errors.Join(err, web.Close())
}

// httpLog takes the lines of net/http, which any stranger can cause with a bad handshake.
type httpLog struct{ server *Server }

func (l httpLog) Write(line []byte) (int, error) {
	s := l.server
	s.log.Limited(netip.IPv4Unspecified(), s.log.Warn).Str("error", fmt.Sprintf("%.200s", bytes.TrimSpace(line))).Msg("http")
	return len(line), nil
}

// reportPanics reports a handler's panic as a fault. To net/http it is a line like any that a stranger causes.
func (s *Server) reportPanics(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer func() {
			cause := recover()
			if cause == nil {
				return
			}
			if err, _ := cause.(error); !errors.Is(err, http.ErrAbortHandler) {
				s.log.ReportPanic("an HTTP request crashed", "", cause)
			}
			panic(http.ErrAbortHandler) // which closes the connection, and is not logged
		}()
		next.ServeHTTP(w, r)
	})
}
