package weapons

import (
	"math"
	"time"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// Spec is a weapon. Lengths are metres.
type Spec struct {
	Name string

	Mode       FireMode
	Interval   time.Duration // between shots
	Burst      int           // shots for each pull, in the mode Burst
	BurstPause time.Duration // between the last shot of a burst and the next

	Magazine   int  // rounds
	Reserve    int  // rounds to reload from; 0 for unlimited
	MaxReserve int  // that pickups can bring it to, if that is above Reserve
	NoReload   bool // the magazine is all that a life gets
	NoAmmo     bool // its shots spend no rounds
	Reload     time.Duration
	Draw       time.Duration // from switching to it until it can fire

	// Muzzle is where shots leave, from the eye: +X along the aim, +Y to its left.
	// In first person they leave the eye itself unless FromMuzzle is set.
	Muzzle     geom.Vec3
	FromMuzzle bool

	Range   float64    // of a hitscan shot, and of the search for what any shot is aimed at
	Spread  geom.Angle // half the width of the cone that bullets fall in, at random by the room's Secret
	Sights  sim.Sights
	Bloom   Bloom
	Pellets int // bullets in a shot; 0 means 1

	// Recoil turns each shot of a run away from the aim, the last entry holding for
	// all after it. A run ends with a pause of RecoilReset. Clients know all this.
	Recoil      []geom.Aim
	RecoilReset time.Duration

	Damage      int          // of each bullet
	Multipliers []Multiplier // a part that is not listed counts once
	Falloff     Falloff
	Projectile  Projectile // without a speed, the weapon is hitscan
	Splash      Splash

	// Heal is the health that each bullet gives to a teammate, who then takes no Damage. See [Spec.Mends].
	Heal int
	// Melee makes each shot a sweep within Range, and not a ray.
	Melee Melee
	// Beam has hosts draw a run of its shots as one unbroken line. It is automatic and hitscan.
	Beam        bool
	Penetration Penetration
}

// Melee is the shape of a swing. The zero value is no swing.
type Melee struct {
	Arc    float64 // degrees from its left end to its right, with the aim in the middle
	Radius float64 // by which it may pass above, below or beside a hitbox
}

// Penetration is what a weapon's bullets go through. The zero value is the default.
type Penetration struct {
	// Surfaces multiplies the penetration of the level's surfaces. 0 stands for the
	// default: see [Spec.SurfacePenetration].
	Surfaces   float64
	NoSurfaces bool    // it goes through no surface
	Bodies     float64 // metres of bodies that take all of a bullet's damage; with 0 the first stops it
}

// IsMelee reports whether the weapon's shots are swings.
func (s *Spec) IsMelee() bool { return s.Melee != Melee{} }

// MeetsBodies reports whether a body can end one of the weapon's bullets. A projectile that
// bounces passes through them, unless it has a fuse, or hurts or heals by touch.
func (s *Spec) MeetsBodies() bool {
	return !s.Projectile.Bounces || s.Damage > 0 || s.Heal > 0 || s.Projectile.Fuse > 0
}

// Heals reports whether the weapon's bullets or their blasts give health.
func (s *Spec) Heals() bool { return s.Heal > 0 || s.Splash.Heal > 0 }

// Mends reports whether what heals, when someone of one team fires it, heals a body of another instead of hurting it.
// It does for a teammate. Where there are no teams, a weapon that does no damage heals anyone.
func (s *Spec) Mends(shooter, target sim.Team) bool {
	return shooter.Allied(target) || shooter == sim.NoTeam && target == sim.NoTeam && s.Damage == 0 && s.Splash.Damage == 0
}

// SurfacePenetration returns what the weapon multiplies a surface's penetration by. By default
// that is 1, or 0 for a weapon that explodes, bounces, heals or is melee.
func (s *Spec) SurfacePenetration() float64 {
	switch p := &s.Penetration; {
	case p.NoSurfaces || s.IsMelee() || s.Projectile.Bounces:
		return 0
	case p.Surfaces > 0:
		return p.Surfaces
	case s.Splash.Radius > 0 || s.Heals():
		return 0
	}
	return 1
}

// MaxPellets is the most bullets in one shot.
const MaxPellets = 32

// FireMode is what one pull of the trigger fires.
type FireMode uint8

// The modes. Their values are part of the wire protocol.
const (
	Automatic FireMode = iota
	Semi
	Burst
)

// Multiplier scales the damage to one part of a body.
type Multiplier struct {
	Part   string
	Factor float64
}

// Falloff scales damage with the distance flown: in full up to From, by Factor
// from To on, and evenly between. The zero value has none.
type Falloff struct{ From, To, Factor float64 }

// Hitscan reports whether the weapon's bullets arrive at once.
func (s *Spec) Hitscan() bool { return s.Projectile.Speed == 0 }

// ReserveLimit returns the most rounds that the weapon can have besides its magazine.
// It is 0 for one with an unlimited reserve, or with none.
func (s *Spec) ReserveLimit() int { return max(s.Reserve, s.MaxReserve) }

// Bullets returns how many bullets a shot has.
func (s *Spec) Bullets() int { return max(s.Pellets, 1) }

// Reach returns a distance that no bullet gets beyond, from a carrier at a speed.
func (s *Spec) Reach(carrier float64) float64 {
	if s.Hitscan() {
		return s.Range
	}
	p := &s.Projectile
	seconds := p.Lifetime.Seconds()
	return float64((p.Speed + float64(p.Inherit*carrier) + float64(math.Abs(p.Gravity)*seconds/2)) * seconds)
}

// Projectile is how a weapon's bullets fly.
type Projectile struct {
	Speed    float64 // m/s from the muzzle
	Inherit  float64 // the share of the carrier's velocity that is added
	Gravity  float64 // m/s²
	Drag     float64 // share of the speed lost in a second
	Straight float64 // metres flown before gravity and drag begin
	Lifetime time.Duration
	Fuse     float64 // it goes off this near to a hitbox; 0 needs a touch

	// Compensated starts the flight at the shooter's view instead of at the shot's
	// tick, so that it meets targets where the shooter saw them go.
	Compensated bool
	// Timed has it go off when its Lifetime ends, wherever it is. One that Bounces always does.
	Timed bool

	// Bounces makes it a ball that the level and props do not end. See [Spec.MeetsBodies].
	Bounces  bool
	Bounce   float64 // the share of its speed into a surface with which it comes back
	Friction float64 // the speed along a surface that it loses for each m/s that the surface takes from it
	Radius   float64 // of the ball
}

// GoesOff reports whether the projectile has its blast when its lifetime ends.
func (p *Projectile) GoesOff() bool { return p.Timed || p.Bounces }

// Splash is the blast where a bullet ends on something. Distances are to a
// body's nearest hitbox that the level and cover do not shield.
type Splash struct {
	Radius     float64 // at which the damage has fallen evenly to nothing; 0 for no blast
	Damage     int     // at the centre
	Lethal     float64 // within this it kills outright
	Push       float64 // m/s that it adds to a body at the centre, away from there; it falls as the damage does
	SelfRelief float64 // the share of the damage that its own shooter is spared
	Heal       int     // at the centre, to teammates and to its own shooter, who then take no Damage
}

// Fatal is an amount of damage that no body survives.
const Fatal = 1 << 30

// The bounds of swings and of projectiles that bounce.
const (
	MinRadius      = 0.01 // metres
	MaxRadius      = 2
	MaxMeleeRange  = 20
	MaxBounceSpeed = 1000 // m/s
)

// MinBeamInterval is the least time between a beam's shots. Each that hits is an event for every client.
const MinBeamInterval = 50 * time.Millisecond
