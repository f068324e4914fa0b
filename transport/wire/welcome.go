package wire

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

func (c *coder) welcome(e *message.Welcome) {
	u32(c, &e.Features)
	uvar(c, &e.Revision)
	u8(c, &e.You)
	uvar(c, &e.RTT)
	c.levelHash(&e.Level)
	c.record(func() { c.game(&e.Game) })
	if e.Features&message.WithResume != 0 {
		c.text(&e.Token)
		uvar(c, &e.Grace)
		c.flag(&e.Resumed)
	}
}

func (c *coder) levelHash(hash *level.Hash) {
	for i := range hash {
		u8(c, &hash[i])
	}
}

func (c *coder) game(g *message.Game) {
	c.text(&g.Name)
	uvar(c, &g.TickRate)
	uvar(c, &g.PublishEvery)
	uvar(c, &g.Precision.PosSteps)
	uvar(c, &g.Precision.AimBits)
	uvar(c, &g.Precision.FacingBits)
	uvar(c, &g.InputTimeout)
	uvar(c, &g.MaxRewind)
	u32(c, &g.Send.AimThreshold)
	uvar(c, &g.Send.MinInterval)
	uvar(c, &g.Send.MaxSilence)
	list(c, &g.Kinds, func(k *sim.Kind) { c.record(func() { c.kind(k) }) })
	list(c, &g.Weapons, func(w *weapons.Spec) { c.record(func() { c.weapon(w) }) })
	list(c, &g.Loadouts, func(l *weapons.Loadout) {
		c.text(&l.Name)
		list(c, &l.Weapons, func(weapon *uint8) { u8(c, weapon) })
	})
	u8(c, &g.Physics.Perspective)
	c.f64(&g.Physics.TurnRate)
	c.flag(&g.Physics.Solid)
	list(c, &g.Physics.Covers, func(cover *sim.Cover) { c.record(func() { c.cover(cover) }) })
	c.vec(&g.Camera.Boom)
	c.numbers(&g.Camera.MaxBack, &g.Camera.MaxSide)
	list(c, &g.Buttons, func(name *string) { c.text(name) })
	list(c, &g.Entities, func(k *sim.EntityKind) { c.record(func() { c.entityKind(k) }) })
	c.fields(&g.PlayerFields)
	c.characters(g.Kinds)
}

func (c *coder) entityKind(k *sim.EntityKind) {
	c.text(&k.Name)
	c.vec(&k.Box.Min, &k.Box.Max)
	u8(c, &k.Blocks)
	c.f64(&k.Reach)
	uvar(c, &k.Health)
	c.fields(&k.Fields)
	c.gives(k)
}

func (c *coder) gives(k *sim.EntityKind) {
	isPickup := k.Gives != nil
	c.flag(&isPickup)
	if !isPickup {
		return
	}
	if c.reading {
		k.Gives = new(sim.Contents)
	}
	c.record(func() { c.contents(k.Gives) })
}

func (c *coder) contents(gives *sim.Contents) {
	uvar(c, &gives.Health)
	uvar(c, &gives.Overheal)
	uvar(c, &gives.Armour)
	list(c, &gives.Weapons, func(weapon *uint8) { u8(c, weapon) })
	list(c, &gives.Ammo, func(rounds *sim.Rounds) {
		u8(c, &rounds.Weapon)
		uvar(c, &rounds.Count)
	})
	c.text(&gives.State)
	c.f64(&gives.Speed)
	c.flag(&gives.Stuns)
}

func (c *coder) fields(fields *[]sim.Field) {
	list(c, fields, func(f *sim.Field) {
		c.record(func() {
			c.text(&f.Name)
			u8(c, &f.Type)
			u8(c, &f.SeenBy)
			c.numbers(&f.Min, &f.Max)
			list(c, &f.Choices, func(name *string) { c.text(name) })
		})
	})
}

func (c *coder) state(s *sim.State) {
	c.text(&s.Name)
	u16(c, &s.Button)
	c.flag(&s.Held)
	u8(c, &s.When)
	uvar(c, &s.AirUses)
	uvar(c, &s.Lasts)
	uvar(c, &s.Cooldown)
	c.vec(&s.Impulse)
	u8(c, &s.Along)
	list(c, &s.Scales, func(scale *sim.Scale) {
		u8(c, &scale.Of)
		c.f64(&scale.By)
	})
	c.stateEnd(s)
}

