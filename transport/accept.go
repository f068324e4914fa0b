package transport

import "context"

// addWorker counts the caller among the workers, unless the listener is closing.
func (l *Listener) addWorker() bool {
	l.closing.Lock()
	defer l.closing.Unlock()
	if l.open.Err() != nil {
		return false
	}
	l.workers.Add(1)
	return true
}

func (l *Listener) acceptConnections() {
	defer func() { _ = l.incoming.Close() }() // always nil
	for l.accept(l.open) {
	}
}

// addAcceptor adds a goroutine that waits to accept, for a handshake that has begun. quic-go refuses
// a connection if 32 are waiting already, and when a whole match connects at once, that many
// can be ready before any one goroutine has its turn. Which goroutine gets which does not matter.
func (l *Listener) addAcceptor(handshake context.Context) {
	if !l.addWorker() {
		return
	}
	go func() {
		defer l.workers.Done()
		ctx, cancel := context.WithTimeout(handshake, handshakeTimeout)
		defer cancel()
		l.accept(ctx)
	}()
}

// accept starts to serve the next connection, unless ctx or the listener ends first.
func (l *Listener) accept(ctx context.Context) bool {
	conn, err := l.incoming.Accept(ctx)
	if err != nil {
		return false
	}
	l.workers.Go(func() {
		if !l.admit(conn) {
			closeConn(conn, codeAtLimit)
			return
		}
		if err := l.server.ServeQUICConn(conn); err != nil {
			closeConn(conn, codeBroken)
		}
	})
	return true
}
