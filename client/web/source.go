package web

import (
	"embed"
	"io/fs"
)

//go:embed src/generated src/convert.ts src/reader.ts
var readerSource embed.FS

// ReaderSource returns the TypeScript with which the SDK reads the core's answers, by its paths from this folder.
// Tests in TypeScript read theirs with it too.
func ReaderSource() fs.FS { return readerSource }
