package shaper

import (
	"encoding/binary"
	"errors"
	"net"
	"os"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/hindsight/hindsight/transport/link"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// measure sends n packets at once, and returns which arrived and how long each took.
func measure(t *testing.T, from, to net.PacketConn, n int) (packets []uint16, delays []time.Duration) {
	start := time.Now()
	buf := make([]byte, 2)
	for i := range uint16(n) {
		binary.BigEndian.PutUint16(buf, i)
		_, err := from.WriteTo(buf, to.LocalAddr())
		must(t, err)
	}
	must(t, to.SetReadDeadline(start.Add(time.Second)))
	for {
		_, sender, err := to.ReadFrom(buf)
		if errors.Is(err, os.ErrDeadlineExceeded) {
			return packets, delays
		}
		must(t, err)
		if sender.String() != from.LocalAddr().String() {
			t.Fatalf("a packet from %v claims to be from %v", from.LocalAddr(), sender)
		}
		packets = append(packets, binary.BigEndian.Uint16(buf))
		delays = append(delays, time.Since(start))
	}
}

func TestShapeAppliesToEachDirectionIndependently(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var network Network
		plain := network.Listen()
		shaped := Shape(network.Listen(), link.Conditions{RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.05})
		defer func() { must(t, shaped.Close()) }()

		const n = 4000
		out, outDelays := measure(t, shaped, plain, n)
		in, inDelays := measure(t, plain, shaped, n)
		for _, delays := range [][]time.Duration{outDelays, inDelays} {
			wantNear(t, "loss", 1-float64(len(delays))/n, 0.05, 0.012)
			wantNear(t, "least delay", delays[0].Seconds(), 0.0751, 0.0001)
			wantNear(t, "median delay", delays[len(delays)/2].Seconds(), 0.085, 0.001)
			wantNear(t, "most delay", delays[len(delays)-1].Seconds(), 0.0949, 0.0001)
		}
		if slices.Equal(out, in) {
			t.Error("both directions lost and reordered the same packets")
		}
	})
}

func TestCloseLetsSentPacketsArrive(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var network Network
		plain := network.Listen()
		shaped := Shape(network.Listen(), link.Conditions{RTT: 100 * ms})
		_, err := shaped.WriteTo([]byte("last"), plain.LocalAddr())
		must(t, err)
		must(t, shaped.Close())

		buf := make([]byte, 16)
		n, _, err := plain.ReadFrom(buf)
		if err != nil || string(buf[:n]) != "last" {
			t.Errorf("got %q, %v; want the last packet", buf[:n], err)
		}
	})
}

func TestDeadlineAndCloseInterruptARead(t *testing.T) {
	for name, c := range map[string]link.Conditions{"endpoint": {}, "shaped": {RTT: ms}} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				conn := Shape(new(Network).Listen(), c)
				interrupt := func(action func() error, want error) {
					t.Helper()
					result := make(chan error)
					go func() {
						_, _, err := conn.ReadFrom(nil)
						result <- err
					}()
					synctest.Wait()
					must(t, action())
					if err := <-result; !errors.Is(err, want) {
						t.Errorf("ReadFrom returned %v, want %v", err, want)
					}
				}
				interrupt(func() error { return conn.SetDeadline(time.Now()) }, os.ErrDeadlineExceeded)
				must(t, conn.SetDeadline(time.Time{}))
				interrupt(conn.Close, net.ErrClosed)
				if _, err := conn.WriteTo(nil, conn.LocalAddr()); !errors.Is(err, net.ErrClosed) {
					t.Errorf("WriteTo after Close returned %v", err)
				}
			})
		})
	}
}
