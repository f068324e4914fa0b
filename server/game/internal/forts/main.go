// Forts writes the level of the built-in game ctf, as glTF with the names and custom
// properties that an artist would give it in Blender. `go generate ./server/game/...` runs it.
package main

import (
	"log"
	"os"
)

//go:generate go run .

const output = "../../builtin/forts.gltf"

func main() {
	text, err := encode(forts())
	if err != nil {
		log.Fatal(err)
	}
	if err := os.WriteFile(output, text, 0o644); err != nil { //nolint:gosec // it is source, for anyone to read
		log.Fatal(err)
	}
}
