// Package jsonwire reads and writes the legacy dialect. docs/legacy.md describes every message.
//
// On the wire Y is up and forward is -Z. In the types of this package, as
// everywhere else, Z is up.
package jsonwire
