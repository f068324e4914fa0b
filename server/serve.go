package server

import (
	"context"
	"errors"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/hindsight/hindsight/server/internal/web"
	"github.com/hindsight/hindsight/transport"
)

// Serve runs the rooms until ctx ends or a drain is over, then says goodbye to every
// client and closes the sockets. It may be called once.
func (s *Server) Serve(ctx context.Context, sockets Sockets) error {
	defer s.log.Flush()
	defer sockets.Close()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	listeners, err := s.listen(sockets)
	if err != nil {
		stop() // and the rooms close at once, which frees whoever waits in Do or on a session from Connect
	}
	if err == nil {
		finishResults := s.results.start()
		defer finishResults()
	}
	s.rooms.Start(ctx)
	if s.recordings != nil {
		defer s.recordings.Wait()
	}
	if err != nil {
		s.rooms.Wait()
		return err
	}

	var background sync.WaitGroup
	var publicErr, adminErr error
	routes := s.routesOn(sockets)
	if sockets.TCP != nil {
		background.Go(func() {
			defer stop()
			publicErr = routes.ServePublic(ctx, sockets.TCP, listeners[0])
		})
	}
	if sockets.Admin != nil {
		background.Go(func() {
			defer stop()
			adminErr = routes.ServeAdmin(ctx, sockets.Admin)
		})
	}
	background.Go(func() { s.certificates.KeepFresh(ctx) })
	background.Go(func() { s.syncState(ctx) })
	go s.watchSources(ctx, routes.OnLoopback()) // a load cannot be interrupted, so it is not waited for

	select {
	case <-ctx.Done():
	case <-s.drain:
		deadline := time.AfterFunc(s.limits.DrainTime, stop)
		defer deadline.Stop()
		background.Go(func() { s.rooms.CloseDrained(ctx) })
	}
	s.rooms.Wait()
	stop()
	background.Wait()
	closeErr := closeListeners(listeners)
	return errors.Join(publicErr, adminErr, closeErr)
}

func (s *Server) routesOn(sockets Sockets) web.Routes {
	var tcp, admin net.Addr
	if sockets.TCP != nil {
		tcp = sockets.TCP.Addr()
	}
	if sockets.Admin != nil {
		admin = sockets.Admin.Addr()
	}
	return s.web.On(sockets.UDP.LocalAddr(), tcp, admin)
}

// listen serves WebTransport on each UDP socket, once the server is fit to serve.
func (s *Server) listen(sockets Sockets) ([]*transport.Listener, error) {
	if err := s.CheckReach(sockets); err != nil {
		return nil, err
	}
	if err := s.LoadState(sockets); err != nil {
		return nil, err
	}
	s.growBuffers(sockets.allUDP()...)
	cfg := s.listenConfig(s.routesOn(sockets))
	var listeners []*transport.Listener
	for _, socket := range sockets.allUDP() {
		listener, err := transport.Listen(socket, cfg)
		if err != nil {
			closeErr := closeListeners(listeners)
			return nil, errors.Join(err, closeErr)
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

func (s *Server) listenConfig(routes web.Routes) transport.ListenConfig {
	return transport.ListenConfig{
		Certificate:       s.certificates.Current,
		PinnedCertificate: s.certificates.ForPinning,
		AllowOrigin:       routes.AllowOrigin,
		RefusedOrigin:     routes.RefusedOrigin,
		// On loopback any other name for this server is one that a stranger has pointed here.
		AllowOwnOrigin: !routes.OnLoopback(),
		Enter:          s.sessions.Enter,
		HandshakeRate:  s.limits.HandshakeRate,
		Route:          s.routeSession,
	}
}

// routeSession returns what takes a new session on a path such as /play/main, if that room is open.
func (s *Server) routeSession(path string) (accept func(transport.Session), found bool) {
	name, isPlay := strings.CutPrefix(path, "/play/")
	h, err := s.rooms.Find(name)
	if !isPlay || err != nil {
		return nil, false
	}
	return h.Accept, true
}
