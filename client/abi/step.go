package abi

import (
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/sim"
)

// step is what one step of the core gives its host: the frame, and what has changed of the entities.
type step struct {
	frame    *core.Frame
	entities []*core.Entity
	players  []playerFields
}

var stepType = internal(record("Step", "What one step of the core gives.",
	field("frame", frameType, func(s *step) *core.Frame { return s.frame }, "What to draw."),
	field("removedEntities", list(entityID), func(s *step) []sim.EntityID { return s.frame.RemovedEntities },
		"The ids of those that have gone since the last step."),
	field("changedEntities", list(entity), func(s *step) []*core.Entity { return s.entities },
		"Those that are new since the last step, or differ in any way."),
	field("playerFields", listOfRecords(playerFieldsType), func(s *step) []playerFields { return s.players },
		"Of the players whose fields have changed since the last step."),
))

func (s *step) update(c *core.Client, f *core.Frame) {
	s.frame = f
	s.entities = s.entities[:0]
	for _, id := range f.ChangedEntities {
		s.entities = append(s.entities, f.Entity(id))
	}
	s.players = s.players[:0]
	for id := range f.ChangedPlayerFields.All() {
		fields, ok := c.PlayerFields(id)
		if !ok {
			fields.Kind = sim.PlayerKind // none is seen
		}
		s.players = append(s.players, playerFields{id, fields})
	}
}
