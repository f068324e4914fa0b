// Figure writes the built-in character, a rigged and animated soldier, as a GLB file like
// any that an artist exports. `go generate ./server/game/...` runs it.
//
// It is modelled in metres and in a body's frame: +X ahead, +Y left, +Z up. It computes
// with package geom and fuses no product, so every machine writes the same bytes.
package main

import (
	"log"
	"os"
)

//go:generate go run .

const output = "../../builtin/figure.glb"

func main() {
	file, err := encode(soldier(), clips())
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(output, file, 0o644); err != nil { //nolint:gosec // it is source, for anyone to read
		log.Fatal(err)
	}
}
