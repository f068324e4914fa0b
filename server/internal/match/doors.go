package match

import (
	"errors"
	"time"

	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

const (
	// doorNotice is the least time ahead at which a door's closing is announced, so that clients predict it.
	doorNotice = 500 * time.Millisecond
	// doorSlack is how much longer than its wait a door may stay open, so that a body
	// in its trigger does not change it in every tick.
	doorSlack = 250 * time.Millisecond
)

// doorOf returns what makes an entity a door, or nil.
func (m *Match) doorOf(id sim.EntityID) *entity.Door {
	if placement := m.extra(id).placement; placement != nil {
		return placement.Door
	}
	return nil
}

func (m *Match) checkNoDoor(id sim.EntityID) error {
	if m.doorOf(id) != nil {
		return errDoor
	}
	return nil
}

func (m *Match) editDoor(doing string, id sim.EntityID, apply func(*sim.Path, *entity.Door)) error {
	return m.edit(doing, id, func(e *sim.Entity) error {
		door := m.doorOf(id)
		if door == nil {
			return errors.New("it is not a door")
		}
		apply(&e.Path, door)
		return nil
	})
}

// OpenDoor opens a door as a trigger would, even if it is locked.
func (m *Match) OpenDoor(id sim.EntityID) error { return m.editDoor("cannot open a door", id, m.open) }

// CloseDoor starts to close a door from where it is.
func (m *Match) CloseDoor(id sim.EntityID) error {
	return m.editDoor("cannot close a door", id, func(path *sim.Path, _ *entity.Door) {
		now := m.changeTick()
		if path.Ticks == 0 || closing(path, now) {
			return
		}
		path.Return = now - (path.Ticks - path.Progress(now))
		path.Start = path.Return - path.Ticks
		if path.Return == 0 { // which would mean never
			path.Return--
			path.Start--
		}
	})
}

// LockDoor makes a door ignore its triggers, or heed them again.
func (m *Match) LockDoor(id sim.EntityID, locked bool) error {
	return m.editDoor("cannot lock a door", id, func(*sim.Path, *entity.Door) { m.extra(id).locked = locked })
}

// DoorOpen reports whether an entity is a door that is open or opening.
func (m *Match) DoorOpen(e *sim.Entity) bool {
	return m.doorOf(e.ID) != nil && e.Path.Ticks > 0 && !closing(&e.Path, m.changeTick())
}

// closing reports whether a door is on its way back at a tick, or is back.
func closing(path *sim.Path, now sim.Tick) bool { return path.Return != 0 && now >= path.Return }

// open starts a door on its way from where it is, and puts off its return.
func (m *Match) open(path *sim.Path, door *entity.Door) {
	rate := m.Rate()
	now := m.changeTick()
	if path.Ticks == 0 || closing(path, now) {
		gone := path.Progress(now)
		*path = sim.Path{From: path.From, To: sim.RoundPosition(path.From.Add(door.Travel)), Start: now - gone, Ticks: rate.Ticks(door.Move)}
	}
	if door.Wait == 0 {
		return
	}
	arrival := path.Start + path.Ticks
	earliest := max(arrival+rate.Ticks(door.Wait), now+rate.Ticks(max(door.Wait, doorNotice)))
	switch {
	case path.Return >= earliest:
	case now < arrival && path.Return == 0:
		path.Return = earliest
	default:
		path.Return = earliest + rate.Ticks(doorSlack)
	}
}

// triggerDoors opens the doors whose triggers a living body is in.
func (m *Match) triggerDoors(u *Unit, body *sim.Body, capsule geom.Capsule) {
	m.scratch.approached = m.Entities.AppendApproached(m.scratch.approached[:0], capsule, m.now)
	for _, id := range m.scratch.approached {
		if door := m.doorOf(id); door != nil && door.Near {
			m.triggerDoor(id, u)
		}
	}
	if ridden := m.Entities.Latest(int(body.Riding)); body.Grounded && body.Riding >= sim.FirstEntitySlot && ridden != nil {
		if door := m.doorOf(ridden.ID); door != nil && door.Ridden {
			m.triggerDoor(ridden.ID, u)
		}
	}
	for _, visit := range u.volumes {
		for _, placement := range m.entities.doorsOfVolume[visit.volume] {
			m.triggerDoor(m.entities.placed[placement], u)
		}
	}
}

func (m *Match) triggerDoor(id sim.EntityID, by *Unit) {
	latest := m.Entities.Get(id)
	if latest == nil || latest.Inactive || m.extra(id).locked {
		return
	}
	if door := m.doorOf(id); !door.TeamOnly || latest.Team.Allied(by.Team) {
		e := *latest
		m.open(&e.Path, door)
		if e.Path != latest.Path {
			m.blame(sim.SetOf(by.Body), latest)
			m.change(&e)
		}
	}
}
