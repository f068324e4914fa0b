// Package hindsight is a server-authoritative backend for shooters. [Main] is its program.
// Start from the package for the job:
//
//   - server/game reads a game file, and server serves it.
//   - server/room has the rules that a game may write, and server/modes the built-in ones.
//   - sim has bodies, inputs and movers.
//   - server/verdict says what became of a shot, and server/replay reads recordings.
//   - server/ticket signs the tickets that admit players, and server/result has what a backend gets back.
//   - client joins a room, and bench measures one.
//
// docs/rules.md is the guide, and docs/compatibility.md says what later releases keep.
package hindsight
