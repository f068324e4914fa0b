package room

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// NextRound starts a new round, in which inputs, shots and projectiles from the
// last one do nothing. Bodies stay as they are.
func (r *Room) NextRound() { r.match.NextRound() }

// EndMatch tells everyone the final scores and who won: a team or [sim.NoTeam], and a player
// or [sim.Nobody]. What follows is up to the rules.
func (r *Room) EndMatch(team sim.Team, player sim.BodyID) {
	r.matchEnded = true
	r.match.EndMatch(team, player)
}

// NextMatch clears the scores and starts a new round. After [Room.EndMatch] it also calls [Room.NextLevel].
func (r *Room) NextMatch() {
	if r.matchEnded {
		r.NextLevel()
	}
	r.matchEnded = false
	r.match.NextMatch()
}

// Send sends a game's own event to some players and spectators.
func (r *Room) Send(audience sim.BodySet, name, data string) error {
	return r.match.Send(audience, name, data)
}

// SetState sets a key of the room's state, which every client has, however late
// it joins. An empty value removes the key, and an unchanged one costs nothing.
func (r *Room) SetState(key, value string) error { return r.match.SetState(key, value) }

// State returns the value of a key of the room's state, or nothing.
func (r *Room) State(key string) string { return r.match.State(key) }

// States returns every key of the state, with its value. It is for the room's owner, who must not change or keep them.
func (r *Room) States() []message.State { return r.match.States() }
