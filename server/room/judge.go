package room

import (
	"cmp"
	"slices"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// fire judges the shots of this tick in the order in which they were fired, a
// tie going to the fresher view, and then steps the guns.
func (r *Room) fire() {
	r.due = r.due[:0]
	for id := range r.seated.All() {
		r.due = r.pull(r.due, r.players[id])
	}
	slices.SortStableFunc(r.due, func(a, b shot) int {
		return cmp.Or(cmp.Compare(a.firedAt(), b.firedAt()), cmp.Compare(b.View.Time(), a.View.Time()))
	})
	for i := range r.due {
		r.judge(&r.due[i])
	}
	for id := range r.seated.And(r.world.Alive()).All() {
		p := r.players[id]
		p.gun.Step(r.now, p.inputs.current.Buttons.Has(sim.Reload))
	}
}

// judge fires one shot into the past that its shooter saw.
func (r *Room) judge(s *shot) {
	p := s.shooter
	if !r.current(p, s.Life, s.Round) {
		r.refuseShot(s, weapons.Stale)
		return
	}
	view, clamp := p.viewer.Bound(s.View, s.tick, s.firedAt(), r.now)
	if traded := r.cfg.Trades && view.Time() < p.died.Time(); !traded && !r.world.Alive().Has(p.id) {
		r.refuseShot(s, weapons.Dead)
		return
	}
	if refusal, ok := p.gun.Fire(s.tick, s.firedAt()); !ok {
		r.refuseShot(s, refusal)
		return
	}
	if !s.held {
		p.trigger.fired.First(s.Shot)
	}

	r.shots++
	spec := p.gun.Spec
	ack := message.FireAck{
		Origin: p.origin(s.tick, s.Moment),
		Aim:    r.cfg.Secret.Spread(sim.LegalAim(s.Aim), spec.Spread, r.shots),
		Rewind: r.now.Time() - view.Time(),
		Clamp:  clamp,
	}
	r.rewound = r.history.Rewind(r.rewound[:0], view)
	ack.Impact = r.tracer.Trace(geom.Ray{Origin: ack.Origin, Dir: ack.Aim.Dir()}, spec.Range, r.rewound, p.id)
	if ack.Result == weapons.Hit {
		r.land(&ack, p)
	}
	r.settle(s, Verdict{Ack: ack, Used: view, Bodies: r.rewound})
}

// land hurts the body that a shot met in the past, if it is still the same one.
func (r *Room) land(ack *message.FireAck, shooter *player) {
	seen := r.rewound[slices.IndexFunc(r.rewound, func(b history.Body) bool { return b.ID == ack.Target })]
	target := r.world.Status(ack.Target)
	if !target.Alive() || target.Stint != seen.Stint {
		ack.Result = weapons.Gone
		return
	}
	ack.Damage = shooter.gun.Spec.DamageTo(r.cfg.Game.Kinds[target.Kind].Shape.Hitboxes[ack.Hitbox].Part)
	ack.Fatal = r.damage(shooter.id, ack.Target, ack.Hitbox, ack.Damage)
}

func (r *Room) refuseShot(s *shot, why weapons.Result) {
	r.settle(s, Verdict{Ack: message.FireAck{Impact: weapons.Impact{Result: why, Target: sim.Nobody}}})
}

// settle is the one way in which a shot ends.
func (r *Room) settle(s *shot, v Verdict) {
	v.Shooter, v.Asked = s.shooter.id, s.View
	v.Ack.Shot, v.Ack.Held, v.Ack.Tick = s.Shot, s.held, r.now
	s.shooter.conn.send(&v.Ack)
	if hook := r.cfg.Hooks.Judged; hook != nil {
		r.verdict = v
		hook(&r.verdict)
	}
}

// eye is where a player's eye was after a tick. History will not do for this:
// its poses are rounded, and a player's own camera is not.
type eye struct {
	pos   geom.Vec3
	stint sim.Stint
}

func (r *Room) recordEye(p *player) {
	status := r.world.Status(p.id)
	*p.eyes.Put(r.now) = eye{r.cfg.Game.Kinds[status.Kind].Shape.EyeOf(r.world.Body(p.id)), status.Stint}
}

// origin returns where a client's camera was at a moment of the tick that ends
// with the input for tick: between the results of the two inputs before that one.
func (p *player) origin(tick sim.Tick, moment sim.Fraction) geom.Vec3 {
	from, to := p.eyes.Get(tick-2), p.eyes.Get(tick-1)
	if from == nil || from.stint != to.stint {
		return to.pos
	}
	return from.pos.Lerp(to.pos, moment.Float())
}
