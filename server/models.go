package server

import (
	"fmt"
	"slices"

	"github.com/hindsight/hindsight/server/room"
)

// ModelPolicy says whether a server offers its games' textured levels and characters. Whoever can reach the
// server can then fetch them, with no ticket. As text it is "auto", "on" or "off".
type ModelPolicy uint8

const (
	// AutoModels offers a game's own files only if the server has a Site and wants no tickets: anybody
	// could then see them by playing. It always offers the built-in figure.
	AutoModels ModelPolicy = iota
	// AllModels offers every model.
	AllModels
	// NoModels offers none.
	NoModels
)

// UnmarshalText takes "auto", "on" or "off".
func (p *ModelPolicy) UnmarshalText(text []byte) error {
	index := slices.Index([]string{"auto", "on", "off"}, string(text))
	if index < 0 {
		return fmt.Errorf("must be auto, on or off, not %.40q", text)
	}
	*p = ModelPolicy(index)
	return nil
}

// modelFilter is a server's policy, decided.
type modelFilter struct{ public, private bool }

func newModelFilter(cfg *Config) modelFilter {
	anybodyPlays := cfg.Site != nil && cfg.Tickets == nil
	return modelFilter{
		public:  cfg.Models != NoModels,
		private: cfg.Models == AllModels || cfg.Models == AutoModels && anybodyPlays,
	}
}

// addModels packs and offers those of a game's models that the policy allows. One that fails costs only a warning.
func (s *Server) addModels(game room.Config) {
	for _, model := range game.Models.Of(game.Levels()...) {
		if s.web.HasModel(model) {
			continue
		}
		if !s.models.private && (!model.Public || !s.models.public) {
			continue
		}
		glb, warnings := model.Pack()
		for _, warning := range warnings {
			s.log.Warn().Str("game", game.Game.Name).Msg(warning)
		}
		s.web.AddModel(model, glb)
	}
}
