// Package wasm makes a program into the client core as a WebAssembly module, which
// is what the TypeScript SDK runs. docs/webassembly.md has the module's interface.
//
// A game with a mover of its own builds its own core, from a main package like this:
//
//	func init() { wasm.SetMovers(aircraft.Movers()) }
//
//	func main() {}
//
// and with this command:
//
//	go run github.com/hindsight/hindsight/client/wasm/buildcore -o core.wasm .
package wasm

import "github.com/hindsight/hindsight/sim"

// SetMovers gives the core a game's own movers. Call it from an init function,
// since the module never runs main.
func SetMovers(movers sim.Movers) { gameMovers = movers }

// gameMovers is a variable because a module's exports are plain functions.
var gameMovers sim.Movers
