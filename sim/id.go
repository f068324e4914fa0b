package sim

import (
	"iter"
	"math/bits"
)

// MaxBodies is how many bodies a room holds: 128 players and 64 of the server's.
const MaxBodies = 192

// BodyID names a body, and the player who drives it, from 0 to MaxBodies-1. An
// id is used again once its body is removed.
type BodyID uint8

// Nobody is the BodyID of no body, such as the killer in a fall.
const Nobody BodyID = 255

// Life numbers the spawns of a BodyID. It wraps, so compare it only for equality.
type Life uint8

// Round numbers a room's spans of play. It wraps, so compare it only for equality.
type Round uint8

// Team is a side in a match. Teams count from 1.
type Team uint8

// NoTeam is the Team of a body that is everyone's enemy.
const NoTeam Team = 0

// Allied reports whether t and u are the same team.
func (t Team) Allied(u Team) bool { return t == u && t != NoTeam }

// Stint names a stretch in which a body moved without a break. Nothing is
// interpolated, predicted or rewound from one stint into another.
type Stint struct {
	Life      Life
	Teleports uint8 // wraps
}

// BodySet is a set of bodies. The zero value is empty.
type BodySet [MaxBodies / 64]uint64

// SetOf returns the set of some bodies.
func SetOf(ids ...BodyID) (s BodySet) {
	for _, id := range ids {
		s.Put(id, true)
	}
	return s
}

// Has reports whether id is in s.
func (s BodySet) Has(id BodyID) bool { return id < MaxBodies && s[id/64]>>(id%64)&1 != 0 }

// Put adds id to s if in is true, and removes it if not. It ignores Nobody.
func (s *BodySet) Put(id BodyID, in bool) {
	if id >= MaxBodies {
		return
	}
	s[id/64] &^= 1 << (id % 64)
	if in {
		s[id/64] |= 1 << (id % 64)
	}
}

// And returns the bodies in both s and t.
func (s BodySet) And(t BodySet) BodySet { return BodySet{s[0] & t[0], s[1] & t[1], s[2] & t[2]} }

// Or returns the bodies in s or t.
func (s BodySet) Or(t BodySet) BodySet { return BodySet{s[0] | t[0], s[1] | t[1], s[2] | t[2]} }

// Without returns the bodies in s and not in t.
func (s BodySet) Without(t BodySet) BodySet { return BodySet{s[0] &^ t[0], s[1] &^ t[1], s[2] &^ t[2]} }

// Empty reports whether s has no body.
func (s BodySet) Empty() bool { return s == BodySet{} }

// Len returns how many bodies s has.
func (s BodySet) Len() int {
	return bits.OnesCount64(s[0]) + bits.OnesCount64(s[1]) + bits.OnesCount64(s[2])
}

// End returns one more than the highest id in s, or 0 if s is empty.
func (s BodySet) End() int {
	for i := len(s) - 1; i > 0; i-- {
		if s[i] != 0 {
			return 64*i + bits.Len64(s[i])
		}
	}
	return bits.Len64(s[0])
}

// All yields the bodies of s in rising order.
func (s BodySet) All() iter.Seq[BodyID] {
	return func(yield func(BodyID) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(BodyID(i*64 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}
