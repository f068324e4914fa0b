// Package v1 decodes the header and the chunks of a recording of format 1, which release 1 wrote.
//
// It is frozen. It has its own copy of every limit, enum and coding of that release, and imports
// only the standard library, so no change to the protocol or to the simulation reaches it. When
// today's types change, change the conversion in package replay, and never this package.
//
// The input need not be trusted: every index is checked against the game, every enum has one of
// the values below, and the work is bounded by the limits. Text is returned as it was stored.
package v1

import "errors"

// ErrMalformed is the error for any payload that release 1 cannot have written.
var ErrMalformed = errors.New("it does not parse")

// The most bytes of an inflated block.
const (
	MaxChunkBytes = 2 << 20 // and of a header
	MaxLevelBytes = 240_065_556
)

// The other limits of the format.
const (
	maxBodies     = 128
	maxFrames     = 512  // in a chunk
	maxItems      = 1024 // events in a chunk, and verdicts
	maxBullets    = 32
	maxWounds     = 4 * maxBodies
	maxCovers     = 64
	maxEventBytes = 1<<16 - 1
	maxTextBytes  = 256
	maxTick       = 1 << 48
)

// timePerTick is the unit of every time on the room's timeline: they are in 256ths of a tick.
const timePerTick = 256

// BodyID is below 128, or Nobody. In an event it is whatever the rules gave.
type BodyID uint8

// The values that stand for none.
const (
	Nobody        BodyID = 255
	NoHitbox      uint8  = 255
	UnknownWeapon uint8  = 255
)

// Vec is in metres, or in metres a second. Z is up.
type Vec struct{ X, Y, Z float64 }

// Angle has 2³² units to the turn.
type Angle int32

// Aim is a direction.
type Aim struct{ Yaw, Pitch Angle }
