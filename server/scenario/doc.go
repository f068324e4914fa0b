// Package scenario holds only tests: situations that a correct server survives, each
// played by real client cores in virtual time, once on a clean link and once on a rough
// one. They are here because a server and a client may not import each other.
//
// Tests of the built-in modes and of whole matches use package playtest, as a game's would.
// Tests of the netcode use a simulation, which steps a bare room and the same players on one
// goroutine. That lets them forge, hold back or drop a single datagram, and stop the room
// at an exact tick, and it makes one seed give the same bytes every time. QUIC allows none of these.
package scenario
