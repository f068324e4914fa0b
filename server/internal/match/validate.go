package match

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/internal/inputs"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/weapons"
)

// firing is a request that has passed its checks.
type firing struct {
	stance Stance
	sight  weapons.Sight
	recoil geom.Aim
}

// validate checks a request whose tick has come. If it passes, a round is spent on it, and
// m.scratch.shot is the scene that its shooter saw. rec gets what was found on the way.
func (m *Match) validate(request *inputs.Request, rec *verdict.Record) (f firing, result weapons.Result) {
	u := m.units[request.Shooter]
	if !m.inLifeAndRound(u, request.Life, request.Round) {
		return f, weapons.Stale
	}
	m.boundView(u, request, rec)
	// By the end of a shot's delay, a faster client would have seen that much more.
	if !m.MayFire(u, rec.Used.Time()+request.Delay) {
		return f, weapons.Dead
	}

	if u.disarmedAt(request.FiringTick()) {
		return f, weapons.Disabled
	}

	f.stance = u.stanceAt(request.Tick, request.Moment)
	m.rewind(u, request, &f.stance, rec)
	m.clearEye(u, &f.stance, rec.Used.Time())
	f.stance.Eye = m.eyeAsDrawn(u, request, f.stance.Eye, rec)
	f.sight, result = m.checkSight(u, request, &f.stance)
	rec.SetAim(f.stance.Eye, request.Aim, u.aimAt(request.Tick-1, f.stance.aim), u.aimAt(request.Tick, f.stance.aim))
	if f.sight.Distance != 0 && f.sight.Camera.Finite() {
		rec.Camera = f.sight.Camera
	}
	rec.Slowed = f.sight.Aim != request.Aim
	if result.Refused() {
		return f, result
	}

	if m.getsAllowance(u) {
		u.player.Inputs.AllowLateSwitch(request, &u.Arms, &rec.Allowance)
	}
	f.recoil, result = u.Arms.Fire(request.Slot, request.FiringTick(), request.FiredAt())
	if result.Refused() {
		return f, result
	}
	if !request.Held {
		u.player.Inputs.NoteFired(request.Shot)
	}
	bloom := u.Arms.Gun(request.Slot).ChargeBloom(request.FiredAt(), request.Bloom)
	rec.Cone = u.Arms.Cone(request.Slot, f.stance.posture, bloom)
	return f, result
}

// clearEye keeps an eye that leans out of walls, as its client did when it drew the props of a time.
func (m *Match) clearEye(u *Unit, stance *Stance, seen sim.Time) {
	m.env.Self = u.Body
	stance.Eye = m.env.ClearEye(m.Shape(u.Body), stance.axis, stance.Eye, seen, stance.riding)
}

// MayFire reports whether a unit lives, or trades: it has died since the moment that its shot saw.
func (m *Match) MayFire(u *Unit, seen sim.Time) bool {
	return m.World.Alive().Has(u.Body) || m.cfg.Trades && seen < u.Died.Time()
}

// boundView chooses the view that a request is judged by. An NPC sees the present.
func (m *Match) boundView(u *Unit, request *inputs.Request, rec *verdict.Record) {
	rec.Used = history.View{From: m.now, To: m.now}
	if u.player != nil {
		view, clamp := m.playersView(u, request, rec)
		rec.Used = view
		rec.SetClamp(clamp)
	}
	rec.Rewind = m.now.Time() - rec.Used.Time()
}

func (m *Match) playersView(u *Unit, request *inputs.Request, rec *verdict.Record) (history.View, history.Clamp) {
	if m.getsAllowance(u) {
		return u.player.Inputs.BoundView(request, m.now, &rec.Allowance)
	}
	return u.player.Inputs.Bounds.Bound(request.View, request.Tick, request.AimedAt(), m.now)
}

// getsAllowance reports whether a unit's shots may be allowed anything for its link. Those of the dead
// may not, so that no stall lengthens the time for a trade. A stall of the server is not the player's to pay for.
func (m *Match) getsAllowance(u *Unit) bool {
	return u.player != nil && m.World.Alive().Has(u.Body) && !m.Recovering(u.player)
}

// rewind fills m.scratch.shot with the bodies and the props at the view of a record.
func (m *Match) rewind(u *Unit, request *inputs.Request, stance *Stance, rec *verdict.Record) {
	scene := &m.scratch.shot
	if u.player != nil {
		rec.Mix = u.player.Inputs.Bounds.Mix(rec.Used)
		scene.Bodies = rec.Mix.Blend(scene.Bodies[:0], m.Game.Precision, rec.Used, m.History.Frame)
		scene.Moved = scene.Moved[:0]
	} else {
		m.fillPresent(scene)
	}
	scene.SetAsSeen(m.props(), rec.Used, stance.riding, request.AimedAt()-sim.OneTick)
	scene.Except = m.Game.Physics.Enclosing(m.Entities, m.Rate(), request.Tick-1, m.Shape(u.Body), stance.feet, stance.lowered)
	rec.Riding = stance.riding
	rec.Enclosing = scene.Except
}

// checkSight returns the sight that a request is fired along, or else why it cannot be fired.
func (m *Match) checkSight(u *Unit, request *inputs.Request, stance *Stance) (weapons.Sight, weapons.Result) {
	gun := u.Arms.Gun(request.Slot)
	switch {
	case gun == nil || u.player != nil && request.Tick < u.player.armed:
		return request.Sight, weapons.Switching
	case m.Crowded(u.Body, gun.Spec):
		return request.Sight, weapons.Crowded
	}
	physics := &m.Game.Physics
	aim := physics.Turn(stance.aim, request.Aim, m.env.Dt)
	switch {
	case request.Distance == 0 || aim != request.Aim || physics.Perspective != sim.ThirdPerson:
		return weapons.Sight{Aim: aim}, weapons.Accepted
	case !m.tracer.CameraValid(&m.Game.Camera, request.Sight, stance.Eye, &m.scratch.shot, u.Body):
		return request.Sight, weapons.BadCamera
	}
	return request.Sight, weapons.Accepted
}
