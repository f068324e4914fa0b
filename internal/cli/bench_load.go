package cli

import "github.com/hindsight/hindsight/server/room"

// loadForBench loads a game without its capacity and fill. A benchmark chooses its own players.
func (f *gameFlags) loadForBench(con console) (room.Config, error) {
	cfg, err := f.load()
	if cfg.Capacity != 0 || cfg.Fill != 0 {
		warn(con, []string{"a benchmark chooses its own players, and leaves out the game's capacity and fill"})
	}
	cfg.Capacity = 0
	cfg.Fill = 0
	return cfg, err
}
