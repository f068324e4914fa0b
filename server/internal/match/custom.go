package match

import (
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// Send sends a game's own event.
func (m *Match) Send(audience sim.BodySet, name, data string) error {
	m.outbox.custom = message.Custom{Name: name, Data: data}
	if err := m.outbox.custom.Check(); err != nil {
		return err
	}
	m.notify(audience, &m.outbox.custom)
	return nil
}

// SetState sets a key of the state that every client has. An empty value removes the key.
func (m *Match) SetState(key, value string) error {
	if err := (message.Custom{Name: key, Data: value}).Check(); err != nil {
		return err
	}
	if m.State(key) == value {
		return nil
	}
	entry := message.State{Key: key, Value: value}
	switch i := m.stateIndex(key); {
	case value == "":
		m.state = slices.Delete(m.state, i, i+1)
	case i >= 0:
		m.state[i] = entry
	case len(m.state) == message.MaxStateKeys:
		return fmt.Errorf("the room's state already has %d keys", len(m.state))
	default:
		m.state = append(m.state, entry)
	}
	m.outbox.state = entry
	m.notify(m.seated, &m.outbox.state)
	return nil
}

// State returns the value of a key, or nothing.
func (m *Match) State(key string) string {
	if i := m.stateIndex(key); i >= 0 {
		return m.state[i].Value
	}
	return ""
}

// States returns every key and its value. The caller must not change them.
func (m *Match) States() []message.State { return m.state }

func (m *Match) stateIndex(key string) int {
	return slices.IndexFunc(m.state, func(s message.State) bool { return s.Key == key })
}
