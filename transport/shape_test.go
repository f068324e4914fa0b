package transport

import (
	"net"
	"strings"
	"testing"
	"time"

	"github.com/hindsight/hindsight/transport/link"
)

// On a real socket quic-go reads in batches and sends in segments.
func TestShapeDelaysARealSocket(t *testing.T) {
	listen := func() net.PacketConn {
		socket, err := net.ListenPacket("udp", "127.0.0.1:0")
		must(t, err)
		return socket
	}
	client, server := newRigOn(t, listen()).connectFrom(listen(), link.Conditions{})
	if client.Shape(link.Conditions{}) {
		t.Error("a client's session was shaped")
	}
	const oneWay = 50 * time.Millisecond
	if !server.Shape(link.Conditions{RTT: 2 * oneWay}) {
		t.Fatal("the server's session was not shaped")
	}
	event := strings.Repeat("x", 20_000)
	for _, ends := range [][2]Session{{client, server}, {server, client}} {
		sent := time.Now()
		sendAll(t, ends[0], Event, event)
		var got received
		for len(got[Event]) == 0 {
			time.Sleep(tick)
			must(t, ends[1].Poll(got.add))
		}
		wantMessages(t, got[Event], []string{event})
		if took := ends[1].Stats().LastEvent.Sub(sent); took < oneWay {
			t.Errorf("an event arrived after %v", took)
		}
	}
}
