package web

import (
	"crypto/sha256"
	"fmt"
	"net/http"

	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport/message"
)

// AddModel offers a model's file, if it has one, under its hash. It must be called before the server runs.
func (s *Service) AddModel(model *room.Model, glb []byte) {
	s.modelHashes[model] = ""
	if len(glb) == 0 {
		return
	}
	hash := fmt.Sprintf("%x", sha256.Sum256(glb))
	s.modelHashes[model] = hash
	if s.models[hash] == nil {
		s.models[hash] = newHashedFile(glb, "model/gltf-binary")
	}
}

// HasModel reports whether AddModel has been given a model.
func (s *Service) HasModel(model *room.Model) bool {
	_, has := s.modelHashes[model]
	return has
}

// describeModels returns the hashes of those of a room's models that are offered.
func (s *Service) describeModels(level *room.Model, kinds map[string]*room.Model) message.Models {
	described := message.Models{Level: s.modelHashes[level]}
	for kind, model := range kinds {
		hash := s.modelHashes[model]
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
	showHashed(w, r, rt.models, "no such model")
}
