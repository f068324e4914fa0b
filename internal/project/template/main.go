// This program is the game's server. It has every command of hindsight, with the rules of rules.go.
package main

import "github.com/hindsight/hindsight"

var app = hindsight.App{Game: "game.toml", Setup: setup, Site: playground()}

func main() { hindsight.Main(app) }
