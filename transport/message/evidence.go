package message

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/weapons"
)

// WithEvidence is the feature of Hello that asks for [Evidence].
const WithEvidence = 1 << 0

// Evidence shows a shooter the body that the server tested its shot against: the
// one that a hitscan shot met or passed nearest, or the one that a projectile met.
// It follows the FireAck or the Landed.
type Evidence struct {
	Shot weapons.ShotID
	Held bool
	Body sim.BodyID
	Kind uint8
	Gap  float64 // metres by which the bullet passed its hitboxes

	Rewound sim.Pose // as it was tested
	Present sim.Pose // as it stood at that tick
}
