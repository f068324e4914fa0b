// Hindsight is a server-authoritative backend for shooters. Run
// "hindsight --help" for its commands.
package main

import "github.com/hindsight/hindsight"

func main() { hindsight.Main(hindsight.App{Name: "hindsight"}) }
