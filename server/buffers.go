package server

import (
	"fmt"
	"net"

	"github.com/hindsight/hindsight/transport"
)

// growBuffers enlarges the kernel's buffers of the UDP sockets, and warns once if the system forbids that.
func (s *Server) growBuffers(sockets ...net.PacketConn) {
	warned := false
	for _, socket := range sockets {
		sizes, known := transport.GrowBuffers(socket)
		if warned || !known || !sizes.TooSmall() {
			continue
		}
		warned = true
		command := fmt.Sprintf("sysctl -w net.core.rmem_max=%d net.core.wmem_max=%[1]d", transport.SocketBufferBytes)
		s.log.Warn().Int("receive_bytes", sizes.Receive).Int("send_bytes", sizes.Send).
			Msg("the UDP buffer is too small, so a busy server will drop packets: run `" + command + "` on the host, and restart the server")
	}
}
