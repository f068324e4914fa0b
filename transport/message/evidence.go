package message

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// WithEvidence is the feature of Hello that asks for [Evidence] and [Explanation].
const WithEvidence = 1 << 0

// Evidence shows a shooter the body that its shot's verdict is about: the one that
// a bullet met, or else the enemy that one passed nearest or had in line behind a
// wall. It comes just before the shot's Explanation.
type Evidence struct {
	Shot weapons.ShotID
	Held bool
	Body sim.BodyID
	Kind uint8
	Gap  float64 // metres by which the bullet passed its hitboxes, or ended short of them

	Rewound sim.Pose // as it was tested
	Present sim.Pose // as it stood when the shot's last bullet ended
}

// Explanation is the server's verdict on one of a client's shots or claims, in the
// words of the recording and the admin routes. A shot's follows its FireAck, and
// the Landed of its last projectile.
type Explanation struct {
	Shot     weapons.ShotID
	Held     bool
	Claim    bool   // it is about one of the shot's claims
	Finding  string // in one word, such as "miss" or "disputed"
	Sentence string // for people; it has players' names in it

	// Way is the line of the bullet that the sentence is about, and zero for a claim
	// or a refusal. For a projectile with Evidence it is only the step that was
	// tested, relative to that body's motion.
	Way    geom.Segment
	Hitbox uint8 // that it met, or weapons.NoHitbox

	// Segments is the whole way of that bullet. It has none for a claim or a refusal, or if it met a hidden body.
	Segments []ExplainedSegment
}

// ExplainedSegment is a stretch of a bullet's way: see [weapons.Segment].
type ExplainedSegment struct {
	Way       geom.Segment // its two ends
	Exit      geom.Vec3
	Effect    string // "stopped", "pierced" or "bounced"
	Name      string // of what it ends on, for people; empty for nothing
	Thickness float64
	Left      float64
}
