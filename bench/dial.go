package bench

import (
	"context"
	"net"

	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/failover"
)

type socketOpener func() (net.PacketConn, error)

// dialAsPlayer opens a session as users' clients do, with the pings and acknowledgements of
// failover. Each of its connections gets a socket from open.
func dialAsPlayer(ctx context.Context, url string, cfg transport.DialConfig, open socketOpener) (transport.Session, error) {
	return failover.Dial(ctx, func(ctx context.Context) (transport.Session, error) {
		socket, err := open()
		if err != nil {
			return nil, err
		}
		own := cfg
		own.Conn = socket
		return transport.Dial(ctx, url, own)
	})
}
