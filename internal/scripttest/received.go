package scripttest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/hindsight/hindsight/client/abi"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/playtest"
	"github.com/hindsight/hindsight/sim"
)

// received writes what a player knows as the core writes it for the SDK, so that a test sees the same forms.
type received struct {
	runtime *runtime
	player  *playtest.Player
	output  *abi.Output
	answer  abi.Numbers
	event   abi.JSON

	written int            // how many of the player's events the output has had
	pending []writtenEvent // that the test has not taken
}

type writtenEvent struct {
	json string
	data []byte
}

func newReceived(rt *runtime, p *playtest.Player) *received {
	r := &received{runtime: rt, player: p}
	r.output = abi.NewOutput(&r.answer, &r.event, func() {
		r.pending = append(r.pending, writtenEvent{string(r.event.Encoded), bytes.Clone(r.event.Data)})
		r.event.Reset()
	})
	r.output.SetClient(p.Client)
	r.addFrame(p.Frame)
	return r
}

// addFrame writes the events of a frame, and those of any before it that had nothing to draw.
func (r *received) addFrame(f *core.Frame) {
	all := core.Frame{Events: r.player.Events[r.written:], Fired: f.Fired, Settled: f.Settled, Impacts: f.Impacts, Voice: f.Voice}
	r.written = len(r.player.Events)
	r.output.Events(&all)
}

func (r *received) takeEvents() *goja.Object {
	r.addFrame(&core.Frame{})
	events := make([]any, len(r.pending))
	for i, e := range r.pending {
		events[i] = r.runtime.object(map[string]any{"json": e.json, "data": r.runtime.vm.NewArrayBuffer(e.data)})
	}
	r.pending = nil
	return r.runtime.vm.NewArray(events...)
}

func (r *received) checkEventType(name string) {
	var known []string
	for _, e := range abi.Events() {
		if !e.Type.Internal {
			known = append(known, e.Name)
		}
	}
	if !slices.Contains(known, name) {
		r.runtime.throw(fmt.Errorf("there is no type of event %q: for a custom one call received, and the types are %s",
			name, strings.Join(known, ", ")))
	}
}

// step returns the latest frame as a step in which either nothing has changed, or all entities and fields have.
func (r *received) step(withEntities bool) goja.ArrayBuffer {
	f := *r.player.Frame
	f.RemovedEntities = nil
	f.ChangedEntities = nil
	f.ChangedPlayerFields = sim.BodySet{}
	if withEntities {
		for i := range f.Entities {
			f.ChangedEntities = append(f.ChangedEntities, f.Entities[i].ID)
		}
		for row := range r.player.Players() {
			f.ChangedPlayerFields.Put(row.ID, true)
		}
	}
	r.output.Step(&f)
	return r.takeAnswer()
}

func (r *received) totals() goja.ArrayBuffer {
	r.output.Totals()
	return r.takeAnswer()
}

func (r *received) takeAnswer() goja.ArrayBuffer {
	numbers, _ := binary.Append(nil, binary.NativeEndian, r.answer.Values) // it fails only for a type of no fixed size
	r.answer.Reset()
	return r.runtime.vm.NewArrayBuffer(numbers)
}
