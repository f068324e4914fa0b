package match

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/sim"
)

// Field returns the value of an entity's field.
func (m *Match) Field(id sim.EntityID, name string) sim.Value {
	return m.field(m.Entity(id), name, func() error { return noEntity(id) })
}

// PlayerField returns the value of a player's field.
func (m *Match) PlayerField(player sim.BodyID, name string) sim.Value {
	return m.field(m.fieldsOf(player), name, func() error { return m.noFields(player) })
}

func (m *Match) field(e *sim.Entity, name string, missing func() error) sim.Value {
	const doing = "cannot read a field"
	if e == nil {
		_ = m.fail(doing, missing()) // the caller gets a value that is not known
		return sim.Value{}
	}
	fields := m.Game.FieldsOf(e.Kind)
	i, err := entity.FieldNamed(fields, name)
	if err != nil {
		_ = m.fail(doing, err)
		return sim.Value{}
	}
	return fields[i].Value(e.Fields[i])
}

// SetField sets an entity's field.
func (m *Match) SetField(id sim.EntityID, name string, value any) error {
	e := m.Entity(id)
	if e == nil {
		return m.fail("cannot set a field", noEntity(id))
	}
	return m.setField(*e, name, value)
}

// SetPlayerField sets a player's field.
func (m *Match) SetPlayerField(player sim.BodyID, name string, value any) error {
	e := m.fieldsOf(player)
	if e == nil {
		return m.fail("cannot set a field", m.noFields(player))
	}
	return m.setField(*e, name, value)
}

func (m *Match) setField(e sim.Entity, name string, value any) error {
	const doing = "cannot set a field"
	fields := m.Game.FieldsOf(e.Kind)
	i, err := entity.FieldNamed(fields, name)
	if err != nil {
		return m.fail(doing, err)
	}
	stored, err := fields[i].Store(value)
	if err == nil && stored != e.Fields[i] {
		err = m.checkNamed(fields[i].Value(stored))
	}
	if err != nil {
		return m.fail(doing, err)
	}
	if stored == e.Fields[i] {
		return nil
	}
	e.Fields[i] = stored
	if e.Kind != sim.PlayerKind && int(i) == teamField(fields) {
		e.Team = sim.Team(stored)
	}
	// The others are not even told when a field changes that they do not see.
	if fields[i].SeenBy == sim.SeenByEveryone {
		e.Since = m.changeTick()
	}
	m.store(&e, fields[i].SeenBy)
	return nil
}

// checkNamed refuses a value that names a body or an entity which is not there. It would name whoever gets that id next.
func (m *Match) checkNamed(value sim.Value) error {
	if id := value.Body(); id != sim.Nobody && !m.driven().Has(id) && m.OnRoster(id) == nil {
		return fmt.Errorf("there is no player or NPC %d", id)
	}
	if id := value.Entity(); id != sim.NoEntity && m.Entity(id) == nil {
		return noEntity(id)
	}
	return nil
}

// teamField returns the index of the field that is always an entity's team, or -1. A kind that
// declares one would otherwise have two teams, which the rules could set apart by mistake.
func teamField(fields []sim.Field) int {
	return slices.IndexFunc(fields, func(f sim.Field) bool {
		return f.Name == "team" && f.Type == sim.IntegerField && f.SeenBy == sim.SeenByEveryone && f.Min >= 0 && f.Max <= math.MaxUint8
	})
}

// fieldsOf returns the entity that holds a player's fields, or nil.
func (m *Match) fieldsOf(player sim.BodyID) *sim.Entity {
	if m.Entities == nil {
		return nil
	}
	if e := m.Entities.Latest(int(player)); e != nil && !e.Removed {
		return e
	}
	return nil
}

func (m *Match) noFields(player sim.BodyID) error {
	if len(m.Game.PlayerFields) == 0 {
		return errors.New("the game gives players no fields")
	}
	return fmt.Errorf("there is no player %d", player)
}

// addPlayerFields gives a new player its fields, if the game has any.
func (m *Match) addPlayerFields(p *Player) {
	if len(m.Game.PlayerFields) == 0 || p.Spectator {
		return
	}
	m.change(&sim.Entity{
		ID:      m.nextIDIn(int(p.Body)),
		Kind:    sim.PlayerKind,
		Owner:   p.Body,
		Carrier: sim.Nobody,
		Fields:  sim.InitialValues(m.Game.PlayerFields),
	})
}

// followTeam keeps a player's fields on its team.
func (m *Match) followTeam(u *Unit) {
	if fields := m.fieldsOf(u.Body); fields != nil {
		e := *fields
		e.Team = u.Team
		m.change(&e)
	}
}

// forgetBody takes an id that someone else may get next out of every entity, as its owner and from its fields.
func (m *Match) forgetBody(id sim.BodyID) {
	if m.Entities == nil {
		return
	}
	if fields := m.fieldsOf(id); fields != nil {
		m.removeEntity(fields.ID)
	}
	for slot := range m.Entities.Slots() {
		latest := m.Entities.Latest(slot)
		if latest == nil || latest.Removed {
			continue
		}
		if latest.Owner == id {
			e := *latest
			e.Owner = sim.Nobody
			m.change(&e)
		}
		fields := m.Game.FieldsOf(m.Entities.Latest(slot).Kind)
		for i := range fields {
			if e := m.Entities.Latest(slot); fields[i].Value(e.Fields[i]).Body() == id {
				_ = m.setField(*e, fields[i].Name, sim.Nobody) // every such field takes that
			}
		}
	}
}
