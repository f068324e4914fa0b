package transport

import (
	"net"
	"testing"

	"github.com/hindsight/hindsight/transport/link"
)

func TestQUICGoUsesNoSegmentationOffloadOnARealSocket(t *testing.T) {
	listen := func() net.PacketConn {
		socket, err := net.ListenPacket("udp", "127.0.0.1:0")
		must(t, err)
		t.Cleanup(func() { _ = socket.Close() })
		return socket
	}
	_, server := newRigOn(t, listen()).connectFrom(listen(), link.Conditions{})
	if server.(*webSession).conn.ConnectionState().GSO {
		t.Error("it is in use, so each packet that waits holds 20 KiB: see noGSOConn")
	}
}
