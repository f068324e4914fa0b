// Package web holds the playground, for a server to serve.
package web

import (
	"embed"
	"io/fs"
)

//go:embed all:site
var embedded embed.FS

// Site returns the playground's files. It has no index.html unless
// "node build.js" ran in this folder before the program was built.
func Site() fs.FS {
	site, _ := fs.Sub(embedded, "site") // it fails only for a malformed name
	return site
}
