// Package virtual lets a command run a real server and real clients in virtual
// time, so that minutes of play take seconds and a busy machine adds no delay.
//
// It links package testing into the hindsight command, and that cannot be avoided. quic-go
// reads the clock and sets timers through package time, and testing/synctest is the only way
// to make those virtual. In real time a run would take about 25 times as long, and its figures
// would depend on the machine's load. Without QUIC it would not measure the product.
//
// [Run] relies on how synctest.Test treats a zero testing.T, which Go does not promise.
// TestRunInAnOrdinaryProgram fails if a new version of Go changes that.
package virtual

import (
	"testing"
	"testing/synctest"
)

// Run calls f in a testing/synctest bubble: the clock starts at midnight UTC on
// 1 January 2000 and moves only while every goroutine of the bubble waits for
// another or for the clock. A real socket stops it, so use a transport.Network.
//
// The clock stops when f returns, so f must wait for the goroutines it started;
// Run panics if one is left waiting. A panic in f continues in the caller. Run
// must not be called from inside a bubble.
func Run(f func()) {
	var panicked any
	defer func() {
		// This outranks synctest's complaint about the goroutines that f left.
		if panicked != nil {
			panic(panicked)
		}
	}()
	// synctest.Test is the only public way into a bubble. It uses its T only as
	// the parent of a new one, and reaches for the test runner's state only to
	// report a failure. f has no T to fail and its panics stop here, so a zero
	// T serves, in a test or in any other program.
	synctest.Test(new(testing.T), func(*testing.T) {
		defer func() { panicked = recover() }()
		f()
	})
}
