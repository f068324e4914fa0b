// Package web holds the playground and the inspector, for a server to serve.
package web

import (
	"embed"
	"io/fs"
)

//go:embed all:site
var embedded embed.FS

// Site returns the playground's files, with the folders inspector and sdk. The SDK there lacks its core.wasm, which is
// the playground's. There is no index.html unless "node build.js" ran in this folder before the program was built.
func Site() fs.FS {
	files, _ := fs.Sub(embedded, "site") // it fails only for a malformed name
	return files
}
