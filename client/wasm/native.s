//go:build !wasm

// An assembly file lets the imports in host.go go without bodies. So the package compiles, and is linted, with the rest
// of the module. Nothing calls those imports outside WebAssembly.
