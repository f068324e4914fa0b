package room

import (
	"slices"

	"github.com/hindsight/hindsight/sim/level"
)

// Models are the files that clients may draw a game with. A server offers them by their hashes, and a room ignores them.
type Models struct {
	// Levels has the textured form of a level. Only those of [Config.Levels] are offered.
	Levels map[*level.Level]*Model
	// Kinds has the character of each kind of body that has one, by the kind's name.
	Kinds map[string]*Model
}

// Of returns the models of a game that plays some levels, each once: the levels', and then the kinds' by their names.
func (m *Models) Of(levels ...*level.Level) (models []*Model) {
	var names []string
	for name := range m.Kinds {
		names = append(names, name)
	}
	slices.Sort(names)
	for _, l := range levels {
		if m.Levels[l] != nil {
			models = append(models, m.Levels[l])
		}
	}
	for _, name := range names {
		if model := m.Kinds[name]; model != nil && !slices.Contains(models, model) {
			models = append(models, model)
		}
	}
	return models
}

// Model is a GLB file that is made only if somebody wants it.
type Model struct {
	// Public marks one that is no secret, such as the built-in figure.
	Public bool
	// Pack returns the file, or nil if there is nothing to draw, and says in a line each what had to be left out.
	Pack func() (glb []byte, warnings []string)
}
