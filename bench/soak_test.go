package bench

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/server/game/gametest"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
	"github.com/hindsight/hindsight/weapons"
)

// A soak counts the process's goroutines and heap, so these tests do not run in parallel.

func TestAShortSoakHoldsUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, err := soakOn(t.Context(), SoakConfig{Room: gametest.Deathmatch(), Duration: 6 * time.Second, Bots: 11, Joins: 25}, new(transport.Network))
		if err != nil || r.Check() != nil || r.Joins != 25 || r.Rooms != 2 {
			t.Errorf("got %+v, %v, and %v", r, err, r.Check())
		}
	})
}

func TestASoakFindsLeaks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cfg := gametest.Deathmatch()
		release := make(chan struct{})
		defer close(release)
		cfg.Hooks.Left = func(*room.Conn) {
			go func(held []byte) {
				<-release
				clear(held)
			}(make([]byte, 1e6))
		}
		r, err := soakOn(t.Context(), SoakConfig{Room: cfg, Duration: 2 * time.Second, Bots: 2, Joins: 12}, new(transport.Network))
		// The count is the whole process's, so a goroutine of an earlier test that ends meanwhile lowers it.
		leaked := r.GoroutinesAfter - r.GoroutinesBefore
		if err != nil || leaked < 9 || leaked > 12 || r.HeapLate-r.HeapEarly < 3 {
			t.Errorf("got %+v, %v", r, err)
		}
	})
}

func TestASoakStopsWhenAsked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Second)
		defer cancel()
		_, err := soakOn(ctx, SoakConfig{Room: gametest.Deathmatch(), Duration: time.Hour, Bots: 2, Joins: 100}, new(transport.Network))
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
	})
}

func TestARepeatedAckDoesNotHideAMissingOne(t *testing.T) {
	server, client := transport.Pipe()
	for _, shot := range []weapons.ShotID{1, 3, 3, 9} {
		if err := server.Send(transport.Event, wire.AppendEvent(nil, &message.FireAck{Shot: shot, Tick: 70_000})); err != nil {
			t.Fatal(err)
		}
	}
	counter := ackCounter{Session: client}
	delivered := 0
	err := counter.Poll(func(transport.Channel, []byte) { delivered++ })
	if missing, extra := counter.compare(4); missing != 2 || extra != 2 || delivered != 4 || err != nil {
		t.Errorf("%d missing, %d extra, %d delivered, %v", missing, extra, delivered, err)
	}
}

func TestASoakReportNamesWhatFailed(t *testing.T) {
	for want, spoil := range map[string]func(*SoakReport){
		"no bot fired":      func(r *SoakReport) { r.Shots, r.Verdicts = 0, 0 },
		"1 had no ack":      func(r *SoakReport) { r.Unacked++ },
		"1 acks too many":   func(r *SoakReport) { r.ExtraAcks++ },
		"had 11 verdicts":   func(r *SoakReport) { r.Verdicts++ },
		"goroutines leaked": func(r *SoakReport) { r.GoroutinesAfter++ },
		"the heap grew":     func(r *SoakReport) { r.HeapLate += 0.2 },
	} {
		r := SoakReport{Shots: 10, Verdicts: 10, HeapEarly: 100, HeapLate: 102.9}
		if err := r.Check(); err != nil {
			t.Fatal(err)
		}
		spoil(&r)
		if r.Check() == nil || !strings.Contains(r.Check().Error(), want) {
			t.Errorf("got %v, want %q in it", r.Check(), want)
		}
	}
}
