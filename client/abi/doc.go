// Package abi describes all that the client core tells a host in another language: frames,
// events, the game, the level and statistics.
//
// Each record is one table, with the name, type, source and meaning of each field. [Output]
// writes from those tables, and package generate makes the SDK's types, its readers and
// docs/frame.md from them. So to add a field, add its row, and run:
//
//	go test ./client/abi/generate -update
//
// The package knows nothing of WebAssembly. A host's glue picks an [Encoder], and moves what it has written.
package abi

// Revision is that of the interface between a core and its host. It rises with any
// change that would mislead a host written for the one before.
const Revision = 2

// Answers returns the type of each answer that [Output] writes.
func Answers() []*Type {
	return []*Type{stepType.Type, previewType.Type, bodyType.Type, capsuleType.Type, skeletonType.Type, levelType.Type, totalsType.Type}
}
