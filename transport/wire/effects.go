package wire

import (
	"math/bits"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
)

// Effects are the events that are stale in a moment: tracers, sounds, and what happens to other players. They travel in
// lists that are sent once, with a snapshot, and are coded against what that snapshot says of their bodies.

const (
	// sectionEffects is the section of a sync that holds a list of effects.
	sectionEffects = lastSection
	// MaxEffectDatagrams is how many datagrams of their own a snapshot's effects may take, after its section.
	MaxEffectDatagrams = 3
)

// effectKind is written as that many one bits, and then a zero unless it is the last kind.
type effectKind uint8

const (
	tracerEffect    effectKind = iota
	tracerHitEffect            // a hit by the shooter and the weapon of the last tracer in its list
	soundEffect
	hitEffect
	wholeEffect // the bytes of an event
)

// Golomb orders of the fields of effects.
const (
	bodyOrder   = 5
	weaponOrder = 1
	timeOrder   = 3
	hitboxOrder = 2
	damageOrder = 5
	healthOrder = 3
	cellOrder   = 2
	lengthOrder = 4
)

// timeStep is how finely the time of a tracer is given.
const timeStep = sim.OneTick / 8

// IsEffect reports whether a list of effects can carry an event.
func IsEffect(game *message.Game, event message.Event) bool {
	switch e := event.(type) {
	case *message.Fired:
		return int(e.Weapon) < len(game.Weapons) && game.Weapons[e.Weapon].Hitscan()
	case *message.Hit:
		return e.Health > 0 && e.From == message.NoSide
	case *message.EntityHit:
		return e.Health > 0
	case *message.Sound, *message.Heal:
		return true
	}
	return false
}

// anchorKind says which snapshot has the sample that an effect's body is coded against.
type anchorKind uint8

const (
	noAnchor      anchorKind = iota // the receiver is not shown the body, so the sample is all zeros
	presentAnchor                   // the one that the effect comes with
	farAnchor                       // the last full one before that
)

func anchorOf(s *Snapshot, body sim.BodyID) anchorKind {
	switch {
	case s.Present.Has(body):
		return presentAnchor
	case s.Detail.Far.Has(body):
		return farAnchor
	}
	return noAnchor
}

// anchor is what the receiver of an effect knows of its body.
type anchor struct {
	kind anchorKind
	*history.Sample
}

var zeroSample history.Sample

// expectedHealth returns the health that a hit's victim most likely has left. A far body's sample is from before the hit.
func (a anchor) expectedHealth(hit *message.Hit) int {
	if a.kind == farAnchor {
		return a.Health - (hit.Damage - hit.Absorbed)
	}
	return a.Health
}

// endStep is how finely the end of a tracer is given, in metres.
const endStep = 1.0 / 16

// tracerGrid is how the points of a tracer are given. Its origin is in steps from the shooter's
// eye along the world's axes, and each end in steps from that eye along the axes of the shooter's aim.
type tracerGrid struct {
	eye         geom.Vec3
	axes        [3]geom.Vec3 // ahead, left and up
	originStep  float64
	originOrder int
}

func (a anchor) grid(game *message.Game) tracerGrid {
	if a.kind == noAnchor {
		return tracerGrid{axes: [3]geom.Vec3{{X: 1}, {Y: 1}, {Z: 1}}, originStep: endStep, originOrder: 9}
	}
	aim, lowered := game.Precision.UnpackAim(&a.Pose)
	sinYaw, cosYaw := aim.Yaw.SinCos()
	ahead := aim.Dir()
	left := geom.Vec3{X: -sinYaw, Y: cosYaw}
	return tracerGrid{
		eye:         game.Precision.UnpackPos(&a.Pose).Up(game.Kinds[a.Kind].Shape.Eye.At(lowered)),
		axes:        [3]geom.Vec3{ahead, left, ahead.Cross(left)},
		originStep:  2 * endStep,
		originOrder: int(a.kind - presentAnchor),
	}
}

// aheadOrder is the Golomb order of how far ahead a tracer ends.
const aheadOrder = 9

// asideOrder returns the Golomb order of how far to the left and up a tracer ends, which grows with how far ahead it does.
func (a anchor) asideOrder(ahead int32, bullets int) int {
	if a.kind == noAnchor {
		return aheadOrder - 1
	}
	order := max(bits.Len32(zigzag(ahead))-8, 1) + int(a.kind-presentAnchor)
	if bullets > 1 { // pellets spread widely
		order += 3
	}
	return order
}

// soundCell is the size of the cells whose centres sounds are at.
var soundCell = geom.Vec3{X: message.SoundCellWidth, Y: message.SoundCellWidth, Z: message.SoundCellHeight}

// effectsHeader is the bytes before the list in a datagram of effects: its type, its short tick and its number.
const effectsHeader = 4

// leavesOutFar reports whether a snapshot has far bodies that only an earlier one shows.
func leavesOutFar(s *Snapshot) bool { return !s.Detail.Far.Without(s.Present).Empty() }
