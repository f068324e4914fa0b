package match

import (
	"iter"
	"slices"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/weapons"
)

// hurtPulses is in how many pulses a second a volume does its damage.
const hurtPulses = 4

// visit is a body's stay in one of the level's volumes.
type visit struct {
	volume  int
	entered sim.Tick
}

// visitVolumes tells the rules of the volumes that a body has left and entered, and lets those hurt it.
// The rules may remove the body at any call.
func (m *Match) visitVolumes(u *Unit) {
	inside := m.scratch.volumes[:0]
	if m.World.Alive().Has(u.Body) {
		for _, capsule := range m.sweep(u, m.World.Body(u.Body)) {
			inside = m.Level().AppendTouched(inside, capsule)
		}
	}
	slices.Sort(inside)
	inside = slices.Compact(inside)
	m.scratch.volumes = inside

	stint := m.World.Status(u.Body).Stint
	m.exitVolumes(u, inside)
	for _, index := range inside {
		if status := m.World.Status(u.Body); !status.Alive() || status.Stint != stint {
			return
		}
		i := slices.IndexFunc(u.volumes, func(v visit) bool { return v.volume == index })
		stay := visit{volume: index, entered: m.now}
		if i >= 0 {
			stay = u.volumes[i]
		} else {
			u.volumes = append(u.volumes, stay)
			m.cfg.Rules.Enter(u.Body, &m.Level().Volumes()[index])
		}
		if damage := m.volumeDamage(stay); damage > 0 && m.World.Status(u.Body).Stint == stint {
			m.Damage(sim.Nobody, u.Body, damage)
		}
	}
}

// exitVolumes ends a body's visits, except those to some volumes.
func (m *Match) exitVolumes(u *Unit, except []int) {
	for {
		i := slices.IndexFunc(u.volumes, func(v visit) bool { return !slices.Contains(except, v.volume) })
		if i < 0 {
			return
		}
		volume := &m.Level().Volumes()[u.volumes[i].volume]
		u.volumes = slices.Delete(u.volumes, i, i+1)
		m.cfg.Rules.Exit(u.Body, volume)
	}
}

// volumeDamage returns what a volume does to a visitor in this tick. The first pulse comes on entering.
func (m *Match) volumeDamage(stay visit) int {
	perSecond := int64(m.Level().Volumes()[stay.volume].Damage)
	if perSecond >= level.Fatal {
		return weapons.Fatal
	}
	doneBy := func(tick sim.Tick) int64 {
		if tick < stay.entered {
			return 0
		}
		pulses := int64(tick-stay.entered)*hurtPulses/int64(m.Rate()) + 1
		return (perSecond*pulses + hurtPulses - 1) / hurtPulses
	}
	return int(doneBy(m.now) - doneBy(m.now-1))
}

// Volumes yields the volumes that a body was in at the last tick.
func (m *Match) Volumes(body sim.BodyID) iter.Seq[*level.Volume] {
	return func(yield func(*level.Volume) bool) {
		for i := 0; m.World.Alive().Has(body) && i < len(m.units[body].volumes); i++ {
			if !yield(&m.Level().Volumes()[m.units[body].volumes[i].volume]) {
				return
			}
		}
	}
}
