package game

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/geom"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/nav"
)

// maxWarnings is how many faulty spawns, and how many doubtful objects, are listed for a level.
const maxWarnings = 16

// placeSpawns gives the game its spawns, from the first of the levels that can be
// played, and warns of what is wrong with each level.
func (f *file) placeSpawns(played []*levelFile) error {
	first := played[0]
	f.graph = sync.OnceValue(func() *nav.Graph { return nav.Build(first.level, f.agent(f.player)) })
	for _, l := range played {
		f.warnAboutLevel(l)
	}

	var lines []level.Spawn
	for team, side := range f.sides {
		for _, l := range played {
			settled := f.settleSpawns(l, side.Kind, side.Spawns, lineSpawn(team))
			if !f.isLegacy() { // whose clients place themselves
				copy(side.Spawns, settled)
			}
		}
		lines = append(lines, side.Spawns...)
	}
	sideWithoutLine := slices.ContainsFunc(f.sides, func(side modes.Side) bool { return side.Spawns == nil })
	if len(f.sides) > 0 && !sideWithoutLine {
		f.cfg.Spawns = lines
		return nil
	}

	f.cfg.Spawns = f.settleSpawns(first, f.player, first.level.Spawns(), markerSpawn())
	if !f.isLegacy() { // whose clients place themselves
		f.cfg.SpawnTeams = spawnTeams(first.level, f.cfg.Spawns)
	}
	if len(f.cfg.Spawns) == 0 {
		f.cfg.Spawns = f.findSpawns(first)
	}
	if len(f.cfg.Spawns) == 0 {
		advice := "check its scale and up axis, or add spawn markers"
		if len(first.misread) > 0 {
			advice = strings.Join(first.misread, "; ")
		}
		return first.errorAtFile(fmt.Errorf("level %q: nowhere to spawn: no upward-facing floor has room for a player; %s",
			first.path, advice))
	}
	for _, l := range played[1:] {
		f.settleSpawns(l, f.player, f.cfg.Spawns, borrowedSpawn())
	}
	return nil
}

// spawnTeams returns the teams of a level's spawns, given where those were settled.
func spawnTeams(l *level.Level, settled []level.Spawn) (teams map[level.Spawn]sim.Team) {
	for i, spawn := range settled {
		if team := sim.Team(l.SpawnTeam(i)); team != sim.NoTeam {
			if teams == nil {
				teams = map[level.Spawn]sim.Team{}
			}
			teams[spawn] = team
		}
	}
	return teams
}

func (f *file) warnAboutLevel(l *levelFile) {
	problems := l.misread
	if len(problems) == 0 {
		problems = l.importWarnings
	}
	for _, problem := range problems[:min(len(problems), maxWarnings)] {
		f.warn(l.label + problem)
	}
	if len(problems) > maxWarnings {
		f.warn(fmt.Sprintf("%s%d more objects are named as spawns, but not shaped as markers",
			l.label, len(problems)-maxWarnings))
	}
}

// findSpawns returns spawns for a level that has none. One that is far too large is
// searched with a body of its own size, which takes far less time and memory.
func (f *file) findSpawns(l *levelFile) []level.Spawn {
	if l.oversize > 1 {
		person := sim.DefaultWalker()
		scaled := nav.Agent{
			Radius: person.Radius * l.oversize,
			Height: person.Height * l.oversize,
			Step:   person.StepHeight * l.oversize,
			Jump:   person.JumpHeight * l.oversize,
		}
		if spawns := nav.Build(l.level, scaled).Spawns(); len(spawns) > 0 {
			return spawns
		}
	}
	return f.searchedSpawns(l.level)
}

// spawnSource is where some spawns come from, as their warnings name it.
type spawnSource struct {
	name     func(index int) string
	what     string // that the author moves
	isMarker bool
}

func markerSpawn() spawnSource {
	return spawnSource{name: func(int) string { return "the spawn" }, what: "its marker", isMarker: true}
}

func borrowedSpawn() spawnSource {
	return spawnSource{name: func(int) string { return "the first map's spawn" }, what: "each team's spawn line"}
}

func lineSpawn(team int) spawnSource {
	name := func(slot int) string { return fmt.Sprintf("the spawn of team %d, slot %d,", team+1, slot) }
	return spawnSource{name: name, what: "the team's spawn line"}
}

// settleSpawns returns where a kind of body starts in place of some spawns, and warns of the faulty ones.
func (f *file) settleSpawns(l *levelFile, kind uint8, spawns []level.Spawn, source spawnSource) []level.Spawn {
	if len(spawns) == 0 || len(l.misread) > 0 {
		return spawns
	}
	// Only a marker can be moved in a legacy game, and finding another floor is costly.
	place := nav.Check
	falls := f.falls(kind)
	if falls && (!f.isLegacy() || source.isMarker) {
		place = nav.Settle
	}

	settled := slices.Clone(spawns)
	faults := 0
	for i, start := range place(l.level, f.agent(kind), spawns) {
		if errors.Is(start.Fault, nav.ErrOverNothing) && (!falls || f.overProp(spawns[i])) {
			continue
		}
		settled[i] = start.Spawn
		builtInMarker := l.path == "" && source.isMarker // which nobody can move
		if start.Fault == nil || builtInMarker {
			continue
		}
		faults++
		if faults <= maxWarnings {
			f.warn(l.label + spawnWarning(source.name(i), source.what, spawns[i], start))
		}
	}
	if faults > maxWarnings {
		f.warn(fmt.Sprintf("%s%d more spawns are inside geometry or over nothing", l.label, faults-maxWarnings))
	}
	return settled
}

func spawnWarning(name, what string, placed level.Spawn, start nav.Start) string {
	at := fmt.Sprintf("%s at %s is", name, position(placed.Pos))
	switch {
	case errors.Is(start.Fault, nav.ErrSunk):
		return fmt.Sprintf("%s inside geometry, sunk %.2f m into the floor: a spawn is where the feet go, so raise %s by that much",
			at, start.Pos.Z-placed.Pos.Z, what)
	case start.Pos == placed.Pos:
		return fmt.Sprintf("%s %v: move %s to a floor with room for the body", at, start.Fault, what)
	}
	return fmt.Sprintf("%s %v: move %s to a floor with room for the body, such as at %s", at, start.Fault, what, position(start.Pos))
}

// overProp reports whether moving cover or a solid entity, such as a lift, is ever beneath a spawn.
func (f *file) overProp(s level.Spawn) bool {
	beneath := func(box geom.Box, travel geom.Vec3) bool {
		swept := box.With(box.Min.Add(travel)).With(box.Max.Add(travel))
		swept.Max.Z = max(swept.Max.Z, s.Pos.Z)
		return swept.With(s.Pos) == swept
	}
	g := &f.cfg.Game
	for _, p := range f.cfg.Entities.Placed {
		kind := &g.Entities[g.EntityKind(p.Kind)]
		box := kind.Box
		if p.Part > 0 {
			box = f.cfg.Level.Parts()[p.Part-1].Mesh.Bounds()
		}
		var travel geom.Vec3
		if p.Door != nil {
			travel = p.Door.Travel
		}
		if kind.Blocks&level.Bodies != 0 && beneath(box.Shift(p.Pos), travel) {
			return true
		}
	}
	return slices.ContainsFunc(g.Physics.Covers, func(c sim.Cover) bool { return beneath(c.Box, c.Travel) })
}
