package inspector

import (
	"fmt"
	"slices"
	"sync"

	"github.com/hindsight/hindsight/history"
	"github.com/hindsight/hindsight/server/replay"
	"github.com/hindsight/hindsight/server/verdict"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
)

// entity is an entity in its place. Its shape is a part of the level, or else its kind's box.
type entity struct {
	ID       sim.EntityID `json:"id"`
	Kind     uint8        `json:"kind"`
	Part     uint16       `json:"part"` // the index of its shape plus one, or 0
	Position point        `json:"position"`
	Yaw      float64      `json:"yaw"` // in radians
	Team     sim.Team     `json:"team"`
	Active   bool         `json:"active"`
	Tangible bool         `json:"tangible"` // it blocks what its kind does
}

// struckEntity is an entity that a shot ended in or damaged, as it was just before.
type struckEntity struct {
	verdict.EntityExplanation
	Name      string `json:"name"`
	MaxHealth int    `json:"maxHealth"`
	Met       bool   `json:"met"` // by a bullet, and not only by a blast
	Damage    int    `json:"damage"`
	Broken    bool   `json:"broken"`
}

// entityReader reads entities from a recording. Like a poseReader, it keeps the stretch that it read last.
type entityReader struct {
	file *replay.File
	end  sim.Tick // of the last frame before any damage

	mu       sync.Mutex
	from, to sim.Tick
	table    *sim.Entities // replaced, and never changed
}

// between returns a table that covers two ticks, or nil in a game without entities. Requests
// share it, so they may only look up slots in it.
func (r *entityReader) between(first, last sim.Tick) (*sim.Entities, error) {
	first = min(first, r.end)
	last = min(last, r.end)
	second := sim.Tick(r.file.Game.TickRate)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.table == nil || first < r.from || last > r.to {
		from := first - second
		to := min(last+2*second, r.end)
		table, err := r.file.Entities(from, to)
		if err != nil {
			return nil, err
		}
		r.from = from
		r.to = to
		r.table = table
	}
	return r.table, nil
}

// placeEntities returns the entities of a view. A carried one is with its carrier among some bodies.
// A prop in except has shut on the shooter, and is shown as blocking nothing.
func placeEntities(view sim.EntityView, bodies []history.Body, except sim.PropSet) []entity {
	placed := []entity{}
	for slot := sim.FirstEntitySlot; view.Table != nil && slot < view.Table.Slots(); slot++ {
		e, pos := view.At(slot)
		if e == nil {
			continue
		}
		shown := entityAt(e, pos)
		shown.Tangible = shown.Tangible && !except.Has(e.ID.Prop())
		if e.Carrier != sim.Nobody {
			carrier := withID(bodies, e.Carrier)
			if carrier == nil {
				continue
			}
			pos, yaw := e.CarriedAt(&carrier.Pose)
			shown.Position = point(pos)
			shown.Yaw = yaw.Radians()
		}
		placed = append(placed, shown)
	}
	return placed
}

func entityAt(e *sim.Entity, pos geom.Vec3) entity {
	return entity{
		ID:       e.ID,
		Kind:     e.Kind,
		Part:     e.Part,
		Position: point(pos),
		Yaw:      e.Yaw.Radians(),
		Team:     e.Team,
		Active:   !e.Inactive,
		Tangible: e.Tangible(),
	}
}

// addStruck adds the entities that a shot ended in or damaged, and puts them in its scene as they
// were then. table covers the whole of the shot, and the tick before.
func (m *match) addStruck(s *shot, v *verdict.Verdict, table *sim.Entities) {
	for i := range v.Entities {
		met := &v.Entities[i]
		m.addStruckAt(s, v, met, v.MetAt(met.ID, &m.Game))
	}
	at := m.blastTime(v)
	for _, w := range v.EntityWounds {
		if v.Entity(w.Entity) != nil {
			continue
		}
		// The state of that very tick may be what the blast left.
		for _, tick := range [...]sim.Tick{at.Tick() - 1, at.Tick()} {
			if e := table.At(w.Entity.Slot(), tick); e != nil && e.ID == w.Entity && e.Tangible() {
				m.addStruckAt(s, v, e, at)
				break
			}
		}
	}
}

// blastTime returns the moment of the scene in which a shot's first bullet ended.
func (m *match) blastTime(v *verdict.Verdict) sim.Time {
	if len(v.Bullets) > 0 && !m.hitscan(v) {
		return v.SceneTime(v.Bullets[0].Landed, &m.Game)
	}
	return v.Used.Time()
}

func (m *match) addStruckAt(s *shot, v *verdict.Verdict, e *sim.Entity, at sim.Time) {
	pos := e.Path.At(at)
	kind := &m.Game.Entities[e.Kind]
	struck := struckEntity{
		EntityExplanation: verdict.ExplainEntity(e, pos, &m.Game),
		Name:              kind.Name,
		MaxHealth:         kind.Health,
		Met:               v.Entity(e.ID) != nil,
	}
	if e.Part != 0 && m.level.Parts()[e.Part-1].Name != kind.Name {
		struck.Name = fmt.Sprintf("%s (%s)", kind.Name, m.level.Parts()[e.Part-1].Name)
	}
	for _, w := range v.EntityWounds {
		if w.Entity == e.ID {
			struck.Damage = w.Damage
			struck.Broken = w.Broken
		}
	}
	s.Struck = append(s.Struck, struck)
	s.Scene.Entities = slices.DeleteFunc(s.Scene.Entities, func(other entity) bool { return other.ID == e.ID })
	s.Scene.Entities = append(s.Scene.Entities, entityAt(e, pos))
}
