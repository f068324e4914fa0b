package abi

import (
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/sim"
)

var fieldType = via(choice("FieldType", "What a field holds.", fieldTypeNames), sim.FieldType.String)

func fieldTypeNames() (names []string) {
	for t := range sim.EntityField + 1 {
		names = append(names, t.String())
	}
	return names
}

var (
	audienceNames = []string{sim.SeenByEveryone: "everyone", sim.SeenByTeam: "team", sim.SeenByOwner: "owner", sim.SeenByNobody: "nobody"}
	audience      = choice("Audience", "Who is sent a field.", func() []string { return audienceNames })
)

var fieldSpecs = listOfRecords(record("FieldSpec", "A named value that the rules keep on an entity or a player.",
	field("name", text, func(f *sim.Field) string { return f.Name }, "As in the game file."),
	field("type", fieldType, func(f *sim.Field) sim.FieldType { return f.Type }, "What it holds."),
	field("seenBy", audience, func(f *sim.Field) string { return audienceNames[f.SeenBy] }, "Who is sent it."),
	field("min", number, func(f *sim.Field) float64 { return f.Min }, "The least integer or number."),
	field("max", number, func(f *sim.Field) float64 { return f.Max }, "The greatest."),
	field("choices", list(text), func(f *sim.Field) []string { return f.Choices }, "The names that a choice can have."),
))

var fieldValues = &codec[*core.Entity]{
	Type: list(optional(number, 0)).Type,
	write: func(w *writer, e *core.Entity) {
		specs := w.game.FieldsOf(e.Kind)
		w.BeginList(len(specs))
		for i := range specs {
			value := e.FieldAt(i)
			w.Optional(value.Known())
			if value.Known() {
				w.Number(fieldNumber(specs[i].Type, value, e.Fields[i]))
			}
		}
		w.EndList()
	},
}

func fieldNumber(t sim.FieldType, value sim.Value, stored int32) float64 {
	switch {
	case t == sim.NumberField:
		return value.Float()
	case t == sim.BodyField && value.Body() == sim.Nobody, t == sim.EntityField && value.Entity() == sim.NoEntity:
		return -1
	}
	return float64(stored)
}

var fields = converted(internal(record("FieldValues", "The fields of an entity or a player.",
	field("kind", optional(index, sim.PlayerKind), func(e *core.Entity) uint8 { return e.Kind },
		"An index into `Game.entityKinds`; none for a player."),
	field("values", fieldValues, func(e *core.Entity) *core.Entity { return e },
		"One for each `FieldSpec`, unless the client may not see it. A choice is its index, and no body or no entity is -1."),
)), "Fields", "toFields")
