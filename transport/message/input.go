package message

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/weapons"
)

// Bounds on when a client's inputs and shots count.
const (
	MaxInputLead    sim.Tick = 96                     // an input further ahead of the server is dropped
	MaxShotLateness          = 200 * time.Millisecond // a shot further behind its input is refused
	MaxShotDelay             = 150 * time.Millisecond // from the frame that a shot is aimed at to its firing
)

// A snapshot says how early its client's inputs came, in ticks. Two values say something else.
const (
	// NoTiming is for when there was no input to time.
	NoTiming = math.MinInt8
	// LongAgo is for an input that is at least that many ticks old.
	LongAgo = NoTiming + 1
)

// Input is one tick of intent, with what the server needs to trust its shots.
type Input struct {
	sim.Input
	Shots weapons.ShotID // the last shot that belongs to this input or an earlier one
	View  history.View   // of the frame last drawn
}

// FiredAt returns when a shot happened, given its input's tick and its moment.
func FiredAt(tick sim.Tick, moment sim.Fraction) sim.Time {
	return (tick - 1).Time() + sim.Time(moment)
}
