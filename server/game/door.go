package game

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// doorTable is what a [[door]] says of all its doors.
type doorTable struct {
	entity.Door
	triggers func() []int // as from matchVolumes
}

// opener is a set of the things that open a door, in the order of their names in readDoor.
type opener uint8

const (
	near opener = 1 << iota
	ridden
)

func (f *file) readDoor(t *table, e *entityTable) {
	const reach = 2.5 // metres

	*e = f.newKind(t)
	switch {
	case !t.has("shape") && !t.has("at"):
		t.fail("shape", "is missing: name the objects of the level that move, or give at and size")
	case !t.has("shape"):
		t.require("size")
	}
	d := &doorTable{Door: entity.Door{Move: time.Second, Wait: 2 * time.Second}}
	e.door = d
	e.behaviour.Door = true
	opens := near
	if t.has("trigger") {
		opens = 0
	}
	e.kind.Blocks = level.Everything
	f.readKind(e)
	e.readHealth()

	read(t, "travel", &d.Travel, "[x, y, z], or a height", toTravel)
	const longest = 10_000 // metres
	if length := d.Travel.Len(); t.has("travel") && (length == 0 || length > longest) {
		t.fail("travel", "is %.6g m, and must be above 0 and at most %d m", length, longest)
	}
	if len(e.places) > 0 && len(e.properties) == 0 && len(e.places[0].Properties) == 0 {
		t.require("travel")
	}
	t.duration("move", &d.Move)
	within(t, "move", d.Move, 50*time.Millisecond, time.Hour)
	readTimeOrNever(t, "wait", &d.Wait)
	readSet(t, "opens", &opens, "near", "ridden")
	d.Near = opens&near != 0
	d.Ridden = opens&ridden != 0
	if !t.has("reach") {
		e.kind.Reach = defaultReach
		if d.Near {
			e.kind.Reach = reach
		}
	}
	d.triggers = f.matchVolumes(t, "trigger")
	t.flag("team_only", &d.TeamOnly)
}

func toTravel(value any) (geom.Vec3, bool) {
	if height, ok := toNumber(value); ok {
		return geom.Vec3{Z: height}, true
	}
	return toVector(value)
}

// doorAt returns the table's door, with what the custom properties of one place replace.
func (e *entityTable) doorAt(properties level.Properties, l *level.Level) (*entity.Door, error) {
	door := e.door.Door
	door.Volumes = e.door.triggers()
	if _, has := properties.Text("travel"); !has && !e.has("travel") {
		return nil, errors.New(`it has no travel: give the key, or the object a custom property "travel"`)
	}
	for _, p := range []struct {
		name, what string
		read       func(name string) bool
	}{
		{"travel", "three numbers, or a height", func(name string) bool { return travelProperty(properties, name, &door.Travel) }},
		{"move", `seconds, or a duration such as "500ms"`, func(name string) bool { return timeProperty(properties, name, &door.Move) }},
		{"wait", `seconds, a duration such as "500ms", or "never"`, func(name string) bool { return timeProperty(properties, name, &door.Wait) }},
		{"trigger", "a pattern that matches a volume, which the key trigger or a [[volume]] must make", func(name string) bool {
			return triggerProperty(properties, name, l, &door.Volumes)
		}},
	} {
		if text, has := properties.Text(p.name); has && !p.read(p.name) {
			return nil, fmt.Errorf("its property %q is %.40q, and must be %s", p.name, text, p.what)
		}
	}
	return &door, nil
}

func travelProperty(properties level.Properties, name string, dst *geom.Vec3) (ok bool) {
	if height, ok := properties.Number(name); ok {
		*dst = geom.Vec3{Z: height}
		return true
	}
	*dst, ok = properties.Vector(name)
	return ok
}

func timeProperty(properties level.Properties, name string, dst *time.Duration) bool {
	const most = 1e6 // seconds, so that they fit a Duration
	if seconds, ok := properties.Number(name); ok {
		*dst = time.Duration(min(max(seconds, 0), most) * float64(time.Second)).Round(time.Microsecond)
		return seconds >= 0
	}
	text, _ := properties.Text(name)
	text = strings.ToLower(strings.Join(strings.Fields(text), ""))
	d, err := time.ParseDuration(text)
	*dst = d
	return err == nil && d >= 0 || text == "never"
}

func triggerProperty(properties level.Properties, name string, l *level.Level, dst *[]int) bool {
	text, _ := properties.Text(name)
	pattern, err := level.ParsePattern(text)
	var exact, matched []int
	for i := range l.Volumes() {
		volume := &l.Volumes()[i]
		if strings.EqualFold(volume.Name, pattern.String()) {
			exact = append(exact, i)
		}
		if pattern.Matches(volume.Name, volume.Properties) {
			matched = append(matched, i)
		}
	}
	*dst = matched
	// A pattern ignores the number of a copy, but a door that names "switch" does not mean "switch.001" too.
	if len(exact) > 0 {
		*dst = exact
	}
	return err == nil && len(*dst) > 0
}
