package v1

import "time"

// Weapon is one of a game's weapons.
type Weapon struct {
	Name        string
	Interval    time.Duration
	Magazine    int
	Reload      time.Duration
	Range       float64
	Spread      Angle
	Damage      int
	Multipliers []Multiplier
	Mode        FireMode
	Burst       int
	BurstPause  time.Duration
	Reserve     int // 0 for no limit
	Draw        time.Duration
	Muzzle      Vec
	FromMuzzle  bool
	Pellets     int // 0 means 1
	Recoil      []Aim
	RecoilReset time.Duration
	Falloff     Falloff
	Projectile  Projectile
	Splash      Splash
	NoReload    bool
}

// Multiplier scales the damage to one part of a body.
type Multiplier struct {
	Part   string
	Factor float64
}

// Falloff scales damage with distance.
type Falloff struct{ From, To, Factor float64 }

// Projectile is how bullets fly. Without a speed, the weapon is hitscan.
type Projectile struct {
	Speed, Inherit, Gravity, Drag, Straight, Fuse float64

	Lifetime    time.Duration
	Compensated bool
}

// Splash is the blast where a bullet ends.
type Splash struct {
	Radius, Lethal float64
	Damage         int
}

func (r *reader) weapon() Weapon {
	return Weapon{
		Name:        r.text(),
		Interval:    r.duration(),
		Magazine:    r.number(),
		Reload:      r.duration(),
		Range:       r.f64(),
		Spread:      r.angle(),
		Damage:      r.number(),
		Multipliers: shortList(r, func() Multiplier { return Multiplier{Part: r.text(), Factor: r.f64()} }),
		Mode:        enum(r, Burst),
		Burst:       r.number(),
		BurstPause:  r.duration(),
		Reserve:     r.number(),
		Draw:        r.duration(),
		Muzzle:      r.vec64(),
		FromMuzzle:  r.flag(),
		Pellets:     r.number(),
		Recoil:      shortList(r, func() Aim { return Aim{Yaw: r.angle(), Pitch: r.angle()} }),
		RecoilReset: r.duration(),
		Falloff:     Falloff{From: r.f64(), To: r.f64(), Factor: r.f64()},
		Projectile: Projectile{
			Speed:       r.f64(),
			Inherit:     r.f64(),
			Gravity:     r.f64(),
			Drag:        r.f64(),
			Straight:    r.f64(),
			Fuse:        r.f64(),
			Lifetime:    r.duration(),
			Compensated: r.flag(),
		},
		Splash:   Splash{Radius: r.f64(), Lethal: r.f64(), Damage: r.number()},
		NoReload: r.flag(),
	}
}