func (c *coder) cover(cover *sim.Cover) {
	c.text(&cover.Name)
	c.vec(&cover.Box.Min, &cover.Box.Max, &cover.Travel)
	uvar(c, &cover.Move)
	uvar(c, &cover.Wait)
	uvar(c, &cover.Delay)
}

func (c *coder) kind(k *sim.Kind) {
	c.text(&k.Name)
	uvar(c, &k.Health)
	c.text(&k.Mover.Name)
	list(c, &k.Mover.Numbers, func(n *float64) { c.f64(n) })
	c.numbers(&k.Shape.Eye.Standing, &k.Shape.Eye.Crouched, &k.Shape.Pivot.Standing, &k.Shape.Pivot.Crouched)
	list(c, &k.Shape.Hitboxes, func(h *sim.Hitbox) { c.record(func() { c.hitbox(h) }) })
	c.numbers(&k.Shape.Radius, &k.Shape.Height.Standing, &k.Shape.Height.Crouched)
	list(c, &k.Movement, func(n *float64) { c.f64(n) })
	list(c, &k.States, func(s *sim.State) { c.record(func() { c.state(s) }) })
	uvar(c, &k.Vitals.MaxArmour)
	uvar(c, &k.Vitals.SpawnArmour)
	c.f64(&k.Vitals.Absorbs)
	uvar(c, &k.Vitals.MaxOverheal)
	uvar(c, &k.Vitals.OverhealDecay)
	c.f64(&k.Shape.LeanReach)
	c.stances(k)
}

func (c *coder) hitbox(h *sim.Hitbox) {
	c.text(&h.Part)
	u8(c, &h.Follows)
	c.f64(&h.Radius)
	c.vec(&h.Standing.A, &h.Standing.B, &h.Crouched.A, &h.Crouched.B)
	c.f64(&h.Multiplier)
	u8(c, &h.Joint)
}

func (c *coder) weapon(w *weapons.Spec) {
	c.text(&w.Name)
	uvar(c, &w.Interval)
	uvar(c, &w.Magazine)
	uvar(c, &w.Reload)
	c.f64(&w.Range)
	u32(c, &w.Spread)
	uvar(c, &w.Damage)
	list(c, &w.Multipliers, func(m *weapons.Multiplier) {
		c.text(&m.Part)
		c.f64(&m.Factor)
	})
	u8(c, &w.Mode)
	uvar(c, &w.Burst)
	uvar(c, &w.BurstPause)
	uvar(c, &w.Reserve)
	uvar(c, &w.Draw)
	c.vec(&w.Muzzle)
	c.flag(&w.FromMuzzle)
	uvar(c, &w.Pellets)
	list(c, &w.Recoil, func(a *geom.Aim) { c.aim(a) })
	uvar(c, &w.RecoilReset)
	c.numbers(&w.Falloff.From, &w.Falloff.To, &w.Falloff.Factor)

	p := &w.Projectile
	c.numbers(&p.Speed, &p.Inherit, &p.Gravity, &p.Drag, &p.Straight, &p.Fuse)
	uvar(c, &p.Lifetime)
	c.flag(&p.Compensated)
	c.numbers(&w.Splash.Radius, &w.Splash.Lethal)
	uvar(c, &w.Splash.Damage)
	hasBallistics, hasHandling := c.weaponFlags(w)
	uvar(c, &w.MaxReserve)
	c.numbers(&w.Splash.Push, &w.Splash.SelfRelief)
	if hasBallistics {
		c.ballistics(w)
	}
	if hasHandling {
		c.handling(w)
	}
}

func (c *coder) numbers(numbers ...*float64) {
	for _, n := range numbers {
		c.f64(n)
	}
}

func (c *coder) vec(vectors ...*geom.Vec3) {
	for _, v := range vectors {
		c.numbers(&v.X, &v.Y, &v.Z)
	}
}
