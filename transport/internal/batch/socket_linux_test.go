package batch

import (
	"encoding/binary"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/net/ipv4"
	"golang.org/x/sys/unix"
)

func listen(t *testing.T, address string) (*Socket, *net.UDPAddr) {
	t.Helper()
	conn, err := Listen(address)
	if err != nil {
		t.Skip("this machine has no such address:", err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetReadDeadline(time.Now().Add(time.Minute))
	return New(conn.(Conn)), conn.LocalAddr().(*net.UDPAddr)
}

func read(t *testing.T, s *Socket, count int) (payloads []string, last ipv4.Message) {
	t.Helper()
	for len(payloads) < count {
		batch := make([]ipv4.Message, 2*readBatch)
		for i := range batch {
			batch[i] = ipv4.Message{Buffers: [][]byte{make([]byte, 1500)}, OOB: make([]byte, 64)}
		}
		n, err := s.ReadBatch(batch)
		if err != nil {
			t.Fatalf("after %d packets: %v", len(payloads), err)
		}
		for _, last = range batch[:n] {
			payloads = append(payloads, string(last.Buffers[0][:last.N]))
		}
	}
	return payloads, last
}

func write(t *testing.T, s *Socket, payload string, oob []byte, to *net.UDPAddr) {
	if _, _, err := s.WriteMsgUDP([]byte(payload), oob, to); err != nil {
		t.Error(err)
	}
}

func control(level, kind int32, body []byte) []byte {
	b := make([]byte, unix.CmsgSpace(len(body)))
	h := (*unix.Cmsghdr)(unsafe.Pointer(&b[0]))
	h.Level = level
	h.Type = kind
	h.SetLen(unix.CmsgLen(len(body)))
	copy(b[unix.CmsgLen(0):], body)
	return b
}

func TestAnAnswerFindsItsSenderInEachFamily(t *testing.T) {
	for _, c := range []struct{ server, client string }{{"127.0.0.1:0", "127.0.0.1:0"}, {"[::1]:0", "[::1]:0"}, {":0", "127.0.0.1:0"}, {":0", "[::1]:0"}} {
		t.Run(c.server+" from "+c.client, func(t *testing.T) {
			server, there := listen(t, c.server)
			client, here := listen(t, c.client)
			write(t, client, "ping", nil, &net.UDPAddr{IP: here.IP, Port: there.Port})
			_, m := read(t, server, 1)
			if m.Addr.String() != here.String() {
				t.Fatalf("it came from %v, and not %v", m.Addr, here)
			}
			write(t, server, "pong", nil, m.Addr.(*net.UDPAddr))
			if got, _ := read(t, client, 1); got[0] != "pong" {
				t.Errorf("got %q", got)
			}
		})
	}
}

func TestManyWritersLoseNothingBesidePacketsThatAreRefused(t *testing.T) {
	from, _ := listen(t, "127.0.0.1:0")
	to, address := listen(t, "127.0.0.1:0")
	var want []string
	var writers sync.WaitGroup
	for i := range 3 * writeBatch {
		payload := fmt.Sprint(i, strings.Repeat(".", i))
		want = append(want, payload)
		writers.Go(func() { write(t, from, payload, nil, address) })
		writers.Go(func() { write(t, from, "refused", nil, &net.UDPAddr{IP: address.IP}) })
	}
	writers.Wait()
	got, _ := read(t, to, len(want))
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestControlMessagesKeepTheirMeaning(t *testing.T) {
	from, _ := listen(t, "127.0.0.1:0")
	to, address := listen(t, "127.0.0.1:0")
	if err := to.raw.Control(func(fd uintptr) { _ = unix.SetsockoptInt(int(fd), unix.IPPROTO_IP, unix.IP_RECVTOS, 1) }); err != nil {
		t.Fatal(err)
	}
	const ect0 = 2
	oob := slices.Concat(control(unix.IPPROTO_UDP, unix.UDP_SEGMENT, binary.NativeEndian.AppendUint16(nil, 4)), control(unix.IPPROTO_IP, unix.IP_TOS, []byte{ect0}))
	for payload, want := range map[string][]string{"abcd": {"abcd"}, "abcdef": {"abcd", "ef"}} {
		write(t, from, payload, oob, address)
		got, m := read(t, to, len(want))
		if _, mark, _, err := unix.ParseOneSocketControlMessage(m.OOB[:m.NN]); err != nil || mark[0] != ect0 || !slices.Equal(got, want) {
			t.Errorf("%q arrived as %q, marked %v: %v", payload, got, mark, err)
		}
	}
}
