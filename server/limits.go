package server

import (
	"cmp"
	"errors"
	"net/netip"
	"time"

	"github.com/hindsight/hindsight/server/internal/limit"
	"github.com/hindsight/hindsight/server/room"
)

// Limits bound what a server takes on. Zero is each one's default. docs/operating.md has
// those that are fixed, and room.Config those of one connection.
type Limits struct {
	// Sessions is how many may be open at once. The default is 2,048.
	Sessions int
	// SessionsPerAddress is how many of those may come from one IPv4 address or IPv6 /64.
	// The default is 256, and no limit for loopback.
	SessionsPerAddress int
	// HandshakeRate is how many QUIC handshakes may start in a second before each must
	// first prove its address with a Retry. The default is 64.
	HandshakeRate int
	// Rooms is how many may be opened besides those of the Config. The default is 64.
	Rooms int
	// RoomIdle is after how long without a player such a room closes. The default is 5 minutes.
	RoomIdle time.Duration
	// SeatHold is for how long quick play holds seats. The default is 15 s, and the most 5 minutes.
	SeatHold time.Duration
	// SeatsPerAddress is how many seats quick play holds for one IPv4 address or IPv6 /64, with
	// those that it has lately not taken up. The default is 32, and no limit for loopback.
	SeatsPerAddress int
	// DrainTime is the longest that [Server.Drain] lets matches go on. The default is 25 s,
	// which fits the 30 s that Kubernetes allows.
	DrainTime time.Duration
}

func (l Limits) withDefaults() (Limits, error) {
	if min(l.Sessions, l.SessionsPerAddress, l.HandshakeRate, l.Rooms, l.SeatsPerAddress) < 0 || min(l.RoomIdle, l.DrainTime, l.SeatHold) < 0 {
		return l, errors.New("a limit must not be negative")
	}
	if l.SeatHold > 5*time.Minute {
		return l, errors.New("quick play holds seats for at most 5 minutes")
	}
	l.SeatHold = cmp.Or(l.SeatHold, room.DefaultHoldTime)
	l.Sessions = cmp.Or(l.Sessions, 2048)
	l.HandshakeRate = cmp.Or(l.HandshakeRate, 64)
	l.Rooms = cmp.Or(l.Rooms, 64)
	l.RoomIdle = cmp.Or(l.RoomIdle, 5*time.Minute)
	l.DrainTime = cmp.Or(l.DrainTime, 25*time.Second)
	return l, nil
}

func (s *Server) connLimits() limit.Config {
	return limit.Config{
		Sessions:           s.limits.Sessions,
		SessionsPerAddress: s.limits.SessionsPerAddress,
		Refused:            s.connectionRefused,
	}
}

// connectionRefused counts and logs a connection that was beyond a limit.
func (s *Server) connectionRefused(peer netip.Addr, kind, limit string) {
	s.metrics.ConnectionRefused(kind, limit)
	s.log.Limited(peer, s.log.Warn).Str("kind", kind).Str("limit", limit).Msg("too many connections")
}
