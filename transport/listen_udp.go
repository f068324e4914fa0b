package transport

import (
	"net"

	"github.com/hindsight/hindsight/transport/internal/batch"
)

// ListenUDP opens a socket for [Listen] on a HOST:PORT. Any other would do, but on
// Linux this one wakes a busy server far less often. It is then not a [net.UDPConn].
func ListenUDP(address string) (net.PacketConn, error) { return batch.Listen(address) }
