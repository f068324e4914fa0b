package message

import "github.com/hindsight/hindsight/sim/level"

// WithLevel is a feature of Hello: the client names the level that it has, and is sent a [Change] if the room has another.
const WithLevel = 1 << 5

// Change says that the room has another game or level than the client knows. Nothing of the match
// follows until the client has answered with [Loaded]. It then gets a new [Welcome].
type Change struct {
	Number int // counts the changes of this connection, from 1
	Level  level.Hash
}

// Loaded answers the latest Change, once the client has its level.
type Loaded struct{ Number int }

func (*Change) event() {}
func (*Loaded) event() {}
