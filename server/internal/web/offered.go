package web

import (
	"maps"
	"sync"

	"github.com/hindsight/hindsight/server/room"
)

// offered are the levels and models that clients can fetch.
type offered struct {
	mu          sync.RWMutex
	levels      map[string]*hashedFile // by hash
	models      map[string]*hashedFile // likewise
	modelHashes map[*room.Model]string // empty for one that has no file
}

func newOffered() *offered {
	return &offered{levels: map[string]*hashedFile{}, models: map[string]*hashedFile{}, modelHashes: map[*room.Model]string{}}
}

// find returns one of the levels or models, or nil.
func (o *offered) find(files map[string]*hashedFile, hash string) *hashedFile {
	o.mu.RLock()
	defer o.mu.RUnlock()
	return files[hash]
}

// KeepFilesOf withdraws each level and model that none of the games has. A download that has begun goes on.
func (s *Service) KeepFilesOf(games []*room.Config) {
	o := s.offered
	o.mu.Lock()
	defer o.mu.Unlock()
	hashes := map[string]bool{}
	models := map[*room.Model]bool{}
	for _, game := range games {
		levels := game.Levels()
		for _, l := range levels {
			hashes[l.Hash().String()] = true
		}
		for _, model := range game.Models.Of(levels...) {
			models[model] = true
			hashes[o.modelHashes[model]] = true
		}
	}
	isUnused := func(hash string, _ *hashedFile) bool { return !hashes[hash] }
	maps.DeleteFunc(o.levels, isUnused)
	maps.DeleteFunc(o.models, isUnused)
	maps.DeleteFunc(o.modelHashes, func(model *room.Model, _ string) bool { return !models[model] })
}
