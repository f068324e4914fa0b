package message

import (
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// Judge is who decides hits.
type Judge uint8

// The judges. Their values are part of the wire protocol.
const (
	ServerJudge Judge = iota // the server traces each shot, and drops claims
	ClientJudge              // the shooter's claims decide, within checks
	ShadowJudge              // as ClientJudge, and the server reports where it disagrees
)

func judgeNames() []string { return []string{"server", "client", "shadow"} }

func (j Judge) String() string { return nameOf(judgeNames(), j) }

// MarshalText implements encoding.TextMarshaler.
func (j Judge) MarshalText() ([]byte, error) { return []byte(j.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (j *Judge) UnmarshalText(text []byte) error {
	i := slices.Index(judgeNames(), string(text))
	if i < 0 {
		return fmt.Errorf("the judge is server, client or shadow, not %.40q", text)
	}
	*j = Judge(i)
	return nil
}

// Judging names the room's judge, on joining and on a switch.
type Judging struct {
	Judge Judge
	// Seed keys the spread of the shots that a client claims for. It is zero under
	// ServerJudge, and says nothing of the spread of the shots that the server judges.
	Seed weapons.Secret
}

// Claim is a hitRep: one bullet's effect on one body, as its shooter saw it.
type Claim struct {
	Shot   weapons.ShotID
	Bullet uint8 // its index in the shot
	Target sim.BodyID
	Life   sim.Life
	Pos    geom.Vec3 // of the target

	Direct   bool    // the bullet met this body
	Hitbox   uint8   // if so, where
	Distance float64 // and after how many metres
	Splash   int     // the damage of its blast
	Lost     float64 // the share of a direct hit's damage that walls and bodies had taken
}

// Rejected is a hitReject: the answer to a claim that failed a check.
type Rejected struct {
	Shot    weapons.ShotID
	Bullet  uint8
	Target  sim.BodyID
	Outcome Outcome
}

// Outcome is what became of a claim.
type Outcome uint8

// The outcomes, in the order of their checks. Their values are part of the wire protocol.
const (
	Settled Outcome = iota

	// These are dropped without an answer.
	RoundOver
	Incomplete // it names no shot or no target
	Overruled  // its shot is the server's to judge
	Repeated

	// These are rejected.
	TargetDead // or absent
	TooFar     // from where the target is

	// So are these, which only a strict room checks.
	NoShot     // no shot that the server accepted matches it
	OutOfRange // of its weapon
	TooStrong  // more splash than its weapon has

	outcomeCount
)

// Outcomes counts claims by outcome.
type Outcomes [outcomeCount]int

// MarshalJSON writes an object with the name of each outcome, in their order.
func (counts Outcomes) MarshalJSON() ([]byte, error) {
	text := []byte{'{'}
	for outcome, count := range counts {
		text = fmt.Appendf(text, "%q:%d,", Outcome(outcome), count)
	}
	text[len(text)-1] = '}'
	return text, nil
}

// Rejected reports whether the client is told of the outcome.
func (o Outcome) Rejected() bool { return o >= TargetDead }

func (o Outcome) String() string {
	return nameOf([]string{
		"settled", "round_over", "incomplete", "overruled", "repeated", "dead", "far", "no_shot", "out_of_range", "too_strong",
	}, o)
}

func nameOf[T ~uint8](names []string, value T) string {
	if int(value) < len(names) {
		return names[value]
	}
	return "unknown"
}
