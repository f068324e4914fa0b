package wire

import (
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

func (c *coder) welcome(e *message.Welcome) {
	u32(c, &e.Features)
	uvar(c, &e.Revision)
	u8(c, &e.You)
	uvar(c, &e.RTT)
	for i := range e.Level {
		u8(c, &e.Level[i])
	}
	c.record(func() { c.game(&e.Game) })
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
}

func (c *coder) kind(k *sim.Kind) {
	c.text(&k.Name)
	uvar(c, &k.Health)
	c.text(&k.Mover.Name)
	list(c, &k.Mover.Numbers, func(n *float64) { c.f64(n) })
	for _, h := range []*sim.Heights{&k.Shape.Eye, &k.Shape.Pivot} {
		c.f64(&h.Standing)
		c.f64(&h.Crouched)
	}
	list(c, &k.Shape.Hitboxes, func(h *sim.Hitbox) { c.record(func() { c.hitbox(h) }) })
}

func (c *coder) hitbox(h *sim.Hitbox) {
	c.text(&h.Part)
	u8(c, &h.Follows)
	c.f64(&h.Radius)
	for _, p := range []*geom.Vec3{&h.Standing.A, &h.Standing.B, &h.Crouched.A, &h.Crouched.B} {
		c.f64(&p.X)
		c.f64(&p.Y)
		c.f64(&p.Z)
	}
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
}
