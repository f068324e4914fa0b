package failover

import (
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestTheFirstAnswerWins(t *testing.T) {
	const ms = time.Millisecond
	refused := errors.New("refused")
	for name, c := range map[string]struct {
		udp, tcp route
		tcpWins  bool
		after    time.Duration
	}{
		"UDP answers":          {route{takes: 600 * ms}, route{}, false, 600 * ms},
		"UDP is silent":        {route{takes: time.Hour}, route{takes: 400 * ms}, true, 1650 * ms},
		"UDP fails":            {route{takes: 10 * ms, err: refused}, route{takes: 20 * ms}, true, 30 * ms},
		"UDP is late":          {route{takes: 1500 * ms}, route{takes: time.Second}, false, 1500 * ms},
		"only late UDP works":  {route{takes: 3 * time.Second}, route{err: refused}, false, 3 * time.Second},
		"nothing goes up":      {route{stalled: eventsUp}, route{}, true, headStart},
		"nothing comes down":   {route{stalled: eventsDown}, route{}, true, headStart},
		"the WebSocket stalls": {route{takes: 2 * time.Second}, route{stalled: allWays}, false, 2 * time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				r := newRig(t)
				r.udp, r.tcp = c.udp, c.tcp
				r.udp.rig, r.tcp.rig = r, r
				start := time.Now()
				if err := r.join(r.udp.dial, r.tcp.dial); err != nil {
					t.Fatal(err)
				}
				if took := time.Since(start); took < c.after || took > c.after+3*tick {
					t.Errorf("joined after %v, want %v", took, c.after)
				}
				winner, loser := &r.udp, &r.tcp
				if c.tcpWins {
					winner, loser = loser, winner
				}
				r.wantPlay(winner)
				for _, conn := range loser.conns {
					if len(conn.written) != 1 || !slices.Equal(conn.written[0], control{kind: ping}.append(nil)) {
						t.Errorf("the loser was given %q", conn.written)
					}
				}
			})
		})
	}
}

func TestAFailedJoinGivesBothCauses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		r.udp.stalled = eventsDown
		r.tcp.err = errors.New("refused")
		if err := r.join(r.udp.dial, r.tcp.dial); !errors.Is(err, ErrUnanswered) || !errors.Is(err, r.tcp.err) {
			t.Errorf("got %v", err)
		}
	})
}
