// Package scenario holds only tests: situations that a correct server survives,
// each played by a room and real client cores on a virtual clock, once on a clean
// link and once on a rough one. They are here because a server and a client may
// not import each other.
package scenario
