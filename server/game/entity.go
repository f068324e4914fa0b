package game

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
)

// entityTable is an [[entity]], [[pickup]] or [[door]]: one kind of entity, and where some of it stand.
type entityTable struct {
	*table
	kind      *sim.EntityKind
	behaviour *entity.Behaviour
	door      *doorTable // or nil

	markers, parts func() []int     // as from matchMarkers and matchParts; either may be nil
	places         []place          // that the file itself gives
	properties     level.Properties // for the places that have none of the same names
}

// readEntities comes after the bodies and the weapons, which pickups name.
func (f *file) readEntities(root *table) {
	g := &f.cfg.Game
	readFields(root.sub("players"), &g.PlayerFields)

	var plain, pickups, doors []entityTable
	tables(root, "entity", &plain, f.readEntity)
	tables(root, "pickup", &pickups, f.readPickup)
	tables(root, "door", &doors, f.readDoor)
	f.entities = slices.Concat(plain, pickups, doors)
	f.nameEntities()
}

// newKind adds a kind of entity and its behaviour. Their lists never move, so that the pointers to their fields stay good.
func (f *file) newKind(t *table) entityTable {
	kinds := &f.cfg.Game.Entities
	if len(*kinds) == maxItems {
		t.fail("name", "a game has at most %d entities, pickups and doors", maxItems)
		return entityTable{table: t, kind: new(sim.EntityKind), behaviour: new(entity.Behaviour)}
	}
	return entityTable{table: t, kind: extend(kinds), behaviour: extend(&f.cfg.Entities.Behaviours)}
}

const (
	defaultSide  = 0.6 // metres, of an entity's box
	defaultReach = 0.5 // metres
)

func (f *file) readEntity(t *table, e *entityTable) {
	*e = f.newKind(t)
	e.kind.Reach = defaultReach
	health, _ := toNumber(t.values["health"])
	if t.has("shape") || health > 0 {
		e.kind.Blocks = level.Everything
	}
	if !t.has("at") && !t.has("shape") {
		t.require("name")
	}
	f.readKind(e)
	e.readHealth()
}

// readHealth is for an entity that respawns only after it is broken.
func (e *entityTable) readHealth() {
	integer(e.table, "health", &e.kind.Health)
	readTimeOrNever(e.table, "respawn", &e.behaviour.Respawn)
	e.requireEffect(e.kind.Health != 0 || e.behaviour.Respawn == 0, "on a pickup, or with health", "respawn")
}

// readKind reads the keys that all three tables have.
func (f *file) readKind(e *entityTable) {
	t := e.table
	t.name("name", &e.kind.Name)
	f.readPlaces(e)

	size := geom.Vec3{X: defaultSide, Y: defaultSide, Z: defaultSide}
	t.vector("size", &size)
	t.requireEffect(!t.has("shape"), "without a shape", "size")
	const most = 10_000 // metres
	if min(size.X, size.Y, size.Z) <= 0 || max(size.X, size.Y, size.Z) > most {
		t.fail("size", "is [%v, %v, %v], and each side must be above 0 and at most %d m", size.X, size.Y, size.Z, most)
	}
	e.kind.Box = geom.Box{
		Min: geom.Vec3{X: -size.X / 2, Y: -size.Y / 2},
		Max: geom.Vec3{X: size.X / 2, Y: size.Y / 2, Z: size.Z},
	}

	readSet(t, "blocks", &e.kind.Blocks, "bodies", "shots", "sight")
	t.number("reach", &e.kind.Reach)
	readFields(t, &e.kind.Fields)
	e.properties = readTeamAndProperties(t)
	t.requireEffect(t.has("at") || t.has("shape"), "with at or shape", "team", "properties")
	for i := range e.kind.Fields {
		field := &e.kind.Fields[i]
		if _, err := fieldValue(field, e.properties); err != nil && field.Name != teamField {
			t.fail("properties."+field.Name, "%v", err)
		}
	}
}

// readTimeOrNever reads a duration whose zero means never.
func readTimeOrNever(t *table, key string, dst *time.Duration) {
	if t.values[key] == "never" {
		t.text(key, new(string))
		*dst = 0
		return
	}
	t.duration(key, dst)
	if *dst > time.Hour {
		t.fail(key, `is %v, and must be at most 1h, or "never"`, *dst)
	}
}

// nameEntities names the kinds that the file does not, each unlike any other.
func (f *file) nameEntities() {
	taken := map[string]bool{}
	for _, e := range f.entities {
		if taken[e.kind.Name] && e.has("name") {
			e.fail("name", "another entity, pickup or door is named %.40q", e.kind.Name)
		}
		taken[e.kind.Name] = true
	}
	for _, e := range f.entities {
		if !e.has("name") {
			stem := e.defaultName()
			e.kind.Name = stem
			for n := 2; taken[e.kind.Name]; n++ {
				e.kind.Name = fmt.Sprintf("%s_%d", stem, n)
			}
			taken[e.kind.Name] = true
		}
		e.behaviour.Kind = e.kind.Name
	}
}

// defaultName returns "shells" for the pattern "shells_*" or "kind=shells", and otherwise says what the entity is.
func (e *entityTable) defaultName() string {
	fits := func(stem string) bool { return isName(stem) && isName(stem+"_255") }
	for _, key := range []string{"at", "shape"} {
		patterns, ok := oneOrList(e.values[key])
		if !ok || len(patterns) == 0 {
			continue
		}
		property, value, _ := strings.Cut(patterns[0], "=")
		if stem := cmp.Or(patternStem(value), patternStem(property)); fits(stem) {
			return stem
		}
	}
	if gift := e.behaviour.Gives; gift != nil && fits(giftName(gift)) {
		return giftName(gift)
	}
	return dotted(e.path)
}

// patternStem returns the text of a pattern before its first wildcard, or between a leading "*" and the next.
func patternStem(pattern string) string {
	const separators = "_-. "
	stem := strings.TrimLeft(pattern, "*?"+separators)
	if end := strings.IndexAny(stem, `*?[\`); end >= 0 {
		stem = stem[:end]
	}
	return strings.TrimRight(stem, separators)
}
