// This module does all for which the runtime reads its table of functions.
package main

import "runtime"

func main() {}

// descend grows the stack, and collects garbage while each frame holds the only pointer to a number.
func descend(depth int32) int32 {
	if depth == 0 {
		runtime.GC()
		for range 1000 {
			sink = new(int32)
		}
		return 0
	}
	held := box(depth)
	return descend(depth-1) + *held
}

var sink *int32

//go:noinline
func box(n int32) *int32 { return &n }

//go:wasmexport sum
func sum(n int32) (total int32) {
	defer func() { total = recover().(int32) }()
	panic(descend(n))
}

//go:wasmexport crash
func crash(i int32) int32 { return pick(i) }

func pick(i int32) int32 { return []int32{1}[i] }
