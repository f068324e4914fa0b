package batch

import (
	"errors"
	"net"
	"os"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestSinglePacketsPassBetweenAnUnwatchedSocketAndAnOrdinaryOne(t *testing.T) {
	unwatched, address := listen(t, "127.0.0.1:0")
	conn, err := net.ListenUDP("udp", &net.UDPAddr{IP: address.IP})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close() }()
	ordinary := New(conn)

	go func() {
		time.Sleep(10 * time.Millisecond) // so that the read waits
		write(t, ordinary, "ping", nil, address)
	}()
	buffer := make([]byte, 16)
	n, from, err := unwatched.conn.ReadFrom(buffer)
	if err != nil || string(buffer[:n]) != "ping" {
		t.Fatalf("got %q: %v", buffer[:n], err)
	}
	if _, err := unwatched.conn.WriteTo([]byte("pong"), from); err != nil {
		t.Fatal(err)
	}
	if got, _ := read(t, ordinary, 1); got[0] != "pong" {
		t.Errorf("got %q", got)
	}
	if _, err := unwatched.conn.WriteTo(make([]byte, 1<<16), from); !errors.Is(err, unix.EMSGSIZE) {
		t.Errorf("an oversized packet: %v", err)
	}
}

func TestAPacketWakesNobodyBetweenReads(t *testing.T) {
	s, address := listen(t, "127.0.0.1:0")
	conn := s.conn.(*unwatchedConn)
	go func() {
		time.Sleep(10 * time.Millisecond) // so that the read waits
		write(t, s, "awaited", nil, address)
	}()
	read(t, s, 1)
	write(t, s, "not awaited", nil, address)
	ready := 0
	err := conn.epollRaw.Control(func(epoll uintptr) { ready, _ = unix.EpollWait(int(epoll), make([]unix.EpollEvent, 1), 20) })
	if err != nil || ready > 0 {
		t.Errorf("the socket is still watched: %v", err)
	}
	if got, _ := read(t, s, 1); got[0] != "not awaited" {
		t.Errorf("got %q", got)
	}
}

func TestADeadlineOrACloseEndsARead(t *testing.T) {
	s, address := listen(t, "127.0.0.1:0")
	_ = s.conn.SetReadDeadline(time.Now().Add(time.Millisecond))
	_, _, err := s.conn.ReadFrom(nil)
	if timeout, ok := errors.AsType[net.Error](err); !ok || !timeout.Timeout() || !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("after the deadline: %v", err)
	}

	_ = s.conn.SetReadDeadline(time.Time{})
	closed := make(chan error)
	time.AfterFunc(10*time.Millisecond, func() { closed <- s.conn.Close() })
	_, _, readErr := s.conn.ReadFrom(nil)
	if err := <-closed; err != nil {
		t.Fatal(err)
	}
	_, writeErr := s.conn.WriteTo(nil, address)
	for _, err := range []error{readErr, writeErr, s.conn.Close()} {
		if !errors.Is(err, net.ErrClosed) {
			t.Errorf("after Close: %v", err)
		}
	}
	again, err := Listen(address.String())
	if err != nil {
		t.Fatalf("the port is not free: %v", err)
	}
	_ = again.Close()
}

func TestTheAddressCacheIsBounded(t *testing.T) {
	cache := addressCache{}
	for port := range 3 * maxCachedAddresses {
		want := &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port}
		var peer sockaddr
		peer.set(want)
		if got := cache.get(&peer); got.String() != want.String() || cache.get(&peer) != got || len(cache) > maxCachedAddresses {
			t.Fatalf("%v came back as %v, with %d cached", want, got, len(cache))
		}
	}
}
