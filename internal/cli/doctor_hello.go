package cli

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/jsonwire"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

// helloTimeout is how long the doctor waits for the answer to its hello.
const helloTimeout = 8 * time.Second

// checkHello asks for a seat: a spectator's, unless its ticket is a player's.
func (c *doctorCmd) checkHello(ctx context.Context, found findings, room *message.Descriptor, session transport.Session) {
	switch {
	case room.Tickets && c.Ticket == "":
		found.set("ticket", "failed", "the server admits only those who have one: give --ticket")
		return
	case !room.Tickets:
		found.set("ticket", "ok", "the server asks for none")
		if room.Dialect == "legacy" {
			found.set("join", "untried", "a legacy room has no spectators, and a player would disturb its match")
			return
		}
	}

	refusal, text, err := sendHello(ctx, session, c.hello(room.Dialect))
	welcomed := refusal == "" && err == nil
	refusedAfterTicket := refusal == "room_full" || refusal == "full" || refusal == "ping"
	if room.Tickets && (welcomed || refusedAfterTicket) {
		found.set("ticket", "ok", "it was accepted, and is now used up")
	}
	switch {
	case err != nil:
		found.set("join", "failed", "hello got no answer: %v", err)
	case refusal == message.BadTicket.String():
		found.set("ticket", "failed", "%s", text)
	case refusal != "":
		found.set("join", "failed", "%s (%s)", text, refusal)
	default:
		found.set("join", "ok", "the room gave a seat")
	}
}

// hello returns the doctor's first message in a dialect.
func (c *doctorCmd) hello(dialect string) []byte {
	if dialect == "legacy" {
		return jsonwire.Append(nil, jsonwire.Hello{ID: botID(), Name: "doctor", Ticket: c.Ticket}, "", 0)
	}
	return wire.AppendEvent(nil, &message.Hello{
		Version:   wire.Version,
		Features:  message.WithTicket,
		Name:      "doctor",
		Spectator: true,
		Ticket:    c.Ticket,
	})
}

// sendHello sends a hello of either dialect, and returns the reason and text of its refusal, if any.
func sendHello(ctx context.Context, session transport.Session, hello []byte) (refusal, text string, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, helloTimeout, errors.New("the server is silent"))
	defer cancel()
	answered := false
	read := func(ch transport.Channel, payload []byte) {
		if ch != transport.Event || answered {
			return
		}
		var kick struct{ T, Reason, Msg string }
		event, _ := wire.ParseEvent(payload, 0)
		if goodbye, ok := event.(*message.Goodbye); ok {
			refusal = goodbye.Reason.String()
			text = goodbye.Text
		} else if json.Unmarshal(payload, &kick) == nil && kick.T == "kick" {
			refusal = kick.Reason
			text = kick.Msg
		}
		answered = true
	}
	err = session.Send(transport.Event, hello)
	for err == nil && !answered {
		err = session.Poll(read)
		if err == nil {
			err = context.Cause(ctx)
		}
		time.Sleep(10 * time.Millisecond)
	}
	if answered {
		err = nil
	}
	return refusal, text, err
}
