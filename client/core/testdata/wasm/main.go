// This program calls all of the core, so that its size as WebAssembly is the
// core's. It is built and measured, never run.
package main

import (
	"time"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/sim/level"
)

type mailbox struct{ payload []byte }

func (m *mailbox) SendDatagram(payload []byte) bool { m.payload = payload; return true }

func (m *mailbox) SendEvent(payload []byte) { m.payload = payload }

var box mailbox

//go:wasmexport play
func play(now int64) (size int32) {
	l, _ := level.Parse(box.payload)
	c, _ := core.New(core.Config{Level: l}, &box)
	c.Event(box.payload)
	c.Datagram(time.Duration(now), box.payload)
	frame := c.Step(time.Duration(now), core.Controls{Trigger: true})
	for p := range c.Players() {
		size += int32(len(p.Name))
	}
	return size + int32(len(frame.Others)+len(c.Warning())+len(c.Err().Error())+c.Stats().Skipped)
}

func main() {}
