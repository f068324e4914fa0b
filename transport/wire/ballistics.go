package wire

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// weaponFlags is a byte of a weapon's record. It reports whether that has the groups of ballistics
// and of handling, each of which is left out where all of it is zero.
func (c *coder) weaponFlags(w *weapons.Spec) (hasBallistics, hasHandling bool) {
	hasBallistics = w.NoAmmo || w.Beam || w.Heals() || w.IsMelee() || w.Projectile.GoesOff() || w.Penetration != weapons.Penetration{}
	hasHandling = w.Sights != sim.Sights{} || w.Bloom != weapons.Bloom{}
	flags := uint8(bit(w.NoReload) | bit(hasBallistics)<<1 | bit(hasHandling)<<2)
	u8(c, &flags)
	if c.reading {
		w.NoReload = flags&1 != 0
	}
	return flags&2 != 0, flags&4 != 0
}

func (c *coder) ballistics(w *weapons.Spec) {
	p := &w.Projectile
	c.flag(&w.NoAmmo)
	c.flag(&w.Beam)
	uvar(c, &w.Heal)
	uvar(c, &w.Splash.Heal)
	c.numbers(&w.Melee.Arc, &w.Melee.Radius, &w.Penetration.Surfaces, &w.Penetration.Bodies)
	c.flag(&w.Penetration.NoSurfaces)
	c.flag(&p.Timed)
	c.flag(&p.Bounces)
	c.numbers(&p.Bounce, &p.Friction, &p.Radius)
}

func (c *coder) heal(e *message.Heal) {
	uvar(c, &e.Tick)
	u8(c, &e.Healer)
	u8(c, &e.Target)
	u8(c, &e.Life)
	uvar(c, &e.Amount)
	uvar(c, &e.Health)
	c.weaponIndex(&e.Weapon)
}

func (c *coder) beam(e *message.Beam) {
	uvar(c, &e.Time)
	u8(c, &e.Shooter)
	u8(c, &e.Weapon)
	c.flag(&e.On)
}

func (c *coder) course(e *message.Course) {
	uvar(c, &e.Time)
	c.shotRef(&e.ShotRef)
	u8(c, &e.Bullet)
	c.vec(&e.Pos, &e.Vel)
	c.f64(&e.Flown)
	c.flag(&e.Resting)
	u16(c, &e.Riding)
}
