// This program is a WebAssembly core that predicts aircraft, for the TypeScript
// SDK's option core. Build it in this folder:
//
//	go run github.com/hindsight/hindsight/client/wasm/buildcore -o core.wasm .
package main

import (
	"example.com/examples/aircraft"
	"github.com/hindsight/hindsight/client/wasm"
)

func init() { wasm.SetMovers(aircraft.Movers()) }

func main() {}
