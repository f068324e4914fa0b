package game

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/server/internal/terminal"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/level/importer"
	"github.com/hindsight/hindsight/transport/message"
)

// place is where one entity stands: a marker, a part of the level, or a position in the file.
type place struct {
	level.Marker
	part int    // as in entity.Placement
	path string // of the key that it comes from
}

// label names a place in a message.
func (p *place) label() string {
	if p.Name == "" {
		return "the one at " + position(p.Pos)
	}
	return fmt.Sprintf("%.80q", p.Name)
}

// readPlaces reads the keys at and shape.
func (f *file) readPlaces(e *entityTable) {
	t := e.table
	if t.has("at") && t.has("shape") {
		t.fail("at", "an entity with a shape stands where that object is: give at or shape, and not both")
	}
	_, isPatterns := oneOrList(t.values["at"])
	items, _ := t.values["at"].([]any)
	_, isTables := listOf(0, as[map[string]any])(items)
	switch {
	case isPatterns:
		e.markers = f.matchMarkers(t, "at")
	case isTables && len(items) > 0:
		e.places = readPlaceTables(t, items)
	default:
		const what = `a pattern such as "flag_*", a position [x, y, z], or a list of patterns, of positions or of tables that have a position`
		var positions []geom.Vec3
		read(t, "at", &positions, what, toPositions)
		for _, pos := range positions {
			e.places = append(e.places, place{Marker: level.Marker{Spawn: level.Spawn{Pos: pos}}, path: t.path + ".at"})
		}
	}
	if t.has("shape") {
		e.parts = f.matchParts(t, "shape")
	} else {
		t.text("shape", new(string)) // so that the key is known
	}
}

func toPositions(value any) ([]geom.Vec3, bool) {
	if pos, ok := toVector(value); ok {
		return []geom.Vec3{pos}, true
	}
	return listOf(0, toVector)(value)
}

// readPlaceTables does not use tables, since an entity may have more places than that allows.
func readPlaceTables(parent *table, items []any) []place {
	parent.known = append(parent.known, "at")
	places := make([]place, len(items))
	for i, item := range items {
		p := &places[i]
		p.path = fmt.Sprintf("%s.at[%d]", parent.path, i)
		t := parent.doc.table(p.path, item.(map[string]any))
		t.require("position")
		t.vector("position", &p.Pos)
		var yaw float64
		t.between("yaw", &yaw, -360, 360)
		p.Yaw = geom.Degrees(yaw)
		t.name("name", &p.Name)
		p.Properties = readTeamAndProperties(t)
	}
	return places
}

// readTeamAndProperties returns the team as one more property.
func readTeamAndProperties(t *table) (properties level.Properties) {
	var team *uint8
	readTeam(t, &team)
	readProperties(t, &properties)
	if team == nil {
		return properties
	}
	return slices.Insert(properties, 0, level.Property{Name: teamField, Value: strconv.Itoa(int(*team))})
}

// placeEntities gives the game the entities that stand in its level.
func (f *file) placeEntities() error {
	setup := &f.cfg.Entities
	shaped := map[int]*entityTable{}
	for i := range f.entities {
		e := &f.entities[i]
		places := e.placesIn(f.cfg.Level)
		if total := len(setup.Placed) + len(places); total > sim.MaxEntities {
			return f.doc.errorAt(places[0].path, fmt.Sprintf("with these %d the level has %d entities, and a room holds %d",
				len(places), total, sim.MaxEntities))
		}
		for _, p := range places {
			if other := shaped[p.part]; other != nil && p.part != 0 {
				return f.doc.errorAt(p.path, fmt.Sprintf("%s is already the shape of %q: narrow one of the two patterns", p.label(), other.kind.Name))
			}
			shaped[p.part] = e
			placement, err := f.placementAt(e, &p)
			if err != nil {
				return err
			}
			setup.Placed = append(setup.Placed, placement)
		}
	}
	return nil
}

