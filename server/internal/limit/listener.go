package limit

import "net"

// Listen returns a listener that closes the connections that the limiter refuses.
func (l *ConnLimiter) Listen(socket net.Listener) net.Listener { return limitedListener{socket, l} }

type limitedListener struct {
	net.Listener
	limiter *ConnLimiter
}

func (l limitedListener) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err != nil {
			return nil, err
		}
		peer := ParseHost(conn.RemoteAddr().String())
		leave, ok := l.limiter.Enter(peer)
		if ok {
			return countedConn{conn, leave}, nil
		}
		_ = conn.Close()
	}
}

// countedConn gives its place back when it is closed.
type countedConn struct {
	net.Conn
	leave func()
}

func (c countedConn) Close() error {
	defer c.leave()
	return c.Conn.Close()
}

// CloseWrite lets net/http and a WebSocket end their half first, so that their last
// bytes are not lost to a reset.
func (c countedConn) CloseWrite() error {
	if half, ok := c.Conn.(interface{ CloseWrite() error }); ok {
		return half.CloseWrite()
	}
	return nil
}
