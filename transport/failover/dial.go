package failover

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hindsight/hindsight/transport"
)

const (
	// Blocked UDP and a stalled stream are silent. The head start covers a handshake and a
	// ping, four round trips, at 300 ms, and leaves a WebSocket time to answer within two seconds.
	headStart = 1250 * time.Millisecond
	// answerTimeout runs from the opening of a connection to the server's first event.
	answerTimeout = 10 * time.Second
	// answerPoll is how often that event is looked for, since a session wakes nobody.
	answerPoll = 2 * time.Millisecond
)

// ErrUnanswered means that a connection opened, and then nothing came from the server.
var ErrUnanswered = errors.New("the connection opened, but carried no answer")

// A Dialer opens a connection over one transport.
type Dialer func(context.Context) (transport.Session, error)

// Dial returns a session on the first transport over which the server answers a ping. Each
// of the dialers has a head start on the next, unless it fails. Nothing but that ping is sent
// on a connection that loses. The context governs only the attempt.
func Dial(ctx context.Context, dialers ...Dialer) (transport.Session, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	attempts := make(chan attempt, len(dialers))
	started := 0
	startNext := func() {
		if index := started; index < len(dialers) && ctx.Err() == nil {
			started++
			go func() { attempts <- connect(ctx, dialers, index) }()
		}
	}
	startNext()

	var winner *connection
	var failure error
	for finished := 0; finished < started; {
		select {
		case <-time.After(headStart):
		case a := <-attempts:
			finished++
			switch {
			case a.err != nil && failure != nil:
				failure = fmt.Errorf("%w; %w", failure, a.err)
			case a.err != nil:
				failure = a.err
			case winner == nil:
				winner = a.conn
				cancel()
			default:
				a.conn.Close()
			}
		}
		startNext()
	}
	if winner == nil {
		return nil, failure
	}
	return newClientSession(dialers, winner), nil
}

// An attempt has ended in a connection on which the server has answered, or in an error.
type attempt struct {
	conn *connection
	err  error
}

func connect(ctx context.Context, dialers []Dialer, index int) attempt {
	session, err := dialers[index](ctx)
	if err != nil {
		return attempt{err: err}
	}
	conn := &connection{Session: session, dialer: index}
	if err := conn.awaitAnswer(ctx); err != nil {
		session.Close() // to wait for a stalled one would hold up the winner
		return attempt{err: err}
	}
	return attempt{conn: conn}
}

func (c *connection) awaitAnswer(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, answerTimeout, ErrUnanswered)
	defer cancel()
	_ = c.Send(transport.Event, control{kind: ping}.append(nil)) // Poll says why it failed
	ticker := time.NewTicker(answerPoll)
	defer ticker.Stop()
	for {
		err := c.Session.Poll(func(ch transport.Channel, payload []byte) {
			if ch == transport.Event {
				c.early = append(c.early, bytes.Clone(payload))
			}
		})
		if len(c.early) > 0 {
			return nil
		}
		if err != nil {
			return fmt.Errorf("the connection ended before the server had answered: %w", err)
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