func (e *entityTable) placesIn(l *level.Level) []place {
	places := slices.Clone(e.places)
	if e.markers != nil {
		for _, i := range e.markers() {
			places = append(places, place{Marker: l.Markers()[i], path: e.path + ".at"})
		}
	}
	if e.parts != nil {
		for _, i := range e.parts() {
			part := &l.Parts()[i]
			marker := level.Marker{Name: part.Name, Spawn: level.Spawn{Pos: part.Origin}, Properties: part.Properties}
			places = append(places, place{Marker: marker, part: i + 1, path: e.path + ".shape"})
		}
	}
	return places
}

// placementAt returns a checked placement, or an error that names the line and the place.
func (f *file) placementAt(e *entityTable, p *place) (entity.Placement, error) {
	placed := []entity.Placement{{Kind: e.kind.Name, Name: p.Name, Pos: p.Pos, Yaw: p.Yaw, Part: p.part}}
	placement := &placed[0]
	properties := slices.Concat(p.Properties, e.properties)
	err := e.fill(placement, properties)
	if err == nil && e.door != nil {
		placement.Door, err = e.doorAt(properties, f.cfg.Level)
	}
	if err == nil {
		err = (&entity.Setup{Placed: placed}).Check(&f.cfg.Game, f.cfg.Level)
	}
	if err == nil {
		return *placement, nil
	}

	path := p.path
	if wrong, ok := errors.AsType[*message.FieldError](err); ok {
		err = wrong
		if key := e.keyOf(wrong.Field, placement.Door, properties); key != "" {
			path = e.path + "." + key
		}
	}
	return *placement, f.doc.errorAt(path, terminal.Escape(fmt.Sprintf("%s: %v", p.label(), err)))
}

// keyOf returns the key of the table that a wrong value of a door comes from, or "" if it comes from its place.
func (e *entityTable) keyOf(field any, door *entity.Door, properties level.Properties) string {
	if door == nil {
		return ""
	}
	keys := map[any]string{&door.Travel: "travel", &door.TeamOnly: "team_only", &e.kind.Reach: "reach", &e.kind.Blocks: "blocks"}
	if _, replaced := properties.Text("travel"); replaced {
		delete(keys, &door.Travel)
	}
	return keys[field]
}

// teamField is the name of the custom property that gives an entity's team, and of a field that starts as that team.
const teamField = "team"

// fill sets the team and the fields of a placement from its custom properties.
func (e *entityTable) fill(placement *entity.Placement, properties level.Properties) error {
	hasTeamField := sim.FieldIndex(e.kind.Fields, teamField) >= 0
	text, stated := properties.Text(teamField)
	team, isTeam := importer.ParseTeam(text)
	// In "armour_red" it is a colour, so a name counts only where the kind is declared to have a team.
	if !stated && (hasTeamField || e.door != nil && e.door.TeamOnly) {
		team = importer.TeamInName(placement.Name)
		stated = team != 0
	}
	if !isTeam && !hasTeamField {
		return fmt.Errorf(`its property "team" is %.40q, and must be %s`, text, teamWords)
	}
	placement.Team = sim.Team(team)

	for i := range e.kind.Fields {
		field := &e.kind.Fields[i]
		value, err := fieldValue(field, properties)
		switch {
		case field.Name == teamField && stated && isTeam && value == nil:
			value, err = teamValue(field, team)
		case err != nil:
			err = fmt.Errorf("its property %q is wrong: %w", field.Name, err)
		}
		if err != nil {
			return err
		}
		if value != nil {
			placement.Fields = append(placement.Fields, entity.FieldValue{Name: field.Name, Value: value})
		}
	}
	return nil
}

// teamValue returns a team as a field named "team" holds it: its number, or the choice that names it.
func teamValue(field *sim.Field, team uint8) (any, error) {
	for _, name := range field.Choices {
		if named, ok := importer.ParseTeam(name); ok && named == team {
			return name, nil
		}
	}
	if _, err := field.Store(team); err != nil {
		return nil, fmt.Errorf("it is on team %d, but %w", team, err)
	}
	return int(team), nil
}
