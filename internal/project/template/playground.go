package main

import (
	"embed"
	"io/fs"
)

//go:embed all:playground
var embedded embed.FS

// playground returns the page on which to try the game. Hindsight's Go module has only its source, so the project keeps a built copy.
func playground() fs.FS {
	files, _ := fs.Sub(embedded, "playground") // it fails only for a malformed name
	return files
}
