package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/transport/message"
)

// entitiesReport is what `game check` says of entities and states. A game that has none says nothing.
type entitiesReport struct {
	Entities     []kindReport  `json:"entities,omitempty"`
	Pickups      []kindReport  `json:"pickups,omitempty"`
	Doors        []kindReport  `json:"doors,omitempty"`
	PlayerFields []string      `json:"player_fields,omitempty"`
	Buttons      []string      `json:"buttons,omitempty"`
	States       []stateReport `json:"states,omitempty"`
}

type kindReport struct {
	Name   string   `json:"name"`
	Placed int      `json:"placed"`
	Fields []string `json:"fields,omitempty"`
}

type stateReport struct {
	Body   string `json:"body"`
	Name   string `json:"name"`
	Button string `json:"button,omitempty"`
	Held   bool   `json:"held,omitempty"`
}

func reportEntities(cfg *room.Config) entitiesReport {
	g := &cfg.Game
	r := entitiesReport{PlayerFields: fieldNames(g.PlayerFields), Buttons: g.Buttons}
	for _, kind := range g.Entities {
		report := kindReport{Name: kind.Name, Fields: fieldNames(kind.Fields)}
		list := &r.Entities
		for _, b := range cfg.Entities.Behaviours {
			switch {
			case b.Kind != kind.Name:
			case b.Gives != nil:
				list = &r.Pickups
			case b.Door:
				list = &r.Doors
			}
		}
		for _, p := range cfg.Entities.Placed {
			if p.Kind == kind.Name {
				report.Placed++
			}
		}
		*list = append(*list, report)
	}
	for _, body := range g.Kinds {
		for _, state := range body.States {
			r.States = append(r.States, stateReport{Body: body.Name, Name: state.Name, Button: buttonName(g, state.Button), Held: state.Held})
		}
	}
	return r
}

func fieldNames(fields []sim.Field) (names []string) {
	for _, field := range fields {
		names = append(names, field.Name)
	}
	return names
}

// buttonName returns "" for no button.
func buttonName(g *message.Game, button sim.Buttons) string {
	for _, name := range append(message.StockButtons(), g.Buttons...) {
		if g.Button(name) == button {
			return name
		}
	}
	return ""
}

func (r *entitiesReport) entityRows() []row {
	var rows []row
	add := func(label string, items []string) {
		if len(items) > 0 {
			rows = append(rows, line(label, "%s", strings.Join(items, ", ")))
		}
	}
	add("entities", describeEach(r.Entities, kindReport.String))
	add("pickups", describeEach(r.Pickups, kindReport.String))
	add("doors", describeEach(r.Doors, kindReport.String))
	add("player fields", describeEach(r.PlayerFields, strconv.Quote))
	add("buttons", describeEach(r.Buttons, strconv.Quote))
	add("states", describeEach(r.States, stateReport.String))
	return rows
}

func describeEach[T any](items []T, describe func(T) string) (texts []string) {
	for _, item := range items {
		texts = append(texts, describe(item))
	}
	return texts
}

func (k kindReport) String() string {
	if len(k.Fields) == 0 {
		return fmt.Sprintf("%d %q", k.Placed, k.Name)
	}
	return fmt.Sprintf("%d %q with %q", k.Placed, k.Name, k.Fields)
}

func (s stateReport) String() string {
	text := fmt.Sprintf("%q of %q", s.Name, s.Body)
	switch {
	case s.Held:
		return fmt.Sprintf("%s while %q", text, s.Button)
	case s.Button != "":
		return fmt.Sprintf("%s on %q", text, s.Button)
	}
	return text
}
