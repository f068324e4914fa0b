package playtest

import (
	"errors"
	"slices"
	"time"

	"github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport"
	"github.com/hindsight/hindsight/transport/message"
)

// Player is a client, what it is pressing, and all that it has been told.
type Player struct {
	*core.Client
	core.Controls // held until the test changes them
	ID            sim.BodyID
	// EachFrame, if set, runs after each frame. It may change the controls and fire, but not play.
	EachFrame func()

	Frame   *core.Frame // the latest
	Events  []message.Event
	Settled []core.Shot // its shots whose acks have come
	Lost    error       // why the connection ended, or nil

	session   *Session
	conn      *client.Client // nil once it is closed
	carrier   transport.Session
	frameTime time.Duration
	nextFrame time.Time
	walk      *walk // or nil
}

// Got returns the events of one type that a player has had, such as *message.Kill.
func Got[E message.Event](p *Player) (events []E) {
	for _, event := range p.Events {
		if e, ok := event.(E); ok {
			events = append(events, e)
		}
	}
	return events
}

// Sees returns another body as the latest frame has it, or nil. One that is well out of sight is not in the frame.
func (p *Player) Sees(id sim.BodyID) *history.Body {
	for i := range p.Frame.Others {
		if p.Frame.Others[i].ID == id {
			return &p.Frame.Others[i]
		}
	}
	return nil
}

// Nearest returns the nearest entity of a kind as the latest frame has it, or nil. It is valid until the test plays on.
func (p *Player) Nearest(kind string) (nearest *core.Entity) {
	here := p.Frame.Self.Pose.Pos
	for i := range p.Frame.Entities {
		e := &p.Frame.Entities[i]
		if e.KindName == kind && (nearest == nil || e.Pos.Dist(here) < nearest.Pos.Dist(here)) {
			nearest = e
		}
	}
	return nearest
}

// Close leaves the room.
func (p *Player) Close() {
	conn := p.conn
	if conn == nil {
		return
	}
	p.conn = nil
	if p.Lost == nil {
		p.Lost = errors.New("it has left")
	}
	conn.Close()
}

// Disconnect ends the connection without a goodbye, so a room holds the seat of a player who joined as Resumable.
func (p *Player) Disconnect() {
	if p.Lost == nil {
		p.Lost = errors.New("it has been disconnected")
	}
	p.carrier.Close()
	p.Close()
}

func (p *Player) drawFrame() {
	p.nextFrame = time.Now().Add(p.frameTime)
	controls := p.Controls
	if p.walk != nil {
		controls.Input = p.steer()
	}
	p.Frame, p.Lost = p.conn.Step(controls)
	if slices.ContainsFunc(p.Frame.Events, isChange) { // the way was through another level
		p.walk = nil
	}
	p.Events = append(p.Events, p.Frame.Events...)
	p.Settled = append(p.Settled, p.Frame.Settled...)
	if p.EachFrame != nil && p.Frame.Ready {
		p.EachFrame()
	}
}

func isChange(event message.Event) bool {
	_, is := event.(*message.Change)
	return is
}
