// Command dogfight serves a deathmatch of aircraft. Run it from its own folder.
// It prints the room's address.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"

	"github.com/rs/zerolog"

	"example.com/examples/aircraft"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:4433", "the `HOST:PORT` to listen on")
	file := flag.String("game", "dogfight.toml", "the game `FILE`")
	flag.Parse()
	log := zerolog.New(os.Stderr).Level(zerolog.InfoLevel)
	check := func(err error) {
		if err != nil {
			log.Fatal().Err(err).Send()
		}
	}

	cfg, err := game.Load(game.Options{Game: *file})
	check(err)
	cfg.Rules = newDogfight
	cfg.Movers = aircraft.Movers()
	srv, err := server.New(server.Config{Rooms: map[string]room.Config{"main": cfg}, Log: log})
	check(err)
	sockets, err := server.Listen(*addr)
	check(err)
	fmt.Printf("http://%s/rooms/main\n", sockets.TCP.Addr())
	check(srv.Serve(context.Background(), sockets))
}
