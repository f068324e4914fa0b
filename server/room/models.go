package room

import "github.com/hindsight/hindsight/sim/level"

// Models are the files that clients may draw a game with. A server offers them by their hashes, and a room ignores them.
type Models struct {
	// Levels has the textured form of a level. Only that of Config.Level is offered.
	Levels map[*level.Level]*Model
	// Kinds has the character of each kind of body that has one, by the kind's name.
	Kinds map[string]*Model
}

// Model is a GLB file that is made only if somebody wants it.
type Model struct {
	// Public marks one that is no secret, such as the built-in figure.
	Public bool
	// Pack returns the file, or nil if there is nothing to draw, and says in a line each what had to be left out.
	Pack func() (glb []byte, warnings []string)
}
