package match

import (
	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
	"github.com/hindsight/hindsight/weapons"
)

// Unit is what the match knows of a body besides what the world does. A player
// drives it, or else the rules do.
type Unit struct {
	Body   sim.BodyID
	Team   sim.Team
	Slot   int // in the team
	Arms   weapons.Arms
	Armour int

	Born, Died sim.Tick // of the current life; sequence numbers count from Born
	// Stances has one for each of the latest ticks.
	Stances history.Ring[Stance]

	player    *Player   // nil for an NPC
	input     sim.Input // of the running tick
	sighted   uint8     // the slot whose gun the body held in its last step
	lostTicks sim.Tick  // in stalls since Born, which sequence numbers count too
	moved     geom.Vec3 // in the running tick
	beam      verdict.BeamClock
	predicted sim.Body // of a corpse: where its player has it, who has not yet seen it die
	published publishedPose
	pushes    recentPushes
	replay    lateReplay
	drift     eyeDrift // of an earlier replay
	heardIn   soundCell
	nextStep  sim.Tick // the first in which it can be heard to run again

	volumes  []visit
	touching []sim.EntityID

	trigger   weapons.Trigger
	heldShots weapons.ShotID // the last shot that the server numbered
}

// Stance is where a unit would have shot from after a tick. History will not do
// for this: its poses are rounded, and a player's own camera is not.
type Stance struct {
	Eye   geom.Vec3
	Stint sim.Stint

	feet     geom.Vec3
	vel      geom.Vec3
	axis     geom.Vec3 // where Eye would be with no lean
	lowered  float64
	posture  weapons.Posture
	aim      geom.Aim
	riding   sim.PropID
	disarmed bool // a stun or a state keeps it from firing in the next tick
}

// ShootingSpan returns how many of a unit's latest stances a shot can come from.
func (m *Match) ShootingSpan() sim.Tick {
	return m.Rate().Ticks(message.MaxShotLateness) + m.Rate().Ticks(message.MaxShotDelay) + 3
}

// resetUnit returns the unit of an id, ready for a new owner.
func (m *Match) resetUnit(id sim.BodyID) *Unit {
	const usualTouches = 4 // of volumes, and of entities, at a time

	if m.units[id] == nil {
		heldUpSpan := m.Rate().Ticks(m.Game.MaxRewind) + 3
		span := max(m.ShootingSpan(), heldUpSpan, m.Rate().Ticks(m.cfg.Clients.StanceMemory))
		m.units[id] = &Unit{
			Stances:  history.NewRing[Stance](span),
			volumes:  make([]visit, 0, usualTouches),
			touching: make([]sim.EntityID, 0, usualTouches),
		}
	}
	u := m.units[id]
	*u = Unit{
		Body: id, Born: m.now, Stances: u.Stances, Arms: u.Arms,
		heldShots: u.heldShots, volumes: u.volumes[:0], touching: u.touching[:0],
	}
	u.Arms.Equip(m.Game.Weapons, m.Game.Loadouts, 0, m.Rate())
	return u
}

// DiedAt returns the tick in which a body last died, or 0.
func (m *Match) DiedAt(id sim.BodyID) sim.Tick { return m.units[id].Died }

// Shape returns the shape of a body's kind.
func (m *Match) Shape(id sim.BodyID) *sim.Shape { return &m.kindOf(id).Shape }

func (m *Match) kindOf(id sim.BodyID) *sim.Kind { return &m.Game.Kinds[m.World.Status(id).Kind] }

// Looks returns what everyone may know of a body. It is zero for one that is not present.
func (m *Match) Looks(id sim.BodyID) history.Looks {
	if !m.World.Present().Has(id) {
		return history.Looks{}
	}
	return m.looks(m.units[id], m.World.Body(id).Grounded)
}

func (m *Match) looks(u *Unit, grounded bool) history.Looks {
	status := m.World.Status(u.Body)
	slot := u.Arms.Slot()
	looks := history.Looks{
		Status:    status,
		Team:      u.Team,
		Weapon:    u.Arms.Weapon(slot),
		Grounded:  grounded,
		Reloading: status.Alive() && u.Arms.Gun(slot).Reloading(m.now),
	}
	if status.Alive() {
		looks.States = m.World.Effects(u.Body).States()
	}
	return looks
}

// presentBody returns a unit as it stands now, in the form that scenes have.
func (m *Match) presentBody(u *Unit) history.Body {
	body := m.World.Body(u.Body)
	return history.Body{ID: u.Body, Looks: m.looks(u, body.Grounded), Pose: body.Pose()}
}

func (m *Match) recordStance(u *Unit, body sim.Body) {
	status := m.World.Status(u.Body)
	kind := &m.Game.Kinds[status.Kind]
	*u.Stances.Put(m.now) = Stance{
		Eye:      kind.Shape.EyeOf(body),
		Stint:    status.Stint,
		feet:     body.Pos,
		vel:      body.Vel,
		axis:     kind.Shape.AxisEyeOf(body),
		lowered:  body.Lowered(),
		posture:  weapons.PostureOf(kind, &body, u.sighted),
		aim:      body.Aim,
		riding:   body.Riding,
		disarmed: body.Effects.Disabled(kind.States)&sim.Firing != 0,
	}
}

// stanceAt returns how a client's body stood on its screen at a moment of the tick
// that ends with the input for tick: between the results of the two inputs before.
func (u *Unit) stanceAt(tick sim.Tick, moment sim.Fraction) Stance {
	at := *u.Stances.Get(tick - 1)
	if from := u.Stances.Get(tick - 2); from != nil && from.Stint == at.Stint {
		at.Eye = from.Eye.Lerp(at.Eye, moment.Float())
		at.axis = from.axis.Lerp(at.axis, moment.Float())
	}
	return at
}

// disarmedAt reports whether a stun or a state keeps a unit from firing the shots of a tick.
func (u *Unit) disarmedAt(tick sim.Tick) bool {
	before := u.Stances.Get(tick - 1)
	return before != nil && before.disarmed
}

// aimAt returns the aim of a unit's input for a tick. If that was lost, or the unit
// sends none, it is the aim of its body, or failing that the one given.
func (u *Unit) aimAt(tick sim.Tick, otherwise geom.Aim) geom.Aim {
	if u.player != nil {
		if in := u.player.Inputs.Arrival(tick); in != nil {
			return in.Aim
		}
	}
	if stance := u.Stances.Get(tick); stance != nil {
		return stance.aim
	}
	return otherwise
}
