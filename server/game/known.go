package game

import (
	"slices"
	"sync"

	"github.com/hindsight/hindsight/server/internal/sight"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
	"github.com/hindsight/hindsight/sim/level"
	"github.com/hindsight/hindsight/sim/nav"
)

// This file spares a reload the work that depends only on a level which has not changed.

// levelsToKeep returns none if the bodies move differently, since a level would gather a graph for each version of them.
func (f *file) levelsToKeep(previous *room.Config) []*level.Level {
	movesAlike := func(a, b sim.Kind) bool { return nav.AgentOf(&a) == nav.AgentOf(&b) }
	if previous == nil || !slices.EqualFunc(previous.Game.Kinds, f.cfg.Game.Kinds, movesAlike) {
		return nil
	}
	return previous.Levels()
}

// takeKnown puts an equal level of an earlier load in the place of the one just read. Each stands in for
// only one, since two files may have the same collision mesh and other textures.
func (f *file) takeKnown(l *levelFile) {
	i := slices.IndexFunc(f.known, func(known *level.Level) bool { return known.Hash() == l.level.Hash() })
	if i >= 0 {
		l.level = f.known[i]
		l.imported.Level = l.level
		f.known = slices.Delete(f.known, i, i+1)
	}
}

// foundSpawns are those that the latest search of a level has found.
type foundSpawns struct {
	mu     sync.Mutex
	agent  nav.Agent
	spawns []level.Spawn
}

// searchedSpawns returns the spawns of the players' graph, which it builds only for a new level or agent.
func (f *file) searchedSpawns(l *level.Level) []level.Spawn {
	found := level.Derive(l, func(*level.Level) *foundSpawns { return &foundSpawns{} })
	found.mu.Lock()
	defer found.mu.Unlock()
	if agent := f.agent(f.player); found.spawns == nil || found.agent != agent {
		found.agent = agent
		if f.cfg.Culls() {
			prepared := prepareSight(l)
			defer prepared.Wait()
		}
		found.spawns = slices.Clone(f.graph().Spawns())
	}
	return slices.Clone(found.spawns)
}

// prepareSight starts on the walls that a level's first room would find, which takes about as long as a search for spawns.
func prepareSight(l *level.Level) *sync.WaitGroup {
	var prepared sync.WaitGroup
	prepared.Go(func() {
		defer func() { _ = recover() }() // the room meets the same panic, where a reload can refuse the level
		sight.Prepare(l)
	})
	return &prepared
}
