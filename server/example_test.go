package server_test

import (
	"context"
	"log"

	"github.com/hindsight/hindsight/server"
	"github.com/hindsight/hindsight/server/game"
	"github.com/hindsight/hindsight/server/room"
)

func Example() {
	srv, err := server.New(server.Config{Rooms: map[string]room.Config{"main": game.Deathmatch()}})
	if err != nil {
		log.Fatal(err)
	}
	sockets, err := server.Listen("127.0.0.1:4433")
	if err != nil {
		log.Fatal(err)
	}
	log.Fatal(srv.Serve(context.Background(), sockets))
}
