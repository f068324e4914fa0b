package modes

import (
	"errors"
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/server/entity"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
)

// CheckFlags returns the first reason why [CaptureTheFlag] cannot be played in a room. It needs a kind of
// entity named "flag" that has a reach, and one of those in the level for each of teams 1 and 2.
// The flag's field "state" and the players' field "captures" are kept up to date if the game has them.
func CheckFlags(cfg *room.Config) error {
	index := cfg.Game.EntityKind(flagKind)
	if index < 0 {
		return errors.New(`capture the flag needs flags: add an [[entity]] with name = "flag", at = "flag_*" and reach = 0.5`)
	}
	kind := &cfg.Game.Entities[index]
	isPickup := func(b entity.Behaviour) bool { return b.Kind == flagKind && b.Gives != nil }
	isDoor := func(p entity.Placement) bool { return p.Kind == flagKind && p.Door != nil }
	switch {
	case slices.ContainsFunc(cfg.Entities.Behaviours, isPickup) || slices.ContainsFunc(cfg.Entities.Placed, isDoor):
		return errors.New(`"flag" must be an [[entity]], and not a pickup or a door`)
	case kind.Reach == 0:
		return errors.New(`the entity "flag" needs a reach above 0, or nobody can take it`)
	case kind.Health > 0:
		return errors.New(`the entity "flag" must have no health, or a shot could remove it`)
	case kind.Blocks&level.Bodies != 0:
		return errors.New(`the entity "flag" must not block bodies, or it would trap those that it is dropped on`)
	case !fieldTakes(kind.Fields, stateField, home, carried, dropped):
		return errors.New(`the field "state" of the entity "flag" must have the choices "home", "carried" and "dropped"`)
	case !fieldTakes(cfg.Game.PlayerFields, capturesField, 0, 1, 2):
		return errors.New(`the players' field "captures" must be a whole number from 0 up, such as "0..999"`)
	}
	return checkFlagTeams(cfg.Entities.Placed)
}

func checkFlagTeams(placed []entity.Placement) error {
	var names [3][]string // by team
	for _, p := range placed {
		if p.Kind != flagKind {
			continue
		}
		if p.Team != 1 && p.Team != 2 {
			return fmt.Errorf("the flag at %q is for neither team 1 nor team 2: give it the custom property team, "+
				"or add a [[marker]] that matches it and has properties = { team = 1 }", p.Name)
		}
		names[p.Team] = append(names[p.Team], p.Name)
	}
	for team := 1; team <= 2; team++ {
		switch own := names[team]; {
		case len(own) == 0:
			return fmt.Errorf(`the level has no flag for team %d: add a marker that the entity "flag" is at, `+
				"with the custom property team = %d", team, team)
		case len(own) > 1:
			return fmt.Errorf("team %d has a flag at both %q and %q, and must have one", team, own[0], own[1])
		}
	}
	return nil
}

func hasField(fields []sim.Field, name string) bool {
	return slices.ContainsFunc(fields, func(f sim.Field) bool { return f.Name == name })
}

// fieldTakes reports whether a field can hold each of some values, or does not exist.
func fieldTakes(fields []sim.Field, name string, values ...any) bool {
	for i := range fields {
		for _, value := range values {
			if _, err := fields[i].Store(value); err != nil && fields[i].Name == name {
				return false
			}
		}
	}
	return true
}
