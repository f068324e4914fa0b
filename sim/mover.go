package sim

import (
	"cmp"
	"fmt"

	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// A Mover steps a body by one tick. The server and the body's owner both run
// it, so it must be a pure function that follows the rules of package geom.
type Mover interface {
	Step(b Body, in Input, env *Env) Body
}

// Env is what a body moves through. It also holds scratch space, so it belongs
// to one goroutine.
type Env struct {
	Level *level.Level
	Physics
	Entities *Entities // nil in a game that has none
	Rate     Rate
	Dt       float64 // seconds a tick

	// Whoever steps a body keeps these up to date.
	Tick   Tick // that the step leads to
	Self   BodyID
	Solids []Solid // the bodies that block, Self perhaps among them
	Hands  Hands   // of Self, if its kind has sights

	vicinities  [MaxBodies]*level.Vicinity // of the bodies that have walked
	obstacles   []obstacle                 // within a collider's reach
	nearby      nearby
	candidates  []candidate
	props       []Prop
	faces       []geom.Triangle
	movingSlots []int
	touched     []int // volumes

	// These are of the body that is being stepped.
	walker *Walker
	scaled bool
	scales [Quantities]float64
}

// Solid is a body as others run into it.
type Solid struct {
	ID BodyID
	geom.Capsule
}

// NewEnv returns the Env of a level at a tick rate, with the zero Physics.
func NewEnv(l *level.Level, rate Rate) *Env { return &Env{Level: l, Rate: rate, Dt: 1 / float64(rate)} }

// Step is one tick of one body, as both ends take it: the input made legal, the
// mover run, the result rounded. A result that fails [Body.Check] leaves the body as it was.
func (e *Env) Step(m Mover, b Body, in Input) Body {
	b, _ = e.CheckedStep(m, b, in)
	return b
}

// CheckedStep is Step, and also says why if the mover's result was refused.
func (e *Env) CheckedStep(m Mover, b Body, in Input) (Body, error) {
	in.Aim = e.Turn(b.Aim, in.Aim, e.Dt)
	next := m.Step(b, in.Legal(), e)
	if err := next.Check(); err != nil {
		return b, err
	}
	return next.Pack().Unpack(), nil
}

// Kind is a kind of body, as data that a server can send to its clients.
type Kind struct {
	Name   string
	Health int
	Mover  MoverSpec
	Shape  Shape
	// Movement is the walker's numbers for a game's own mover that calls [Env.Walk], as in [Walker.Spec].
	Movement []float64
	States   []State
	Vitals   Vitals
	Leaning  Leaning
}

// Vitals are the bounds on a kind's armour and overheal. Each zero stands for a default.
type Vitals struct {
	MaxArmour     int // the default is its Health
	SpawnArmour   int
	Absorbs       float64 // the share of damage that armour takes; the default is 2/3
	MaxOverheal   int     // the most health; the default is twice its Health
	OverhealDecay int     // health a second that it loses while above its Health
}

// MaxArmour returns the most armour that a body of the kind can have.
func (k *Kind) MaxArmour() int { return cmp.Or(k.Vitals.MaxArmour, k.Health) }

// MaxOverheal returns the most health that a body of the kind can have.
func (k *Kind) MaxOverheal() int { return cmp.Or(k.Vitals.MaxOverheal, 2*k.Health) }

// Absorbed returns how much of some damage a body's armour takes.
func (k *Kind) Absorbed(damage, armour int) int {
	const rounding = 1e-9 // so that two thirds of 30 are 20
	return min(int(float64(float64(damage)*cmp.Or(k.Vitals.Absorbs, 2.0/3))+rounding), armour)
}

// MoverSpec names a mover and gives its numbers.
type MoverSpec struct {
	Name    string
	Numbers []float64
}

// Movers holds the constructors of a game's own movers, by name. The walker is
// always known, so a nil Movers works.
type Movers map[string]func(numbers []float64) (Mover, error)

// New builds the mover that spec describes.
func (m Movers) New(spec MoverSpec) (Mover, error) {
	if build, ok := m[spec.Name]; ok {
		return build(spec.Numbers)
	}
	if spec.Name == walkerName {
		return newWalker(spec.Numbers)
	}
	return nil, fmt.Errorf("no mover is named %q", spec.Name)
}
