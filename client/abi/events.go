package abi

import (
	"slices"

	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/transport/message"
)

// event is an Event, and the way to write it from a Go value.
type event[T any] struct {
	Event
	writeFields func(*writer, T)
}

//go:noinline
func newEvent[T any](name string, of *codec[T], doc string) event[T] {
	return event[T]{Event{Name: name, Doc: doc, Type: of.Type}, of.writeFields}
}

// report writes the event as one record, whose first field is its type, and delivers it.
func (e *event[T]) report(o *Output, value T) {
	w := o.writerTo(o.events)
	w.BeginRecord()
	w.Key("type")
	w.Text(e.Name)
	e.writeFields(w, value)
	w.EndRecord()
	o.deliver()
}

// The events that [Output.Events] makes from more than one message of the server.
var (
	welcomeEvent = newEvent("welcome", welcome, "The first event, but for a `change`. Each change ends with another.")
	changeEvent  = newEvent("change", change, "The room has another game or level. No frame is ready until the next `welcome`.")
	failureEvent = newEvent("failure", failure, "The call that is running was refused.")
	shotEvent    = newEvent("shot", shotType, "A shot, anyone's, once, and again in a killcam: play its flash, sound and tracer now.")
	verdictEvent = newEvent("verdict", verdict, "Exactly one for each of the client's own shots, unless the game or level changes first.")
	contactEvent = newEvent("contact", contact, "Of anyone's projectile, as it is drawn. Only `landing` says that it has truly ended.")
	joinEvent    = newEvent("join", player, "A player has come, or was there already.")
	rosterEvent  = newEvent("roster", roster, "The players, their scores or, in the browser client, their fields have changed.")
	voiceEvent   = newEvent("voice", voice, "A frame of speech. Each speaker's come in order.")
	warningEvent = newEvent("warning", notice, "Play goes on, but will be poor.")
	closeEvent   = newEvent("close", closingType, "The last event.")
)

// forwarded are the events that are each one message of the server.
var forwarded = []forwardedEvent{
	forward("evidence", evidence, "Only if the client asked for evidence, and just before its shot's explanation."),
	forward("explanation", explanation, "Only if the client asked for evidence: one for each of its shots and claims, when that has ended."),
	forward("landing", landing, "The end of a projectile."),
	forward("hit", hit, "Damage to a body, under any judge: the place for hit markers."),
	forward("sound", sound, "A shot, footsteps or a blast that the client can hear and cannot see."),
	forward("heal", heal, "Health from a shot or a blast."),
	forward("kill", kill, "A death."),
	forward("entityHit", entityHit, "Damage to an entity."),
	forward("pickup", pickup, "A body has taken a pickup."),
	forward("spawn", spawn, "The start of a life."),
	forward("leave", departure, "A player has gone."),
	forward("matchEnd", matchEnd, "The match is over."),
	forward("judge", judging, "The room has another judge."),
	forward("rejection", rejection, "The server has turned down a hit that the client claimed."),
	forward("custom", custom, "A game's own event."),
	forward("state", roomState, "A key of the room's state has been set or removed."),
}

// forwardedEvent reports the messages of one type, and ignores the others.
type forwardedEvent struct {
	Event
	report func(*Output, message.Event)
}

//go:noinline
func forward[T message.Event](name string, of *codec[T], doc string) forwardedEvent {
	e := newEvent(name, of, doc)
	return forwardedEvent{e.Event, func(o *Output, m message.Event) {
		if value, ok := m.(T); ok {
			e.report(o, value)
		}
	}}
}

// Events returns every type of event.
func Events() []Event {
	all := []Event{welcomeEvent.Event, changeEvent.Event, shotEvent.Event, verdictEvent.Event, contactEvent.Event}
	for _, e := range forwarded {
		all = append(all, e.Event)
	}
	return append(all, joinEvent.Event, rosterEvent.Event, voiceEvent.Event, warningEvent.Event, closeEvent.Event, failureEvent.Event)
}

// Events reports all that has happened up to a frame.
func (o *Output) Events(f *core.Frame) {
	if o.ended {
		return
	}
	c := o.client
	if w := c.Welcome(); w != nil && w != o.welcomed {
		o.welcomed = w
		o.step = step{}
		welcomeEvent.report(o, w)
	}
	if slices.ContainsFunc(f.Events, changesRoster) {
		rosterEvent.report(o, c)
	}
	for i := range f.Fired {
		shotEvent.report(o, ownShot(&c.Welcome().Game, c.Welcome().You, &f.Fired[i]))
	}
	for i := range f.Settled {
		verdictEvent.report(o, &f.Settled[i])
	}
	for i := range f.Impacts {
		contactEvent.report(o, &f.Impacts[i])
	}
	for _, m := range f.Events {
		o.reportMessage(m)
	}
	for i := range f.Voice {
		voiceEvent.report(o, &f.Voice[i])
	}
	if warning := c.Warning(); warning != o.warned {
		o.warned = warning
		warningEvent.report(o, warning)
	}
	o.ended = c.Err() != nil
	if o.ended {
		closeEvent.report(o, closingOf(c.Err()))
	}
}

// Failure reports an error, if there is one, as the reason why a call did nothing.
func (o *Output) Failure(err error) {
	if err != nil {
		failureEvent.report(o, err)
	}
}

func (o *Output) reportMessage(m message.Event) {
	switch e := m.(type) {
	case *message.Joined:
		joinEvent.report(o, joinedPlayer(e))
	case *message.Change:
		wanted, needed := o.client.NeededLevel()
		changeEvent.report(o, levelChange{e.Level, needed && wanted == e.Level})
	case *message.Fired:
		shotEvent.report(o, othersShot(&o.client.Welcome().Game, e))
	default:
		for i := range forwarded {
			forwarded[i].report(o, m)
		}
	}
}

func changesRoster(m message.Event) bool {
	switch m.(type) {
	case *message.Joined, *message.Left, *message.Scores, *message.Kill:
		return true
	}
	return false
}
