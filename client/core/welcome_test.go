package core_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/transport/wire"
)

func TestAServerOfRelease1IsToldToUpgrade(t *testing.T) {
	for _, goodbye := range []message.Goodbye{
		{Reason: message.NoHello, Text: "the first event must be hello, in the binary dialect"},
		{Reason: message.WrongVersion, Text: "the server speaks protocol 1, and this client 2"},
	} {
		c, err := core.New(core.Config{Level: level.Arena()}, &outbox{})
		if err != nil {
			t.Fatal(err)
		}
		c.Event(wire.AppendEvent(nil, &goodbye))
		got, ok := errors.AsType[*core.GoodbyeError](c.Err())
		if !ok || got.Reason != message.WrongVersion || !strings.Contains(got.Text, "upgrade the server") {
			t.Errorf("%q gives %v", goodbye.Text, c.Err())
		}
	}
}
