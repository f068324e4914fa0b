package transport

import (
	"bytes"
	"net"
	"os"
	"os/exec"
	"testing"
)

// A cappedSocket is a real one whose buffers cannot grow.
type cappedSocket struct {
	*net.UDPConn
	asked int
}

func (s *cappedSocket) SetReadBuffer(int) error { s.asked++; return nil }

func (s *cappedSocket) SetWriteBuffer(int) error { s.asked++; return nil }

// quic-go warns once in a process, so this needs one of its own.
func TestQUICIsSilentAboutBuffersAndLeavesTheEnvironmentAlone(t *testing.T) {
	const inChild = "HINDSIGHT_TEST_BUFFERS"
	if os.Getenv(inChild) == "" {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = []string{inChild + "=1"}
		if out, err := child.CombinedOutput(); err != nil || bytes.Contains(out, []byte("buffer size")) {
			t.Fatalf("%v: %s", err, out)
		}
		return
	}
	udp, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	capped := &cappedSocket{UDPConn: udp}
	variables := len(os.Environ())
	for _, socket := range []net.PacketConn{capped, new(Network).Listen()} {
		transport := newQUICTransport(socket)
		if _, err := transport.WriteTo([]byte{0}, socket.LocalAddr()); err != nil { // which makes quic-go set it up
			t.Error(err)
		}
		_ = transport.Close()
		_ = socket.Close()
	}
	if capped.asked != 2 || len(os.Environ()) != variables {
		t.Errorf("%d buffers were set, and the environment is %q", capped.asked, os.Environ())
	}
}
