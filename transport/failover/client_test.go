package failover

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/transport"
)

var stalls = map[string]ways{
	"events up": eventsUp, "events down": eventsDown, "datagrams up": datagramsUp, "datagrams down": datagramsDown, "everything": allWays,
}

const moveTime = 4500 * time.Millisecond

func TestAStallMovesTheSession(t *testing.T) {
	for name, stalled := range stalls {
		for room, quiet := range map[string]bool{"busy": false, "quiet": true} {
			t.Run(name+" in a "+room+" room", func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					r := playing(t)
					r.quiet = quiet
					r.run(10 * time.Second)
					if len(r.tcp.conns) > 0 {
						t.Fatal("a healthy session opened a spare")
					}
					r.udp.stall(stalled)
					r.run(moveTime)
					r.wantPlay(&r.tcp)

					r.udp.stall(0)
					r.tcp.stall(stalled)
					r.run(moveTime)
					r.wantPlay(&r.udp)
				})
			})
		}
	}
}

func TestDatagramsThatNeverFlow(t *testing.T) {
	for _, stalled := range []ways{datagramsUp, datagramsDown} {
		synctest.Test(t, func(t *testing.T) {
			r := newRig(t)
			r.udp.stalled = stalled
			if err := r.join(r.udp.dial, r.tcp.dial); err != nil {
				t.Fatal(err)
			}
			r.run(moveTime)
			r.wantPlay(&r.tcp)

			r.run(2 * time.Minute)
			r.wantPlay(&r.tcp)
			if len(r.udp.conns) != 3 {
				t.Errorf("UDP was tried %d times, want at first, after 15 s and a minute later", len(r.udp.conns))
			}
		})
	}
}

func TestTheSessionReturnsToThePreferredTransport(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := playing(t)
		r.udp.stall(allWays)
		r.run(moveTime)
		r.wantPlay(&r.tcp)
		r.udp.stall(0)
		r.run(18 * time.Second)
		r.wantPlay(&r.udp)
	})
}

func TestWhatIsNoStallMovesNothing(t *testing.T) {
	for name, upset := range map[string]func(*rig){
		"the server stops": func(r *rig) {
			r.stopped = true
			r.quiet = true
			r.run(time.Minute)
			r.stopped = false
		},
		"an outage that QUIC is slow to get over": func(r *rig) {
			r.udp.stall(allWays)
			r.tcp.stall(allWays)
			r.run(2 * time.Second)
			r.tcp.stall(0)
			r.run(time.Second)
			r.udp.stall(0)
		},
		"the client stops": func(r *rig) {
			client := r.client
			r.client = nil
			r.run(time.Minute)
			r.client = client
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := playing(t)
				upset(r)
				r.run(5 * time.Second)
				r.wantPlay(&r.udp)
				if len(r.udp.conns) != 1 {
					t.Error("the session has left its first connection")
				}
			})
		})
	}
}

func TestAMoveResendsMoreThanAConnectionWouldQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := playing(t)
		r.eventSize = 3000
		r.udp.stall(eventsDown)
		r.run(moveTime)
		r.wantPlay(&r.tcp)
	})
}

func TestAStallWithNowhereToGoEndsTheSession(t *testing.T) {
	for _, stalled := range stalls {
		synctest.Test(t, func(t *testing.T) {
			r := playing(t)
			r.tcp.err = errors.New("refused")
			r.udp.stall(stalled)
			r.run(28 * time.Second)
			if r.client.err != nil {
				t.Fatalf("ended early: %v", r.client.err)
			}
			r.run(3 * time.Second)
			if !errors.Is(r.client.err, transport.ErrTimeout) {
				t.Errorf("got %v", r.client.err)
			}
		})
	}
}
