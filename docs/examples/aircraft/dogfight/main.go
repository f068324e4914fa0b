// Command dogfight is a deathmatch of aircraft. In its folder, run "go generate" and then "go run . serve".
package main

import (
	"os"

	"example.com/examples/aircraft"

	"github.com/hindsight/hindsight"
)

//go:generate go run github.com/hindsight/hindsight/client/wasm/buildcore -o core.wasm ../core

func main() {
	core, _ := os.ReadFile("core.wasm") // without it the playground flies unpredicted, and the log says so
	hindsight.Main(hindsight.App{Game: "dogfight.toml", Rules: newDogfight, Movers: aircraft.Movers(), Core: core})
}
