package host

import (
	"context"
	"net/netip"
	"time"

	"github.com/hindsight/hindsight/server/internal/observe"
	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/result"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport/message"
)

// Config is what the rooms of one server share.
type Config struct {
	Log        *observe.Log
	Metrics    *observe.Metrics
	Problems   *observe.Problems
	Recordings *replay.Folder // or nil
	Admission  Admission
	// ReportResult gets the result of each match, and must not block. It may be nil.
	ReportResult func(result.Result)

	// PlayBot plays one of the bots that a room wants. It may be nil if none does.
	PlayBot func(context.Context, Bot) error

	// MaxRooms and RoomIdle are for rooms that are not permanent: how many may be open,
	// and after how long without a player one closes.
	MaxRooms int
	RoomIdle time.Duration

	// Drain is closed when each room is to close as soon as its match ends or its players have left.
	Drain <-chan struct{}
}

func (c *Config) draining() bool {
	select {
	case <-c.Drain:
		return true
	default:
		return false
	}
}

// Admission says who may play. The goroutines of all rooms call it within their ticks, so it must not block.
type Admission interface {
	// NewAuthorizer returns what decides on one client's hello. It is asked again in each tick while its pass is undecided.
	NewAuthorizer() func(Hello) Decision
	// BanNotices returns the text of each ban that covers a player or its address.
	BanNotices(player string, peer netip.Addr) []string
}

// Hello is a client's request for a seat.
type Hello struct {
	room.Applicant
	Host  *Host
	Peer  netip.Addr
	Local bool // the client is in this process
	// Vet is [room.Conn.Vet].
	Vet func(room.Pass) *message.Goodbye
}

// Decision answers a [Hello].
type Decision struct {
	Pass    room.Pass
	Refusal *message.Goodbye // nil unless the client is refused
	Player  string           // the id in its ticket, if that is valid
}
