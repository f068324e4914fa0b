package match

import (
	"cmp"
	"fmt"
	"time"

	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
)

// This file changes how a living body moves. Its owner's prediction replays from the next snapshot.

// Push adds to a body's velocity.
func (m *Match) Push(id sim.BodyID, change geom.Vec3) error {
	err := m.checkSimulated(id)
	if err == nil && !(change.Len() <= message.MaxPush) {
		err = fmt.Errorf("%v is not finite, or is over %d m/s", change, message.MaxPush)
	}
	if err != nil {
		return m.fail("cannot push", err)
	}
	m.push(m.units[id], change)
	return nil
}

func (m *Match) push(u *Unit, change geom.Vec3) {
	u.pushes.add(m.now, change, m.Rate())
	m.pushAsPredicted(u, change)
}

// pushAsPredicted is push for one that the body's client has foreseen, and that so excuses no error in its eye.
func (m *Match) pushAsPredicted(u *Unit, change geom.Vec3) {
	m.putBody(u, m.env.Push(m.World.Body(u.Body), change))
}

// ScaleSpeed scales a body's speed for some time.
func (m *Match) ScaleSpeed(id sim.BodyID, scale float64, lasts time.Duration) error {
	err := cmp.Or(m.checkSimulated(id), checkLasts(lasts))
	if err == nil && !(scale >= 0 && scale <= message.MaxScale) {
		err = fmt.Errorf("the speed is scaled by 0 to %d, and not %v", message.MaxScale, scale)
	}
	if err != nil {
		return m.fail("cannot slow", err)
	}
	m.slow(m.units[id], scale, lasts)
	return nil
}

func (m *Match) slow(u *Unit, scale float64, lasts time.Duration) {
	body := m.World.Body(u.Body)
	body.Effects.SetSlow(scale, m.Rate().Ticks(lasts))
	m.putBody(u, body)
}

// Stun keeps a body from acting for some time.
func (m *Match) Stun(id sim.BodyID, lasts time.Duration) error {
	if err := cmp.Or(m.checkSimulated(id), checkLasts(lasts)); err != nil {
		return m.fail("cannot stun", err)
	}
	m.stun(m.units[id], lasts)
	return nil
}

func (m *Match) stun(u *Unit, lasts time.Duration) {
	body := m.World.Body(u.Body)
	body.Effects.SetStun(m.Rate().Ticks(lasts))
	m.putBody(u, body)
}

func (m *Match) stateNamed(id sim.BodyID, name string) (index int, err error) {
	if err := m.checkSimulated(id); err != nil {
		return 0, err
	}
	i, err := entity.StateNamed(m.kindOf(id), name)
	return int(i), err
}

// StartState puts a body in one of its kind's states for some time, or with 0 for as long as that lasts.
func (m *Match) StartState(id sim.BodyID, name string, lasts time.Duration) error {
	index, err := m.stateNamed(id, name)
	if err := cmp.Or(err, checkLasts(lasts)); err != nil {
		return m.fail("cannot start a state", err)
	}
	m.startState(m.units[id], index, lasts)
	return nil
}

func (m *Match) startState(u *Unit, index int, lasts time.Duration) {
	states := m.kindOf(u.Body).States
	state := &states[index]
	ticks := m.Rate().Ticks(cmp.Or(lasts, state.Lasts))
	switch {
	case ticks > 0:
	case state.Button == 0:
		ticks = sim.UntilEnded
	default:
		ticks = 1
	}
	m.putBody(u, m.env.StartState(m.World.Body(u.Body), u.input, states, index, ticks))
}

// EndState takes a body out of a state, if it is in that.
func (m *Match) EndState(id sim.BodyID, name string) error {
	index, err := m.stateNamed(id, name)
	if err == nil && m.World.Effects(id).Left[index] > 0 {
		u := m.units[id]
		m.putBody(u, m.env.StartState(m.World.Body(id), u.input, m.kindOf(id).States, index, 0))
	}
	return m.fail("cannot end a state", err)
}

// InState reports whether a living body is in the state with a name.
func (m *Match) InState(id sim.BodyID, name string) bool {
	return m.World.Alive().Has(id) && m.World.Effects(id).States().Has(m.kindOf(id).StateIndex(name))
}

// putBody changes a body between two steps. Its next shot comes from it as it is now.
func (m *Match) putBody(u *Unit, body sim.Body) {
	m.World.Put(u.Body, body)
	m.recordStance(u, m.World.Body(u.Body))
}
