package room

import (
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// Send sends a game's own event to some players and spectators.
func (r *Room) Send(audience sim.BodySet, name, data string) error {
	e := message.Custom{Name: name, Data: data}
	err := e.Check()
	if err == nil {
		r.broadcast(audience, &e)
	}
	return err
}

// SetState sets a key of the room's state, which every client has, however late
// it joins. An empty value removes the key, and an unchanged one costs nothing.
func (r *Room) SetState(key, value string) error {
	if err := (message.Custom{Name: key, Data: value}).Check(); err != nil || r.State(key) == value {
		return err
	}
	i := r.stateIndex(key)
	entry := message.State{Key: key, Value: value}
	switch {
	case value == "":
		r.state = slices.Delete(r.state, i, i+1)
	case i >= 0:
		r.state[i] = entry
	case len(r.state) == message.MaxStateKeys:
		return fmt.Errorf("the room's state already has %d keys", len(r.state))
	default:
		r.state = append(r.state, entry)
	}
	r.broadcast(r.seated, &entry)
	return nil
}

// State returns the value of a key of the room's state, or nothing.
func (r *Room) State(key string) string {
	if i := r.stateIndex(key); i >= 0 {
		return r.state[i].Value
	}
	return ""
}

func (r *Room) stateIndex(key string) int {
	return slices.IndexFunc(r.state, func(s message.State) bool { return s.Key == key })
}

// custom takes in a client's own event.
func (r *Room) custom(p *player, e *message.Custom) {
	allowed := e.Check() == nil && (r.spend(&p.customs, 1, maxCustomRate) || p.backlog.take())
	if !allowed {
		p.conn.refuse(OverLimit)
	} else if !p.spectator {
		r.rules.Event(r, p.id, e.Name, e.Data)
	}
}

// speak relays a frame of speech at once.
func (r *Room) speak(p *player, voice message.Voice) {
	if !r.spend(&p.speech, max(len(voice.Data), minVoiceCost), maxVoiceRate) {
		p.conn.refuse(OverLimit)
		return
	}
	voice.From = p.id
	r.relay(r.listeners(p), voice)
}

// listeners returns who hears a speaker. Spectators are heard only by each other,
// so that they cannot call out what they see.
func (r *Room) listeners(p *player) (audience sim.BodySet) {
	for id := range r.seated.All() {
		listener := r.units[id].player
		hears := listener.spectator || !p.spectator && (!r.cfg.TeamVoice || listener.team == p.team)
		audience.Put(id, hears && id != p.id)
	}
	return audience.Without(r.away)
}
