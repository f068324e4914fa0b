// Package message holds what a server and its clients tell each other, apart
// from how a dialect writes it: inputs, snapshots, events and the resolved game.
package message
