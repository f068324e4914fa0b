package message

import "github.com/hindsight/hindsight/sim"

// Follow is a spectator's or a dead player's wish to see what a player sees. The server answers with
// [Following] once it has granted that, and says nothing to one that it does not allow.
type Follow struct {
	Player sim.BodyID // or Nobody, to stop; it counts only with FollowNamed
	Step   FollowStep
}

// FollowStep says how a [Follow] chooses its player.
type FollowStep uint8

// The steps. Their values are part of the wire protocol.
const (
	FollowNamed FollowStep = iota
	FollowNext             // by id, of those whom the client may follow
	FollowPrevious
)

// Following tells a client what it is shown, whenever that changes.
type Following struct {
	Player sim.BodyID // whom it follows, or Nobody
	// Whole says that it is sent every body, whoever could see it.
	Whole bool
	// Delay is how long ago all that it is sent happened. No snapshot comes until the room is that old.
	Delay sim.Tick
}

func (*Follow) event()    {}
func (*Following) event() {}
