package failover

import (
	"encoding/hex"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hindsight/hindsight/transport"
)

// accepted returns a bare client that has sent some events, and the server's session after a poll.
func accepted(t *testing.T, srv *Server, events ...[]byte) (client, server *end) {
	left, right := transport.Pipe()
	client = &end{Session: left}
	server = &end{Session: srv.Accept(right)}
	t.Cleanup(server.Close)
	for _, event := range events {
		_ = client.Send(transport.Event, event)
	}
	server.err = server.Poll(server.receive)
	return client, server
}

var firstPing = control{kind: ping}.append(nil)

func TestAClientThatDoesNotPingGetsOnlyWhatTheRoomSends(t *testing.T) {
	client, server := accepted(t, new(Server), []byte(`{"t":"hello"}`), firstPing)
	server.talk(0)
	_ = server.Poll(server.receive)
	_ = client.Poll(client.receive)
	if len(server.events) != 2 || !slices.Equal(client.events, []string{"0"}) || client.datagrams != 1 {
		t.Errorf("the room got %q, and the client %q and %d datagrams", server.events, client.events, client.datagrams)
	}
}

func TestBadControlsEndOnlyTheirSession(t *testing.T) {
	for name, bad := range map[string][]byte{
		"cut short":              firstPing[:controlSize-1],
		"an ack of what is not":  control{kind: ping, events: 1}.append(nil),
		"a move without secret":  control{kind: move}.append(nil),
		"a move to a wrong seat": control{kind: move, secret: secret{1}}.append(nil),
	} {
		srv := new(Server)
		_, other := accepted(t, srv, firstPing)
		_, server := accepted(t, srv, firstPing, bad, []byte("hello"))
		if server.err == nil || len(server.events) > 0 || other.Poll(other.receive) != nil {
			t.Errorf("%s: got %v and %q", name, server.err, server.events)
		}
	}
}

func TestASessionThatTheRoomHasClosedCannotMove(t *testing.T) {
	srv := new(Server)
	_, kicked := accepted(t, srv, firstPing)
	request := control{kind: move, secret: kicked.Session.(*serverSession).secret}.append(nil)
	kicked.Close()
	spare, _ := accepted(t, srv, firstPing, request)
	if err := spare.Poll(spare.receive); !errors.Is(err, transport.ErrClosed) || len(spare.events) != 1 {
		t.Errorf("got %v and %q", err, spare.events)
	}
}

func TestManyPingsGetOneAnswerAPoll(t *testing.T) {
	client, _ := accepted(t, new(Server), slices.Repeat([][]byte{firstPing}, 60)...)
	_ = client.Poll(client.receive)
	if len(client.events) != 2 { // the first has an answer of its own
		t.Errorf("got %d answers", len(client.events))
	}
}

func TestAFloodOfControlsEndsItsSession(t *testing.T) {
	for ch, payload := range map[transport.Channel][]byte{transport.Event: firstPing, transport.Datagram: probe} {
		for perTick, want := range map[int]error{8: nil, 32: errFlood} {
			synctest.Test(t, func(t *testing.T) {
				client, server := accepted(t, new(Server), firstPing)
				for range 5 * time.Second / tick {
					for range perTick {
						_ = client.Send(ch, payload)
					}
					time.Sleep(tick)
					server.err = server.Poll(server.receive)
					_ = client.Poll(client.receive)
				}
				if !errors.Is(server.err, want) {
					t.Errorf("%d a tick on channel %d: got %v", perTick, ch, server.err)
				}
			})
		}
	}
}

func TestSmallAcksDoNotEachMoveAllThatIsKept(t *testing.T) {
	const events = 10_000
	conn, _ := transport.Pipe()
	defer conn.Close()
	var b sendBuffer
	for range events {
		_ = b.add([]byte("event"))
	}
	_ = b.send(conn)
	size := len(b.frames)
	moved := 0
	for count := range uint32(events) {
		before := len(b.frames)
		if !b.ack(count + 1) {
			t.Fatalf("the ack of event %d was refused", count)
		}
		if len(b.frames) < before {
			moved += len(b.frames)
		}
	}
	if moved > size || len(b.frames) > 0 {
		t.Errorf("%d bytes were moved to drop %d, and %d are left", moved, size, len(b.frames))
	}
}

func TestEventsThatAreNeverAcknowledgedAreBounded(t *testing.T) {
	client, server := accepted(t, new(Server), firstPing)
	event := slices.Repeat([]byte("x"), 1000)
	sent := 0
	for ; sent <= maxKeptBytes && server.Send(transport.Event, event) == nil; sent += len(event) {
		_ = client.Poll(func(transport.Channel, []byte) {})
	}
	if err := server.Poll(server.receive); sent < maxKeptBytes*9/10 || !errors.Is(err, transport.ErrBacklog) {
		t.Errorf("got %v after %d bytes", err, sent)
	}
}

func TestAWarmTickAllocatesNothing(t *testing.T) {
	client, server := accepted(t, new(Server), firstPing)
	ignore := func(transport.Channel, []byte) {}
	event := []byte("event")
	ack := control{kind: ping}
	var scratch []byte
	allocations := testing.AllocsPerRun(100, func() {
		_ = server.Send(transport.Event, event)
		ack.events++
		scratch = ack.append(scratch[:0])
		_ = client.Send(transport.Event, scratch)
		server.err = server.Poll(ignore)
		_ = client.Poll(ignore)
	})
	if allocations > 0 || server.err != nil {
		t.Errorf("%v allocations, and the error %v", allocations, server.err)
	}
}

func TestTheBytesOfAControl(t *testing.T) {
	c := control{kind: pong, events: 258, datagrams: 3, secret: secret{0: 0xab, 15: 0xcd}}
	const want = "0002" + "00000102" + "00000003" + "ab0000000000000000000000000000cd"
	bytes := c.append(nil)
	if got, _ := parseControl(bytes); hex.EncodeToString(bytes) != want || got != c {
		t.Errorf("wrote %x and read %v", bytes, got)
	}
}
