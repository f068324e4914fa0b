package bench

import (
	"fmt"

	"github.com/hindsight/hindsight/client"
	"github.com/hindsight/hindsight/client/core"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/transport"
)

// join starts a client that predicts as a game's own does: with its level and its movers.
func join(session transport.Session, game *room.Config, cfg core.Config) (*client.Client, error) {
	cfg.Level = game.Level
	cfg.Movers = game.Movers
	return client.Join(session, cfg)
}

// checkWarning fails for a client that says it cannot play as it should, since its
// figures would not be the game's.
func checkWarning(c *client.Client) error {
	if warning := c.Warning(); warning != "" {
		return fmt.Errorf("the benchmark's clients cannot predict this game: %s", warning)
	}
	return nil
}

// checkMovers fails for a game whose bodies neither end can move.
func checkMovers(game *room.Config) error {
	for _, kind := range game.Game.Kinds {
		if _, err := game.Movers.New(kind.Mover); err != nil {
			return fmt.Errorf("the body %q cannot be moved or predicted: %w; a game's own movers go in Room.Movers, from Go", kind.Name, err)
		}
	}
	return nil
}
