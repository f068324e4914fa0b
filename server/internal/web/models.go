package web

import (
	"crypto/sha256"
	"fmt"
	"net/http"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport/message"
)

// AddModel offers a model's file, if it has one, under its hash.
func (s *Service) AddModel(model *room.Model, glb []byte) {
	hash := ""
	if len(glb) > 0 {
		hash = fmt.Sprintf("%x", sha256.Sum256(glb))
	}
	o := s.offered
	o.mu.Lock()
	defer o.mu.Unlock()
	o.modelHashes[model] = hash
	if hash != "" && o.models[hash] == nil {
		o.models[hash] = newHashedFile(glb, "model/gltf-binary")
	}
}

// HasModel reports whether AddModel has been given a model.
func (s *Service) HasModel(model *room.Model) bool {
	s.offered.mu.RLock()
	defer s.offered.mu.RUnlock()
	_, has := s.offered.modelHashes[model]
	return has
}

// describeModels returns the hashes of those of a room's models that are offered.
func (s *Service) describeModels(level *room.Model, kinds map[string]*room.Model) message.Models {
	s.offered.mu.RLock()
	defer s.offered.mu.RUnlock()
	described := message.Models{Level: s.offered.modelHashes[level]}
	for kind, model := range kinds {
		hash := s.offered.modelHashes[model]
		if hash == "" {
			continue
		}
		if described.Kinds == nil {
			described.Kinds = map[string]string{}
		}
		described.Kinds[kind] = hash
	}
	return described
}

func (rt Routes) showModel(w http.ResponseWriter, r *http.Request) {
	rt.showHashed(w, r, rt.offered.models, "no such model")
}
