package shaper

import (
	"errors"
	"net"
	"os"
	"testing"
	"time"

	"github.com/quic-go/quic-go"
	"golang.org/x/net/ipv4"

	"github.com/hindsight/hindsight/transport/link"
)

var _ quic.OOBCapablePacketConn = shapedUDP{}

// Real sockets take real time, so this checks only what must not come early.
func TestShaperHoldsOnePeerOfARealSocket(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	listen := func() net.PacketConn {
		conn, err := net.ListenPacket("udp", "127.0.0.1:0")
		check(err)
		t.Cleanup(func() { _ = conn.Close() })
		return conn
	}
	const oneWay = 50 * time.Millisecond
	peers := map[string]net.PacketConn{"slow": listen(), "lost": listen(), "untouched": listen()}
	shaper, conn := NewShaper(listen())
	defer shaper.Close()
	shaper.Set(peers["slow"].LocalAddr(), link.Conditions{RTT: 2 * oneWay})
	shaper.Set(peers["lost"].LocalAddr(), link.Conditions{Loss: 1})
	socket := conn.(shapedUDP)
	start := time.Now()
	for _, name := range []string{"slow", "lost", "untouched"} {
		_, err := peers[name].WriteTo([]byte(name), socket.LocalAddr())
		check(err)
	}

	batch := make([]ipv4.Message, 4)
	for i := range batch {
		batch[i].Buffers = [][]byte{make([]byte, 16)}
	}
	for read := 0; read < 2; {
		n, err := socket.ReadBatch(batch, 0)
		check(err)
		for _, m := range batch[:n] {
			name := string(m.Buffers[0][:m.N])
			if name == "lost" || name == "slow" && time.Since(start) < oneWay || m.Addr.String() != peers[name].LocalAddr().String() {
				t.Errorf("read %q from %v after %v", name, m.Addr, time.Since(start))
			}
		}
		read += n
	}

	start = time.Now()
	_, _, err := socket.WriteMsgUDP([]byte("back"), nil, peers["slow"].LocalAddr().(*net.UDPAddr))
	check(err)
	if n, _, err := peers["slow"].ReadFrom(make([]byte, 16)); n != len("back") || time.Since(start) < oneWay {
		t.Errorf("the answer was %d bytes after %v: %v", n, time.Since(start), err)
	}

	check(socket.SetReadDeadline(time.Now()))
	if _, err := socket.ReadBatch(batch, 0); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("a read past its deadline returned %v", err)
	}
}
