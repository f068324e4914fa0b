// This program is the WebAssembly core that the TypeScript SDK ships with.
package main

import _ "github.com/hindsight/hindsight/client/wasm"

func main() {}
