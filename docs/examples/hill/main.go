// Command hill serves king of the hill. Run it from its own folder.
package main

import (
	"context"
	"flag"
	"os"

	"github.com/rs/zerolog"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:4433", "the `HOST:PORT` to listen on")
	flag.Parse()
	log := zerolog.New(os.Stderr).Level(zerolog.InfoLevel)
	check := func(err error) {
		if err != nil {
			log.Fatal().Err(err).Send()
		}
	}

	cfg, err := game.Load(game.Options{Game: "hill.toml"})
	check(err)
	cfg.Rules = func() room.Rules { return newHill(30) }
	srv, err := server.New(server.Config{Rooms: map[string]room.Config{"main": cfg}, Log: log})
	check(err)
	sockets, err := server.Listen(*addr)
	check(err)
	log.Info().Msgf("join at http://%s/rooms/main", sockets.TCP.Addr())
	check(srv.Serve(context.Background(), sockets))
}
