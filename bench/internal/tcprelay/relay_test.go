package tcprelay

import (
	"bytes"
	"encoding/binary"
	"io"
	"net"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/transport/link"
	"github.com/hindsight/hindsight/transport/shaper"
)

const ms = time.Millisecond

// exchange has both ends write every 16 ms for a minute, and returns how long each of the client's writes took, sorted.
func exchange(t *testing.T, conditions link.Conditions) (took []time.Duration) {
	const period, length = 16 * ms, time.Minute
	client, server := connect(conditions)
	for now := time.Duration(0); now < 2*length; now += ms {
		if now < length && now%period == 0 {
			client.write(now, binary.AppendVarint(nil, int64(now)))
			server.write(now, []byte{0})
		}
		client.advance(now)
		for _, data := range server.advance(now) {
			at, _ := binary.Varint(data)
			if want := time.Duration(len(took)) * period; time.Duration(at) != want {
				t.Fatalf("read the write of %v in place of that of %v", time.Duration(at), want)
			}
			took = append(took, now-time.Duration(at))
		}
	}
	if len(took) != int(length/period) || len(client.unacked) > 0 {
		t.Fatalf("%d writes arrived, and %d are unacknowledged", len(took), len(client.unacked))
	}
	slices.Sort(took)
	return took
}

func TestACleanLinkOnlyDelays(t *testing.T) {
	took := exchange(t, link.Conditions{RTT: 100 * ms})
	if took[0] != 50*ms || took[len(took)-1] != 50*ms {
		t.Errorf("writes took from %v to %v", took[0], took[len(took)-1])
	}
}

func TestALossHoldsUpWhatIsBehindItForLittleMoreThanARoundTrip(t *testing.T) {
	took := exchange(t, link.Conditions{RTT: 100 * ms, Loss: 0.01, Seed: 1})
	onTime, _ := slices.BinarySearch(took, 51*ms)
	// Each loss delays the eight or so writes of a round trip and a quarter.
	if late := 1 - float64(onTime)/float64(len(took)); late < 0.04 || late > 0.15 {
		t.Errorf("%.1f%% of the writes were late", 100*late)
	}
	if worst := took[len(took)*995/1000]; worst < 150*ms || worst > 200*ms {
		t.Errorf("the worst but for one in 200 took %v", worst)
	}
}

func TestALossIsMendedAsSoonAsLinuxWould(t *testing.T) {
	const rtt, oneWay, start = 300 * ms, 150 * ms, time.Second
	for name, c := range map[string]struct {
		writes, lost int
		apart        time.Duration
		resent       time.Duration // after the first write
	}{
		"by a fast retransmit":               {writes: 4, lost: 1, apart: 16 * ms, resent: 48*ms + rtt},
		"after the reorder window":           {writes: 2, lost: 1, apart: 16 * ms, resent: rtt + rtt/4},
		"that was overtaken within a moment": {writes: 4, lost: 1, resent: rtt},
		"by a probe of the tail":             {writes: 2, lost: 2, resent: rtt + leastTimeout + rtt},
		"by a timeout":                       {writes: 1, lost: 1, resent: rtt + leastTimeout},
	} {
		client, server := connect(link.Conditions{RTT: rtt})
		up := client.out
		client.write(0, []byte{0}) // two are acknowledged at once, which gives the round trip
		client.write(0, []byte{0})
		var arrived time.Duration
		for now, written := time.Duration(0), 0; arrived == 0 && now < time.Minute; now += ms {
			for ; written < c.writes && now == start+time.Duration(written)*c.apart; written++ {
				if written < c.lost {
					client.out = shaper.NewQueue[packet](link.Conditions{})
				}
				client.write(now, []byte{1})
				client.out = up
			}
			client.advance(now)
			if len(server.advance(now)) > 0 && now > start {
				arrived = now
			}
		}
		if resent := arrived - oneWay - start; resent != c.resent {
			t.Errorf("%s: resent after %v, want %v", name, resent, c.resent)
		}
	}
}

func TestAllArrivesInOrderOnTheWorstLinks(t *testing.T) {
	for seed := range uint64(3) {
		exchange(t, link.Conditions{
			RTT: 150 * ms, Jitter: 40 * ms, Loss: 0.1, LossRun: link.Run{Min: 1, Max: 3}, Duplicate: 0.1,
			Stall: link.Stall{Min: 100 * ms, Max: 300 * ms}, Seed: seed,
		})
	}
}

func TestAStreamCrossesWholeAndThenEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, near := net.Pipe()
		far, server := net.Pipe()
		go func() {
			relay(t.Context(), near, far, link.Conditions{RTT: 100 * ms, Loss: 0.1})
			_ = near.Close()
			_ = far.Close()
		}()
		sent := bytes.Repeat([]byte("0123456789"), 100_000) // which is more than a window
		go func() {
			_, _ = client.Write(sent)
			_ = client.Close()
		}()
		got, err := io.ReadAll(server)
		if err != nil || !bytes.Equal(got, sent) {
			t.Errorf("got %d of %d bytes: %v", len(got), len(sent), err)
		}
	})
}
