package cli

import (
	"context"
	"crypto/tls"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/certtest"
	"github.com/hindsight/hindsight/transport/message"
)

// bothLoopbacks opens one UDP port on 127.0.0.1 and on ::1.
func bothLoopbacks(t *testing.T) (v4, v6 net.PacketConn, port string) {
	for range 10 {
		v4, err := net.ListenPacket("udp", "127.0.0.1:0")
		check(t, err)
		t.Cleanup(func() { _ = v4.Close() })
		port := strconv.Itoa(v4.LocalAddr().(*net.UDPAddr).Port)
		if v6, err := net.ListenPacket("udp", "[::1]:"+port); err == nil {
			t.Cleanup(func() { _ = v6.Close() })
			return v4, v6, port
		}
	}
	t.Skip("this machine has no IPv6 loopback")
	return nil, nil, ""
}

// dualStack resolves every name to both loopback addresses.
type dualStack struct{}

func (dualStack) LookupNetIP(context.Context, string, string) ([]netip.Addr, error) {
	return []netip.Addr{netip.MustParseAddr("::ffff:127.0.0.1"), netip.IPv6Loopback()}, nil
}

// answerWith accepts WebTransport sessions on a socket, and gives every client the same certificate.
func answerWith(t *testing.T, socket net.PacketConn, cert *tls.Certificate) {
	if cert == nil {
		return
	}
	listener, err := transport.Listen(socket, transport.ListenConfig{
		Certificate: func() *tls.Certificate { return cert },
		Route:       func(string) (func(transport.Session), bool) { return func(transport.Session) {}, true },
	})
	check(t, err)
	t.Cleanup(func() { _ = listener.Close() })
}

func TestTheDoctorFailsWhatChromiumWouldRefuse(t *testing.T) {
	t.Parallel()
	short, err := transport.DevCertificate(time.Now())
	check(t, err)
	authority := certtest.NewAuthority(t)
	issued := authority.Issue("game.test")

	var cases sync.WaitGroup // all at once, since a silent address takes 5 s
	defer cases.Wait()
	for name, c := range map[string]struct {
		host           string
		v4, v6, pinned *tls.Certificate
		public         bool
		want           []string // in the first failure, if there is one
	}{
		"both families":           {host: "game.test", v4: &short, v6: &short, pinned: &short},
		"a public authority":      {host: "game.test", v4: &issued, v6: &issued, public: true},
		"a private authority":     {host: "game.test", v4: &issued, v6: &issued, want: []string{"certificate: Chromium refuses WebTransport to a private CA", "certHashes"}},
		"a long life, pinned":     {host: "game.test", v4: &issued, v6: &issued, pinned: &issued, want: []string{"certificate: browsers refuse", "90.0 days"}},
		"another server on IPv6":  {host: "game.test", v4: &short, v6: &issued, pinned: &short, want: []string{"certificate: wrong certificate", "at ::1"}},
		"silent on IPv6":          {host: "game.test", v4: &short, pinned: &short, want: []string{"udp: game.test answers at 127.0.0.1 but not at ::1", "IPv6 first", "--addr :"}},
		"silent on IPv4":          {host: "game.test", v6: &short, pinned: &short, want: []string{"udp: game.test answers at ::1 but not at 127.0.0.1"}},
		"localhost on IPv4 alone": {host: "localhost", v4: &short, pinned: &short, want: []string{"but not at ::1", "--addr localhost:"}},
	} {
		test := func(t *testing.T) {
			v4, v6, port := bothLoopbacks(t)
			answerWith(t, v4, c.v4)
			answerWith(t, v6, c.v6)
			room := &message.Descriptor{URL: "https://" + c.host + ":" + port + "/play/main"}
			if c.pinned != nil {
				room.CertHashes = []string{transport.CertHash(*c.pinned)}
			}
			doctor := doctorCmd{resolver: dualStack{}, systemRoots: authority.Roots}
			if c.public {
				doctor.publicRoots = authority.Roots
			}
			found := findings{{Check: "udp"}, {Check: "certificate"}}
			session := doctor.checkUDP(t.Context(), found, room)
			if session == nil {
				t.Fatalf("no session is left for the later checks: %v", found)
			}
			session.Close()
			<-session.Done()

			failure := ""
			for _, f := range found {
				if f.Status != "ok" && failure == "" {
					failure = f.Check + ": " + f.Detail
				}
			}
			if len(c.want) == 0 && failure != "" {
				t.Errorf("got %q", failure)
			}
			for _, words := range c.want {
				if !strings.Contains(failure, words) {
					t.Errorf("got %q, want %q", failure, words)
				}
			}
		}
		cases.Go(func() { t.Run(name, test) })
	}
}

func TestTheDoctorFailsAPortThatBrowsersBlock(t *testing.T) {
	found := findings{{Check: "udp"}, {Check: "certificate"}}
	new(doctorCmd).checkUDP(t.Context(), found, &message.Descriptor{URL: "https://127.0.0.1:6000/play/main"})
	if udp := found[0]; udp.Status != "failed" || !strings.Contains(udp.Detail, "browsers refuse port 6000") {
		t.Errorf("got %+v", udp)
	}
}

func TestAServerOnLocalhostAnswersOnBothFamilies(t *testing.T) {
	t.Parallel()
	bothLoopbacks(t)
	address := startServer(t, "--addr", "localhost:0", "--advertise", "localhost")
	if status, out, errs := hindsightJoining(t.Context(), "doctor", address); status != 0 || !strings.Contains(out, "https://localhost:") {
		t.Errorf("status %d, %s and %q", status, out, errs)
	}
}
