package v1

import "time"

// Header says what a recording is of.
type Header struct {
	Room      string
	Started   time.Time
	Start     int64 // the room's tick then
	Legacy    bool
	Revision  int // of the simulation
	LevelHash [32]byte
	Game      Game
}

// Game is the game as release 1 told it to clients. Only its enums, its precision and the lengths
// of its lists are checked.
type Game struct {
	Name         string
	TickRate     int
	PublishEvery int64 // ticks
	PosSteps     int   // to the metre
	AimBits      int   // to the turn
	FacingBits   int
	InputTimeout time.Duration
	MaxRewind    time.Duration
	AimThreshold Angle
	MinInterval  time.Duration
	MaxSilence   time.Duration
	Kinds        []Kind
	Weapons      []Weapon
	Loadouts     []Loadout
	Perspective  Perspective
	TurnRate     float64 // radians a second
	Solid        bool
	Covers       []Cover
	Boom         Vec
	MaxBack      float64
	MaxSide      float64
}

// Kind is a kind of body.
type Kind struct {
	Name         string
	Health       int
	Mover        string
	MoverNumbers []float64
	Eye, Pivot   Heights
	Hitboxes     []Hitbox
	Radius       float64
	Height       Heights
}

// Heights is a height above the feet in each stance.
type Heights struct{ Standing, Crouched float64 }

// Hitbox is a capsule, given by its two ends in each stance.
type Hitbox struct {
	Part               string
	Follows            Follows
	Radius             float64
	Standing, Crouched [2]Vec
	Multiplier         float64 // 0 means 1
}

// Loadout has indexes into the game's weapons.
type Loadout struct {
	Name    string
	Weapons []uint8
}

// Cover is a box that moves back and forth.
type Cover struct {
	Name              string
	Min, Max, Travel  Vec
	Move, Wait, Delay time.Duration
}

// DecodeHeader decodes the inflated payload of a header block.
func DecodeHeader(payload []byte) (*Header, error) {
	r := &reader{rest: payload}
	h := &Header{
		Room:    r.name(),
		Started: time.UnixMilli(delta[int64](r, 0)).UTC(),
		Start:   upTo[int64](r, maxTick),
	}
	r.flags(&h.Legacy)

	welcome := &reader{rest: r.blob(maxEventBytes)}
	welcome.require(welcome.u8() == typeWelcome)
	welcome.require(welcome.bigEndian(2) == 1) // the protocol's version
	welcome.take(4)                            // features
	h.Revision = welcome.number()
	welcome.bodyID()   // the receiver
	welcome.duration() // its round trip
	copy(h.LevelHash[:], welcome.take(len(h.LevelHash)))
	h.Game = record(welcome, (*reader).game)
	if welcome.failed {
		return nil, ErrMalformed
	}
	return h, nil
}

func (r *reader) game() Game {
	g := Game{
		Name:         r.text(),
		TickRate:     r.number(),
		PublishEvery: r.tick(),
		PosSteps:     upTo(r, 4096),
		AimBits:      upTo(r, 32),
		FacingBits:   upTo(r, 32),
		InputTimeout: r.duration(),
		MaxRewind:    r.duration(),
		AimThreshold: r.angle(),
		MinInterval:  r.duration(),
		MaxSilence:   r.duration(),
		Kinds:        records(r, (*reader).kind),
		Weapons:      records(r, (*reader).weapon),
		Loadouts:     shortList(r, r.loadout),
		Perspective:  enum(r, TopDown),
		TurnRate:     r.f64(),
		Solid:        r.flag(),
		Covers:       records(r, (*reader).cover),
		Boom:         r.vec64(),
		MaxBack:      r.f64(),
		MaxSide:      r.f64(),
	}
	r.require(g.PosSteps > 0 && len(g.Kinds) > 0 && len(g.Covers) <= maxCovers)
	return g
}

func (r *reader) kind() Kind {
	return Kind{
		Name:         r.text(),
		Health:       r.number(),
		Mover:        r.text(),
		MoverNumbers: shortList(r, r.f64),
		Eye:          r.heights(),
		Pivot:        r.heights(),
		Hitboxes:     records(r, (*reader).hitbox),
		Radius:       r.f64(),
		Height:       r.heights(),
	}
}

func (r *reader) heights() Heights { return Heights{r.f64(), r.f64()} }

func (r *reader) hitbox() Hitbox {
	return Hitbox{
		Part:       r.text(),
		Follows:    enum(r, FollowsAim),
		Radius:     r.f64(),
		Standing:   [2]Vec{r.vec64(), r.vec64()},
		Crouched:   [2]Vec{r.vec64(), r.vec64()},
		Multiplier: r.f64(),
	}
}

func (r *reader) loadout() Loadout { return Loadout{Name: r.text(), Weapons: shortList(r, r.u8)} }

func (r *reader) cover() Cover {
	return Cover{
		Name:   r.text(),
		Min:    r.vec64(),
		Max:    r.vec64(),
		Travel: r.vec64(),
		Move:   r.duration(),
		Wait:   r.duration(),
		Delay:  r.duration(),
	}
}
