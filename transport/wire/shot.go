package wire

import (
	"math"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

func (c *coder) fire(e *message.Fire) {
	u16(c, &e.Shot)
	u8(c, &e.Life)
	u8(c, &e.Round)
	u16(c, &e.Seq)
	u8(c, &e.Moment)
	c.aim(&e.Aim)
	c.view(&e.View)
	u8(c, &e.Slot)
	c.flag(&e.Claims)
	const hasCamera, hasEye, hasBloom, hasFar = 1, 2, 4, 8
	var parts uint8
	if e.Distance != 0 {
		parts |= hasCamera
	}
	if e.Eye != (geom.Vec3{}) {
		parts |= hasEye
	}
	if e.Bloom != 0 {
		parts |= hasBloom
	}
	if e.View.Far != (history.FarView{}) {
		parts |= hasFar
	}
	u8(c, &parts)
	if parts&hasCamera != 0 {
		c.point(&e.Camera)
		c.f32(&e.Distance)
		if e.Distance == 0 && c.reading {
			e.Camera = geom.Vec3{}
		}
	}
	if parts&hasEye != 0 {
		c.point(&e.Eye)
	}
	if parts&hasBloom != 0 {
		u32(c, &e.Bloom)
	}
	delay := uint16(e.Delay)
	u16(c, &delay)
	if c.reading {
		e.Delay = sim.Time(delay)
	}
	if parts&hasFar != 0 {
		from, span := packFarView(e.View.Far)
		u8(c, &from)
		u8(c, &span)
		if c.reading {
			e.View.Far = unpackFarView(from, span, e.View.To)
		}
	}
}

// The flags of a fireAck. Those from ackHasTarget on say which of its fields are written.
const (
	ackHeld = 1 << iota
	ackFatal
	ackUnseen
	ackHasTarget
	ackHasEntity
	ackHasClamp
	ackHasDamage
	ackHasResult
)

// usualResult returns the result of an ack that states none.
func usualResult(hasTarget bool) weapons.Result {
	if hasTarget {
		return weapons.Hit
	}
	return weapons.Wall
}

func ackFlags(e *message.FireAck) (flags uint8) {
	hasTarget := e.Target != sim.Nobody || e.Life != 0 || e.Hitbox != 0
	hasResult := e.Result != usualResult(hasTarget)
	for i, set := range [...]bool{e.Held, e.Fatal, e.Unseen, hasTarget, e.Entity != 0, e.Clamp != 0, e.Damage != 0, hasResult} {
		flags |= uint8(bit(set)) << i
	}
	return flags
}

func (c *coder) fireAck(e *message.FireAck) {
	flags := ackFlags(e)
	u16(c, &e.Shot)
	u8(c, &flags)
	if c.reading {
		e.Held = flags&ackHeld != 0
		e.Fatal = flags&ackFatal != 0
		e.Unseen = flags&ackUnseen != 0
		e.Target = sim.Nobody
		e.Result = usualResult(flags&ackHasTarget != 0)
	}
	uvar(c, &e.Tick)
	c.f32(&e.Distance)
	c.point(&e.Origin)
	c.aim(&e.Aim)
	uvar(c, &e.Rewind)
	if flags&ackHasTarget != 0 {
		u8(c, &e.Target)
		u8(c, &e.Life)
		u8(c, &e.Hitbox)
	}
	if flags&ackHasEntity != 0 {
		c.entityID(&e.Entity)
	}
	if flags&ackHasClamp != 0 {
		u8(c, &e.Clamp)
	}
	if flags&ackHasDamage != 0 {
		uvar(c, &e.Damage)
	}
	if flags&ackHasResult != 0 {
		u8(c, &e.Result)
	}
}

func (c *coder) claim(e *message.Claim) {
	u16(c, &e.Shot)
	u8(c, &e.Bullet)
	u8(c, &e.Target)
	u8(c, &e.Life)
	c.point(&e.Pos)
	flags := uint8(bit(e.Direct) | bit(e.Lost != 0)<<1)
	u8(c, &flags)
	if c.reading {
		e.Direct = flags&1 != 0
	}
	u8(c, &e.Hitbox)
	c.f32(&e.Distance)
	uvar(c, &e.Splash)
	if flags&2 != 0 {
		c.f32(&e.Lost)
	}
}

// weaponIndex is a uvar that counts from message.UnknownWeapon.
func (c *coder) weaponIndex(weapon *message.WeaponIndex) {
	counted := int(*weapon - message.UnknownWeapon)
	uvar(c, &counted)
	if c.reading {
		c.failed = c.failed || counted >= math.MaxUint8-int(message.UnknownWeapon) // a game has at most 255
		*weapon = message.WeaponIndex(counted) + message.UnknownWeapon
	}
}

func (c *coder) entityID(id *sim.EntityID) {
	number := int(*id)
	uvar(c, &number)
	if c.reading {
		c.failed = c.failed || number >= 1<<sim.EntityIDBits
		*id = sim.EntityID(number)
	}
}

func (c *coder) fired(e *message.Fired) {
	uvar(c, &e.Time)
	c.shotRef(&e.ShotRef)
	u8(c, &e.Weapon)
	c.point(&e.Origin)
	u8(c, &e.First)
	list(c, &e.Bullets, func(v *geom.Vec3) { c.point(v) })
	c.flag(&e.Unseen)
}

func (c *coder) landed(e *message.Landed) {
	uvar(c, &e.Tick)
	c.shotRef(&e.ShotRef)
	u8(c, &e.Bullet)
	u8(c, &e.Weapon)
	u8(c, &e.Result)
	u8(c, &e.Target)
	c.entityID(&e.Entity)
	c.point(&e.Point)
	c.flag(&e.Unseen)
}

func (c *coder) evidence(e *message.Evidence) {
	u16(c, &e.Shot)
	c.flag(&e.Held)
	u8(c, &e.Body)
	u8(c, &e.Kind)
	c.f32(&e.Gap)
	c.pose(&e.Rewound)
	c.pose(&e.Present)
}

func (c *coder) explanation(e *message.Explanation) {
	u16(c, &e.Shot)
	c.flag(&e.Held)
	c.flag(&e.Claim)
	c.text(&e.Finding)
	c.text(&e.Sentence)
	c.point(&e.Way.A)
	c.point(&e.Way.B)
	u8(c, &e.Hitbox)
	list(c, &e.Segments, func(s *message.ExplainedSegment) {
		c.point(&s.Way.A)
		c.point(&s.Way.B)
		c.point(&s.Exit)
		c.text(&s.Effect)
		c.text(&s.Name)
		c.f32(&s.Thickness)
		c.f32(&s.Left)
	})
}

func (c *coder) pose(p *sim.Pose) {
	c.point(&p.Pos)
	c.f32(&p.Facing.X)
	c.f32(&p.Facing.Y)
	c.f32(&p.Facing.Z)
	c.f32(&p.Facing.W)
	c.aim(&p.Aim)
	c.f32(&p.Crouch)
	c.f32(&p.Prone)
	c.f32(&p.Lean)
	c.animationPose(&p.Animation)
}

func (c *coder) animationPose(a *sim.AnimationPose) {
	u8(c, &a.Motion)
	u8(c, &a.Previous)
	for _, number := range [...]*float32{&a.Stride, &a.Age, &a.PreviousAge} {
		bits := math.Float32bits(*number)
		u32(c, &bits)
		if c.reading {
			*number = math.Float32frombits(bits)
		}
	}
}

func (c *coder) shotRef(ref *message.ShotRef) {
	u8(c, &ref.Shooter)
	u16(c, &ref.Shot)
	c.flag(&ref.Held)
}

func (c *coder) point(v *geom.Vec3) {
	c.f32(&v.X)
	c.f32(&v.Y)
	c.f32(&v.Z)
}

func (c *coder) aim(a *geom.Aim) {
	u32(c, &a.Yaw)
	u32(c, &a.Pitch)
}

func (c *coder) view(v *history.View) {
	from := uint16(v.From)
	span := uint8(v.To - v.From)
	u16(c, &from)
	u8(c, &span)
	u8(c, &v.Fraction)
	if c.reading {
		v.From = sim.Unwrap(from, c.now)
		v.To = v.From + sim.Tick(span)
	}
}
