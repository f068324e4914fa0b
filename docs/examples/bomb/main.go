// Command bomb serves plant and defuse. Run it from its own folder.
package main

import (
	"context"
	"log"

	"github.com/hindsight/hindsight/client/web"
	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
)

func main() {
	if err := serve("127.0.0.1:4433"); err != nil {
		log.Fatal(err)
	}
}

func serve(address string) error {
	cfg, err := load()
	if err != nil {
		return err
	}
	srv, err := server.New(server.Config{Rooms: map[string]room.Config{"main": cfg}, Site: web.Site()})
	if err != nil {
		return err
	}
	sockets, err := server.Listen(address)
	if err != nil {
		return err
	}
	log.Printf("play at http://%s/", address)
	return srv.Serve(context.Background(), sockets)
}

func load() (room.Config, error) {
	cfg, err := game.Load(game.Options{Game: "bomb.toml"})
	cfg.Rules = func() room.Rules { return newRules() }
	return cfg, err
}
