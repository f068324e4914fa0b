// Command guides serves the game of one of the guides by task. Run it from its own folder:
//
//	go run . pickup|door|ability|jetpack|ball
package main

import (
	"context"
	"flag"
	"os"
	"time"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/client/web"
	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/modes"
	"github.com/hindsight/hindsight/server/room"
	"github.com/hindsight/hindsight/sim"
)

// load returns one of this folder's games, with its Go code.
func load(name string) (room.Config, error) {
	cfg, err := game.Load(game.Options{Game: name + ".toml"})
	deathmatch := modes.Deathmatch{RespawnDelay: 3 * time.Second, Intermission: 5 * time.Second}
	switch name {
	case "pickup":
		cfg.Rules = func() room.Rules { return &loot{deathmatch} }
	case "door":
		cfg.Rules = func() room.Rules { return &vault{deathmatch} }
	case "jetpack":
		cfg.Movers = sim.Movers{"jetpack": newJetpack}
	case "ball":
		cfg.Rules = func() room.Rules { return &keepTheBall{Deathmatch: deathmatch} }
	}
	return cfg, err
}

func main() {
	addr := flag.String("addr", "127.0.0.1:4433", "the `HOST:PORT` to listen on")
	flag.Parse()
	log := zerolog.New(os.Stderr).Level(zerolog.InfoLevel)
	if flag.NArg() != 1 {
		log.Fatal().Msg("name one game: pickup, door, ability, jetpack or ball")
	}
	if err := serve(flag.Arg(0), *addr, log); err != nil {
		log.Fatal().Err(err).Send()
	}
}

func serve(name, addr string, log zerolog.Logger) error {
	cfg, err := load(name)
	if err != nil {
		return err
	}
	srv, err := server.New(server.Config{Rooms: map[string]room.Config{"main": cfg}, Site: web.Site(), Log: log})
	if err != nil {
		return err
	}
	sockets, err := server.Listen(addr)
	if err != nil {
		return err
	}
	log.Info().Msgf("play at http://%s/", sockets.TCP.Addr())
	return srv.Serve(context.Background(), sockets)
}
