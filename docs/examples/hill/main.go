// Command hill is king of the hill. Run "go run . serve" in its folder.
package main

import (
	"github.com/hindsight/hindsight"
	"github.com/hindsight/hindsight/server/room"
)

func main() {
	hindsight.Main(hindsight.App{
		Game:  "hill.toml",
		Rules: func() room.Rules { return newHill(30) },
	})
}
