package weapons

import "github.com/hindsight/hindsight/sim"

// Result is what became of a shot.
type Result uint8

// The results of a shot that was fired, and then the reasons for refusing one.
// Their values are part of the wire protocol.
const (
	Miss     Result = iota // met nothing in range
	Wall                   // met the level, cover or an entity
	Hit                    // met a body and hurt it
	Gone                   // met a body that has since died, left or teleported
	Spared                 // met a body, and the rules let it do no damage
	Launched               // is a projectile, whose landing comes later
	Deferred               // is left to its shooter's claims
)

// Accepted is what a function that checks a shot returns if it has no reason to refuse it.
// The shot has not been traced yet, so this shares the value of [Miss], and is never sent as such.
const Accepted = Miss

// The reasons why a shot was not fired.
const (
	TooFast   Result = iota + 16 // sooner than the weapon's interval allows
	Empty                        // no round in the magazine
	Reloading                    // during a reload
	Dead                         // the shooter is dead
	Stale                        // from an earlier life or round
	TooLate                      // arrived too long after its input ran
	TooEarly                     // for an input too far ahead, or behind too many other waiting shots
	Uncounted                    // its input had already arrived without it
	Switching                    // its weapon was not in hand, or not drawn yet
	BadCamera                    // from a camera that is outside the envelope or cannot see its point
	Crowded                      // its shooter has MaxInFlight projectiles in the air
	BadOrigin                    // from a place where its unit was not, or in no direction
	NoWeapon                     // that its unit carries fits it
	Stalled                      // the server had stalled, which is no fault of the client
	Disabled                     // the shooter is stunned, or in a state in which it cannot fire
)

// Refused reports whether the shot was not fired.
func (r Result) Refused() bool { return r >= TooFast }

func (r Result) String() string {
	names := [...]string{
		Miss: "miss", Wall: "wall", Hit: "hit", Gone: "gone", Spared: "spared", Launched: "launched", Deferred: "deferred",
		TooFast: "too_fast", Empty: "empty", Reloading: "reloading", Dead: "dead",
		Stale: "stale", TooLate: "too_late", TooEarly: "too_early", Uncounted: "uncounted",
		Switching: "switching", BadCamera: "bad_camera", Crowded: "crowded", BadOrigin: "bad_origin", NoWeapon: "no_weapon",
		Stalled: "stalled", Disabled: "disabled",
	}
	if int(r) < len(names) && names[r] != "" {
		return names[r]
	}
	return "unknown"
}

// Impact is where a bullet ends.
type Impact struct {
	Result   Result
	Distance float64      // along its ray; all of the ray for a Miss
	Target   sim.BodyID   // Nobody unless it met a body
	Life     sim.Life     // of the target
	Hitbox   uint8        // index into the hitboxes of the target's shape
	Entity   sim.EntityID // for Wall: the one that it met, if it met one
}

// NoHitbox stands for a body as a whole, as under a blast.
const NoHitbox = 255
