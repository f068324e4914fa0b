package cli

import (
	"fmt"
	"strings"

	"github.com/hindsight/hindsight/housebot"
	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/room"
)

// roomFlags take the place of the main game's [room].
type roomFlags struct {
	Capacity *int     `placeholder:"N" help:"Players in a room of the main game, in place of its capacity."`
	Fill     *int     `placeholder:"N" help:"Bots make the players up to this many while a person is there, in place of the game's fill."`
	Param    []string `placeholder:"NAME=VALUE" sep:"none" help:"One of the game's parameters, in place of its default. It can be repeated."`
	Bots     int      `placeholder:"N" help:"Bots that always play in the room \"main\", but give way to people when it is full."`
}

// withRoomFlags returns the main game as the flags have it.
func (f *roomFlags) withRoomFlags(cfg room.Config) (room.Config, error) {
	options := room.Options{Fill: f.Fill, Params: room.Params{}}
	if err := applyLimit("--capacity", f.Capacity, &options.Capacity, 1, room.MaxPlayers); err != nil {
		return cfg, err
	}
	for _, param := range f.Param {
		name, value, found := strings.Cut(param, "=")
		name = strings.TrimSpace(name)
		if !found {
			return cfg, fmt.Errorf("--param %.40q has no value: write it as NAME=VALUE", param)
		}
		if _, repeated := options.Params[name]; repeated {
			return cfg, fmt.Errorf("--param gives %.40q twice", name)
		}
		options.Params[name] = value
	}
	return cfg.With(options)
}

// addBots gives a server its bots.
func (f *roomFlags) addBots(cfg *server.Config) error {
	main := cfg.Rooms[mainRoom]
	if err := inRange("--bots", f.Bots, 0, room.MaxPlayers); err != nil {
		return err
	}
	if f.Bots > main.Seats() {
		return fmt.Errorf("--bots is %d, and the game %q has %d seats", f.Bots, main.Game.Name, main.Seats())
	}
	if main.Legacy != nil && f.Bots+main.Fill > 0 {
		if _, err := housebot.LegacyConfig(&main); err != nil {
			return err
		}
	}
	cfg.PlayBot = housebot.New().Play
	cfg.Bots = map[string]int{mainRoom: f.Bots}
	return nil
}
