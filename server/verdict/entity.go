package verdict

import (
	"math"

	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/transport/message"
)

// Entity returns an entity as the verdict's bullets met it, or nil if none met it.
func (v *Verdict) Entity(id sim.EntityID) *sim.Entity {
	for i := range v.Entities {
		if v.Entities[i].ID == id {
			return &v.Entities[i]
		}
	}
	return nil
}

// MetAt returns the moment at which one of the verdict's Entities stood where it was first met.
func (v *Verdict) MetAt(id sim.EntityID, game *message.Game) sim.Time {
	first := sim.Time(math.MaxInt64)
	for i := range v.Bullets {
		for _, s := range v.Bullets[i].Way() {
			if s.Entity == id && !game.Weapons[v.Weapon].Hitscan() {
				first = min(first, v.SceneTime(s.Time, game))
			}
		}
	}
	switch {
	case first != math.MaxInt64:
		return first
	case id.Prop() == v.Riding:
		return v.Fired - sim.OneTick
	}
	return v.Used.Time()
}

// SceneTime returns the moment of the scene in which a projectile's step to some moment was tested.
// Up to the newest frame at its launch, that is the same moment. Later it met the present, which is a whole tick.
func (v *Verdict) SceneTime(step sim.Time, game *message.Game) sim.Time {
	newestFrame := (v.Tick - 1) / game.PublishEvery * game.PublishEvery
	if step > newestFrame.Time() {
		return max((step + sim.OneTick - 1).Tick(), v.Tick).Time()
	}
	return step
}

// EntityExplanation is the state of an entity as JSON has it.
type EntityExplanation struct {
	ID      sim.EntityID       `json:"id"`
	Kind    string             `json:"kind"`     // empty for the fields of a player, who is then the Owner
	Pos     point              `json:"position"` // of a carried one, its offset from the carrier's feet
	Yaw     float64            `json:"yaw_deg"`
	Team    sim.Team           `json:"team"`
	Owner   *sim.BodyID        `json:"owner,omitempty"`
	Carrier *sim.BodyID        `json:"carrier,omitempty"`
	Active  bool               `json:"active"`
	Health  int                `json:"health"`
	Fields  []FieldExplanation `json:"fields"`
}

// FieldExplanation is one field of an entity.
type FieldExplanation struct {
	Name   string `json:"name"`
	Value  any    `json:"value"` // nil for no body or no entity
	SeenBy string `json:"seen_by"`
}

// ExplainEntity returns an entity at a position with names in place of indexes. It has
// every field, and so is not for players.
func ExplainEntity(e *sim.Entity, pos geom.Vec3, game *message.Game) EntityExplanation {
	told := EntityExplanation{
		ID:      e.ID,
		Pos:     pointOf(pos),
		Yaw:     e.Yaw.Degrees(),
		Team:    e.Team,
		Owner:   somebody(e.Owner),
		Carrier: somebody(e.Carrier),
		Active:  !e.Inactive,
		Health:  e.Health,
		Fields:  []FieldExplanation{},
	}
	if e.Kind != sim.PlayerKind {
		told.Kind = game.Entities[e.Kind].Name
	}
	audiences := [...]string{sim.SeenByEveryone: "everyone", sim.SeenByTeam: "team", sim.SeenByOwner: "owner", sim.SeenByNobody: "nobody"}
	fields := game.FieldsOf(e.Kind)
	for i := range fields {
		value := fields[i].Value(e.Fields[i]).Any()
		if number, ok := value.(float64); ok {
			value = float32(number) // which prints as it was set
		}
		if value == any(sim.Nobody) || value == any(sim.NoEntity) {
			value = nil
		}
		told.Fields = append(told.Fields, FieldExplanation{Name: fields[i].Name, Value: value, SeenBy: audiences[fields[i].SeenBy]})
	}
	return told
}

func somebody(id sim.BodyID) *sim.BodyID {
	if id == sim.Nobody {
		return nil
	}
	return &id
}
